//! The keys that callers present. Only a keyed hash of each is stored.

use playhead_keys::KeyedHash;
use playhead_model::{Action, Audited, Grant, Json, KeyId, Projects, Role, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    AccessCatalog, Act, Refusal, Result,
    db::{Connection, Row, sql},
    governance::decisions::Decision,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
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
    pub fn works_at(&self, now: Timestamp) -> bool {
        self.revoked_at.is_none() && self.expires_at.is_none_or(|end| end > now)
    }

    /// Whether it can make any other key.
    pub fn administers_all(&self) -> bool {
        self.grant == Grant::Role(Role::Admin) && self.projects == Projects::All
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

fn with_hash(row: &Row) -> Result<(AccessKey, String)> {
    Ok((AccessKey::read(row)?, row.get("hash")?))
}

impl AccessCatalog {
    /// Gives `None` if the secret is known already. A revoked one stays revoked.
    pub async fn add_key(&self, secret: &str, key: NewKey, act: &Act) -> Result<Option<AccessKey>> {
        let mut tx = self.catalog.db.write().await?;
        let key = self.insert_key(&mut tx, secret, key, act).await?;
        tx.commit().await?;
        Ok(key)
    }

    /// As `add_key`, and revokes the key that the setting made before. A known secret changes nothing, so a server
    /// that still starts with the old one does no harm.
    pub async fn set_key(&self, secret: &str, key: NewKey, act: &Act) -> Result<Option<AccessKey>> {
        let mut tx = self.catalog.db.write().await?;
        let Some(key) = self.insert_key(&mut tx, secret, key, act).await? else { return Ok(None) };
        let earlier = sql!("SELECT * FROM access_keys WHERE from_setting = 1 AND revoked_at IS NULL");
        for (key, hash) in earlier.all(&mut *tx, with_hash).await? {
            self.revoke_in(&mut tx, key, hash, act).await?;
        }
        sql!("UPDATE access_keys SET from_setting = 1 WHERE id = $1", key.id).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(Some(key))
    }

    async fn insert_key(&self, tx: &mut Connection, secret: &str, key: NewKey, act: &Act) -> Result<Option<AccessKey>> {
        let insert = sql!(
            "INSERT INTO access_keys (id, hash, name, granted, projects, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING *",
            KeyId::generate(),
            self.hash_of_secret(secret.as_bytes()),
            key.name,
            Json::of(&key.grant),
            Json::of(&key.projects),
            self.catalog.clock.now(),
            key.expires_at
        );
        let Some(key) = insert.optional(&mut *tx, AccessKey::read).await? else { return Ok(None) };
        self.audit_key(tx, &key, Action::Granted, act).await?;
        Ok(Some(key))
    }

    /// The key with this secret, unless it has expired or been revoked.
    pub async fn authenticate(&self, secret: &[u8]) -> Result<Option<AccessKey>> {
        let query = sql!(
            "SELECT * FROM access_keys WHERE hash = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > $2)",
            self.hash_of_secret(secret),
            self.catalog.clock.now()
        );
        query.optional(self.catalog.db.reader(), AccessKey::read).await
    }

    /// The keys that reach no further than `within`, oldest first.
    pub async fn keys(&self, within: &Projects) -> Result<Vec<AccessKey>> {
        let keys = sql!("SELECT * FROM access_keys ORDER BY created_at, id")
            .all(self.catalog.db.reader(), AccessKey::read)
            .await?;
        Ok(keys.into_iter().filter(|key| within.covers(&key.projects)).collect())
    }

    pub async fn key(&self, id: KeyId, within: &Projects) -> Result<AccessKey> {
        let key = sql!("SELECT * FROM access_keys WHERE id = $1", id)
            .optional(self.catalog.db.reader(), AccessKey::read)
            .await?;
        Ok(key.filter(|key| within.covers(&key.projects)).ok_or(Refusal::NotFound("key"))?)
    }

    /// The last administrator's key goes only if `may_be_last`.
    pub async fn revoke_key(&self, id: KeyId, may_be_last: bool, act: &Act) -> Result<AccessKey> {
        let mut tx = self.catalog.db.write().await?;
        let lock = self.catalog.db.lock("NO KEY UPDATE");
        let now = self.catalog.clock.now();
        // All administrators are locked, so that two cannot each revoke the other.
        let locked = sql!(
            "SELECT * FROM access_keys WHERE id = $1 OR granted = $2 ORDER BY id {lock}",
            id,
            Json::of(&Grant::Role(Role::Admin))
        );
        let keys = locked.all(&mut *tx, with_hash).await?;
        let (key, hash) = keys.iter().find(|(key, _)| key.id == id).cloned().ok_or(Refusal::NotFound("key"))?;
        if key.revoked_at.is_some() {
            return Ok(key);
        }
        let administrators = keys.iter().filter(|(key, _)| key.administers_all() && key.works_at(now));
        if administrators.map(|(key, _)| key.id).eq([id]) && !may_be_last {
            return Err(Refusal::LastAdministrator.into());
        }
        let key = self.revoke_in(&mut tx, key, hash, act).await?;
        tx.commit().await?;
        Ok(key)
    }

    async fn revoke_in(&self, tx: &mut Connection, key: AccessKey, hash: String, act: &Act) -> Result<AccessKey> {
        let key = AccessKey { revoked_at: Some(self.catalog.clock.now()), ..key };
        self.catalog.decide_and_enact(tx, None, Decision::KeyRevoked { key: key.clone(), hash }).await?;
        self.audit_key(tx, &key, Action::Revoked, act).await?;
        Ok(key)
    }

    /// Once for each project that it reaches.
    async fn audit_key(&self, connection: &mut Connection, key: &AccessKey, action: Action, act: &Act) -> Result<()> {
        let projects = match &key.projects {
            Projects::All => vec![None],
            Projects::Only(ids) => ids.iter().copied().map(Some).collect(),
        };
        for project in projects {
            self.catalog.audit_in(connection, act, action, project, (Audited::Key, key.id.to_string())).await?;
        }
        Ok(())
    }

    fn hash_of_secret(&self, secret: &[u8]) -> KeyedHash {
        self.catalog.hashes.hasher("access key").add(secret).digest()
    }
}
