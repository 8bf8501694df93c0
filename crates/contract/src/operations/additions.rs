//! What the inputs that add to a thread have in common.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use bytes::Bytes;
use playhead_model::{Invalid, inline_schema};
use serde::{Deserialize, Serialize};

use super::{check_idempotency_key, check_subject};

const LENIENT: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Each input has these as fields of its own, since an error in a flattened field would not name it.
pub struct Addition<'a> {
    pub revision: Option<u32>,
    pub idempotency_key: &'a str,
    pub subject_id: Option<&'a str>,
}

impl Addition<'_> {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        check_idempotency_key(self.idempotency_key)?;
        check_subject(self.subject_id)
    }
}

/// A file as text. It may be a `data:` URL, and may have line breaks.
#[derive(Default, Serialize, Deserialize)]
pub struct Base64(String);

inline_schema!(Base64, {"type": "string", "contentEncoding": "base64"});

impl From<String> for Base64 {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Base64 {
    pub fn of(bytes: &[u8]) -> Self {
        Self(LENIENT.encode(bytes))
    }

    /// Leaves it empty. `None` if it is not base64.
    pub fn take(&mut self) -> Option<Bytes> {
        let text = std::mem::take(&mut self.0);
        // A media type can hold commas of its own.
        let encoded = if text.starts_with("data:") { text.split_once(";base64,")?.1 } else { &text };
        let unbroken = |_| LENIENT.decode(encoded.split_ascii_whitespace().collect::<String>());
        LENIENT.decode(encoded).or_else(unbroken).ok().map(Bytes::from)
    }
}

#[cfg(test)]
#[test]
fn base64_is_taken_as_browsers_and_shells_write_it() {
    let taken = |text: &str| Base64(text.into()).take();
    for text in ["aGVsbG8=", "aGVsbG8", "aGVs\r\nbG8=\n", "data:video/webm;codecs=vp8,opus;base64,aGVsbG8="] {
        assert_eq!(taken(text).unwrap(), "hello", "{text}");
    }
    assert_eq!(["data:text/plain,hello", "a!", "é"].map(taken), [None, None, None]);
}
