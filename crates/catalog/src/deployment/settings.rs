//! What ties a catalog to its master keys and its log, and the server's own keys.

use playhead_keys::{Hashes, MasterKeys, SigningKey, Wrapped, random_bytes};
use playhead_model::{DataKey, Json, Topic};

use crate::{
    DeploymentCatalog, Error, Result,
    db::{Database, sql},
};

pub(crate) const HASH_KEY: &str = "hash_key";
pub(crate) const SIGNING_KEY: &str = "signing_key";

/// Gives the key of the catalog's keyed hashes. It is stored wrapped, so it outlasts a change of master keys.
pub(crate) async fn adopt_master_keys(db: &Database, master_keys: &MasterKeys) -> Result<Hashes> {
    let candidate = master_keys.wrap(Topic::Clean, HASH_KEY.as_bytes(), &DataKey(random_bytes()))?;
    let mut tx = db.write().await?;
    let insert = sql!(
        "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        HASH_KEY,
        Json::of(&candidate)
    );
    if insert.execute(&mut *tx).await? == 1 {
        for key in master_keys.iter() {
            sql!("INSERT INTO master_keys (id, purpose) VALUES ($1, $2)", key.id, key.purpose)
                .execute(&mut *tx)
                .await?;
        }
    }
    let known: Vec<String> = sql!("SELECT id FROM master_keys").all(&mut *tx, |row| row.get("id")).await?;
    let stored = sql!("SELECT value FROM settings WHERE name = $1", HASH_KEY);
    let wrapped: Wrapped = stored.one(&mut *tx, |row| row.json("value")).await?;
    tx.commit().await?;
    if !master_keys.iter().all(|key| known.contains(&key.id)) {
        return Err(Error::UnknownMasterKeys);
    }
    let key = master_keys.unwrap(Topic::Clean, HASH_KEY.as_bytes(), &wrapped)?;
    Ok(Hashes::new(&key))
}

impl DeploymentCatalog {
    /// The key that signs bundles and receipts. It is made at its first use, and stored wrapped.
    pub async fn signing_key(&self) -> Result<SigningKey> {
        loop {
            let stored = sql!("SELECT value FROM settings WHERE name = $1", SIGNING_KEY);
            if let Some(wrapped) = stored.optional(self.catalog.db.reader(), |row| row.json::<Wrapped>("value")).await?
            {
                let seed = self.catalog.master_keys.unwrap(Topic::Clean, SIGNING_KEY.as_bytes(), &wrapped)?;
                return Ok(SigningKey::from_seed(&seed));
            }
            let new = self.catalog.master_keys.wrap(Topic::Clean, SIGNING_KEY.as_bytes(), &DataKey(random_bytes()))?;
            sql!(
                "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                SIGNING_KEY,
                Json::of(&new)
            )
            .execute(self.catalog.db.writer())
            .await?;
        }
    }

    /// Stays set, since an executor that is down keeps its files for any length of time.
    pub async fn note_distributed_sql(&self) -> Result<()> {
        let insert = sql!("INSERT INTO settings (name, value) VALUES ('distributed_sql', '') ON CONFLICT DO NOTHING");
        insert.execute(self.catalog.db.writer()).await.map(drop)
    }
}
