//! What this process knows of each project that sends segments. It is read again every few seconds.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use moka::sync::Cache;
use playhead_catalog::{Project, ProjectCatalog, Quotas, Refusal};
use playhead_contract::Code;
use playhead_gateway::{ApiError, Result, Visitor};
use playhead_model::{
    Origin, ProjectId, Projects,
    session::{Cause, RecorderSettings},
};
use playhead_redact::Engine;
use tokio::{sync::Mutex, time::Instant};

use super::{allowance::Allowance, refusals::because};
use crate::current_engine;

const LIFE: Duration = Duration::from_secs(2);
const UNUSED_LIFE: Duration = Duration::from_mins(10);

pub(super) struct Sites {
    projects: ProjectCatalog,
    known: Cache<ProjectId, Arc<Mutex<Option<Arc<Site>>>>>,
}

pub(super) struct Site {
    pub(super) settings: RecorderSettings,
    pub(super) storage_quota: Option<u64>,
    pub(super) engine: Engine,
    project: Project,
    read_at: Instant,
    /// How long the project's bytes a minute are used up.
    overdrawn_for: Option<Duration>,
    usage: Arc<Usage>,
}

/// It outlasts each reading.
#[derive(Default)]
struct Usage {
    segments: Allowance,
    sessions: Allowance,
    /// Not yet counted against the quota, which all processes share.
    bytes: AtomicUsize,
}

impl Sites {
    pub(super) fn new(projects: ProjectCatalog) -> Self {
        Self { projects, known: Cache::builder().time_to_idle(UNUSED_LIFE).build() }
    }

    pub(super) async fn get(&self, project: ProjectId) -> Result<Arc<Site>> {
        let slot = self.known.get_with(project, Arc::default);
        let asked_at = Instant::now();
        // In an outage each would otherwise wait for all the tries before its own.
        let waited = tokio::time::timeout(2 * LIFE, slot.lock()).await;
        let mut known = waited.map_err(|_| ApiError::new(Code::Unavailable, "the catalog is slow; try again"))?;
        if let Some(site) = known.as_ref().filter(|site| site.read_at + LIFE > asked_at) {
            return Ok(site.clone());
        }
        let usage = known.as_ref().map(|site| site.usage.clone()).unwrap_or_default();
        Ok(known.insert(Arc::new(self.read(project, usage).await?)).clone())
    }

    async fn read(&self, id: ProjectId, usage: Arc<Usage>) -> Result<Site> {
        let project = self.projects.get(id, &Projects::All).await?;
        let (settings, quotas) = (self.projects.recorder(id).await?, self.projects.quotas(id).await?);
        let bytes = usage.bytes.load(Ordering::Relaxed);
        let overdrawn_for = self.projects.take_rate(id, &Quotas { uploads_per_minute: None, ..quotas }, bytes).await?;
        if overdrawn_for.is_none() {
            usage.bytes.fetch_sub(bytes, Ordering::Relaxed);
        }
        let engine = current_engine(&self.projects, id).await?;
        let storage_quota = quotas.storage_bytes;
        Ok(Site { settings, storage_quota, engine, project, read_at: Instant::now(), overdrawn_for, usage })
    }
}

impl Site {
    /// A page that sends no referrer, or lies in a sandbox, names no origin. The segment's `url` decides then.
    pub(super) fn check_sender(&self, visitor: &Visitor) -> Result<()> {
        match visitor.origin.as_deref().filter(|origin| *origin != "null").map(Origin::of) {
            Some(origin) => self.check_origin(&origin.map_err(|_| Refusal::OriginNotAllowed)?),
            None => Ok(()),
        }
    }

    pub(super) fn check_origin(&self, origin: &Origin) -> Result<()> {
        if self.project.records(origin) { Ok(()) } else { Err(Refusal::OriginNotAllowed.into()) }
    }

    pub(super) fn admit_segment(&self) -> Result<()> {
        if !self.settings.page.enabled {
            return Err(because(Cause::Disabled, Code::Forbidden, "recording is switched off for this project"));
        }
        if let Some(wait) = self.overdrawn_for {
            return Err(ApiError::throttled("quota", "the project has used its quota for this minute", wait));
        }
        self.usage.segments.take(self.settings.segments_per_second, "the project sends more than its segmentsPerSecond")
    }

    pub(super) fn admit_session(&self) -> Result<()> {
        self.usage
            .sessions
            .take(self.settings.sessions_per_second, "the project begins more than its sessionsPerSecond")
    }

    pub(super) fn note_stored(&self, bytes: usize) {
        self.usage.bytes.fetch_add(bytes, Ordering::Relaxed);
    }
}
