//! The operations that erase, and those that tell how far an erasure is.

mod inspection;
pub(crate) mod receipt;
pub(crate) mod tombstones;
mod worker;

use std::{path::PathBuf, sync::Arc, time::Duration};

use async_trait::async_trait;
use playhead_api::{
    ApiError, Caller, Code, Handler, Registry, Result,
    operations::{
        erasures::{self, Erasure},
        *,
    },
};
use playhead_catalog::{Act, Audited, Catalog, Selection, Target};
use playhead_lake::Lake;
use playhead_ledger::Ledger;
use playhead_media::Vault;
use playhead_model::{ErasureId, ProjectId, Projects};
use playhead_runtime::fail_point;
use tokio::{sync::Notify, time::Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Clones wake the same worker.
#[derive(Clone)]
pub struct Eraser {
    pub(crate) catalog: Catalog,
    lake: Lake,
    vault: Vault,
    pub(crate) ledger: Ledger,
    /// Copies of the catalog and the lake that a restore has set aside on this machine.
    set_aside: Arc<[PathBuf]>,
    has_work: Arc<Notify>,
}

impl Eraser {
    pub fn new(lake: Lake, vault: Vault, ledger: Ledger, set_aside: Vec<PathBuf>) -> Self {
        Self {
            catalog: vault.catalog.clone(),
            lake,
            vault,
            ledger,
            set_aside: set_aside.into(),
            has_work: Arc::default(),
        }
    }

    pub fn register(self, registry: &mut Registry) {
        let eraser = Arc::new(self);
        registry.add::<ErasuresGet>(&eraser);
        registry.add::<ErasuresList>(&eraser);
        registry.add::<ProjectsDelete>(&eraser);
        registry.add::<RecordingsDelete>(&eraser);
        registry.add::<RetentionConfirm>(&eraser);
        registry.add::<RetentionGet>(&eraser);
        registry.add::<RetentionSet>(&eraser);
        registry.add::<RetentionSweep>(&eraser);
        registry.add::<SubjectsDelete>(&eraser);
        registry.add::<SubjectsGet>(&eraser);
        registry.add::<ThreadsDelete>(&eraser);
    }

    async fn erase(&self, project: ProjectId, target: &Target, act: &Act, dry_run: bool) -> Result<Erasure> {
        if dry_run {
            let plan = self.catalog.plan_erasure(project, target, act).await?;
            // The viewer, like any careful client, goes no further than this.
            if !plan.holds.is_empty() {
                self.catalog.note_blocked(&plan.tombstone, act).await?;
            }
            return Ok(plan.into());
        }
        let id = self.catalog.erase(project, target, act).await?;
        fail_point("erasure.committed");
        self.hand_over(id).await
    }

    /// Once this has returned, restoring the catalog does not undo the erasure.
    pub(crate) async fn hand_over(&self, id: ErasureId) -> Result<Erasure> {
        self.has_work.notify_one();
        let erasure = self.catalog.erasure(id, &Projects::All).await?;
        let kept = tombstones::keep(&self.vault.store, &erasure.tombstone).await;
        kept.map_err(|cause| {
            ApiError::outage(Code::Unavailable, "the erasure has begun, but the object store", cause)
        })?;
        Ok(erasure.into())
    }
}

#[async_trait]
impl Handler<RecordingsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfRecording) -> Result<Erasure> {
        let target = Target::Recording(input.recording_id);
        let project = self.catalog.project_of(&target, caller.projects()).await?;
        self.erase(project, &target, &caller.act::<RecordingsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<ThreadsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfThread) -> Result<Erasure> {
        let target = Target::Thread(input.thread_id);
        let project = self.catalog.project_of(&target, caller.projects()).await?;
        self.erase(project, &target, &caller.act::<ThreadsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<SubjectsGet> for Eraser {
    async fn handle(&self, caller: &Caller, input: subjects::Get) -> Result<subjects::Holdings> {
        let project_id = self.catalog.project(input.project_id, caller.projects()).await?.id;
        let target = Target::Subject(self.catalog.subject(project_id, &input.subject_id));
        let Selection { tombstone, holds } =
            self.catalog.plan_erasure(project_id, &target, &caller.act::<SubjectsGet>()).await?;
        caller.note_read::<SubjectsGet>(project_id, Audited::Subject, tombstone.target).await?;
        Ok(subjects::Holdings { project_id, ids: tombstone.erased, holds })
    }
}

#[async_trait]
impl Handler<SubjectsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfSubject) -> Result<Erasure> {
        let project = self.catalog.project(input.project_id, caller.projects()).await?.id;
        let target = Target::Subject(self.catalog.subject(project, &input.subject_id));
        self.erase(project, &target, &caller.act::<SubjectsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<ProjectsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfProject) -> Result<Erasure> {
        self.catalog.narrow_with_erased(caller.projects(), Some(input.project_id)).await?;
        self.erase(input.project_id, &Target::Project, &caller.act::<ProjectsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<ErasuresGet> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::Get) -> Result<Erasure> {
        let (deadline, mut pause) =
            (Instant::now() + Duration::from_millis(input.wait_ms.unwrap_or_default()), POLL_INTERVAL);
        loop {
            let erasure = self.catalog.erasure(input.erasure_id, caller.projects()).await?;
            if erasure.receipt.is_some() || Instant::now() >= deadline {
                return Ok(erasure.into());
            }
            tokio::time::sleep_until(deadline.min(Instant::now() + pause)).await;
            pause += pause / 4;
        }
    }
}

#[async_trait]
impl Handler<ErasuresList> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::List) -> Result<erasures::Listed> {
        let projects = self.catalog.narrow_with_erased(caller.projects(), input.project_id).await?;
        let (offset, limit) = (input.offset.unwrap_or_default(), input.limit.unwrap_or(DEFAULT_PAGE));
        let (ids, mut items) = (self.catalog.erasure_ids(&projects, offset, limit + 1).await?, Vec::new());
        for id in ids.iter().take(limit) {
            items.push(Erasure { receipt: None, ..self.catalog.erasure(*id, &projects).await?.into() });
        }
        Ok(erasures::Listed { items, next_offset: (ids.len() > limit).then_some(offset + limit) })
    }
}
