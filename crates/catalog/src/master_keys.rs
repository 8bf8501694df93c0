//! The keys that wrap data keys. They live outside the catalog, so a copy of the catalog opens nothing.

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{DataKey, Topic, json};
use ring::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    digest,
    rand::{SecureRandom, SystemRandom},
};
use serde::{Deserialize, Serialize};

use crate::{Error, Purpose, Result, statement::Row};

const FILE_VERSION: u32 = 1;

/// Each list starts with the key that wraps; any further ones only unwrap.
#[derive(Serialize, Deserialize)]
struct KeyFile {
    version: u32,
    #[serde(default)]
    raw: Vec<String>,
    #[serde(default)]
    clean: Vec<String>,
    #[serde(default)]
    media: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct MasterKey {
    pub(crate) id: String,
    pub(crate) purpose: &'static str,
    cipher: LessSafeKey,
    /// As the file has it.
    encoded: String,
}

#[derive(Clone)]
pub struct MasterKeys(Vec<MasterKey>);

/// A data key as the catalog stores it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Wrapped {
    pub(crate) master_key_id: String,
    /// The nonce, the sealed key and its tag.
    pub(crate) hex: String,
}

impl Wrapped {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self { master_key_id: row.get("master_key_id")?, hex: row.get("wrapped_key")? })
    }
}

impl MasterKeys {
    /// The text of a new key file.
    pub fn generate_file() -> String {
        Self(Vec::new()).with_new_keys().to_file()
    }

    /// Has a new key of each purpose, which wraps from then on.
    pub fn with_new_keys(&self) -> Self {
        let new = |it: &Purpose| MasterKey::decode(it.as_str(), &BASE64_STANDARD.encode(random_bytes::<32>()));
        Self(Purpose::ALL.iter().filter_map(new).chain(self.0.iter().cloned()).collect())
    }

    pub fn without_old_keys(&self) -> Self {
        Self(Purpose::ALL.iter().filter_map(|purpose| self.wrapping(*purpose).ok()).cloned().collect())
    }

    pub fn without_raw(&self) -> Self {
        Self(self.0.iter().filter(|key| key.purpose != Purpose::Raw.as_str()).cloned().collect())
    }

    pub fn to_file(&self) -> String {
        let [raw, clean, media] = [Purpose::Raw, Purpose::Clean, Purpose::Media].map(|purpose| {
            self.0.iter().filter(|key| key.purpose == purpose.as_str()).map(|key| key.encoded.clone()).collect()
        });
        let file = KeyFile { version: FILE_VERSION, raw, clean, media };
        serde_json::to_string_pretty(&file).expect("the file holds plain strings") + "\n"
    }

    pub fn parse(text: &str) -> Result<Self> {
        let invalid = Error::InvalidMasterKeys;
        let file: KeyFile = json::parse(text.as_bytes()).map_err(|error| invalid(error.to_string()))?;
        if file.version != FILE_VERSION {
            return Err(invalid(format!("version {} is not one that this build reads", file.version)));
        }
        let mut keys = Vec::new();
        for (purpose, encoded_keys) in [("raw", file.raw), ("clean", file.clean), ("media", file.media)] {
            for encoded in encoded_keys {
                let key = MasterKey::decode(purpose, &encoded);
                keys.push(key.ok_or_else(|| invalid(format!("a {purpose} key is not 32 bytes in base64")))?);
            }
        }
        Ok(Self(keys))
    }

    pub fn opens(&self, topic: Topic) -> bool {
        self.0.iter().any(|key| key.purpose == topic.as_str())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &MasterKey> {
        self.0.iter()
    }

    /// `owner` is bound into the result, so that it cannot be moved to another row.
    pub(crate) fn wrap(&self, purpose: impl Into<Purpose>, owner: &[u8], key: &DataKey) -> Result<Wrapped> {
        let master = self.wrapping(purpose.into())?;
        Ok(Wrapped { master_key_id: master.id.clone(), hex: seal(&master.cipher, owner, key.0.to_vec())? })
    }

    pub(crate) fn unwrap(&self, purpose: impl Into<Purpose>, owner: &[u8], wrapped: &Wrapped) -> Result<DataKey> {
        let master = self.find(purpose.into(), |key| key.id == wrapped.master_key_id)?;
        let key = unseal(&master.cipher, owner, &wrapped.hex).and_then(|key| key.try_into().ok());
        key.map(DataKey).ok_or(Error::DamagedKey)
    }

    pub(crate) fn rewrap(&self, purpose: Purpose, owner: &[u8], wrapped: &Wrapped) -> Result<Wrapped> {
        self.wrap(purpose, owner, &self.unwrap(purpose, owner, wrapped)?)
    }

    pub(crate) fn wrapping(&self, purpose: Purpose) -> Result<&MasterKey> {
        self.find(purpose, |_| true)
    }

    fn find(&self, purpose: Purpose, wanted: impl Fn(&MasterKey) -> bool) -> Result<&MasterKey> {
        let purpose = purpose.as_str();
        self.0.iter().find(|key| key.purpose == purpose && wanted(key)).ok_or(Error::MasterKeyMissing(purpose))
    }
}

/// In hexadecimal: a random nonce, then `content` with its tag. `owner` is the associated data.
pub(crate) fn seal(cipher: &LessSafeKey, owner: &[u8], mut content: Vec<u8>) -> Result<String> {
    let nonce = random_bytes::<NONCE_LEN>();
    let sealing = cipher.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(owner), &mut content);
    sealing.map_err(|_| Error::DamagedKey)?;
    Ok(hex::encode([&nonce[..], &content].concat()))
}

pub(crate) fn unseal(cipher: &LessSafeKey, owner: &[u8], hex: &str) -> Option<Vec<u8>> {
    let mut bytes = hex::decode(hex).ok()?;
    let (nonce, sealed) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
    Some(cipher.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(owner), sealed).ok()?.to_vec())
}

impl MasterKey {
    fn decode(purpose: &'static str, encoded: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(encoded).ok()?;
        let cipher = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &bytes).ok()?);
        let fingerprint = digest::digest(&digest::SHA256, &[purpose.as_bytes(), &bytes].concat());
        Some(Self { id: hex::encode(&fingerprint.as_ref()[..8]), purpose, cipher, encoded: encoded.into() })
    }
}

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}
