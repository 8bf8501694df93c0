//! The record of what exists and what state it is in, on SQLite or PostgreSQL.
//!
//! Each subject has a handle, and a service gets only the handles that it needs. A rule that must hold inside a
//! transaction lives here, and every other rule in the service that owns it. A user's text comes in only as
//! [`Clean`](playhead_redact::Clean) or out of a sanitized recording, and no key is stored in the clear.

mod access;
mod audit;
mod db;
mod deployment;
mod erasure;
mod error;
mod files;
mod governance;
mod idempotency;
mod leases;
mod media;
mod pipeline;
mod projects;
mod recordings;
mod releases;
mod sessions;
mod shared;
mod threads;
mod webhooks;

use std::sync::Arc;

pub use access::{AccessCatalog, AccessKey, NewKey, Share};
pub use audit::{Act, AuditCatalog, AuditEntry, AuditFilter};
pub use db::Location;
pub use deployment::{DeploymentCatalog, KnownObject, Stuck, Survey};
pub use erasure::{EXPORT_LEASE, Erased, Erasure, ErasureCatalog, Exported, Leftovers, Selection, Tombstone};
pub use error::{Error, Refusal, Result};
pub use files::{
    FILE_GRACE, FileCatalog, FileIntent, FileRows, IndexedRecording, LakeTable, PageRows, RebuiltFrom, SmallFile,
    StoredFile, Written,
};
pub use governance::{Covered, DECISIONS, DecisionFile, Due, GovernanceCatalog, Hold, Placing, Retention, Target};
pub use leases::LeaseCatalog;
pub use media::{
    ArchiveRow, AssetDetails, AssetListing, AssetRow, Blob, BlobOwner, Check, Checked, MediaCatalog, NewArchive,
    NewAsset, NewChunk,
};
pub use pipeline::{
    ATTEMPT_DEADLINE, Accepted, Admission, AttemptStatus, Backlog, CLOCK_SKEW, Offsets, PipelineCatalog,
    REJECTED_KEY_LIFE, Upload,
};
use playhead_keys::{Hashes, MasterKeys, random_bytes};
use playhead_model::{Clock, DataKey};
pub use projects::{Progress, Project, ProjectCatalog, Quotas, Recorded, Refusals, StoredPolicy};
pub use recordings::{
    Changes, Criteria, Details, JournalEntry, Listing, Narrowing, OutlineHead, Overview, PlanHashes, QueryView,
    RecordingCatalog, RecordingRow, RunRow, ScannedFile, Sieve, StartedRun,
};
pub use releases::{
    Among, Lookup, ReleaseCatalog, ReleaseFile, ReleaseFileKind, ReleaseRow, ReleaseUpload, WantedMaps,
};
pub use sessions::{
    Arrival, Cut, CutAttempt, CutRecording, Flushed, KEY_LEASE, Lesson, Named, NewPage, OpenTab, PAGE_OF, Permit,
    SessionCatalog, SessionFilter, SessionMemory, SessionPart, SessionRow, SessionView, TabProgress, Welcome,
};
pub use shared::{SharedCatalog, User};
pub use threads::{
    Awaited, People, Remark, RemarkKind, ThreadCatalog, ThreadExtras, ThreadFilter, ThreadRow, ThreadText, ThreadView,
    ThreadWrite,
};
pub use webhooks::{Delivery, Endpoint, Health, Round, Webhook, WebhookCatalog};

/// Opens the database, and gives out the handles. Clones share their connections.
#[derive(Clone)]
pub struct Catalog {
    db: Arc<db::Database>,
    master_keys: Arc<MasterKeys>,
    hashes: Hashes,
    changes: tokio::sync::broadcast::Sender<playhead_model::RecordingId>,
    clock: Clock,
    /// Names this process in what it is writing.
    node: Arc<str>,
    recent_reads: Arc<audit::RecentReads>,
    leases: Arc<leases::Answers>,
}

impl Catalog {
    /// Connects, migrates, and checks that the catalog knows these master keys. A new catalog adopts them.
    pub async fn open(location: &Location, master_keys: MasterKeys, clock: Clock) -> Result<Self> {
        let db = db::Database::connect(location).await?;
        db.migrate().await?;
        Self::on(db, master_keys, clock).await
    }

