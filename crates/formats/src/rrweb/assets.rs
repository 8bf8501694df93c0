//! The stylesheets, fonts and images within replay events. They are large, and the same in many events.

use std::{ops::Range, sync::LazyLock};

use bytes::Bytes;
use memchr::memmem::{self, Finder};
use playhead_model::{EventType, Invalid, Json, Recording, json};
use serde::Deserialize;

/// Of the custom event that holds an asset. Its `payload` has `url`, and one of the next two.
pub const TAG: &str = "playhead/asset";
pub const CSS_TEXT: &str = "_cssText";
pub const DATA_URL: &str = "_dataUrl";

static CSS_KEY: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(br#""_cssText":"#));
static DATA_KEY: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(br#""_dataUrl":"#));
static REPEAT: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(br#""_cssText":{"repeats":"#));
/// How far before its text an element's name is looked for.
const TAG_REACH: usize = 512;

/// The text of a stylesheet, or a font or an image as a `data:` URL.
pub struct Content {
    /// Of a JSON string, with its quotes.
    pub range: Range<usize>,
    /// Scripts often change these.
    pub is_of_style_element: bool,
}

/// Stands for the stylesheet's text that the recording has spelled out at this place, counted from 0.
#[derive(Deserialize)]
struct Repeat {
    repeats: usize,
}

/// In their order. It does not read the rest of the event.
pub fn contents(event: &Json) -> Vec<Content> {
    let text = event.as_bytes();
    let content = |start: usize| {
        let before = &text[start.saturating_sub(TAG_REACH)..start];
        let tag = memmem::rfind(before, br#""tagName":""#).map(|at| &before[at..]);
        let is_of_style_element = tag.is_some_and(|tag| tag.starts_with(br#""tagName":"style""#));
        Some(Content { range: start..string_end(text, start)?, is_of_style_element })
    };
    let mut found: Vec<_> = values_of(&CSS_KEY, text).chain(values_of(&DATA_KEY, text)).filter_map(content).collect();
    found.sort_by_key(|content| content.range.start);
    found
}

/// `changes` are in order, and leave the event valid JSON.
pub fn with_values(event: &Json, changes: &[(Range<usize>, impl AsRef<[u8]>)]) -> Json {
    let (text, mut copied) = (event.as_bytes(), 0);
    let length = changes.iter().fold(text.len(), |length, (range, value)| length + value.as_ref().len() - range.len());
    let mut changed = Vec::with_capacity(length);
    for (range, value) in changes {
        changed.extend_from_slice(&text[copied..range.start]);
        changed.extend_from_slice(value.as_ref());
        copied = range.end;
    }
    changed.extend_from_slice(&text[copied..]);
    Json::from_stored(changed.into())
}

/// The stylesheets that a recorder has sent only once, by the place of each event that repeats some.
#[derive(Default)]
pub struct Repeats {
    changes: Vec<(usize, Vec<Change>)>,
    pub added_bytes: usize,
}

type Change = (Range<usize>, Bytes);

impl Repeats {
    /// Together they may add `limit` bytes.
    pub fn find(recording: &Recording, limit: usize) -> Result<Self, Invalid> {
        let replay = || recording.events.iter().enumerate().filter(|(_, event)| event.kind == EventType::Replay);
        let (mut found, mut sheets) = (Self::default(), Vec::new());
        if !replay().any(|(_, event)| REPEAT.find(event.data.as_bytes()).is_some()) {
            return Ok(found);
        }
        for (place, event) in replay() {
            let (text, mut changes) = (event.data.clone().into_bytes(), Vec::new());
            for start in values_of(&CSS_KEY, &text) {
                if let Some(end) = string_end(&text, start) {
                    sheets.push(text.slice(start..end));
                } else if let Some((end, Repeat { repeats })) = repeat_at(&text, start) {
                    let unknown = || Invalid::value("repeats a stylesheet that the recording has not had");
                    let sheet = sheets.get(repeats).ok_or_else(|| unknown().at_index(place).within("events"))?;
                    found.added_bytes += sheet.len();
                    if found.added_bytes > limit {
                        return Err(Invalid::too_large("what the repeated stylesheets add", limit));
                    }
                    changes.push((start..end, sheet.clone()));
                }
            }
            found.changes.extend((!changes.is_empty()).then_some((place, changes)));
        }
        Ok(found)
    }

    /// In the recording in which they were found.
    pub fn spell_out(self, recording: &mut Recording) {
        for (place, changes) in self.changes {
            recording.events[place].data = with_values(&recording.events[place].data, &changes);
        }
    }
}

/// Where the key's values start. A quote that follows `{` or `,` and has a name after it cannot end a string.
fn values_of<'a>(key: &'a Finder<'_>, text: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    key.find_iter(text).filter(|at| matches!(text[..*at].last(), Some(b'{' | b','))).map(|at| at + key.needle().len())
}

/// `None` if no string starts there.
fn string_end(text: &[u8], start: usize) -> Option<usize> {
    let mut at = (text.get(start) == Some(&b'"')).then_some(start + 1)?;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        match text[at] {
            b'"' => return Some(at + 1),
            _ => at += 2,
        }
    }
}

fn repeat_at(text: &[u8], start: usize) -> Option<(usize, Repeat)> {
    const LONGEST: usize = 32;
    let end = start + text[start..].iter().take(LONGEST).position(|byte| *byte == b'}')? + 1;
    Some((end, json::parse(&text[start..end]).ok()?))
}

#[cfg(test)]
mod tests {
    use playhead_model::limits::RecordingLimits;
    use serde_json::{Value, json};

    use super::*;

    fn recording(events: &[Value]) -> Recording {
        let event = |(data, seq): (&Value, u32)| json!({"seq": seq, "atMs": 0, "type": "replay", "data": data});
        let upload = json!({"schemaVersion": 1, "id": "0193a000-0000-7000-8000-000000000000", "durationMs": 0,
            "startedAt": "2026-12-01T10:00:00Z", "mode": "session", "url": "https://shop.test/", "environment": {},
            "coverage": [], "privacy": {"maskText": false, "maskInputs": true, "networkBodies": false},
            "events": events.iter().zip(0..).map(event).collect::<Vec<_>>()});
        Recording::parse(&upload.to_string().into(), RecordingLimits::IMPORT).unwrap()
    }

    fn sheets(texts: impl IntoIterator<Item = Value>) -> Value {
        texts.into_iter().map(|text| json!({"attributes": {"_cssText": text}})).collect()
    }

    #[test]
    fn only_the_values_of_real_keys_are_contents() {
        let event = Json::of(&json!([
            {"tagName": "link", "attributes": {"_cssText": "a::after{content:\"\\\\\"}"}},
            {"text": r#"{"_cssText":"quoted"}"#, r#"x"_cssText"#: "another key", "_cssText": null},
            {"payload": {"_dataUrl": "data:,"}},
            {"tagName": "style", "attributes": {"media": "print", "_cssText": ""}},
        ]));
        let found: Vec<_> =
            contents(&event).into_iter().map(|it| (&event.as_str()[it.range], it.is_of_style_element)).collect();
        assert_eq!(found, [(r#""a::after{content:\"\\\\\"}""#, false), (r#""data:,""#, false), (r#""""#, true)]);
    }

    #[test]
    fn repeats_are_spelled_out_within_a_limit() {
        let repeat = |place| json!({"repeats": place});
        let packed = recording(&[sheets([json!("a{}"), repeat(0), json!("b{}")]), sheets([repeat(1), repeat(0)])]);
        let restored = |limit| {
            let mut recording = packed.clone();
            Repeats::find(&packed, limit).map(|repeats| repeats.spell_out(&mut recording)).map(|()| recording)
        };
        let whole =
            [["a{}", "a{}", "b{}"].as_slice(), &["b{}", "a{}"]].map(|texts| sheets(texts.iter().map(|it| json!(it))));
        assert_eq!(restored(15).unwrap(), recording(&whole));
        assert!(restored(14).unwrap_err().to_string().contains("repeated stylesheets"));
        let early = Repeats::find(&recording(&[sheets([repeat(0), json!("a{}")])]), 99).err().unwrap();
        assert!(early.to_string().contains("has not had"), "{early}");
    }
}
