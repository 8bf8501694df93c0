//! What is left of a secret where a text was cut. Chrome's console previews drop the middle of a long string, pages
//! and logs shorten with an ellipsis, and recorders stop at a length.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;

use super::imprint::Kind;
use crate::{
    rule::Rule,
    secrets::{Reach, Secret, SecretId, Secrets},
};

/// A shorter remnant tells little, and matches by chance.
const SHORTEST_REMNANT: usize = 6;
/// Beside the end of a text, where nothing shows that there was a cut.
const SHORTEST_UNMARKED_REMNANT: usize = 10;
/// Recorders cut no text that is shorter.
const SHORTEST_CUT_TEXT: usize = 100;
/// Of a longer beginning, the search for whole secrets finds the head.
const LONGEST_BEGINNING: usize = super::HEAD_BYTES;
const LONGEST_ENDING: usize = 256;

static ELLIPSES: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::new(["…", "..."]).expect("two short strings fit"));

pub(super) struct Remnants {
    /// Both are sorted. The bytes of an ending are reversed.
    beginnings: Vec<(Vec<u8>, SecretId)>,
    endings: Vec<(Vec<u8>, SecretId)>,
}

/// What stands between one ellipsis and the next. Only that is read at a time, so the time is linear.
struct Part<'a> {
    start: usize,
    text: &'a [u8],
    follows_cut: bool,
    /// `None` if it cannot have been cut at its end.
    shortest_beginning: Option<usize>,
}

pub(super) fn has_remnants(secret: &Secret) -> bool {
    secret.reach != Reach::Nowhere && secret.rule != Rule::Medical
}

/// The first bytes of each beginning, and the last of each ending, that [`Remnants::find`] would look up in the text.
pub(super) fn edges_at_cuts(text: &[u8], mut report: impl FnMut(Kind, &[u8])) {
    for Part { text, follows_cut, shortest_beginning, .. } in parts_of(text) {
        if follows_cut {
            lengths_of_endings(text).for_each(|end| report(Kind::Ending, &text[end - SHORTEST_REMNANT..end]));
        }
        if let Some(shortest) = shortest_beginning {
            starts_of_beginnings(text, shortest).for_each(|at| report(Kind::Beginning, &text[at..at + shortest]));
        }
    }
}

/// A text with a remnant of the secret has one of these among its [`edges_at_cuts`].
pub(super) fn edges_of(secret: &str) -> impl Iterator<Item = (Kind, &[u8])> {
    let bytes = secret.as_bytes();
    let beginning = |length| Some((Kind::Beginning, bytes.get(..length)?));
    let ending = bytes.last_chunk::<SHORTEST_REMNANT>().map(|end| (Kind::Ending, &end[..]));
    [beginning(SHORTEST_REMNANT), beginning(SHORTEST_UNMARKED_REMNANT), ending].into_iter().flatten()
}

/// Whether [`Remnants::find`] could find anything in the text.
pub(super) fn may_be_cut(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.len() >= SHORTEST_CUT_TEXT || bytes.windows(3).any(|three| three == b"..." || three == "…".as_bytes())
}

impl Remnants {
    pub(super) fn of(secrets: &Secrets) -> Self {
        let (mut beginnings, mut endings) = (Vec::new(), Vec::new());
        for (id, secret) in secrets.iter().filter(|(_, secret)| has_remnants(secret)) {
            beginnings.push((secret.value.bytes().take(LONGEST_BEGINNING).collect(), id));
            endings.push((secret.value.bytes().rev().take(LONGEST_ENDING).collect(), id));
        }
        beginnings.sort_by(|left: &(Vec<u8>, _), right| left.0.cmp(&right.0));
        endings.sort_by(|left: &(Vec<u8>, _), right| left.0.cmp(&right.0));
        Self { beginnings, endings }
    }

    pub(super) fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>, SecretId)) {
        for Part { start, text, follows_cut, shortest_beginning } in parts_of(text) {
            if let Some((length, secret)) = follows_cut.then(|| self.ending(text)).flatten() {
                report(start..start + length, secret);
            }
            if let Some((from, secret)) = shortest_beginning.and_then(|shortest| self.beginning(text, shortest)) {
                report(start + from..start + text.len(), secret);
            }
        }
    }

    /// Where the longest beginning of a secret starts that `part` ends in.
    fn beginning(&self, part: &[u8], shortest: usize) -> Option<(usize, SecretId)> {
        starts_of_beginnings(part, shortest).find_map(|at| Some((at, starting_with(&self.beginnings, &part[at..])?)))
    }

    /// The length of the longest ending of a secret that `part` starts with.
    fn ending(&self, part: &[u8]) -> Option<(usize, SecretId)> {
        let reversed: Vec<_> = part[..part.len().min(LONGEST_ENDING)].iter().rev().copied().collect();
        lengths_of_endings(part)
            .find_map(|length| Some((length, starting_with(&self.endings, &reversed[reversed.len() - length..])?)))
    }
}

fn parts_of(text: &[u8]) -> impl Iterator<Item = Part<'_>> {
    let cuts = ELLIPSES.find_iter(text).map(|found| Some(found.range())).chain([None]);
    cuts.scan(0, |next, cut: Option<Range<usize>>| {
        let start = std::mem::replace(next, cut.as_ref().map_or(0, |cut| cut.end));
        let (end, shortest_beginning) = match cut {
            Some(cut) => (cut.start, Some(SHORTEST_REMNANT)),
            None => (text.len(), (text.len() >= SHORTEST_CUT_TEXT).then_some(SHORTEST_UNMARKED_REMNANT)),
        };
        Some(Part { start, text: &text[start..end], follows_cut: start > 0, shortest_beginning })
    })
}

/// The longest first, as in the next.
fn starts_of_beginnings(part: &[u8], shortest: usize) -> impl Iterator<Item = usize> {
    let starts = part.len().saturating_sub(LONGEST_BEGINNING)..(part.len() + 1).saturating_sub(shortest);
    starts.filter(|at| is_word_edge(part, *at))
}

fn lengths_of_endings(part: &[u8]) -> impl Iterator<Item = usize> {
    (SHORTEST_REMNANT..=part.len().min(LONGEST_ENDING)).rev().filter(|length| is_word_edge(part, *length))
}

fn starting_with(sorted: &[(Vec<u8>, SecretId)], start: &[u8]) -> Option<SecretId> {
    let (bytes, secret) = sorted.get(sorted.partition_point(|(bytes, _)| bytes.as_slice() < start))?;
    bytes.starts_with(start).then_some(*secret)
}

/// A secret is whole characters, so a match that starts or ends as one does lies on their boundaries.
fn is_word_edge(text: &[u8], at: usize) -> bool {
    let is_word = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
    !(is_word(at.checked_sub(1)) && is_word(Some(at)))
}
