//! Tells a file's format, and reads no further than the first member that decides it.

use bytes::Bytes;
use playhead_model::{
    Invalid,
    json::{Kind, Reader, Tape},
};

use super::Format;
use crate::{
    rrweb::{Layout, is_of_an_envelope},
    text::ADVICE,
};

const KNOWN: &str =
    "a Recording v1, rrweb events, PostHog's or Sentry's export of them, a HAR file or a Playwright trace";

pub(super) fn format_of(text: &Bytes) -> Result<Format, Invalid> {
    let start = text.len() - text.trim_ascii_start().len();
    match text.get(start) {
        _ if text.iter().take(2).any(|byte| *byte == 0) => {
            Err(Invalid::value(format!("unknown format: it starts with a zero byte; {ADVICE}")))
        }
        None => Err(Invalid::value("the file is empty")),
        Some(b'[') => Ok(Format::Rrweb(Layout::Array)),
        Some(b'"') => Ok(Format::Rrweb(Layout::Lines)),
        Some(b'{') => of_object(&mut Reader::new(text)?)?.ok_or_else(|| {
            Invalid::value(format!("unknown format: the object at byte {start} has no `events` or `log`; give {KNOWN}"))
        }),
        Some(_) => Err(Invalid::value(format!("unknown format: no JSON starts at byte {start}; give {KNOWN}"))),
    }
}

/// What is no text is as often the wrong file, such as a picture, as one in the wrong encoding.
pub(super) fn or_another_kind(not_text: Invalid) -> Invalid {
    Invalid { fault: not_text.fault, ..Invalid::value(format!("{not_text}; it must be {KNOWN}")) }
}

fn of_object(reader: &mut Reader<'_>) -> Result<Option<Format>, Invalid> {
    let (mut decided, mut guessed, mut is_envelope) = (None, None, false);
    let outcome = reader.object(|reader, name| {
        match (name, reader.peek()) {
            ("log", Some(b'{')) => decided = Some(Format::Har),
            ("events", Some(b'[')) => {
                guessed = guessed.or(Some(Format::Rrweb(Layout::Object)));
                return reader.array(|reader| of_event(reader).and_then(|it| stop_at(it, &mut decided))).map(|()| true);
            }
            ("schemaVersion", _) => guessed = Some(Format::Recording),
            ("timestamp", _) => guessed = guessed.or(Some(Format::Rrweb(Layout::Lines))),
            _ => is_envelope |= is_of_an_envelope(name),
        }
        decided.map_or(Ok(false), |format| stop_at(format, &mut decided).map(|()| false))
    });
    if decided.is_some() {
        Ok(decided)
    } else {
        outcome.map(|()| guessed.or(is_envelope.then_some(Format::Rrweb(Layout::Array))))
    }
}

fn of_event(reader: &mut Reader<'_>) -> Result<Format, Invalid> {
    let (event, mut tape) = (reader.json()?, Tape::default());
    let event = event.read(&mut tape);
    let has_numbered_type = event.get("type").is_some_and(|kind| kind.kind() == Kind::Number);
    let is_ours = !has_numbered_type && (event.get("seq").is_some() || event.get("atMs").is_some());
    Ok(if is_ours { Format::Recording } else { Format::Rrweb(Layout::Object) })
}

/// An error is the only way out of a [`Reader`]'s loop.
fn stop_at(format: Format, decided: &mut Option<Format>) -> Result<(), Invalid> {
    *decided = Some(format);
    Err(Invalid::value("the format is known"))
}
