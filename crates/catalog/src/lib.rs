//! The record of what exists and what state it is in, on SQLite or PostgreSQL.
//!
//! Each change of a recording's state is a compare-and-set that adds a journal row in the same transaction,
//! and is durable when it returns. The catalog is never given unsanitized content, or a key in the clear to store.

mod access_keys;
mod archives;
mod assets;
mod attempts;
mod audit;
mod blobs;
mod changes;
mod connection;
mod database;
mod decisions;
mod erasure;
mod error;
mod exports;
mod files;
mod holds;
mod idempotency;
mod items;
mod journal;
mod leases;
mod log_marks;
mod master_keys;
mod on_sqlite;
mod overviews;
mod people;
mod pixels;
mod policies;
mod postgres_url;
mod projects;
mod quotas;
mod rebuilds;
mod recordings;
mod relay;
mod remarks;
mod remnants;
mod reredaction;
mod restores;
mod retention;
mod retries;
mod rewrites;
mod rotation;
mod runs;
mod sessions;
mod settings;
mod shares;
mod snapshot;
mod statement;
mod survey;
mod thread_view;
mod threads;
mod transitions;
mod uploads;
mod values;
mod verdicts;

use std::sync::Arc;

pub use access_keys::{AccessKey, NewKey};
pub use archives::{ArchiveRow, NewArchive, NewChunk};
pub use assets::{AssetDetails, AssetListing, AssetRow, NewAsset};
pub use attempts::{ATTEMPT_DEADLINE, Standing};
pub use audit::{Act, Action, AuditEntry, AuditFilter, Audited};
pub use blobs::{Blob, BlobOwner, Purpose};
pub use changes::Changes;
pub use database::Location;
pub use decisions::{DECISIONS, DecisionFile};
pub use erasure::{Erased, Erasure, Leftovers, Selection, Tombstone};
pub use error::{Error, Refusal, Result};
pub use exports::{EXPORT_LEASE, Exported};
pub use files::{FILE_GRACE, FileIntent, FileRows, LakeTable, StoredFile, Written};
pub use holds::{Covered, Hold, Placing, Scope, Target};
pub use idempotency::{Digest, Hasher, Idempotency};
pub use journal::JournalEntry;
pub use log_marks::{CLOCK_SKEW, Offsets};
pub use master_keys::MasterKeys;
pub use overviews::{OutlineHead, Overview};
pub use people::People;
pub use pixels::{Check, Checked};
use playhead_model::Clock;
pub use policies::StoredPolicy;
pub use projects::{CaptureMode, Project};
pub use quotas::Quotas;
pub use rebuilds::RebuiltFrom;
pub use recordings::{Criteria, Details, Listing, RecordingRow};
pub use remarks::{Remark, RemarkKind, ThreadText};
pub use reredaction::{Backlog, Progress};
pub use retention::{Due, Retention};
pub use rewrites::SmallFile;
pub use runs::{PlanHashes, RunRow, StartedRun};
pub use shares::Share;
pub use snapshot::{Narrowing, ScannedFile, Snapshot};
pub use survey::{KnownObject, Survey};
pub use thread_view::{Awaited, ThreadView};
pub use threads::{Actor, ThreadExtras, ThreadFilter, ThreadRow, ThreadWrite};
pub use transitions::{IndexedRecording, REJECTED_KEY_LIFE};
pub use uploads::{Accepted, Admission, Upload};

/// Clones share their connections.
#[derive(Clone)]
pub struct Catalog {
    db: Arc<database::Database>,
    master_keys: Arc<MasterKeys>,
    hash_key: ring::hmac::Key,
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
        let db = database::Database::connect(location).await?;
        db.migrate().await?;
        Self::on(db, master_keys, clock).await
    }

    /// The same without migrating, for a command that works beside the servers.
    pub async fn open_as_it_is(location: &Location, master_keys: MasterKeys, clock: Clock) -> Result<Self> {
        let db = database::Database::connect(location).await?;
        db.check_format().await?;
        Self::on(db, master_keys, clock).await
    }

    async fn on(db: database::Database, master_keys: MasterKeys, clock: Clock) -> Result<Self> {
        let hash_key = settings::adopt_master_keys(&db, &master_keys).await?;
        let (db, master_keys, changes) = (Arc::new(db), Arc::new(master_keys), changes::channel());
        let (recent_reads, leases) = Default::default();
        Ok(Self { db, master_keys, hash_key, changes, clock, node: "".into(), recent_reads, leases })
    }

    /// For a name that one process has at a time. What the last one was writing has ended, so nothing waits for it.
    pub async fn as_node(self, node: &str) -> Result<Self> {
        for table in ["files", "blobs", "exports"] {
            statement::sql!("UPDATE {table} SET expires_at = 0 WHERE expires_at IS NOT NULL AND writer = $1", node)
                .execute(self.db.writer())
                .await?;
        }
        Ok(Self { node: node.into(), ..self })
    }

    /// PostgreSQL keeps dead rows, which [`purge`](Self::purge) does not reach.
    pub fn is_embedded(&self) -> bool {
        self.db.is_sqlite()
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Succeeds if the database answers.
    pub async fn check(&self) -> Result<()> {
        statement::sql!("SELECT 1").execute(self.db.reader()).await.map(drop)
    }

    /// Removes what SQLite's files still hold of deleted and replaced rows. False if it must be tried again.
    pub async fn purge(&self) -> Result<bool> {
        self.db.purge().await
    }

    /// Writes an embedded catalog, as it is at one moment, to a new file.
    pub async fn copy_to(&self, path: &std::path::Path) -> Result<()> {
        statement::sql!("VACUUM INTO $1", &*path.to_string_lossy()).execute(self.db.reader()).await.map(drop)
    }

    pub async fn close(&self) {
        self.db.close().await;
    }
}

#[cfg(test)]
mod tests;
