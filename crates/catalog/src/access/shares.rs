//! Links that read one thread. Only a keyed hash of each token is stored.

use playhead_keys::KeyedHash;
use playhead_model::{Action, Actor, Audited, Json, ProjectId, Projects, ShareId, ThreadId, Timestamp};

use crate::{
    AccessCatalog, Act, Refusal, Result,
    db::{Row, in_projects, sql},
    governance::decisions::Decision,
};

const SHARES_PER_THREAD: usize = 100;
/// At the time `$2`. Revoking a key also ends the links that it made.
const IS_LIVE: &str = "expires_at > $2
    AND NOT EXISTS (SELECT 1 FROM access_keys k WHERE k.id = shares.author_id AND k.revoked_at IS NOT NULL)";

#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// What is read through it stands on the audit trail under this actor's id.
    pub id: ShareId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub author: Actor,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Share {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            thread_id: row.get("thread_id")?,
            author: row.json("author")?,
            created_at: row.get("created_at")?,
            expires_at: row.get("expires_at")?,
        })
    }
}

impl AccessCatalog {
    pub async fn add_share(&self, token: &str, share: &Share, act: &Act) -> Result<()> {
        let Share { id, project_id, thread_id, author, created_at, expires_at } = share;
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_thread(&mut tx, *thread_id).await?;
        sql!("DELETE FROM shares WHERE thread_id = $1 AND NOT ({IS_LIVE})", thread_id, created_at)
            .execute(&mut *tx)
            .await?;
        let live = sql!("SELECT count(*) AS n FROM shares WHERE thread_id = $1", thread_id).count(&mut *tx).await?;
        if live >= SHARES_PER_THREAD {
            return Err(Refusal::Full("share links", SHARES_PER_THREAD).into());
        }
        let insert = sql!(
            "INSERT INTO shares (id, hash, project_id, thread_id, author_id, author, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
            id,
            self.hash_of_share(token.as_bytes()),
            project_id,
            thread_id,
            author.id,
            Json::of(author),
            created_at,
            expires_at
        );
        insert.execute(&mut *tx).await?;
        sql!("UPDATE threads SET is_listed = 1 WHERE id = $1", thread_id).execute(&mut *tx).await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Shared, *project_id, (Audited::Thread, thread_id.to_string()))
            .await?;
        tx.commit().await
    }

    /// The link with this token, while it works.
    pub async fn share_with(&self, token: &[u8]) -> Result<Option<Share>> {
        sql!("SELECT * FROM shares WHERE hash = $1 AND {IS_LIVE}", self.hash_of_share(token), self.catalog.clock.now())
            .optional(self.catalog.db.reader(), Share::read)
            .await
    }

    /// Those that work, oldest first.
    pub async fn shares(&self, thread: ThreadId) -> Result<Vec<Share>> {
        sql!("SELECT * FROM shares WHERE thread_id = $1 AND {IS_LIVE} ORDER BY id", thread, self.catalog.clock.now())
            .all(self.catalog.db.reader(), Share::read)
            .await
    }

    pub async fn revoke_share(&self, id: ShareId, among: &Projects, act: &Act) -> Result<Share> {
        let mut tx = self.catalog.db.write().await?;
        let permitted = in_projects("project_id", among);
        let delete = sql!("DELETE FROM shares WHERE id = $1 AND {permitted} RETURNING *", id);
        let share = delete.optional(&mut *tx, Share::read).await?.ok_or(Refusal::NotFound("share link"))?;
        self.catalog.decide(&mut tx, Some(share.project_id), Decision::ShareRevoked { id }).await?;
        let thread = (Audited::Thread, share.thread_id.to_string());
        self.catalog.audit_in(&mut tx, act, Action::Unshared, share.project_id, thread).await?;
        tx.commit().await?;
        Ok(share)
    }

    fn hash_of_share(&self, token: &[u8]) -> KeyedHash {
        self.catalog.hashes.hasher("share").add(token).digest()
    }
}
