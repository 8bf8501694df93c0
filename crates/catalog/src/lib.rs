//! The record of what exists and what state it is in, on SQLite or PostgreSQL.
//!
//! Each change of a recording's state is a compare-and-set that adds a journal row in the same transaction,
//! and is durable when it returns. The catalog is never given unsanitized content, or a key in the clear to store.

mod access_keys;
mod attempts;
mod changes;
mod database;
mod error;
mod files;
mod idempotency;
mod journal;
mod master_keys;
mod policies;
mod projects;
mod recordings;
mod reredaction;
mod rewrites;
mod settings;
mod statement;
mod threads;
mod transitions;
mod uploads;

use std::sync::Arc;

pub use access_keys::{AccessKey, NewKey};
pub use attempts::{ATTEMPT_DEADLINE, Standing};
pub use changes::Changes;
pub use database::Location;
pub use error::{Error, Refusal, Result};
pub use files::{FILE_GRACE, FileIntent, FileRows, LakeTable, Snapshot, SnapshotParts, StoredFile};
pub use idempotency::{Digest, Hasher, Idempotency};
pub use journal::JournalEntry;
pub use master_keys::MasterKeys;
use playhead_model::Clock;
pub use policies::StoredPolicy;
pub use projects::{CaptureMode, Project};
pub use recordings::{Details, Listing, RecordingRow};
pub use reredaction::{Backlog, Progress};
pub use threads::{Actor, ThreadRow};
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
}

impl Catalog {
    /// Connects, migrates, and checks that the catalog knows these master keys. A new catalog adopts them.
    pub async fn open(location: &Location, master_keys: MasterKeys, clock: Clock) -> Result<Self> {
        let db = database::Database::open(location).await?;
        let hash_key = settings::adopt_master_keys(&db, &master_keys).await?;
        Ok(Self { db: Arc::new(db), master_keys: Arc::new(master_keys), hash_key, changes: changes::channel(), clock })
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

    pub async fn close(&self) {
        self.db.close().await;
    }
}

#[cfg(test)]
mod tests;