    /// The same without migrating, for a command that works beside the servers.
    pub async fn open_as_it_is(location: &Location, master_keys: MasterKeys, clock: Clock) -> Result<Self> {
        let db = db::Database::connect(location).await?;
        db.check_format().await?;
        Self::on(db, master_keys, clock).await
    }

    /// For a process that runs SQL beside a server. It writes nothing, and gets no key that opens anything.
    pub async fn open_for_queries(location: &Location, clock: Clock) -> Result<(RecordingCatalog, FileCatalog)> {
        let db = db::Database::connect(location).await?;
        let master_keys = MasterKeys::parse(&MasterKeys::generate_file())?;
        let catalog = Self::of(db, master_keys, Hashes::new(&DataKey(random_bytes())), clock);
        Ok((catalog.recordings(), catalog.files()))
    }

    async fn on(db: db::Database, master_keys: MasterKeys, clock: Clock) -> Result<Self> {
        let hashes = deployment::settings::adopt_master_keys(&db, &master_keys).await?;
        Ok(Self::of(db, master_keys, hashes, clock))
    }

    fn of(db: db::Database, master_keys: MasterKeys, hashes: Hashes, clock: Clock) -> Self {
        let db = Arc::new(db);
        let master_keys = Arc::new(master_keys);
        let changes = recordings::waking::channel();
        let (recent_reads, leases) = Default::default();
        Self { db, master_keys, hashes, changes, clock, node: "".into(), recent_reads, leases }
    }

    /// For a name that one process has at a time. What the last one was writing has ended, so nothing waits for it.
    pub async fn as_node(self, node: &str) -> Result<Self> {
        for table in ["files", "blobs", "exports"] {
            db::sql!("UPDATE {table} SET expires_at = 0 WHERE expires_at IS NOT NULL AND writer = $1", node)
                .execute(self.db.writer())
                .await?;
        }
        Ok(Self { node: node.into(), ..self })
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn hashes(&self) -> &Hashes {
        &self.hashes
    }

    pub fn access(&self) -> AccessCatalog {
        AccessCatalog { catalog: self.clone() }
    }

    pub fn projects(&self) -> ProjectCatalog {
        ProjectCatalog { catalog: self.clone() }
    }

    pub fn threads(&self) -> ThreadCatalog {
        ThreadCatalog { catalog: self.clone() }
    }

    pub fn recordings(&self) -> RecordingCatalog {
        RecordingCatalog { catalog: self.clone() }
    }

    pub fn sessions(&self) -> SessionCatalog {
        SessionCatalog { catalog: self.clone() }
    }

    pub fn pipeline(&self) -> PipelineCatalog {
        PipelineCatalog { catalog: self.clone() }
    }

    pub fn media(&self) -> MediaCatalog {
        MediaCatalog { catalog: self.clone() }
    }

    pub fn files(&self) -> FileCatalog {
        FileCatalog { catalog: self.clone() }
    }

    pub fn shared(&self) -> SharedCatalog {
        SharedCatalog { catalog: self.clone() }
    }

    pub fn releases(&self) -> ReleaseCatalog {
        ReleaseCatalog { catalog: self.clone() }
    }

    pub fn governance(&self) -> GovernanceCatalog {
        GovernanceCatalog { catalog: self.clone() }
    }

    pub fn erasures(&self) -> ErasureCatalog {
        ErasureCatalog { catalog: self.clone() }
    }

    pub fn audit(&self) -> AuditCatalog {
        AuditCatalog { catalog: self.clone() }
    }

    pub fn webhooks(&self) -> WebhookCatalog {
        WebhookCatalog { catalog: self.clone() }
    }

    pub fn leases(&self) -> LeaseCatalog {
        LeaseCatalog { catalog: self.clone() }
    }

    pub fn deployment(&self) -> DeploymentCatalog {
        DeploymentCatalog { catalog: self.clone() }
    }

    pub async fn close(&self) {
        self.db.close().await;
    }
}

#[cfg(test)]
mod tests;
