//! The one way from bytes to text.

use std::borrow::Cow;

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use playhead_model::{Fault, Invalid};

pub(crate) const ADVICE: &str = "save it as UTF-8, or as UTF-16 with a byte order mark";

/// Gives UTF-8. A byte order mark names the encoding, or else `charset` does, or else it is UTF-8.
pub fn decode(bytes: Bytes, charset: Option<&str>) -> Result<Bytes, Invalid> {
    let declared = charset.and_then(|name| Encoding::for_label(name.as_bytes())).unwrap_or(UTF_8);
    match declared.decode(&bytes) {
        (_, encoding, true) => Err(malformed(&bytes, encoding)),
        (Cow::Borrowed(text), ..) => Ok(bytes.slice_ref(text.as_bytes())),
        (Cow::Owned(text), ..) => Ok(text.into()),
    }
}

pub fn decode_to_string(bytes: Bytes, charset: Option<&str>) -> Result<String, Invalid> {
    Ok(String::from_utf8(decode(bytes, charset)?.into()).expect("decoding gives UTF-8"))
}

/// For a part of a file, such as a stylesheet, that is worth keeping with a few wrong characters.
pub fn decode_lossily(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

fn malformed(bytes: &[u8], encoding: &'static Encoding) -> Invalid {
    let place =
        if encoding == UTF_8 { format!(" at byte {}", Encoding::utf8_valid_up_to(bytes)) } else { String::new() };
    let problem = format!("the text is cut off or is not {}{place}; {ADVICE}", encoding.name());
    Invalid { fault: Fault::Syntax, ..Invalid::value(problem) }
}
