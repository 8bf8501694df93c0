//! Counts refused segments by cause, and adds the counts to the catalog's every second or so.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use playhead_catalog::ProjectCatalog;
use playhead_contract::Code;
use playhead_gateway::ApiError;
use playhead_model::{Clock, ProjectId, session::Cause};
use serde_json::json;

const DELAY: Duration = Duration::from_secs(1);

type Counts = BTreeMap<ProjectId, BTreeMap<Cause, u64>>;

#[derive(Clone)]
pub(super) struct Refusals {
    projects: ProjectCatalog,
    clock: Clock,
    /// `None` while no task is due to store them.
    waiting: Arc<Mutex<Option<Counts>>>,
}

impl Refusals {
    pub(super) fn new(projects: ProjectCatalog, clock: Clock) -> Self {
        Self { projects, clock, waiting: Arc::default() }
    }

    pub(super) fn note(&self, project: ProjectId, cause: Cause, count: u64) {
        if count == 0 {
            return;
        }
        metrics::counter!("playhead_refused_segments_total", "cause" => cause.as_str()).increment(count);
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let counts = waiting.get_or_insert_with(|| {
            tokio::spawn(self.clone().store_soon());
            Counts::new()
        });
        *counts.entry(project).or_default().entry(cause).or_default() += count;
    }

    async fn store_soon(self) {
        loop {
            tokio::time::sleep(DELAY).await;
            let counts = {
                let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
                waiting.take_if(|counts| counts.is_empty());
                waiting.as_mut().map(std::mem::take)
            };
            let Some(counts) = counts else { return };
            for (project, causes) in counts {
                let last_at = self.clock.now();
                let rows = causes.iter().map(|(&cause, &count)| playhead_catalog::Refusals { cause, count, last_at });
                if self.projects.count_refusals(project, &rows.collect::<Vec<_>>()).await.is_err() {
                    self.put_back(project, causes);
                }
            }
        }
    }

    fn put_back(&self, project: ProjectId, causes: BTreeMap<Cause, u64>) {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let counts = waiting.get_or_insert_default().entry(project).or_default();
        causes.into_iter().for_each(|(cause, count)| *counts.entry(cause).or_default() += count);
    }
}

pub(super) fn because(cause: Cause, code: Code, message: &str) -> ApiError {
    ApiError::new(code, message).with_details(json!({"reason": cause}))
}

pub(super) fn cause_of(error: &ApiError) -> Cause {
    let stated = error.details.as_ref().and_then(|details| details["reason"].as_str()?.parse().ok());
    stated.unwrap_or(match error.code {
        Code::Unauthenticated | Code::Forbidden => Cause::Key,
        Code::OriginNotAllowed => Cause::Origin,
        Code::PayloadTooLarge => Cause::TooLarge,
        Code::Validation | Code::InvalidJson | Code::UnsupportedEncoding | Code::Timeout => Cause::Invalid,
        Code::LimitReached => Cause::Quota,
        _ => Cause::Busy,
    })
}
