//! A secret that is being typed, or deleted, where a session is cut. One recording shows what the unfinished text is,
//! and the other must mask it too.

use std::collections::BTreeSet;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Page;
use crate::{
    hit::{self, Hit, Replacement},
    rule::Rule,
    slot::{SlotId, Slots, Treatment},
    write::Findings,
};

/// So much on either side must agree too.
const CONTEXT_BYTES: usize = 6;
/// Stands for each end of a text.
const EDGE: char = '\0';
/// Of the search in one recording. It bounds the time.
const MOST_STEPS: usize = 100_000_000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Fragment {
    before: String,
    text: String,
    after: String,
    /// Otherwise it stood in a field.
    is_in_text_node: bool,
}

impl Page {
    /// What is masked at the recording's ends only because of the texts that came before or after it.
    pub(crate) fn fragments(&self, slots: &Slots<'_>, findings: &Findings) -> Vec<Fragment> {
        let mut fragments = Vec::new();
        let edited: HashSet<_> = self.successions.iter().flat_map(|(earlier, later)| [*earlier, *later]).collect();
        for (slot, hits) in self.ends(slots).filter_map(|slot| Some((slot, findings.get(&slot)?))) {
            let text = with_edges(slot, slots);
            // The echo of a beginning is not found where a shorter fragment has masked some of it.
            let is_at_caret = |hit: &Hit| edited.contains(&slot) && hit.range.end + 2 == text.len();
            let is_unfinished = |hit: &&Hit| match hit.with {
                Replacement::Marker { .. } => hit.rule == Rule::Echo && is_at_caret(hit),
                _ => matches!(hit.with, Replacement::Mask),
            };
            for hit in hits.iter().filter(is_unfinished) {
                let (start, end) = (hit.range.start + 1, hit.range.end + 1);
                fragments.push(Fragment {
                    before: text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start].into(),
                    text: text[start..end].into(),
                    after: text[end..text.floor_char_boundary(end + CONTEXT_BYTES)].into(),
                    is_in_text_node: self.is_of_text_node(slot),
                });
            }
        }
        fragments.retain(|fragment| fragment.text.contains(char::is_alphanumeric));
        fragments
    }

    pub(crate) fn find_fragments(&self, known: &BTreeSet<Fragment>, slots: &Slots<'_>, findings: &mut Findings) {
        if known.is_empty() {
            return;
        }
        let known: Vec<_> = known.iter().map(|it| (it, [&*it.before, &it.text, &it.after].concat())).collect();
        let mut steps = MOST_STEPS;
        for slot in self.ends(slots) {
            let (text, is_in_text_node) = (with_edges(slot, slots), self.is_of_text_node(slot));
            for (fragment, whole) in known.iter().filter(|(it, _)| it.is_in_text_node == is_in_text_node) {
                let Some(at) = find(&text, whole, &mut steps) else { continue };
                let place = |characters: usize| text[at..].char_indices().nth(characters).map(|(place, _)| at + place);
                let before = fragment.before.chars().count();
                let Some((start, end)) = place(before).zip(place(before + fragment.text.chars().count())) else {
                    continue;
                };
                let hits = findings.entry(slot).or_default();
                hits.push(Hit { range: start - 1..end - 1, rule: Rule::Echo, with: Replacement::Mask });
                hit::merge(hits, 0);
            }
        }
    }

    /// The texts that the recording took over, and the last of each that changed.
    fn ends(&self, slots: &Slots<'_>) -> impl Iterator<Item = SlotId> {
        let replaced: HashSet<_> = self.successions.iter().map(|(earlier, _)| *earlier).collect();
        let changes = self.successions.iter().map(|(_, later)| later).chain(&self.keystrokes).copied();
        let carried =
            self.texts.iter().chain(&self.values).map(|(slot, _)| *slot).filter(|it| self.carried.contains(it));
        let ends: BTreeSet<_> = changes.filter(|slot| !replaced.contains(slot)).chain(carried).collect();
        ends.into_iter().filter(|slot| slots.all[*slot].treatment == Treatment::ANY)
    }

    fn is_of_text_node(&self, slot: SlotId) -> bool {
        self.texts.binary_search_by_key(&slot, |(slot, _)| *slot).is_ok()
    }
}

/// Either may have been masked in part, by a shorter fragment. A mask agrees with any character.
fn find(text: &str, pattern: &str, steps: &mut usize) -> Option<usize> {
    let agree = |left, right| left == right || left != EDGE && right != EDGE && (left == '*' || right == '*');
    for (at, _) in text.char_indices() {
        let agreed = text[at..].chars().zip(pattern.chars()).take_while(|(left, right)| agree(*left, *right)).count();
        *steps = steps.checked_sub(agreed + 1)?;
        if agreed > 0 && pattern.chars().nth(agreed).is_none() {
            return Some(at);
        }
    }
    None
}

fn with_edges(slot: SlotId, slots: &Slots<'_>) -> String {
    format!("{EDGE}{}{EDGE}", slots.text(slot))
}
