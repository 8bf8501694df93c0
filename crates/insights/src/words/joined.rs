//! The words that changes to a page put together from several text nodes. No one event has them.

use std::collections::{BTreeMap, BTreeSet};

use playhead_formats::rrweb::{mirror::Tabs, words::folded};
use playhead_model::{
    RecordingId,
    json::{Tape, Value},
};
use serde::{Deserialize, Serialize};

use super::{MOST_BYTES, MOST_LETTERS};

/// Of its id and its punctuation.
const RECORDING_BYTES: usize = 42;

/// They are kept by recording, so that a file can be rewritten without following its pages again.
#[derive(Default, Serialize, Deserialize)]
pub struct JoinedWords(BTreeMap<RecordingId, String>);

impl JoinedWords {
    /// `events` are the recording's replay events, in order.
    pub fn add_recording<'a>(&mut self, id: RecordingId, events: impl Iterator<Item = &'a str>) {
        let (mut tabs, mut tape) = (Tabs::default(), Tape::default());
        let (mut words, mut bytes) = (BTreeSet::new(), 0);
        for event in events {
            let Ok(event) = tape.read(event) else { continue };
            let page = tabs.apply(event);
            for word in changed_nodes(event).flat_map(|node| page.words_joined_by(node, MOST_LETTERS)) {
                let word = folded(&word);
                let length = word.len();
                bytes += if words.insert(word) { length } else { 0 };
            }
            // That is too many for a list already.
            if bytes > MOST_BYTES {
                break;
            }
        }
        self.0.extend((!words.is_empty()).then(|| (id, Vec::from_iter(words).join(" "))));
    }

    pub fn only(mut self, recordings: impl Iterator<Item = RecordingId>) -> Self {
        Self(recordings.filter_map(|id| self.0.remove_entry(&id)).collect())
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// False only if no change in the recording has joined one of the text's words or numbers.
    pub fn may_have(&self, recording: RecordingId, wanted: &str) -> bool {
        let Some(joined) = self.0.get(&recording) else { return false };
        let wanted = folded(wanted);
        let words = wanted.split(|it: char| !it.is_alphabetic()).chain(wanted.split(|it: char| !it.is_numeric()));
        words.filter(|it| !it.is_empty()).any(|word| word.chars().count() > MOST_LETTERS || joined.contains(word))
    }

    pub fn are_too_many(&self) -> bool {
        self.bytes() > MOST_BYTES
    }

    pub(super) fn bytes(&self) -> usize {
        self.texts().map(|words| RECORDING_BYTES + words.len()).sum()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }
}

/// Those that the event adds, moves or gives another text.
fn changed_nodes(event: Value<'_>) -> impl Iterator<Item = i64> {
    let list = move |name| event.get("data").and_then(|data| data.get(name)).into_iter().flat_map(Value::items);
    list("texts").chain(list("adds").filter_map(|add| add.get("node"))).filter_map(|node| node.get_i64("id"))
}
