//! An Ed25519 public key as PEM, which OpenSSL reads too.

use base64::{Engine, prelude::BASE64_STANDARD};

const BEGIN: &str = "-----BEGIN PUBLIC KEY-----";
const END: &str = "-----END PUBLIC KEY-----";
/// The DER that comes before every such key (RFC 8410).
const PREFIX: [u8; 12] = [0x30, 0x2a, 0x30, 0x05, 0x06, 0x03, 0x2b, 0x65, 0x70, 0x03, 0x21, 0x00];

pub fn to_pem(key: &[u8; 32]) -> String {
    format!("{BEGIN}\n{}\n{END}\n", BASE64_STANDARD.encode([&PREFIX[..], key].concat()))
}

pub fn from_pem(text: &str) -> Option<[u8; 32]> {
    let encoded: String = text.split_once(BEGIN)?.1.split_once(END)?.0.split_whitespace().collect();
    BASE64_STANDARD.decode(encoded).ok()?.strip_prefix(&PREFIX)?.try_into().ok()
}
