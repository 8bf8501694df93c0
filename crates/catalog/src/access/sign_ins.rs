//! Browsers that have signed in with a key. Only a keyed hash of each cookie is stored.

use playhead_keys::{KeyedHash, generate_secret};
use playhead_model::{KeyId, Timestamp};

use crate::{AccessCatalog, AccessKey, Result, db::sql, governance::decisions::Decision};

/// A further one ends the oldest.
const SESSIONS_PER_KEY: usize = 1000;

impl AccessCatalog {
    /// Gives the cookie's value.
    pub async fn open_session(&self, key: KeyId, expires_at: Timestamp) -> Result<String> {
        let secret = generate_secret();
        let mut tx = self.catalog.db.write().await?;
        sql!("DELETE FROM sessions WHERE expires_at <= $1", self.catalog.clock.now()).execute(&mut *tx).await?;
        let make_room = sql!(
            "DELETE FROM sessions WHERE key_id = $1
             AND hash NOT IN (SELECT hash FROM sessions WHERE key_id = $1 ORDER BY expires_at DESC LIMIT $2)",
            key,
            SESSIONS_PER_KEY - 1
        );
        make_room.execute(&mut *tx).await?;
        let hash = self.hash_of_session(&secret);
        sql!("INSERT INTO sessions (hash, key_id, expires_at) VALUES ($1, $2, $3)", hash, key, expires_at)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(secret)
    }

    /// The key that signed in, while both it and the session last.
    pub async fn key_of_session(&self, secret: &str) -> Result<Option<AccessKey>> {
        let query = sql!(
            "SELECT k.* FROM sessions s JOIN access_keys k ON k.id = s.key_id WHERE s.hash = $1 AND s.expires_at > $2
             AND k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > $2)",
            self.hash_of_session(secret),
            self.catalog.clock.now()
        );
        query.optional(self.catalog.db.reader(), AccessKey::read).await
    }

    pub async fn close_session(&self, secret: &str) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let hash = self.hash_of_session(secret);
        if sql!("DELETE FROM sessions WHERE hash = $1", hash).execute(&mut *tx).await? == 1 {
            self.catalog.decide(&mut tx, None, Decision::SignedOut { hash: hash.to_string() }).await?;
        }
        tx.commit().await
    }

    fn hash_of_session(&self, secret: &str) -> KeyedHash {
        self.catalog.hashes.hasher("session").add(secret).digest()
    }
}
