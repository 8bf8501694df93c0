//! The keys of running sessions, each for as long as its lease lasts.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use playhead_catalog::{Arrival, KEY_LEASE, Named, Permit, SessionCatalog, Welcome};
use playhead_contract::Code;
use playhead_gateway::{ApiError, Result, Visitor};
use playhead_model::{
    Clock, Json, ThreadContent, ThreadId,
    session::{Cause, IDLE_TIME, Segment},
};
use playhead_runtime::Groups;
use serde_json::json;

use super::{allowance::Allowance, refusals::because, sites::Site};

const ARRIVALS_PER_COMMIT: usize = 128;
const ARRIVAL_PACE: Duration = Duration::from_millis(50);
const BYTES_PER_SESSION: usize = 512;
/// One session may use this fraction of its project's rate.
const SESSIONS_SHARING_A_RATE: u32 = 10;

pub(super) struct Permits {
    known: Cache<ThreadId, Arc<Known>>,
    arrivals: Groups<Arrival, Result<Welcome>>,
    clock: Clock,
}

struct Known {
    welcome: Welcome,
    /// The one that was named last. The catalog has it.
    subject: Option<Named>,
    segments: Allowance,
}

impl Permits {
    pub(super) fn new(sessions: SessionCatalog, clock: Clock, memory_bytes: usize) -> Self {
        let known = Cache::builder().max_capacity((memory_bytes / BYTES_PER_SESSION) as u64);
        let arrivals = Groups::start(ARRIVALS_PER_COMMIT, ARRIVAL_PACE, move |group: Vec<Arrival>| {
            let sessions = sessions.clone();
            async move { welcome(&sessions, &group).await }
        });
        Self { known: known.time_to_live(KEY_LEASE + IDLE_TIME).build(), arrivals, clock }
    }

    /// `None` for a session that is erased. The catalog has the subject once this returns.
    pub(super) async fn get(
        &self,
        session: ThreadId,
        segment: &Segment,
        subject: Option<Named>,
        site: &Site,
        visitor: &Visitor,
    ) -> Result<Option<Permit>> {
        let known = self.known.get(&session);
        match &known {
            Some(known) => {
                let rate = site.settings.segments_per_second / SESSIONS_SHARING_A_RATE;
                known.segments.take(rate, "one session sends more than a tenth of the project's segmentsPerSecond")?;
            }
            // A session that this process has yet to meet may have run for long.
            None if segment.index == 0 => site.admit_session()?,
            None => {}
        }
        let welcome = match known.as_ref().filter(|known| self.holds(known, subject.as_ref())) {
            Some(known) => known.welcome.clone(),
            None => {
                let arrival = arrival(session, segment, subject.clone(), site, visitor)?;
                let welcome =
                    self.arrivals.join(arrival).await.ok_or_else(|| ApiError::internal("a task has ended"))??;
                let subject = subject.or_else(|| known?.subject.clone());
                self.known.insert(
                    session,
                    Arc::new(Known { welcome: welcome.clone(), subject, segments: Allowance::default() }),
                );
                welcome
            }
        };
        match welcome {
            Welcome::Open(permit) => Ok(Some(permit)),
            Welcome::Erased => Ok(None),
            Welcome::Full => Err(because(Cause::SessionOver, Code::LimitReached, FULL)),
        }
    }

    fn holds(&self, known: &Known, subject: Option<&Named>) -> bool {
        let is_current = match &known.welcome {
            Welcome::Open(permit) => self.clock.now() < permit.until,
            Welcome::Erased | Welcome::Full => true,
        };
        is_current && subject.is_none_or(|subject| known.subject.as_ref() == Some(subject))
    }
}

const FULL: &str = "the session has its limit of recordings or of subjects; begin a new one";

/// A session whose row is damaged must not fail the others of its group.
async fn welcome(sessions: &SessionCatalog, group: &[Arrival]) -> Vec<Result<Welcome>> {
    match sessions.welcome(group).await {
        Ok(answers) => answers.into_iter().map(Ok).collect(),
        Err(error) if error.is_outage() => vec![Err(error.into()); group.len()],
        Err(_) => {
            let mut answers = Vec::new();
            for one in group.chunks(1) {
                answers.push(sessions.welcome(one).await.map(|mut it| it.remove(0)).map_err(ApiError::from));
            }
            answers
        }
    }
}

fn arrival(
    thread: ThreadId,
    segment: &Segment,
    subject: Option<Named>,
    site: &Site,
    visitor: &Visitor,
) -> Result<Arrival> {
    let context = json!({"url": format!("{}/", segment.origin), "viewport": {"width": 1280, "height": 720}});
    let content = ThreadContent { body: "A visitor's session".into(), context: Json::of(&context) };
    Ok(Arrival {
        project: visitor.project,
        thread,
        session_id: site.engine.sanitize_id(&segment.session_id, thread),
        origin: segment.origin.clone(),
        content: site.engine.sanitize_thread(&content).map_err(ApiError::internal)?,
        author: visitor.caller.actor(),
        subject,
    })
}
