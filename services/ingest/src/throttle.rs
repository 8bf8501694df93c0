//! Refuses what a project's quotas, or the pipeline's backlog, leave no room for.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use moka::sync::Cache;
use playhead_catalog::ProjectCatalog;
use playhead_contract::Code;
use playhead_gateway::{ApiError, Result};
use playhead_model::{ProjectId, limits::MIB};
use serde_json::json;
use tokio::sync::Mutex;

const STORED_BYTES_LIFE: Duration = Duration::from_secs(2);
const BACKLOG_LIFE: Duration = Duration::from_millis(500);

/// Clones share what they know.
#[derive(Clone)]
pub struct Throttle {
    projects: ProjectCatalog,
    max_pending: usize,
    stored_bytes: Cache<ProjectId, u64>,
    backlog: Arc<Mutex<Backlog>>,
}

/// What each project has on its way. A recording counts as one, and one more for each MiB.
#[derive(Default)]
struct Backlog {
    by_project: HashMap<ProjectId, usize>,
    read_at: Option<Instant>,
}

impl Throttle {
    pub fn new(projects: ProjectCatalog, max_pending: usize) -> Self {
        let stored_bytes = Cache::builder().time_to_live(STORED_BYTES_LIFE).build();
        Self { projects, max_pending, stored_bytes, backlog: Arc::default() }
    }

    pub(crate) async fn admit_recording(&self, project: ProjectId, bytes: usize) -> Result<()> {
        self.check_backlog(project).await?;
        self.admit(project, bytes).await?;
        *self.backlog.lock().await.by_project.entry(project).or_default() += 1 + bytes / MIB;
        Ok(())
    }

    /// For a segment. It counts once it is in a recording.
    pub(crate) async fn check_room(&self, project: ProjectId, storage_quota: Option<u64>) -> Result<()> {
        self.check_backlog(project).await?;
        self.check_storage(project, storage_quota).await
    }

    async fn check_backlog(&self, project: ProjectId) -> Result<()> {
        let mut backlog = self.backlog.lock().await;
        if backlog.read_at.is_none_or(|at| at.elapsed() > BACKLOG_LIFE) {
            let in_flight = self.projects.in_flight_by_project().await?.into_iter();
            let by_project = in_flight.map(|(project, count, mib)| (project, count + mib)).collect();
            *backlog = Backlog { by_project, read_at: Some(Instant::now()) };
        }
        if !backlog.has_room_for(project, self.max_pending) {
            let message = "the pipeline is behind with this project's recordings (--max-pending); try again shortly";
            return Err(ApiError::throttled("lag", message, BACKLOG_LIFE));
        }
        Ok(())
    }

    pub(crate) async fn admit(&self, project: ProjectId, bytes: usize) -> Result<()> {
        let quotas = self.projects.quotas(project).await?;
        self.check_storage(project, quotas.storage_bytes).await?;
        match self.projects.take_rate(project, &quotas, bytes).await? {
            Some(wait) => Err(ApiError::throttled("rate", "the project has used its quota for this minute", wait)),
            None => Ok(()),
        }
    }

    async fn check_storage(&self, project: ProjectId, quota: Option<u64>) -> Result<()> {
        if let Some(quota) = quota
            && self.stored_bytes(project).await? >= quota
        {
            metrics::counter!("playhead_throttled_total", "reason" => "storage").increment(1);
            let message =
                format!("the project has used its storage quota of {quota} bytes; erase something, or raise it");
            return Err(ApiError::new(Code::LimitReached, message).with_details(json!({"reason": "storage"})));
        }
        Ok(())
    }

    async fn stored_bytes(&self, project: ProjectId) -> Result<u64> {
        if let Some(bytes) = self.stored_bytes.get(&project) {
            return Ok(bytes);
        }
        Ok(self.projects.stored_bytes(project).await.inspect(|bytes| self.stored_bytes.insert(project, *bytes))?)
    }
}

impl Backlog {
    /// A project may have as much as is still free, so the busy ones stop first and leave room for the quiet ones.
    fn has_room_for(&self, project: ProjectId, bound: usize) -> bool {
        *self.by_project.get(&project).unwrap_or(&0) < bound.saturating_sub(self.by_project.values().sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_project_stops_while_a_quiet_one_still_has_room() {
        let [busy, quiet] = [ProjectId::generate(), ProjectId::generate()];
        let room = |of_busy, of_quiet| {
            let backlog = Backlog { by_project: [(busy, of_busy), (quiet, of_quiet)].into(), read_at: None };
            [busy, quiet].map(|project| backlog.has_room_for(project, 100))
        };
        assert_eq!(room(49, 0), [true, true]);
        assert_eq!(room(50, 0), [false, true]);
        assert_eq!(room(50, 25), [false, false]);
        assert_eq!(room(300, 0), [false, false]);
    }
}
