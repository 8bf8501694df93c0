//! The operations that erase, and those that tell how far an erasure is.

mod inspection;
pub(crate) mod receipt;
pub(crate) mod tombstones;
mod worker;

use std::{path::PathBuf, sync::Arc, time::Duration};

use async_trait::async_trait;
use playhead_catalog::{
    Act, ErasureCatalog, FileCatalog, GovernanceCatalog, LeaseCatalog, ProjectCatalog, Selection, SessionCatalog,
    Target,
};
use playhead_contract::{
    Code,
    operations::{
        erasures::{self, Erasure},
        *,
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Registry, Result};
use playhead_keys::{Hashes, SigningKey};
use playhead_lake::Lake;
use playhead_ledger::Ledger;
use playhead_media::Vault;
use playhead_model::{Audited, Clock, ErasureId, ProjectId, Projects};
use playhead_runtime::{Backoff, fail_point};
use tokio::{sync::Notify, time::Instant};

const FIRST_POLL: Duration = Duration::from_millis(50);
const SLOWEST_POLL: Duration = Duration::from_millis(250);

/// Clones wake the same worker.
#[derive(Clone)]
pub struct Eraser {
    pub projects: ProjectCatalog,
    pub files: FileCatalog,
    pub governance: GovernanceCatalog,
    pub erasures: ErasureCatalog,
    pub sessions: SessionCatalog,
    pub leases: LeaseCatalog,
    pub hashes: Hashes,
    pub clock: Clock,
    pub lake: Lake,
    pub vault: Vault,
    pub ledger: Ledger,
    pub signing_key: SigningKey,
    /// Copies of the catalog and the lake that a restore has set aside on this machine.
    pub set_aside: Arc<[PathBuf]>,
    pub has_work: Arc<Notify>,
}

impl Eraser {
    pub fn register(self, registry: &mut Registry) {
        let eraser = Arc::new(self);
        registry.add::<AssetsDelete>(&eraser);
        registry.add::<ErasuresGet>(&eraser);
        registry.add::<ErasuresList>(&eraser);
        registry.add::<ProjectsDelete>(&eraser);
        registry.add::<RecordingsDelete>(&eraser);
        registry.add::<RetentionConfirm>(&eraser);
        registry.add::<RetentionGet>(&eraser);
        registry.add::<RetentionSet>(&eraser);
        registry.add::<RetentionSweep>(&eraser);
        registry.add::<SessionsDelete>(&eraser);
        registry.add::<SubjectsDelete>(&eraser);
        registry.add::<SubjectsGet>(&eraser);
        registry.add::<ThreadsDelete>(&eraser);
    }

    async fn erase(&self, project: ProjectId, target: &Target, act: &Act, dry_run: bool) -> Result<Erasure> {
        if dry_run {
            let plan = self.erasures.plan(project, target, act).await?;
            // The viewer, like any careful client, goes no further than this.
            if !plan.holds.is_empty() {
                self.erasures.note_blocked(&plan.tombstone, act).await?;
            }
            return Ok(plan.present());
        }
        let id = self.erasures.erase(project, target, act).await?;
        fail_point("erasure.committed");
        self.hand_over(id).await
    }

    /// Once this has returned, restoring the catalog does not undo the erasure.
    pub(crate) async fn hand_over(&self, id: ErasureId) -> Result<Erasure> {
        self.has_work.notify_one();
        let erasure = self.erasures.get(id, &Projects::All).await?;
        let kept = tombstones::keep(&self.vault.store, &erasure.tombstone).await;
        kept.map_err(|cause| {
            ApiError::outage(Code::Unavailable, "the erasure has begun, but the object store", cause)
        })?;
        Ok(erasure.present())
    }
}

#[async_trait]
impl Handler<RecordingsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfRecording) -> Result<Erasure> {
        let target = Target::Recording(input.recording_id);
        let project = self.governance.project_of(&target, caller.projects()).await?;
        self.erase(project, &target, &caller.act::<RecordingsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<AssetsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfAsset) -> Result<Erasure> {
        let target = Target::Asset(input.asset_id);
        let project = self.governance.project_of(&target, caller.projects()).await?;
        caller
            .check_may_remove(self.vault.media.authors_of_versions(input.asset_id).await?.iter().map(Option::as_ref))?;
        self.erase(project, &target, &caller.act::<AssetsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<ThreadsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfThread) -> Result<Erasure> {
        let target = Target::Thread(input.thread_id);
        let project = self.governance.project_of(&target, caller.projects()).await?;
        self.erase(project, &target, &caller.act::<ThreadsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<SessionsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfSession) -> Result<Erasure> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        let target = Target::Thread(self.sessions.find(project, &input.session_id).await?);
        self.erase(project, &target, &caller.act::<SessionsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<SubjectsGet> for Eraser {
    async fn handle(&self, caller: &Caller, input: subjects::Get) -> Result<subjects::Holdings> {
        let project_id = self.projects.get(input.project_id, caller.projects()).await?.id;
        let target = Target::Subject(self.hashes.subject(project_id, &input.subject_id));
        let Selection { tombstone, holds } =
            self.erasures.plan(project_id, &target, &caller.act::<SubjectsGet>()).await?;
        caller.note_read::<SubjectsGet>(project_id, Audited::Subject, tombstone.target).await?;
        Ok(subjects::Holdings { project_id, ids: tombstone.erased.present(), holds: holds.present() })
    }
}

#[async_trait]
impl Handler<SubjectsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfSubject) -> Result<Erasure> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        let target = Target::Subject(self.hashes.subject(project, &input.subject_id));
        self.erase(project, &target, &caller.act::<SubjectsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<ProjectsDelete> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::OfProject) -> Result<Erasure> {
        self.projects.narrow_with_erased(caller.projects(), Some(input.project_id)).await?;
        self.erase(input.project_id, &Target::Project, &caller.act::<ProjectsDelete>(), input.dry_run).await
    }
}

#[async_trait]
impl Handler<ErasuresGet> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::Get) -> Result<Erasure> {
        let deadline = Instant::now() + Duration::from_millis(input.wait_ms.unwrap_or_default());
        let mut polls = Backoff::between(FIRST_POLL, SLOWEST_POLL);
        loop {
            let erasure = self.erasures.get(input.erasure_id, caller.projects()).await?;
            if erasure.receipt.is_some() || Instant::now() >= deadline {
                return Ok(erasure.present());
            }
            tokio::time::sleep_until(deadline.min(Instant::now() + polls.next_pause())).await;
        }
    }
}

#[async_trait]
impl Handler<ErasuresList> for Eraser {
    async fn handle(&self, caller: &Caller, input: erasures::List) -> Result<erasures::Listed> {
        let projects = self.projects.narrow_with_erased(caller.projects(), input.project_id).await?;
        let offset = input.offset.unwrap_or_default();
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let ids = self.erasures.ids(&projects, offset, limit + 1).await?;
        let mut items = Vec::new();
        for id in ids.iter().take(limit) {
            items.push(Erasure { receipt: None, ..self.erasures.get(*id, &projects).await?.present() });
        }
        Ok(erasures::Listed { items, next_offset: (ids.len() > limit).then_some(offset + limit) })
    }
}
