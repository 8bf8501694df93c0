//! The fourth layer: finds a known secret where nothing marks it.
//!
//! Decoded views are searched too, so a secret needs spellings of its own only where decoding can fail.

mod cuts;
mod imprint;
mod overlaps;
mod seen;

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};
use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};

pub(crate) use imprint::{Keys, Sought};
pub(crate) use seen::Seen;

use crate::{
    policy::Ruleset,
    prose,
    rule::Rule,
    secrets::{Reach, SecretId, Secrets},
};

/// Only this much of a spelling is searched for, which bounds the automaton and the work at each byte.
const HEAD_BYTES: usize = 64;
/// No shorter text can hold an echo, unless it is a name.
pub(crate) const SHORTEST: usize = 5;
pub(crate) const SHORTEST_NAME: usize = 3;

/// A full table searches faster, but takes as long to build as this much text a spelling takes to search.
const BYTES_PER_TABLE_ENTRY: usize = 8192;
const MOST_TABLE_ENTRIES: usize = 500;

struct Spelling {
    text: String,
    secret: SecretId,
    reach: Reach,
}

impl Spelling {
    fn head(&self) -> &str {
        &self.text[..self.text.floor_char_boundary(HEAD_BYTES)]
    }
}

pub(crate) struct Echo {
    heads: AhoCorasick,
    spellings: Vec<Spelling>,
    remnants: cuts::Remnants,
}

impl Echo {
    /// Gives `None` if there is nothing to look for.
    pub(crate) fn of(secrets: &Secrets, rules: &Ruleset, text_bytes: usize) -> Result<Option<Self>, BuildError> {
        let mut spellings = spellings_of(secrets, rules, |_| true)?;
        if spellings.is_empty() {
            return Ok(None);
        }
        // Building takes quadratic time in the number of equal heads. One stands for all, with the widest reach.
        spellings.sort_by(|left, right| left.head().cmp(right.head()).then(right.reach.cmp(&left.reach)));
        spellings.dedup_by(|later, first| later.head() == first.head());
        let is_worth_a_table =
            text_bytes > BYTES_PER_TABLE_ENTRY * spellings.len() && spellings.len() <= MOST_TABLE_ENTRIES;
        let kind = if is_worth_a_table { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
        let heads = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(kind))
            .build(spellings.iter().map(Spelling::head))?;
        Ok(Some(Self { heads, spellings, remnants: cuts::Remnants::of(secrets) }))
    }

    /// Where the first possible echo at or after `from` starts.
    fn candidate(&self, texts: &[u8], from: usize) -> Option<usize> {
        self.heads.find(&texts[from..]).map(|found| from + found.start())
    }

    /// Reports the secrets that reach at least as far as `least`.
    pub(crate) fn find(&self, text: &str, least: Reach, mut report: impl FnMut(Range<usize>, SecretId)) {
        if least == Reach::AsWord {
            self.remnants.find(text.as_bytes(), &mut report);
        }
        let mut from = 0;
        while let Some(found) = self.heads.find(&text.as_bytes()[from..]) {
            let Spelling { text: spelling, secret, reach } = &self.spellings[found.pattern().as_usize()];
            let mut range = from + found.start()..from + found.end();
            if spelling.len() > range.len() {
                range.end = end_of_long(text, range.start, spelling);
            }
            if *reach >= least && (*reach > Reach::AsWord || stands_alone(text, &range)) {
                from = range.end;
                report(range, *secret);
            } else {
                from = if range.len() > HEAD_BYTES { range.end } else { range.start + 1 };
            }
        }
    }
}

/// What a text must hold for [`Echo::find`] to report one of the wanted secrets in it.
pub(crate) fn sought(
    secrets: &Secrets,
    rules: &Ruleset,
    is_wanted: impl Fn(SecretId) -> bool,
) -> Result<Sought, BuildError> {
    let spellings = spellings_of(secrets, rules, &is_wanted)?;
    let with_remnants = secrets.iter().filter(|(id, secret)| is_wanted(*id) && cuts::has_remnants(secret));
    Ok(Sought::of(spellings.iter(), with_remnants.map(|(_, secret)| &*secret.value)))
}

