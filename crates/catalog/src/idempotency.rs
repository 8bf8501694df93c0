//! Recognising a retry. Rows hold ids and keyed hashes, never input or a reply.

use std::fmt;

use playhead_model::{KeyId, ProjectId, Timestamp};
use ring::hmac;

use crate::{
    Catalog, Refusal, Result,
    connection::Connection,
    statement::{Column, Parameter, sql},
};

/// A keyed hash: without the master keys, nobody can test a guess against it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Digest(pub(crate) String);

pub struct Hasher(hmac::Context);

impl Hasher {
    /// Adds one part, with its length, so that no two lists of parts hash alike.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
        self
    }

    pub fn digest(&self) -> Digest {
        Digest(hex::encode(self.0.clone().sign()))
    }
}

impl Digest {
    pub fn first_bytes(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        hex::decode_to_slice(&self.0[..32], &mut bytes).expect("a digest is 64 hexadecimal digits");
        bytes
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

#[derive(Clone, Debug)]
pub struct Idempotency {
    key: Digest,
    input: Digest,
}

impl Catalog {
    /// `purpose` keeps the hashes of different things apart.
    pub fn hasher(&self, purpose: &str) -> Hasher {
        let mut hasher = Hasher(hmac::Context::with_key(&self.hash_key));
        hasher.add(purpose);
        hasher
    }

    /// All that is kept of a subject's id. It differs between projects, so that nothing links them.
    pub fn subject(&self, project: ProjectId, subject_id: &str) -> Digest {
        self.hasher("subject").add(project.as_bytes()).add(subject_id).digest()
    }

    pub fn idempotency(&self, actor: KeyId, operation: &str, key: &str, input: Digest) -> Idempotency {
        Idempotency { key: self.hasher("idempotency").add(actor.as_bytes()).add(operation).add(key).digest(), input }
    }
}

impl Idempotency {
    /// What an earlier, identical request made.
    pub(crate) async fn earlier<Id: Column>(&self, connection: &mut Connection) -> Result<Option<Id>> {
        let row = sql!("SELECT input_hash, entity_id FROM idempotency WHERE key_hash = $1", self.key.0)
            .optional(connection, |row| Ok((row.get::<String>("input_hash")?, row.get("entity_id")?)))
            .await?;
        match row {
            Some((input, _)) if input != self.input.0 => Err(Refusal::IdempotencyConflict.into()),
            row => Ok(row.map(|(_, entity)| entity)),
        }
    }

    /// Takes the key for `entity`, or gives what an identical request made. A concurrent one is waited for.
    pub(crate) async fn claim<Id: Column + Parameter>(
        &self,
        connection: &mut Connection,
        entity: Id,
        now: Timestamp,
    ) -> Result<Option<Id>> {
        let insert = sql!(
            "INSERT INTO idempotency (key_hash, input_hash, entity_id, created_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
            self.key.0,
            self.input.0,
            entity,
            now
        );
        if insert.execute(&mut *connection).await? == 1 { Ok(None) } else { self.earlier(connection).await }
    }
}
