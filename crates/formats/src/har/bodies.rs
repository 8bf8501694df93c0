//! The bodies in a HAR file, which may be base64 of anything.

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{
    Json,
    json::{Tape, Value},
};

use crate::compression::Compression;

const MEDIA_TYPES: &[&str] = &["image/", "font/", "audio/", "video/", "application/font", "application/x-font"];

pub(super) enum Body<'a> {
    Absent,
    Text(Value<'a>),
    /// Text that was in base64. The flag says whether that was UTF-8.
    Decoded(String, bool),
    /// A picture, a font or the like, in base64.
    Media(Value<'a>),
    /// Binary data that may hold text, in a form that redaction cannot read.
    Opaque,
}

impl<'a> Body<'a> {
    /// Takes a response's `content` or a request's `postData`.
    pub(super) fn of(content: Option<Value<'a>>) -> Self {
        let text = content.and_then(|content| content.get("text")).filter(|text| text.literal() != Some(""));
        let (Some(content), Some(text)) = (content, text) else { return Self::Absent };
        let is_base64 = content.get_str("encoding").is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64"));
        let decode = |text: std::borrow::Cow<'_, str>| BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok();
        // Some tools say base64 of a body that is not.
        let Some(bytes) = text.as_str().filter(|_| is_base64).and_then(decode) else { return Self::Text(text) };
        let media_type = content.get_str("mimeType").unwrap_or_default().to_ascii_lowercase();
        let is_text = !bytes.iter().any(|byte| *byte < b' ' && !byte.is_ascii_whitespace());
        let is_media = MEDIA_TYPES.iter().any(|it| media_type.starts_with(it))
            && !media_type.contains("svg")
            && Compression::of(&bytes).is_none();
        match String::from_utf8(bytes) {
            Ok(decoded) if is_text => Self::Decoded(decoded, true),
            _ if is_media => Self::Media(text),
            Err(error) if is_text => Self::Decoded(error.as_bytes().iter().copied().map(char::from).collect(), false),
            _ => Self::Opaque,
        }
    }
}

/// Empties the bodies that redaction cannot read, or all of them, and says how many.
pub fn without_unreadable_bodies(har: &Json, keeps_others: bool) -> (Json, usize) {
    let mut tape = Tape::default();
    let entries = har.read(&mut tape).get("log").and_then(|log| log.get("entries"));
    let mut cuts = Vec::new();
    for entry in entries.into_iter().flat_map(Value::items) {
        for (side, name) in [("request", "postData"), ("response", "content")] {
            let content = entry.get(side).and_then(|side| side.get(name));
            if !keeps_others || matches!(Body::of(content), Body::Opaque | Body::Decoded(_, false)) {
                cuts.extend(content.and_then(|it| it.get("text")).map(|text| (text.range(), "\"\"")));
                cuts.extend(content.and_then(|it| it.get("params")).map(|params| (params.range(), "[]")));
            }
        }
        cuts.extend(entry.get("_webSocketMessages").filter(|_| !keeps_others).map(|list| (list.range(), "[]")));
    }
    cuts.retain(|(range, empty)| har.as_bytes()[range.clone()] != *empty.as_bytes());
    cuts.sort_by_key(|(range, _)| range.start);
    let (source, mut text, mut copied) = (har.as_str(), String::new(), 0);
    for (range, empty) in &cuts {
        text.extend([&source[copied..range.start], empty]);
        copied = range.end;
    }
    (Json::from_stored((text + &source[copied..]).into()), cuts.len())
}
