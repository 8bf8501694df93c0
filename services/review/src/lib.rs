//! Projects, keys, policies and threads, the files on them, share links, legal holds and the audit trail.
//!
//! It stores no text that has not passed the redaction engine, and no key that could be read back.

mod archives;
mod assets;
mod audit;
mod comments;
mod holds;
mod keys;
mod points;
mod policies;
mod projects;
mod quotas;
mod recorder;
mod releases;
mod shares;
mod thread_search;
mod threads;

use std::sync::Arc;

use playhead_catalog::{
    AccessCatalog, AuditCatalog, GovernanceCatalog, MediaCatalog, ProjectCatalog, ReleaseCatalog, ThreadCatalog,
};
use playhead_contract::operations::*;
use playhead_gateway::{ApiError, Registry, Result};
use playhead_keys::Hashes;
use playhead_ledger::Ledger;
use playhead_media::Vault;
use playhead_model::{Clock, ProjectId};
use playhead_redact::Engine;

pub use projects::DEFAULT_PROJECT;

pub struct Review {
    pub access: AccessCatalog,
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub releases: ReleaseCatalog,
    pub governance: GovernanceCatalog,
    pub audit: AuditCatalog,
    pub hashes: Hashes,
    pub clock: Clock,
    pub ledger: Ledger,
}

impl Review {
    pub fn register(self, registry: &mut Registry) {
        let review = Arc::new(self);
        registry.add::<AuditList>(&review);
        registry.add::<AuthMe>(&review);
        registry.add::<HoldsCreate>(&review);
        registry.add::<HoldsList>(&review);
        registry.add::<HoldsRelease>(&review);
        registry.add::<KeysCreate>(&review);
        registry.add::<KeysList>(&review);
        registry.add::<KeysRevoke>(&review);
        registry.add::<NotesCreate>(&review);
        registry.add::<NotesList>(&review);
        registry.add::<PoliciesApply>(&review);
        registry.add::<PoliciesGet>(&review);
        registry.add::<PoliciesProgress>(&review);
        registry.add::<PoliciesSet>(&review);
        registry.add::<ProjectsCreate>(&review);
        registry.add::<ProjectsGet>(&review);
        registry.add::<ProjectsList>(&review);
        registry.add::<ProjectsUpdate>(&review);
        registry.add::<ReleasesList>(&review);
        registry.add::<ReleasesDelete>(&review);
        registry.add::<ErrorsResolve>(&review);
        registry.add::<QuotasGet>(&review);
        registry.add::<QuotasSet>(&review);
        registry.add::<RecorderGet>(&review);
        registry.add::<RecorderSet>(&review);
        registry.add::<SharesCreate>(&review);
        registry.add::<SharesList>(&review);
        registry.add::<SharesRevoke>(&review);
        registry.add::<ThreadsCreate>(&review);
        registry.add::<ThreadsGet>(&review);
        registry.add::<ThreadsList>(&review);
        registry.add::<ThreadsPublish>(&review);
        registry.add::<ThreadsReply>(&review);
    }

    async fn engine(&self, project: ProjectId) -> Result<Engine> {
        Engine::of(&self.projects.current_policy(project).await?).map_err(ApiError::internal)
    }
}

/// Serves images, videos and diagnostic archives.
pub struct FileReview {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub media: MediaCatalog,
    pub vault: Vault,
    pub ledger: Ledger,
}

impl FileReview {
    pub fn register(self, registry: &mut Registry) {
        let review = Arc::new(self);
        registry.add::<AssetsApproveAll>(&review);
        registry.add::<ThreadsRemovePoint>(&review);
        registry.add::<AssetsGet>(&review);
        registry.add::<AssetsList>(&review);
        registry.add::<AssetsReview>(&review);
        registry.add::<DiagnosticsDescribe>(&review);
        registry.add::<DiagnosticsList>(&review);
        registry.add::<DiagnosticsRead>(&review);
        registry.add_asset_files(review);
    }
}
