//! Keyed hashes, which stand in the catalog for what must be recognised and not stored.

use std::{fmt, str::FromStr};

use playhead_model::{DataKey, KeyId, ProjectId, TabKey, ThreadId};
use ring::hmac;

use crate::Cipher;

/// Holds the one key of a catalog's hashes.
#[derive(Clone)]
pub struct Hashes(hmac::Key);

/// Recognises the retry of a request.
#[derive(Clone, Debug)]
pub struct Idempotency {
    pub key: KeyedHash,
    pub input: KeyedHash,
}

impl Hashes {
    pub fn new(key: &DataKey) -> Self {
        Self(hmac::Key::new(hmac::HMAC_SHA256, &key.0))
    }

    /// `purpose` keeps the hashes of different things apart.
    pub fn hasher(&self, purpose: &str) -> Hasher {
        let mut hasher = Hasher(hmac::Context::with_key(&self.0));
        hasher.add(purpose);
        hasher
    }

    /// All that is kept of a subject's id. It differs between projects, so that nothing links them.
    pub fn subject(&self, project: ProjectId, subject_id: &str) -> KeyedHash {
        self.hasher("subject").add(project.as_bytes()).add(subject_id).digest()
    }

    /// A session's thread follows from the id that its client chose, so a tombstone of the thread keeps it erased.
    pub fn session(&self, project: ProjectId, session_id: &str) -> ThreadId {
        ThreadId::derived_from(self.hasher("session").add(project.as_bytes()).add(session_id).digest().first_bytes())
    }

    /// Stands for a person of single sign-on, where a key's id would.
    pub fn person(&self, identity: &str) -> KeyId {
        KeyId::derived_from(self.hasher("identity").add(identity.to_lowercase()).digest().first_bytes())
    }

    pub fn tab(&self, session: ThreadId, tab_id: &str) -> TabKey {
        TabKey::derived_from(self.hasher("tab").add(session.as_bytes()).add(tab_id).digest().first_bytes())
    }

    pub fn idempotency(&self, actor: KeyId, operation: &str, key: &str, input: KeyedHash) -> Idempotency {
        Idempotency { key: self.hasher("idempotency").add(actor.as_bytes()).add(operation).add(key).digest(), input }
    }

    /// Every backup has its key, and no rotation of the master keys changes it.
    pub fn cipher(&self, purpose: &str) -> Cipher {
        Cipher::new(self.hasher(purpose).0.sign().as_ref().try_into().expect("SHA-256 gives 32 bytes"))
    }
}

/// A keyed hash: without the master keys, nobody can test a guess against it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyedHash(String);

pub struct Hasher(hmac::Context);

impl Hasher {
    /// Adds one part, with its length, so that no two lists of parts hash alike.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
        self
    }

    pub fn digest(&self) -> KeyedHash {
        KeyedHash(hex::encode(self.0.clone().sign()))
    }
}

impl KeyedHash {
    /// In hexadecimal.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn first_bytes(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        hex::decode_to_slice(&self.0[..32], &mut bytes).expect("a digest is 64 hexadecimal digits");
        bytes
    }
}

impl FromStr for KeyedHash {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::decode_to_slice(text, &mut [0; 32]).map(|()| Self(text.into()))
    }
}

impl fmt::Display for KeyedHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl AsRef<[u8]> for KeyedHash {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}
