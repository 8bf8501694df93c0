//! Recordings, their lists and their windows.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use playhead_catalog::{
    Criteria, Error, Listing, MediaCatalog, ProjectCatalog, RecordingCatalog, RecordingRow, Refusal, ReleaseCatalog,
    ThreadCatalog,
};
use playhead_contract::{
    Code,
    operations::{
        RecordingsAssets, RecordingsChanges, RecordingsDigest, RecordingsEvents, RecordingsGet, RecordingsList,
        RecordingsLocate, RecordingsStack, RecordingsStatus, RecordingsTracing,
        recordings::{self, *},
    },
};
use playhead_gateway::{Caller, Handler, Present, Registry, Result, readable, settled};
use playhead_insights::digest::Digest;
use playhead_lake::Lake;
use playhead_model::{Audited, Invalid, Json, State, Window, limits::MIB};
use tokio::time::Instant;

/// How long a list waits for outlines whose words are withheld until their recordings are indexed.
const LIST_PATIENCE: Duration = Duration::from_secs(2);
/// A page of events is held once as read and once as a reply.
pub(crate) const COPIES: usize = 2;
const USUAL_PAGE_BYTES: usize = MIB / 4;
/// What a reply has for each event beside its payload.
const EVENT_FIELDS_BYTES: usize = 80;

pub struct Reads {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub recordings: RecordingCatalog,
    pub media: MediaCatalog,
    pub releases: ReleaseCatalog,
    pub lake: Lake,
}

impl Reads {
    pub fn register(self, registry: &mut Registry) {
        let reads = Arc::new(self);
        registry.add::<RecordingsStatus>(&reads);
        registry.add::<RecordingsList>(&reads);
        registry.add::<RecordingsChanges>(&reads);
        registry.add::<RecordingsGet>(&reads);
        registry.add::<RecordingsEvents>(&reads);
        registry.add::<RecordingsDigest>(&reads);
        registry.add::<RecordingsLocate>(&reads);
        registry.add::<RecordingsStack>(&reads);
        registry.add::<RecordingsTracing>(&reads);
        registry.add::<RecordingsAssets>(&reads);
    }
}

#[async_trait]
impl Handler<RecordingsStatus> for Reads {
    async fn handle(&self, caller: &Caller, input: recordings::Status) -> Result<Summary> {
        let deadline = Instant::now() + Duration::from_millis(input.wait_ms.unwrap_or_default());
        Ok(settled(&self.recordings, caller, input.recording_id, deadline).await?.present())
    }
}

#[async_trait]
impl Handler<RecordingsList> for Reads {
    async fn handle(&self, caller: &Caller, input: List) -> Result<Listed> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        if let Some(thread) = input.thread_id {
            self.threads.get(thread, &projects).await?;
        }
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let listing = Listing { projects, thread: input.thread_id, after: input.after, limit: limit + 1 };
        let cursor = Some(self.recordings.latest_cursor().await?);
        let mut rows = self.recordings.list(&listing, &Criteria { state: input.state, ..Criteria::default() }).await?;
        let next_after = (rows.len() > limit).then(|| rows[limit - 1].id);
        rows.truncate(limit);
        let deadline = Instant::now() + LIST_PATIENCE;
        let mut items = Vec::<Summary>::new();
        for row in rows {
            match if withholds_words(&row) {
                settled(&self.recordings, caller, row.id, deadline).await
            } else {
                Ok(row)
            } {
                // It was erased meanwhile.
                Err(error) if error.code == Code::NotFound => {}
                row => items.push(row?.present()),
            }
        }
        caller.note_projects_read::<RecordingsList>(items.iter().map(|it| it.project_id).collect()).await?;
        Ok(Listed { items, next_after, cursor })
    }
}

#[async_trait]
impl Handler<RecordingsGet> for Reads {
    async fn handle(&self, caller: &Caller, input: Get) -> Result<Whole> {
        let row = readable(&self.recordings, caller, input.recording_id).await?;
        caller.reserve(COPIES * row.payload_bytes).await?;
        caller.note_read::<RecordingsGet>(row.project_id, Audited::Recording, row.id).await?;
        let (recording, redactions) = self.lake.recording(&row).await?;
        Ok(Whole { recording, redactions })
    }
}

#[async_trait]
impl Handler<RecordingsEvents> for Reads {
    async fn handle(&self, caller: &Caller, input: Events) -> Result<EventPage> {
        let row = readable(&self.recordings, caller, input.recording_id).await?;
        let offset = input.offset.unwrap_or_default();
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        // Sizes of single events are not known beforehand, so the page's share of the recording stands in.
        let share = row.payload_bytes / (row.event_count as usize).max(1) * limit + USUAL_PAGE_BYTES;
        caller.reserve(COPIES * share.min(row.payload_bytes)).await?;
        let window = Window { kind: input.kind, from_ms: input.from_ms, to_ms: input.to_ms };
        let noted = caller.note_read::<RecordingsEvents>(row.project_id, Audited::Recording, row.id);
        let (noted, page) = tokio::join!(noted, self.lake.events(&row, window, offset..offset + limit));
        let page = noted.and(Ok(page?))?;
        let bytes = page.events.iter().map(|event| event.data.as_bytes().len() + EVENT_FIELDS_BYTES).sum::<usize>();
        caller.shrink_to(COPIES * bytes);
        let next_offset = Some(offset + limit).filter(|next| *next < page.total);
        Ok(EventPage { items: page.events, next_offset, total: page.total })
    }
}

#[async_trait]
impl Handler<RecordingsDigest> for Reads {
    async fn handle(&self, caller: &Caller, input: Get) -> Result<Digest> {
        let row = readable(&self.recordings, caller, input.recording_id).await?;
        caller.reserve(COPIES * row.payload_bytes).await?;
        caller.note_read::<RecordingsDigest>(row.project_id, Audited::Recording, row.id).await?;
        let digest = self.lake.digest(row).await?;
        caller.shrink_to(0);
        Ok(digest)
    }
}

#[async_trait]
impl Handler<RecordingsLocate> for Reads {
    async fn handle(&self, caller: &Caller, input: Locate) -> Result<Located> {
        let row = self.recordings.get(input.recording_id, caller.projects()).await?;
        let video =
            row.outline.video.ok_or_else(|| Invalid::value("is of a recording without video").within("recordingId"))?;
        let video_ms = match self.media.asset(video.asset_id, caller.projects()).await {
            Err(Error::Refused(Refusal::NotFound(_))) => None,
            asset => Some(asset?).filter(|it| it.thread_id == row.thread_id).and_then(|it| it.details.duration_ms),
        };
        // A video that is not on the thread shows nothing.
        let recording_ms = f64::from(row.outline.duration_ms);
        let video_ms = video_ms.map_or(-1.0, f64::from);
        let in_recording = |ms: &f64| (0.0..=recording_ms).contains(ms);
        let in_video = |ms: &f64| (0.0..=video_ms).contains(ms);
        Ok(Located {
            at_ms: input.at_ms.or_else(|| video.moment_of(input.video_time_ms.filter(in_video)?).filter(in_recording)),
            video_time_ms: input
                .video_time_ms
                .or_else(|| video.time_of(input.at_ms.filter(in_recording)?).filter(in_video)),
            gaps: video.gaps(recording_ms, video_ms),
        })
    }
}

fn withholds_words(row: &RecordingRow) -> bool {
    matches!(row.state, State::Pending | State::Sanitized)
        && Json::of(&row.outline).as_str().contains(playhead_redact::WITHHELD)
}
