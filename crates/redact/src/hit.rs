//! A span of text that is to go.

use std::{cmp::Reverse, ops::Range};

use crate::{rule::Rule, secrets::SecretId};

#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub(crate) range: Range<usize>,
    pub(crate) rule: Rule,
    pub(crate) with: Replacement,
}

#[derive(Clone, Debug)]
pub(crate) enum Replacement {
    Marker {
        secret: SecretId,
        url_layers: u8,
    },
    /// Asterisks, with the whitespace kept.
    Mask,
    /// Asterisks throughout.
    SolidMask,
    Text(String),
    /// A blank picture, in base64. Nothing of the old one is in it.
    Picture(String),
}

/// Sorts the hits from `first` on, and joins those that overlap.
pub(crate) fn merge(hits: &mut Vec<Hit>, first: usize) {
    if hits.len() < first + 2 {
        return;
    }
    let is_text = |hit: &Hit| matches!(hit.with, Replacement::Text(_));
    let mut found = hits.split_off(first);
    found.sort_by_key(|hit| (hit.range.start, Reverse(hit.range.end), hit.rule == Rule::Echo, is_text(hit)));
    for hit in found {
        let Some(last) = hits[first..].last_mut().filter(|last| hit.range.start < last.range.end) else {
            hits.push(hit);
            continue;
        };
        // A rewritten span keeps some of its content, so it cannot stand for what another rule found in it.
        let was_rewritten_too = hit.rule == Rule::Echo && hit.range.end <= last.range.end;
        last.range.end = last.range.end.max(hit.range.end);
        if is_text(last) && !was_rewritten_too {
            (last.rule, last.with) = (hit.rule, if is_text(&hit) { Replacement::SolidMask } else { hit.with });
        }
    }
}

/// One asterisk for each UTF-16 unit, as rrweb masks.
pub(crate) fn mask(text: &str, keeps_whitespace: bool) -> String {
    let mut masked = String::with_capacity(text.len());
    for character in text.chars() {
        match keeps_whitespace && character.is_whitespace() {
            true => masked.push(character),
            false => masked.push_str(&"**"[..character.len_utf16()]),
        }
    }
    masked
}

impl Hit {
    /// For a text of so many parts that reading it would take too much memory.
    pub(crate) fn omitting(text: &str) -> Self {
        Self { range: 0..text.len(), rule: Rule::Unreadable, with: Replacement::Text("[omitted]".into()) }
    }
}
