//! Files that many recordings or releases have in common, such as a stylesheet. Each is one blob for each project.
//!
//! A use is on record before anything refers to the file, and the file's key is destroyed with its last use.

use std::collections::{BTreeMap, BTreeSet};

use playhead_keys::{KeyedHash, Purpose};
use playhead_model::{Attempt, AttemptId, BlobId, ErasureId, ProjectId, ReleaseId};

use crate::{
    Blob, Catalog, MediaCatalog, Result,
    db::{Connection, MOST_BRIEF_ROWS, Statement, Transaction, in_ids, sql},
    media::blobs::{self, Begun, DEAD},
};

/// Starts the owner of a shared file's blob, and is followed by the id of its first user.
pub(crate) const SHARED_BY: &str = "shared by ";
const HASHES_PER_STATEMENT: usize = 1000;

#[derive(Clone)]
pub struct SharedCatalog {
    pub(crate) catalog: Catalog,
}

#[derive(Clone, Copy, Debug)]
pub enum User {
    /// A clean attempt.
    Recording(Attempt),
    Release {
        project: ProjectId,
        release: ReleaseId,
        upload: AttemptId,
    },
}

impl User {
    pub fn project(self) -> ProjectId {
        match self {
            Self::Recording(Attempt { project, .. }) | Self::Release { project, .. } => project,
        }
    }

    fn id(self) -> String {
        match self {
            Self::Recording(attempt) => attempt.recording.to_string(),
            Self::Release { release, .. } => release.to_string(),
        }
    }

    fn part(self) -> AttemptId {
        let (Self::Recording(Attempt { id: part, .. }) | Self::Release { upload: part, .. }) = self;
        part
    }

    /// What follows `FROM`, for its row while it counts. It holds only ids.
    fn row(self) -> String {
        match self {
            Self::Recording(Attempt { id, recording, .. }) => {
                format!("recordings WHERE id = '{recording}' AND '{id}' IN (attempt_id, next_attempt_id)")
            }
            Self::Release { release, .. } => format!("releases WHERE id = '{release}'"),
        }
    }
}

impl SharedCatalog {
    pub fn media(&self) -> MediaCatalog {
        self.catalog.media()
    }

    /// It differs between projects, so that nothing links them.
    pub fn hash(&self, project: ProjectId, content: &[u8]) -> KeyedHash {
        self.catalog.hashes.hasher("shared file").add(project.as_bytes()).add(content).digest()
    }

    /// Notes the uses, and gives the files that are stored already. `None` if a user has been erased or replaced.
    ///
    /// Give recordings in the order of their ids, in which the indexer locks them.
    pub async fn claim(&self, uses: &[(User, Vec<KeyedHash>)]) -> Result<Option<BTreeMap<KeyedHash, BlobId>>> {
        let is_long = uses.iter().map(|(_, hashes)| hashes.len()).sum::<usize>() > MOST_BRIEF_ROWS;
        self.catalog.db.write_briefly_unless(is_long, |tx| self.claim_in(tx, uses)).await
    }

    async fn claim_in(
        &self,
        mut tx: Transaction,
        uses: &[(User, Vec<KeyedHash>)],
    ) -> Result<Option<BTreeMap<KeyedHash, BlobId>>> {
        for (user, hashes) in uses {
            if !self.hold(&mut tx, *user).await? {
                return Ok(None);
            }
            let (id, part, project) = (user.id(), user.part(), user.project());
            let values: Vec<_> =
                hashes.iter().map(|hash| format!("('{id}', '{part}', '{hash}', '{project}')")).collect();
            let values = values.join(", ");
            sql!("INSERT INTO shared_file_uses VALUES {values} ON CONFLICT DO NOTHING")
                .uncached()
                .execute(&mut *tx)
                .await?;
        }
        let all: BTreeSet<_> = uses.iter().flat_map(|(_, hashes)| hashes).cloned().collect();
        let (named, lock) = (in_ids("hash", all), self.catalog.db.lock("KEY SHARE"));
        let query = sql!("SELECT hash, blob_id FROM shared_files WHERE {named} ORDER BY hash {lock}").uncached();
        let stored = query.all(&mut *tx, |row| Ok((row.get("hash")?, row.get("blob_id")?))).await?;
        tx.commit().await?;
        Ok(Some(stored.into_iter().collect()))
    }

    /// `None` if the user has been erased or replaced.
    pub async fn begin_blob(&self, user: User, format_version: u32) -> Result<Option<Blob>> {
        let owner = format!("{SHARED_BY}{}", user.id());
        let begun = Begun { project: user.project(), thread: None, owner: &owner, source: &user.row() };
        self.media().insert_blob(begun, Purpose::Clean, format_version).await
    }

    /// Makes a durable blob the file, in place of a `damaged` one. False if another came first, or the user is gone.
    pub async fn commit(&self, user: User, hash: &KeyedHash, blob: &Blob, damaged: Option<BlobId>) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let upsert = sql!(
            "INSERT INTO shared_files (hash, project_id, blob_id) VALUES ($1, $2, $3)
             ON CONFLICT (hash) DO UPDATE SET blob_id = $3 WHERE shared_files.blob_id = $4",
            hash,
            user.project(),
            blob.id,
            damaged
        );
        if !self.hold(&mut tx, user).await? || upsert.execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        blobs::make_live(&mut tx, blob).await?;
        sql!("UPDATE blobs SET {DEAD} WHERE id = $1", damaged).execute(&mut *tx).await?;
        tx.commit().await.map(|()| true)
    }

    pub async fn blob_of(&self, hash: &KeyedHash) -> Result<Option<BlobId>> {
        let query = sql!("SELECT blob_id FROM shared_files WHERE hash = $1", hash);
        query.optional(self.catalog.db.reader(), |row| row.get("blob_id")).await
    }

    /// Keeps the user from being erased or replaced until the transaction ends. False if it has been.
    async fn hold(&self, connection: &mut Connection, user: User) -> Result<bool> {
        let (row, lock) = (user.row(), self.catalog.db.lock("SHARE"));
        Ok(sql!("SELECT id FROM {row} {lock}").uncached().optional(connection, |_| Ok(())).await?.is_some())
    }
}

impl Catalog {
    /// Runs a `DELETE` of uses that returns their `hash`, and destroys the keys of the files that are left without any.
    /// An erasure takes their blobs for its own, so that its receipt waits for them.
    pub(crate) async fn end_uses(
        &self,
        connection: &mut Connection,
        delete: Statement,
        erasure: Option<ErasureId>,
    ) -> Result<()> {
        let mut hashes = BTreeSet::<KeyedHash>::new();
        delete.each(&mut *connection, |row| row.get("hash").map(|hash| _ = hashes.insert(hash)).map(|()| true)).await?;
        let lock = self.db.lock("UPDATE");
        for some in Vec::from_iter(hashes).chunks(HASHES_PER_STATEMENT) {
            let named = in_ids("hash", some.iter().cloned());
            let unused = format!(
                "shared_files WHERE {named}
                 AND NOT EXISTS (SELECT 1 FROM shared_file_uses u WHERE u.hash = shared_files.hash)"
            );
            for statement in [
                // Apart, so that the next statement sees the use of whoever held the row.
                sql!("SELECT hash FROM shared_files WHERE {named} ORDER BY hash {lock}"),
                sql!(
                    "UPDATE blobs SET {DEAD}, thread_id = coalesce($1, '') WHERE id IN (SELECT blob_id FROM {unused})",
                    erasure
                ),
                sql!("DELETE FROM {unused}"),
            ] {
                statement.uncached().execute(&mut *connection).await?;
            }
        }
        Ok(())
    }
}
