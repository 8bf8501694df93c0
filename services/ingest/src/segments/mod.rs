//! Takes the segments of visitors' sessions. Each is sealed under its session's key and appended to the log.
//!
//! The catalog is asked about a project every few seconds and about a session every few minutes, never for one segment.

mod allowance;
mod permits;
mod refusals;
mod sites;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use playhead_catalog::{Named, Permit, ProjectCatalog, SessionCatalog};
use playhead_contract::Code;
use playhead_formats::packed;
use playhead_gateway::{ApiError, Recorders, Result, SegmentBody, Visitor};
use playhead_keys::{Hashes, random_bytes};
use playhead_log::{Heading, Log, SegmentFrames, compress_segment};
use playhead_model::{
    Clock, ProjectId, ThreadId, Timestamp,
    limits::KIB,
    session::{Cause, LONGEST_SESSION, PageSettings, Segment},
};
use playhead_runtime::{compute, fail_point};

use self::{permits::Permits, refusals::Refusals, sites::Sites};
use crate::Throttle;

/// Work on more JSON than this leaves the threads that serve requests.
const INLINE_BYTES: usize = 128 * KIB;
/// A client ends a session by its own clock.
const SLACK: Duration = Duration::from_hours(1);

pub struct SegmentIngest {
    sites: Sites,
    permits: Permits,
    refusals: Refusals,
    throttle: Throttle,
    log: Arc<dyn Log>,
    hashes: Hashes,
    clock: Clock,
}

impl SegmentIngest {
    /// It keeps the keys of as many sessions as fit `memory_bytes`.
    pub fn new(
        (projects, sessions): (ProjectCatalog, SessionCatalog),
        (hashes, clock): (Hashes, Clock),
        log: Arc<dyn Log>,
        throttle: Throttle,
        memory_bytes: usize,
    ) -> Self {
        Self {
            sites: Sites::new(projects.clone()),
            permits: Permits::new(sessions, clock.clone(), memory_bytes),
            refusals: Refusals::new(projects, clock.clone()),
            throttle,
            log,
            hashes,
            clock,
        }
    }

    async fn seal(
        &self,
        session: ThreadId,
        segment: &Segment,
        permit: Permit,
        body: SegmentBody,
    ) -> Result<SegmentFrames> {
        let unpacked_bytes: usize = segment.events.iter().map(|event| event.data.as_bytes().len()).sum();
        let order = body.placing.map(|placing| placing.order);
        let (tab, index) = match order {
            None => (self.hashes.tab(session, &segment.tab_id), segment.index),
            // No tab's id has this character, so no tab has segments of both kinds.
            Some(_) => (self.hashes.tab(session, &format!("\0{}", segment.tab_id)), self.digest_of(segment)),
        };
        let heading = Heading {
            session,
            key_id: permit.key_id,
            tab,
            index,
            order,
            is_final: segment.is_final,
            sent_at: segment.sent_at,
            received_at: self.clock.now(),
            plain_bytes: body.json.len().max(unpacked_bytes),
            nonce: random_bytes(),
        };
        inline_if(body.json.len() <= INLINE_BYTES, move || {
            heading.seal(&permit.key, body.compressed.map_or_else(|| compress_segment(&body.json), Vec::from))
        })
        .await
    }

    /// With its order, it tells a segment without a number from the others of its tab.
    fn digest_of(&self, segment: &Segment) -> u32 {
        let mut hasher = self.hashes.hasher("segment");
        segment.events.iter().for_each(|event| _ = hasher.add(event.data.as_bytes()));
        u128::from_le_bytes(hasher.digest().first_bytes()) as u32 >> 1
    }
}

#[async_trait]
impl Recorders for SegmentIngest {
    async fn settings(&self, visitor: &Visitor) -> Result<PageSettings> {
        let site = self.sites.get(visitor.project).await?;
        site.check_sender(visitor).map(|()| site.settings.page.clone())
    }

    async fn admit(&self, visitor: &Visitor) -> Result<()> {
        let site = self.sites.get(visitor.project).await?;
        site.check_sender(visitor)?;
        site.admit_segment()?;
        self.throttle.check_room(visitor.project, site.storage_quota).await
    }

    async fn store(&self, visitor: &Visitor, body: SegmentBody) -> Result<bool> {
        let (json, resent_at, bytes) = (body.json.clone(), body.resent_at, body.json.len());
        let segment = inline_if(bytes <= INLINE_BYTES, move || Segment::parse(&json, resent_at)).await??;
        let segment = inline_if(!packed::may_be_packed(&segment), move || packed::unpack_segment(segment)).await??;
        let site = self.sites.get(visitor.project).await?;
        site.check_origin(&segment.origin)?;
        let session = self.hashes.session(visitor.project, &segment.session_id);
        let is_anonymous = body.placing.is_some_and(|placing| placing.is_anonymous);
        let subject = segment.subject_id.as_ref().map(|id| self.hashes.subject(visitor.project, id));
        let subject = subject.map(|hash| Named { hash, is_anonymous });
        let Some(permit) = self.permits.get(session, &segment, subject, &site, visitor).await? else {
            self.refusals.note(visitor.project, Cause::Erased, 1);
            return Ok(false);
        };
        let age = segment.span().map_or(Duration::ZERO, |(_, last)| segment.sent_at.since(Timestamp(last as i64)));
        if self.clock.now().before(age).since(permit.begun_at) > LONGEST_SESSION + SLACK {
            return Err(refusals::because(
                Cause::SessionOver,
                Code::LimitReached,
                "the session is over 24 hours old; begin a new one",
            ));
        }
        let frames = self.seal(session, &segment, permit, body).await?;
        drop(segment);
        self.log
            .append_segment(frames)
            .await
            .map_err(|cause| ApiError::outage(Code::UploadFailed, "the log", cause))?;
        fail_point("ingest.segment-appended");
        site.note_stored(bytes);
        metrics::counter!("playhead_accepted_segments_total").increment(1);
        metrics::counter!("playhead_accepted_bytes_total").increment(bytes as u64);
        Ok(true)
    }

    fn note_refusal(&self, project: ProjectId, error: &ApiError) {
        self.refusals.note(project, refusals::cause_of(error), 1);
    }

    fn note_not_kept(&self, project: ProjectId, items: u64) {
        self.refusals.note(project, Cause::NotKept, items);
    }
}

async fn inline_if<T: Send + 'static>(is_brief: bool, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    if is_brief { Ok(work()) } else { Ok(compute(work).await?) }
}
