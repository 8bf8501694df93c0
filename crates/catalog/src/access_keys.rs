//! The keys that callers present. Only a keyed hash of each is stored.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use playhead_model::{Grant, Json, KeyId, Projects, Timestamp};

use crate::{
    Catalog, Digest, Refusal, Result,
    master_keys::random_bytes,
    statement::{Row, sql},
};

#[derive(Clone, Debug, PartialEq)]
pub struct AccessKey {
    pub id: KeyId,
    pub name: String,
    pub grant: Grant,
    pub projects: Projects,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub revoked_at: Option<Timestamp>,
}

pub struct NewKey {
    pub name: String,
    pub grant: Grant,
    pub projects: Projects,
    pub expires_at: Option<Timestamp>,
}

impl AccessKey {
    /// The prefix lets secret scanners, Playhead's own too, recognise a key.
    pub fn generate_secret() -> String {
        format!("phk_{}", BASE64_URL_SAFE_NO_PAD.encode(random_bytes::<32>()))
    }

    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            grant: row.json("granted")?,
            projects: row.json("projects")?,
            created_at: row.get("created_at")?,
            expires_at: row.optional("expires_at")?,
            revoked_at: row.optional("revoked_at")?,
        })
    }
}

impl Catalog {
    /// Gives `None` if the secret is known already. A revoked one stays revoked.
    pub async fn add_key(&self, secret: &str, key: NewKey) -> Result<Option<AccessKey>> {
        let insert = sql!(
            "INSERT INTO access_keys (id, hash, name, granted, projects, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING *",
            KeyId::generate(),
            self.hash_of_secret(secret.as_bytes()).0,
            key.name,
            Json::of(&key.grant),
            Json::of(&key.projects),
            self.clock.now(),
            key.expires_at
        );
        insert.optional(self.db.writer(), AccessKey::read).await
    }

    /// The key with this secret, unless it has expired or been revoked.
    pub async fn authenticate(&self, secret: &[u8]) -> Result<Option<AccessKey>> {
        let query = sql!(
            "SELECT * FROM access_keys WHERE hash = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > $2)",
            self.hash_of_secret(secret).0,
            self.clock.now()
        );
        query.optional(self.db.reader(), AccessKey::read).await
    }

    /// The keys that reach no further than `within`, oldest first.
    pub async fn keys(&self, within: &Projects) -> Result<Vec<AccessKey>> {
        let keys =
            sql!("SELECT * FROM access_keys ORDER BY created_at, id").all(self.db.reader(), AccessKey::read).await?;
        Ok(keys.into_iter().filter(|key| within.covers(&key.projects)).collect())
    }

    pub async fn key(&self, id: KeyId, within: &Projects) -> Result<AccessKey> {
        let key =
            sql!("SELECT * FROM access_keys WHERE id = $1", id).optional(self.db.reader(), AccessKey::read).await?;
        Ok(key.filter(|key| within.covers(&key.projects)).ok_or(Refusal::NotFound("key"))?)
    }

    pub async fn revoke_key(&self, id: KeyId) -> Result<AccessKey> {
        let now = self.clock.now();
        let update =
            sql!("UPDATE access_keys SET revoked_at = coalesce(revoked_at, $2) WHERE id = $1 RETURNING *", id, now);
        Ok(update.optional(self.db.writer(), AccessKey::read).await?.ok_or(Refusal::NotFound("key"))?)
    }

    fn hash_of_secret(&self, secret: &[u8]) -> Digest {
        self.hasher("access key").add(secret).digest()
    }
}
