//! The words that changes to a page put together from several text nodes. No one event has them.

use std::collections::{BTreeMap, BTreeSet};

use playhead_formats::rrweb::{mirror::Tabs, words::folded};
use playhead_model::{RecordingId, json::Tape};
use serde::{Deserialize, Serialize};

use super::{MOST_BYTES, MOST_LETTERS};
use crate::facts::page_text::apply;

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
            let (page, changes) = apply(&mut tabs, event);
            for word in changes.flat_map(|(node, _)| page.words_joined_by(node, MOST_LETTERS)).map(|it| folded(&it)) {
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

    pub fn copy_from(&mut self, other: &Self, recordings: impl Iterator<Item = RecordingId>) {
        self.0.extend(recordings.filter_map(|id| Some((id, other.0.get(&id)?.clone()))));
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
