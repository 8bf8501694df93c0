//! Replacing master keys. Only the wrapping of the data keys changes, so no frame or file is written again.

use playhead_keys::{MasterKeys, Purpose, Wrapped};
use playhead_model::{AttemptId, Json, Topic};

use crate::{
    DeploymentCatalog, Error, Result,
    db::{Row, native_sql, sql},
    deployment::settings::{HASH_KEY, SIGNING_KEY},
};

const PER_TRANSACTION: usize = 500;

/// A condition: the master key with this id may wrap.
pub(crate) fn in_use(id: &str) -> String {
    format!("NOT EXISTS (SELECT 1 FROM master_keys WHERE master_keys.id = {id} AND retired = 1)")
}

impl DeploymentCatalog {
    /// Lets processes start with these keys.
    pub async fn admit_master_keys(&self, keys: &MasterKeys) -> Result<()> {
        for key in keys.iter() {
            sql!("INSERT INTO master_keys (id, purpose) VALUES ($1, $2) ON CONFLICT DO NOTHING", key.id, key.purpose)
                .execute(self.catalog.db.writer())
                .await?;
        }
        Ok(())
    }

    /// Wraps every data key with this process's newest master keys, bars all others, and gives the number of data
    /// keys that changed. It can be repeated.
    pub async fn retire_other_master_keys(&self) -> Result<usize> {
        self.check_wrapping_keys().await?;
        let mut newest = Vec::new();
        for purpose in Purpose::ALL {
            newest.push(format!("'{}'", self.catalog.master_keys.wrapping(*purpose)?.id));
        }
        let newest = newest.join(", ");
        sql!("UPDATE master_keys SET retired = 1 WHERE id NOT IN ({newest})").execute(self.catalog.db.writer()).await?;
        if !self.catalog.db.is_sqlite() {
            // Waits for the insertions that began before the bar.
            for table in ["attempts", "blobs", "session_keys"] {
                let mut tx = self.catalog.db.write().await?;
                native_sql!("LOCK TABLE {table} IN SHARE MODE").execute(&mut *tx).await?;
                tx.commit().await?;
            }
        }
        let rows = self.rewrap("attempts", "topic", &newest).await?
            + self.rewrap("blobs", "purpose", &newest).await?
            + self.rewrap("session_keys", "'raw'", &newest).await?;
        for name in [HASH_KEY, SIGNING_KEY] {
            let stored = sql!("SELECT value FROM settings WHERE name = $1", name);
            if let Some(old) = stored.optional(self.catalog.db.reader(), |row| row.json("value")).await? {
                let new = self.catalog.master_keys.rewrap(Topic::Clean.into(), name.as_bytes(), &old)?;
                sql!("UPDATE settings SET value = $2 WHERE name = $1", name, Json::of(&new))
                    .execute(self.catalog.db.writer())
                    .await?;
            }
        }
        self.catalog.db.purge().await?;
        Ok(rows)
    }

    /// Fails if a key that this process would wrap with is retired.
    pub async fn check_wrapping_keys(&self) -> Result<()> {
        let retired: Vec<String> = sql!("SELECT id FROM master_keys WHERE retired = 1")
            .all(self.catalog.db.reader(), |row| row.get("id"))
            .await?;
        let mut wrapping = Purpose::ALL.iter().filter_map(|purpose| self.catalog.master_keys.wrapping(*purpose).ok());
        wrapping.find(|key| retired.contains(&key.id)).map_or(Ok(()), |key| Err(Error::MasterKeyRetired(key.purpose)))
    }

    /// The purposes that this process has keys for, but not each one that is in use.
    pub async fn purposes_with_missing_keys(&self) -> Result<Vec<String>> {
        let query = sql!("SELECT id, purpose FROM master_keys WHERE retired = 0 ORDER BY purpose");
        let in_use: Vec<(String, String)> =
            query.all(self.catalog.db.reader(), |row| Ok((row.get("id")?, row.get("purpose")?))).await?;
        let is_missing = |(id, purpose): &(String, String)| {
            self.catalog.master_keys.iter().any(|key| key.purpose == purpose)
                && self.catalog.master_keys.iter().all(|key| key.id != *id)
        };
        Ok(in_use.into_iter().filter(is_missing).map(|(_, purpose)| purpose).collect())
    }

    async fn rewrap(&self, table: &str, purpose: &str, newest: &str) -> Result<usize> {
        let mut count = 0;
        let mut after = String::new();
        loop {
            let query = sql!(
                "SELECT id, {purpose} AS purpose, master_key_id, wrapped_key FROM {table} WHERE id > $1
                 AND wrapped_key IS NOT NULL AND master_key_id NOT IN ({newest}) ORDER BY id LIMIT {PER_TRANSACTION}",
                after
            );
            let read = |row: &Row| {
                // Each table's id is a UUID, whose bytes are bound into the wrapped key.
                let id: AttemptId = row.get("id")?;
                Ok((id, self.catalog.master_keys.rewrap(row.get("purpose")?, id.as_bytes(), &wrapped_key(row)?)?))
            };
            let keys = query.all(self.catalog.db.reader(), read).await?;
            let Some((last, _)) = keys.last() else { return Ok(count) };
            after = last.to_string();
            let mut tx = self.catalog.db.write().await?;
            for (id, Wrapped { master_key_id, hex }) in keys {
                // A key that was destroyed meanwhile must stay so.
                let update = sql!(
                    "UPDATE {table} SET master_key_id = $2, wrapped_key = $3 WHERE id = $1 AND wrapped_key IS NOT NULL",
                    id,
                    master_key_id,
                    hex
                );
                count += update.execute(&mut *tx).await? as usize;
            }
            tx.commit().await?;
        }
    }
}

/// Of a row of `attempts`, `blobs` or `session_keys`.
pub(crate) fn wrapped_key(row: &Row) -> Result<Wrapped> {
    Ok(Wrapped { master_key_id: row.get("master_key_id")?, hex: row.get("wrapped_key")? })
}
