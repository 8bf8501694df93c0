//! Sealed files on the object store, and their data keys.
//!
//! A blob is `writing` from before its first byte, so that none exists unknown. It goes `live` in the transaction that
//! gives it a use. A `dead` one has no key, and is due for deletion.

use std::time::Duration;

use playhead_keys::{Purpose, random_bytes};
use playhead_model::{BlobId, DataKey, ProjectId, ThreadId};

use crate::{
    MediaCatalog, Refusal, Result,
    db::{Connection, Row, in_ids, sql},
    deployment::rotation::{self, wrapped_key},
};

/// Longer than the largest video takes at the slowest rate that the server accepts.
const WRITE_DEADLINE: Duration = Duration::from_secs(3600);

/// What a statement sets to destroy a blob's key. The row of one that is being written outlasts its writer.
pub(crate) const DEAD: &str = "state = 'dead', wrapped_key = NULL, expires_at = coalesce(expires_at, 0)";

/// The asset or archive that a blob belongs to, and is erased with.
#[derive(Clone, Debug)]
pub struct BlobOwner {
    pub project: ProjectId,
    pub thread: ThreadId,
    pub id: String,
}

#[derive(Clone, Debug)]
pub struct Blob {
    pub id: BlobId,
    pub path: String,
    pub format_version: u32,
    /// Before sealing.
    pub bytes: usize,
    pub key: DataKey,
}

/// Starts the owner of an image as it was uploaded. The bare id of a raw blob is an archive's, which a client chooses.
pub(crate) const ORIGINAL_OF: &str = "original of ";

impl BlobOwner {
    pub fn original(self) -> Self {
        Self { id: format!("{ORIGINAL_OF}{}", self.id), ..self }
    }
}

/// Whose a new blob is.
pub(crate) struct Begun<'a> {
    pub(crate) project: ProjectId,
    pub(crate) thread: Option<ThreadId>,
    pub(crate) owner: &'a str,
    /// What follows `FROM`, for the one row without which it must not begin. `$2` is the thread, and `$3` the owner.
    pub(crate) source: &'a str,
}

impl MediaCatalog {
    pub async fn begin_blob(&self, owner: &BlobOwner, purpose: Purpose, format_version: u32) -> Result<Blob> {
        let source = "threads WHERE id = $2
            AND NOT EXISTS (SELECT 1 FROM tombstones WHERE tombstones.id = $3 AND kind = 'archive')";
        let begun = Begun { project: owner.project, thread: Some(owner.thread), owner: &owner.id, source };
        Ok(self.insert_blob(begun, purpose, format_version).await?.ok_or(Refusal::NotFound("thread"))?)
    }

    pub(crate) async fn insert_blob(
        &self,
        of: Begun<'_>,
        purpose: Purpose,
        format_version: u32,
    ) -> Result<Option<Blob>> {
        let Begun { project, thread, owner, source } = of;
        let id = BlobId::generate();
        let key = DataKey(random_bytes());
        let path = format!("_sealed/{project}/{}/{id}", self.catalog.clock.now().day());
        let wrapped = self.catalog.master_keys.wrap(purpose, id.as_bytes(), &key)?;
        let in_use = rotation::in_use("$7");
        let lock = self.catalog.db.lock("KEY SHARE");
        let insert = sql!(
            "INSERT INTO blobs (id, project_id, thread_id, owner_id, purpose, path, format_version, state, bytes,
                master_key_id, wrapped_key, writer, expires_at)
             SELECT $1, project_id, coalesce($2, ''), $3, $4, $5, $6, 'writing', 0, $7, $8, $9, $10
             FROM {source} AND {in_use} {lock}",
            id,
            thread,
            owner,
            purpose,
            path,
            format_version,
            wrapped.master_key_id,
            wrapped.hex,
            &*self.catalog.node,
            self.catalog.clock.now().after(WRITE_DEADLINE)
        );
        let insert = if thread.is_some() { insert } else { insert.uncached() };
        match insert.execute(self.catalog.db.writer()).await? {
            0 => self.catalog.deployment().check_wrapping_keys().await.map(|()| None),
            _ => Ok(Some(Blob { id, path, format_version, bytes: 0, key })),
        }
    }

    /// A live one.
    pub async fn blob(&self, id: BlobId) -> Result<Blob> {
        let read = |row: &Row| {
            let wrapped = wrapped_key(row)?;
            let key = self.catalog.master_keys.unwrap(row.get::<Purpose>("purpose")?, id.as_bytes(), &wrapped)?;
            Ok(Blob {
                id,
                path: row.get("path")?,
                format_version: row.get("format_version")?,
                bytes: row.get("bytes")?,
                key,
            })
        };
        let blob = sql!("SELECT * FROM blobs WHERE id = $1 AND state = 'live'", id)
            .optional(self.catalog.db.reader(), read)
            .await?;
        Ok(blob.ok_or(Refusal::NotFound("file"))?)
    }

    /// For its writer, once that writes no more. A live blob is not touched.
    pub async fn abandon_blob(&self, id: BlobId) -> Result<()> {
        sql!("UPDATE blobs SET expires_at = 0 WHERE id = $1 AND state <> 'live'", id)
            .execute(self.catalog.db.writer())
            .await
            .map(drop)
    }

    /// Destroys the keys of overdue blobs, and gives each dead one with its path.
    pub async fn blobs_to_delete(&self) -> Result<Vec<(BlobId, String)>> {
        const UNWANTED: &str = "expires_at IS NOT NULL AND (expires_at <= $1 OR state = 'dead')";
        let now = self.catalog.clock.now();
        if sql!("SELECT count(*) AS n FROM blobs WHERE {UNWANTED}", now).count(self.catalog.db.reader()).await? == 0 {
            return Ok(Vec::new());
        }
        let update = sql!(
            "UPDATE blobs SET {DEAD} WHERE state <> 'live' AND id IN (SELECT id FROM blobs WHERE {UNWANTED} LIMIT 1000)
             RETURNING id, path",
            now
        );
        let dead = update.all(self.catalog.db.writer(), |row| Ok((row.get("id")?, row.get("path")?))).await?;
        self.catalog.db.note_deleted_keys();
        Ok(dead)
    }

    /// A writer may yet write one, so it is deleted once more when that writer has ended.
    pub async fn note_blobs_deleted(&self, ids: &[BlobId]) -> Result<()> {
        let named = in_ids("id", ids.iter().copied());
        let mut tx = self.catalog.db.write().await?;
        let forget = sql!("DELETE FROM blobs WHERE {named} AND expires_at <= $1", self.catalog.clock.now());
        forget.uncached().execute(&mut *tx).await?;
        sql!("UPDATE blobs SET state = 'deleted' WHERE {named}").uncached().execute(&mut *tx).await?;
        tx.commit().await
    }
}

pub(crate) async fn make_live(connection: &mut Connection, blob: &Blob) -> Result<()> {
    let update = sql!(
        "UPDATE blobs SET state = 'live', bytes = $2, expires_at = NULL WHERE id = $1 AND state = 'writing'",
        blob.id,
        blob.bytes
    );
    if update.execute(connection).await? == 1 { Ok(()) } else { Err(Refusal::AttemptAbandoned.into()) }
}
