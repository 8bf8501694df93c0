//! The keys that wrap data keys. They live outside the catalog, so a copy of the catalog opens nothing.

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{DataKey, Topic, json, named_enum};
use ring::digest;
use serde::{Deserialize, Serialize};

use crate::{Cipher, Error, Result, random_bytes};

const FILE_VERSION: u32 = 1;

named_enum! {
    /// Which master key wraps a data key.
    pub enum Purpose {
        Raw = "raw",
        Clean = "clean",
        Media = "media",
    }
}

impl From<Topic> for Purpose {
    fn from(topic: Topic) -> Self {
        match topic {
            Topic::Raw | Topic::Segments => Self::Raw,
            Topic::Clean => Self::Clean,
        }
    }
}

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
pub struct MasterKey {
    pub id: String,
    pub purpose: &'static str,
    cipher: Cipher,
    /// As the file has it.
    encoded: String,
}

#[derive(Clone)]
pub struct MasterKeys(Vec<MasterKey>);

/// A data key as the catalog stores it.
#[derive(Serialize, Deserialize)]
pub struct Wrapped {
    pub master_key_id: String,
    /// The nonce, the sealed key and its tag.
    pub hex: String,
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
        let invalid = Error::InvalidFile;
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

    pub fn iter(&self) -> impl Iterator<Item = &MasterKey> {
        self.0.iter()
    }

    /// `owner` is bound into the result, so that it cannot be moved to another row.
    pub fn wrap(&self, purpose: impl Into<Purpose>, owner: &[u8], key: &DataKey) -> Result<Wrapped> {
        let master = self.wrapping(purpose.into())?;
        Ok(Wrapped { master_key_id: master.id.clone(), hex: master.cipher.seal(owner, key.0.to_vec()) })
    }

    pub fn unwrap(&self, purpose: impl Into<Purpose>, owner: &[u8], wrapped: &Wrapped) -> Result<DataKey> {
        let master = self.find(purpose.into(), |key| key.id == wrapped.master_key_id)?;
        let key = master.cipher.open(owner, &wrapped.hex).and_then(|key| key.try_into().ok());
        key.map(DataKey).ok_or(Error::Damaged)
    }

    pub fn rewrap(&self, purpose: Purpose, owner: &[u8], wrapped: &Wrapped) -> Result<Wrapped> {
        self.wrap(purpose, owner, &self.unwrap(purpose, owner, wrapped)?)
    }

    pub fn wrapping(&self, purpose: Purpose) -> Result<&MasterKey> {
        self.find(purpose, |_| true)
    }

    fn find(&self, purpose: Purpose, wanted: impl Fn(&MasterKey) -> bool) -> Result<&MasterKey> {
        let purpose = purpose.as_str();
        self.0.iter().find(|key| key.purpose == purpose && wanted(key)).ok_or(Error::Missing(purpose))
    }
}

impl MasterKey {
    fn decode(purpose: &'static str, encoded: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(encoded).ok()?;
        let cipher = Cipher::new(bytes.as_slice().try_into().ok()?);
        let fingerprint = digest::digest(&digest::SHA256, &[purpose.as_bytes(), &bytes].concat());
        Some(Self { id: hex::encode(&fingerprint.as_ref()[..8]), purpose, cipher, encoded: encoded.into() })
    }
}
