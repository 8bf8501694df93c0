//! Seals small values with AES-256-GCM.

use ring::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use crate::random_bytes;

#[derive(Clone)]
pub struct Cipher(LessSafeKey);

impl Cipher {
    pub fn new(key: &[u8; 32]) -> Self {
        Self(LessSafeKey::new(UnboundKey::new(&AES_256_GCM, key).expect("the key has 32 bytes")))
    }

    /// In hexadecimal.
    pub fn seal(&self, owner: &[u8], content: Vec<u8>) -> String {
        hex::encode(self.seal_bytes(owner, content))
    }

    pub fn open(&self, owner: &[u8], hex: &str) -> Option<Vec<u8>> {
        self.open_bytes(owner, hex::decode(hex).ok()?)
    }

    /// A random nonce, then `content` with its tag. `owner` is the associated data.
    pub fn seal_bytes(&self, owner: &[u8], mut content: Vec<u8>) -> Vec<u8> {
        let nonce = random_bytes::<NONCE_LEN>();
        self.0
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(owner), &mut content)
            .expect("it is far below the cipher's limit");
        [&nonce[..], &content].concat()
    }

    /// `None` if it is damaged, or was sealed for another owner.
    pub fn open_bytes(&self, owner: &[u8], mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        let (nonce, sealed) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        Some(self.0.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(owner), sealed).ok()?.to_vec())
    }
}
