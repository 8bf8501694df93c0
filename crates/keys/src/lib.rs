//! Master keys and the wrapping of data keys, keyed hashes, secrets and signatures.
//!
//! It does no I/O, and no key in it can print itself.

mod cipher;
mod hashes;
mod master;
pub mod public_key;
mod signing;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
pub use cipher::Cipher;
pub use hashes::{Hasher, Hashes, Idempotency, KeyedHash};
pub use master::{MasterKey, MasterKeys, Purpose, Wrapped};
pub use signing::{SigningKey, is_signed_by};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this process does not have the {0} master key that is needed")]
    Missing(&'static str),
    #[error("the master keys are not valid: {0}")]
    InvalidFile(String),
    #[error("a data key in the catalog is damaged")]
    Damaged,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

/// For a key, a link or a cookie. The prefix lets secret scanners, Playhead's own too, recognise it.
pub fn generate_secret() -> String {
    loop {
        let key = format!("phk_{}", BASE64_URL_SAFE_NO_PAD.encode(random_bytes::<32>()));
        // Sentry's SDK takes no DSN whose key has one.
        if !key.contains('-') {
            return key;
        }
    }
}

#[cfg(test)]
mod tests;
