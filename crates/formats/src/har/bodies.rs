//! The bodies in a HAR file, which may be base64 of anything.

use std::ops::Range;

use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_model::{
    Json,
    json::{Tape, Value},
};

use crate::{compression::Compression, object::Object, text::decode_to_string};

/// Some servers give a picture the bare type `image`. Sound and video may hold speech, which redaction cannot read.
const MEDIA_TYPES: &[&str] = &["image", "font", "application/font", "application/x-font"];

pub(super) enum Body<'a> {
    Absent,
    Text(Value<'a>),
    /// Text that was in base64.
    Decoded(String),
    /// A picture, a font or the like, in base64.
    Media(Value<'a>),
    /// Binary data that may hold text, in a form that redaction cannot read.
    Opaque,
}

impl<'a> Body<'a> {
    /// Takes a request's `postData`. A picture there is the person's own, such as a scan of their passport.
    pub(super) fn sent(content: Option<Value<'a>>) -> Self {
        match Self::of(content) {
            Self::Media(_) => Self::Opaque,
            body => body,
        }
    }

    /// Takes a response's `content`.
    pub(super) fn of(content: Option<Value<'a>>) -> Self {
        let text = content.and_then(|content| content.get("text")).filter(|text| text.literal() != Some(""));
        let (Some(content), Some(text)) = (content, text) else { return Self::Absent };
        let is_base64 = content.get_str("encoding").is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64"));
        let decode = |text: std::borrow::Cow<'_, str>| BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok();
        // Some tools say base64 of a body that is not.
        let Some(bytes) = text.as_str().filter(|_| is_base64).and_then(decode) else {
            // UTF-16 or binary data that a tool took for text.
            let is_garbled = |text: &str| text.bytes().filter(|byte| *byte == 0).count() > text.len() / 8 + 1;
            return if text.as_str().is_some_and(|it| is_garbled(&it)) { Self::Opaque } else { Self::Text(text) };
        };
        let media_type = content.get_str("mimeType").unwrap_or_default().to_ascii_lowercase();
        let is_media = MEDIA_TYPES.iter().any(|it| media_type.starts_with(it))
            && !media_type.contains("svg")
            && Compression::of(&bytes).is_none();
        let charset = media_type.split_once("charset=").and_then(|(_, rest)| rest.split(';').next());
        let has_controls = |text: &str| text.bytes().any(|byte| byte < b' ' && !byte.is_ascii_whitespace());
        match decode_to_string(bytes.into(), charset.map(|name| name.trim_matches('"'))) {
            Ok(decoded) if !has_controls(&decoded) => Self::Decoded(decoded),
            _ if is_media => Self::Media(text),
            _ => Self::Opaque,
        }
    }
}

/// A HAR's own form of text, in place of base64. So redaction reads what an import would give it.
pub fn with_decoded_bodies(har: &Json) -> Json {
    let (mut tape, mut changes) = (Tape::default(), Vec::new());
    for content in entries(har.read(&mut tape)).flat_map(contents) {
        if let Body::Decoded(text) = Body::of(Some(content)) {
            let others = content.entries().filter(|(key, _)| !key.is_text("text") && !key.is_text("encoding"));
            let mut plain = Object::default();
            others.for_each(|(key, value)| plain.push(key.source(), value.source()));
            changes.push((content.range(), plain.with("text", text).finish().as_str().to_owned()));
        }
    }
    changed(har, changes)
}

/// Empties the bodies that redaction cannot read, or all of them, and says how many.
pub fn without_unreadable_bodies(har: &Json, keeps_others: bool) -> (Json, usize) {
    let mut tape = Tape::default();
    let mut cuts = Vec::new();
    for entry in entries(har.read(&mut tape)) {
        let sent = entry.get("request").and_then(|request| request.get("postData")).map(Value::range);
        let is_opaque = |it: Value<'_>| {
            matches!(if Some(it.range()) == sent { Body::sent(Some(it)) } else { Body::of(Some(it)) }, Body::Opaque)
        };
        for content in contents(entry).filter(|it| !keeps_others || is_opaque(*it)) {
            cuts.extend(content.get("text").map(|text| (text.range(), "\"\"")));
            cuts.extend(content.get("params").map(|params| (params.range(), "[]")));
        }
        cuts.extend(entry.get("_webSocketMessages").filter(|_| !keeps_others).map(|list| (list.range(), "[]")));
    }
    cuts.retain(|(range, empty)| har.as_bytes()[range.clone()] != *empty.as_bytes());
    let count = cuts.len();
    (changed(har, cuts), count)
}

fn entries(har: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    har.get("log").and_then(|log| log.get("entries")).into_iter().flat_map(Value::items)
}

fn contents(entry: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    [("request", "postData"), ("response", "content")]
        .into_iter()
        .filter_map(move |(side, name)| entry.get(side)?.get(name))
}

fn changed(har: &Json, mut changes: Vec<(Range<usize>, impl AsRef<str>)>) -> Json {
    changes.sort_by_key(|(range, _)| range.start);
    let (source, mut text, mut copied) = (har.as_str(), String::new(), 0);
    for (range, new) in &changes {
        text.extend([&source[copied..range.start], new.as_ref()]);
        copied = range.end;
    }
    Json::from_stored((text + &source[copied..]).into())
}
