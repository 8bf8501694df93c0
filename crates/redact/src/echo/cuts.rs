//! What is left of a secret where a text was cut. Chrome's console previews drop the middle of a long string, pages
//! and logs shorten with an ellipsis, and recorders stop at a length.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;

use crate::{
    rule::Rule,
    secrets::{Reach, SecretId, Secrets},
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

/// Whether [`Remnants::find`] could find anything in the text.
pub(super) fn may_be_cut(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.len() >= SHORTEST_CUT_TEXT || bytes.windows(3).any(|three| three == b"..." || three == "…".as_bytes())
}

impl Remnants {
    pub(super) fn of(secrets: &Secrets) -> Self {
        let (mut beginnings, mut endings) = (Vec::new(), Vec::new());
        for (id, secret) in
            secrets.iter().filter(|(_, secret)| secret.reach != Reach::Nowhere && secret.rule != Rule::Medical)
        {
            beginnings.push((secret.value.bytes().take(LONGEST_BEGINNING).collect(), id));
            endings.push((secret.value.bytes().rev().take(LONGEST_ENDING).collect(), id));
        }
        beginnings.sort_by(|left: &(Vec<u8>, _), right| left.0.cmp(&right.0));
        endings.sort_by(|left: &(Vec<u8>, _), right| left.0.cmp(&right.0));
        Self { beginnings, endings }
    }

    /// Reads only between one ellipsis and the next, so its time is linear.
    pub(super) fn find(&self, text: &[u8], mut report: impl FnMut(Range<usize>, SecretId)) {
        let (mut start, mut follows_cut) = (0, false);
        for cut in ELLIPSES.find_iter(text).map(|found| Some(found.range())).chain([None]) {
            let part = &text[start..cut.as_ref().map_or(text.len(), |cut| cut.start)];
            if let Some((length, secret)) = follows_cut.then(|| self.ending(part)).flatten() {
                report(start..start + length, secret);
            }
            let shortest = if cut.is_some() { SHORTEST_REMNANT } else { SHORTEST_UNMARKED_REMNANT };
            let is_cut = cut.is_some() || text.len() >= SHORTEST_CUT_TEXT;
            if let Some((from, secret)) = is_cut.then(|| self.beginning(part, shortest)).flatten() {
                report(start + from..start + part.len(), secret);
            }
            (start, follows_cut) = (cut.map_or(0, |cut| cut.end), true);
        }
    }

    /// Where the longest beginning of a secret starts that `part` ends in.
    fn beginning(&self, part: &[u8], shortest: usize) -> Option<(usize, SecretId)> {
        let starts = part.len().saturating_sub(LONGEST_BEGINNING)..(part.len() + 1).saturating_sub(shortest);
        starts
            .filter(|at| is_word_edge(part, *at))
            .find_map(|at| Some((at, starting_with(&self.beginnings, &part[at..])?)))
    }

    /// The length of the longest ending of a secret that `part` starts with.
    fn ending(&self, part: &[u8]) -> Option<(usize, SecretId)> {
        let reversed: Vec<_> = part[..part.len().min(LONGEST_ENDING)].iter().rev().copied().collect();
        let mut lengths = (SHORTEST_REMNANT..=reversed.len()).rev().filter(|length| is_word_edge(part, *length));
        lengths.find_map(|length| Some((length, starting_with(&self.endings, &reversed[reversed.len() - length..])?)))
    }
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
