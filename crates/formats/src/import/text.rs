//! Undoes what tools do to a JSON file on its way: compression, byte order marks and UTF-16.

use std::fmt::Write;

use bytes::Bytes;
use playhead_model::{Fault, Invalid};

use super::FILE_BYTES;
use crate::compression::Compression;

/// A `.gz` file that was compressed again for transport has two.
const COMPRESSION_LAYERS: usize = 2;
const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

pub(super) fn decompressed(mut file: Bytes) -> Result<Bytes, Invalid> {
    for _ in 0..COMPRESSION_LAYERS {
        if let Some(compression) = Compression::of(&file) {
            file = compression.decompress(&file, FILE_BYTES)?.into();
        }
    }
    Ok(file)
}

pub fn to_utf8(file: Bytes) -> Result<Bytes, Invalid> {
    decoded(decompressed(file)?)
}

pub(super) fn decoded(file: Bytes) -> Result<Bytes, Invalid> {
    // JSON starts with an ASCII character, so a zero byte beside it shows UTF-16 even without a mark.
    let mut text = match *file {
        [b'P', b'K', 3, 4, ..] => {
            return Err(Invalid::value("it is a zip archive; unpack it, and give the file in it"));
        }
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            return Err(Invalid::value("it is not text in UTF-8 or UTF-16"));
        }
        [0xff, 0xfe, ..] | [1..0x80, 0, ..] => from_utf16(&file, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..0x80, ..] => from_utf16(&file, u16::from_be_bytes)?,
        _ => file,
    };
    while text.starts_with(UTF8_MARK) {
        text = text.slice(UTF8_MARK.len()..);
    }
    Ok(text)
}

/// Half of a surrogate pair can only stand in a string, where it is kept as an escape.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Bytes, Invalid> {
    let (pairs, []) = bytes.as_chunks() else {
        let problem = format!("the UTF-16 text is cut off within a character, at byte {}", bytes.len());
        return Err(Invalid { fault: Fault::Syntax, ..Invalid::value(problem) });
    };
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(character) => text.push(character),
            Err(half) => write!(text, "\\u{:04x}", half.unpaired_surrogate()).expect("a String takes any text"),
        }
    }
    Ok(text.into())
}
