//! Browsers that have signed in, with a key or at a provider. Only a keyed hash of each cookie is stored.

use playhead_keys::{KeyedHash, generate_secret};
use playhead_model::{Json, KeyId, Person, Timestamp, json};

use crate::{
    AccessCatalog, AccessKey, Result,
    db::{Connection, sql},
    governance::decisions::Decision,
};

/// For each key or person. A further one ends the oldest.
const MOST_SIGN_INS: usize = 1000;
const KEY_PURPOSE: &str = "sign-in key";

impl AccessCatalog {
    /// Gives the cookie's value.
    pub async fn open_session(&self, key: KeyId, expires_at: Timestamp) -> Result<String> {
        let secret = generate_secret();
        let mut tx = self.catalog.db.write().await?;
        self.make_room(&mut tx, ("sessions", "key_id"), key).await?;
        let hash = self.hash_of_session(&secret);
        sql!("INSERT INTO sessions (hash, key_id, expires_at) VALUES ($1, $2, $3)", hash, key, expires_at)
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(secret)
    }

    /// The same for a person whom `issuer` has vouched for.
    pub async fn open_session_of(&self, person: &Person, issuer: &str, expires_at: Timestamp) -> Result<String> {
        let (secret, hashes) = (generate_secret(), &self.catalog.hashes);
        let (hash, id) = (self.hash_of_session(&secret), hashes.person(&person.identity));
        let sealed = hashes.cipher(KEY_PURPOSE).seal(&owner(&hash, issuer), Json::of(person).as_bytes().to_vec());
        let mut tx = self.catalog.db.write().await?;
        self.make_room(&mut tx, ("provider_sign_ins", "person_id"), id).await?;
        let insert = sql!(
            "INSERT INTO provider_sign_ins (hash, person_id, person, expires_at) VALUES ($1, $2, $3, $4)",
            hash,
            id,
            sealed,
            expires_at
        );
        insert.execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(secret)
    }

    async fn make_room(&self, tx: &mut Connection, (table, column): (&str, &str), holder: KeyId) -> Result<()> {
        sql!("DELETE FROM {table} WHERE expires_at <= $1", self.catalog.clock.now()).execute(&mut *tx).await?;
        let oldest = sql!(
            "DELETE FROM {table} WHERE {column} = $1
             AND hash NOT IN (SELECT hash FROM {table} WHERE {column} = $1 ORDER BY expires_at DESC LIMIT $2)",
            holder,
            MOST_SIGN_INS - 1
        );
        oldest.execute(tx).await.map(drop)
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

    /// The person who signed in, while the session lasts. Another provider's sign-in does not count.
    pub async fn person_of_session(&self, secret: &str, issuer: &str) -> Result<Option<Person>> {
        let (hash, now) = (self.hash_of_session(secret), self.catalog.clock.now());
        let query = sql!("SELECT person FROM provider_sign_ins WHERE hash = $1 AND expires_at > $2", hash, now);
        let sealed: Option<String> = query.optional(self.catalog.db.reader(), |row| row.get("person")).await?;
        let opened = sealed.and_then(|it| self.catalog.hashes.cipher(KEY_PURPOSE).open(&owner(&hash, issuer), &it));
        Ok(opened.and_then(|person| json::parse(&person).ok()))
    }

    pub async fn close_session(&self, secret: &str) -> Result<()> {
        let mut tx = self.catalog.db.write().await?;
        let hash = self.hash_of_session(secret).to_string();
        if end(&mut tx, &hash).await? {
            self.catalog.decide(&mut tx, None, Decision::SignedOut { hash }).await?;
        }
        tx.commit().await
    }

    fn hash_of_session(&self, secret: &str) -> KeyedHash {
        self.catalog.hashes.hasher("session").add(secret).digest()
    }
}

/// False if there was no such sign-in.
pub(crate) async fn end(tx: &mut Connection, hash: &str) -> Result<bool> {
    let mut count = 0;
    for table in ["sessions", "provider_sign_ins"] {
        count += sql!("DELETE FROM {table} WHERE hash = $1", hash).execute(&mut *tx).await?;
    }
    Ok(count > 0)
}

fn owner(hash: &KeyedHash, issuer: &str) -> Vec<u8> {
    format!("{hash} {issuer}").into_bytes()
}