fn spellings_of(
    secrets: &Secrets,
    rules: &Ruleset,
    is_wanted: impl Fn(SecretId) -> bool,
) -> Result<Vec<Spelling>, BuildError> {
    let mut spellings = overlaps::partly_marked(secrets, rules)?;
    spellings.retain(|spelling| is_wanted(spelling.secret));
    for (id, secret) in secrets.iter().filter(|(id, secret)| secret.reach != Reach::Nowhere && is_wanted(*id)) {
        let all = other_spellings(&secret.value, secret.rule, secret.reach).into_iter();
        let all = std::iter::once(secret.value.to_string()).chain(all);
        spellings.extend(all.map(|text| Spelling { text, secret: id, reach: secret.reach }));
    }
    Ok(spellings)
}

fn other_spellings(value: &str, rule: Rule, reach: Reach) -> Vec<String> {
    let mut spellings = Vec::new();
    if matches!(rule, Rule::Card | Rule::Iban | Rule::Phone | Rule::GovernmentId | Rule::Financial) {
        let compact: String = value.chars().filter(char::is_ascii_alphanumeric).collect();
        spellings.extend((compact.len() >= 9 && compact.len() < value.len()).then_some(compact));
    }
    // A key that people copy by hand is shown in groups of four.
    if (16..=64).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    {
        let groups: Vec<_> = (0..value.len()).step_by(4).map(|at| &value[at..value.len().min(at + 4)]).collect();
        spellings.extend([groups.join(" "), groups.join("-"), groups.join(" ").to_ascii_lowercase()]);
    }
    if value.contains(' ') && rule != Rule::Name {
        spellings.push(value.replace(' ', "+"));
    }
    if rule == Rule::Name {
        spellings.extend(spellings_of_name(value));
    }
    if reach > Reach::AsWord {
        if value.contains(' ') {
            spellings.push(value.replace(' ', "%20"));
        }
        for standard in (0..3).map(|offset| base64_at(value.as_bytes(), offset)) {
            spellings.extend(standard.contains(['+', '/']).then(|| standard.replace('+', "-").replace('/', "_")));
            spellings.push(standard);
        }
    }
    spellings
}

/// Each part by itself, the surname in capitals, and the whole as addresses and account names have it.
fn spellings_of_name(name: &str) -> Vec<String> {
    let parts = prose::telling_parts(name);
    let shouted = parts.last().filter(|surname| surname.len() >= SHORTEST).map(|surname| surname.to_uppercase());
    let words: Vec<_> = name.split_whitespace().map(str::to_lowercase).collect();
    let is_whole = words.len() > 1 && !parts.is_empty();
    let joined = [" ", ".", "_", "-"].into_iter().filter(|_| is_whole).map(|separator| words.join(separator));
    shouted.into_iter().chain(joined).chain(parts.iter().cloned()).collect()
}

/// The characters that the value alone decides, where it starts `offset` bytes into a group of three.
fn base64_at(value: &[u8], offset: usize) -> String {
    let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..offset], value].concat());
    encoded[(offset * 8).div_ceil(6)..(offset + value.len()) * 8 / 6].to_owned()
}

/// Follows a long spelling for as long as the text agrees. If they part, it is a cut copy or another secret
/// with the same head, so the rest of the word goes too.
fn end_of_long(text: &str, start: usize, spelling: &str) -> usize {
    let rest = &text.as_bytes()[start..];
    let agreed = rest.iter().zip(spelling.as_bytes()).take_while(|(left, right)| left == right).count();
    let end = text.floor_char_boundary(start + agreed);
    if agreed == spelling.len() {
        return end;
    }
    end + text[end..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.+/=".contains(byte)).count()
}

fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let (before, found, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let joins = |edge: Option<char>, mut outward: std::array::IntoIter<Option<char>, 2>| {
        let (next, beyond) = (outward.next().flatten(), outward.next().flatten());
        let is_digit = |character: Option<char>| character.is_some_and(|it| it.is_ascii_digit());
        let is_word = |character: Option<char>| character.is_some_and(|it| it.is_alphanumeric() && it < '\u{0e00}');
        is_word(edge) && is_word(next) || is_digit(edge) && next == Some('.') && is_digit(beyond)
    };
    let (mut backward, mut forward) = (before.chars().rev(), after.chars());
    !joins(found.chars().next(), [backward.next(), backward.next()].into_iter())
        && !joins(found.chars().next_back(), [forward.next(), forward.next()].into_iter())
}
