//! Cards, IBANs, phone numbers and government ids: what starts at a group of digits.

use std::ops::Range;

use super::{checksums, identities};
use crate::{prose, rule::Rule, scan::Finder, shapes};

const MOST_DIGITS: usize = 19;
const MOST_GROUPS: usize = 7;

/// Groups of digits with one separator between each two.
struct Groups {
    digits: [u8; MOST_DIGITS],
    lengths: [u8; MOST_GROUPS],
    ends: [usize; MOST_GROUPS],
    /// Before each group but the first: a space, `-`, `.`, `/`, `(` or `)`.
    separators: [u8; MOST_GROUPS],
    count: usize,
}

pub(crate) fn find(finder: &mut Finder<'_>) {
    let bytes = finder.text.as_bytes();
    let mut at = 0;
    while let Some(skipped) = bytes[at..].iter().position(u8::is_ascii_digit) {
        let start = at + skipped;
        let letters = bytes[at..start].iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if letters <= 8 && shapes::starts_with_uuid(&bytes[start - letters..]) {
            at = start - letters + 36;
            continue;
        }
        let found = match letters {
            0 => starting_with_digit(finder.text, start),
            2 => iban(bytes, start - 2).or_else(|| national_insurance_number(bytes, start - 2)),
            _ => None,
        };
        let found = found.or_else(|| {
            // The X of `X-1234567-L` is a word of its own.
            let has_letter = start >= 2 && matches!(bytes[start - 2..start], [b'X'..=b'Z', b'-' | b' ']);
            let first = if has_letter { start - 2 } else { start - letters };
            (letters <= 6).then(|| identities::with_letters(bytes, first))?.map(|range| (range, Rule::GovernmentId))
        });
        at = match found {
            Some((range, rule)) => {
                finder.remove(range.clone(), rule);
                range.end
            }
            None => start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count(),
        };
    }
}

fn starting_with_digit(text: &str, start: usize) -> Option<(Range<usize>, Rule)> {
    let bytes = text.as_bytes();
    let before = |distance: usize| start.checked_sub(distance).map_or(b' ', |at| bytes[at]);
    if before(1) == b'.' && before(2).is_ascii_digit() {
        return None;
    }
    if before(1) == b' '
        && before(2).is_ascii_uppercase()
        && before(3).is_ascii_uppercase()
        && !before(4).is_ascii_alphanumeric()
        && let Some(found) = national_insurance_number(bytes, start - 3)
    {
        return Some(found);
    }
    let groups = Groups::read(bytes, start);
    if groups.digits(groups.count).len() < 8 {
        return None;
    }
    let is_in_id = before(1) == b'-' && before(2).is_ascii_alphanumeric();
    let is_in_list = before(1) == b' ' && before(2).is_ascii_digit();
    let mut counts = (1..=groups.count).rev().filter(|count| ends_number(bytes, groups.ends[count - 1]));
    counts.find_map(|count| {
        let end = groups.ends[count - 1];
        let after = |distance: usize| bytes.get(end + distance).copied().unwrap_or(b'\n');
        let is_in_id = is_in_id || after(0) == b'-' && after(1).is_ascii_digit();
        let is_in_list = is_in_list || after(0) == b' ' && after(1).is_ascii_digit();
        let is_international = before(1) == b'+' && !before(2).is_ascii_alphanumeric();
        let is_told = || !is_in_id && prose::is_in_sentence(text, start);
        match () {
            () if is_international && groups.is_international_phone(count) => Some((start - 1..end, Rule::Phone)),
            () if groups.is_card(count, is_told) && !(before(1) == b'-' && before(2).is_ascii_digit()) => {
                Some((start..end, Rule::Card))
            }
            () if is_in_id => None,
            () if groups.is_government_id(count) && (count > 1 || is_told()) => Some((start..end, Rule::GovernmentId)),
            () if !is_in_list && groups.may_be_phone(count) && is_told() => Some((start..end, Rule::Phone)),
            () if is_in_list && groups.separators[1] == b' ' || !groups.is_national_phone(count) => None,
            () if groups.separators[1] == b')' => (before(1) == b'(').then(|| (start - 1..end, Rule::Phone)),
            () => Some((start..end, Rule::Phone)),
        }
    })
}

/// Not within a word, and not before a fraction.
fn ends_number(bytes: &[u8], end: usize) -> bool {
    let at = |distance: usize| bytes.get(end + distance).copied().unwrap_or(b' ');
    !(at(0).is_ascii_alphanumeric() || at(0) == b'.' && at(1).is_ascii_digit())
}

impl Groups {
    fn read(bytes: &[u8], start: usize) -> Self {
        let (lengths, separators) = ([0; MOST_GROUPS], [0; MOST_GROUPS]);
        let mut groups = Self { digits: [0; MOST_DIGITS], lengths, ends: [0; MOST_GROUPS], separators, count: 0 };
        let (mut at, mut total, mut separator) = (start, 0, 0);
        while groups.count < MOST_GROUPS {
            let length = bytes[at..].iter().take(MOST_DIGITS + 1).take_while(|byte| byte.is_ascii_digit()).count();
            if length == 0 || total + length > MOST_DIGITS {
                break;
            }
            groups.digits[total..]
                .iter_mut()
                .zip(&bytes[at..at + length])
                .for_each(|(digit, byte)| *digit = byte - b'0');
            (total, at) = (total + length, at + length);
            let index = groups.count;
            (groups.lengths[index], groups.ends[index], groups.separators[index]) = (length as u8, at, separator);
            groups.count += 1;
            let Some((kind, width)) = read_separator(&bytes[at..]) else { break };
            (separator, at) = (kind, at + width);
        }
        groups
    }

    fn digits(&self, count: usize) -> &[u8] {
        &self.digits[..self.lengths[..count].iter().map(|length| usize::from(*length)).sum()]
    }

    /// The one separator between all of the first `count` groups.
    fn separator(&self, count: usize) -> Option<u8> {
        let separators = &self.separators[1..count];
        separators.first().copied().filter(|first| separators.iter().all(|separator| separator == first))
    }

    /// `is_told` says whether the number stands in a sentence.
    fn is_card(&self, count: usize, is_told: impl Fn() -> bool) -> bool {
        let is_laid_out = || match self.lengths[..count] {
            [15] if self.digits[0] < 3 => is_told(),
            [14 | 15] if self.digits[0] != 3 => is_told(),
            [14..=16] => true,
            // By themselves, runs of these lengths are times and ids far more often.
            [_] => is_told(),
            [8, 8]
            | [4, 6, 4 | 5]
            | [4, 4, 5]
            | [4, 3, 3, 3]
            | [6, 13]
            | [4, 4, 4]
            | [4, 4, 4, 1..=7]
            | [4, 4, 4, 4, 1..=3] => match self.separator(count) {
                Some(b'.') => count >= 4,
                separator => matches!(separator, Some(b' ' | b'-')),
            },
            _ => false,
        };
        checksums::is_card(self.digits(count)) && is_laid_out()
    }

    fn is_government_id(&self, count: usize) -> bool {
        identities::in_groups(self.digits(count), &self.lengths[..count], &self.separators[1..count])
    }

    fn is_international_phone(&self, count: usize) -> bool {
        let digits = self.digits(count);
        let is_fraction = count == 2 && self.separators[1] == b'.' && !(self.lengths[0] <= 2 && self.lengths[1] == 10);
        let has_length = match digits {
            [0, ..] => false,
            [1, area, ..] => digits.len() == 11 && *area >= 2,
            _ => (if count == 1 { 10 } else { 9 }..=15).contains(&digits.len()),
        };
        // Amounts are grouped in threes, and often round.
        let is_amount = self.lengths[1..count].iter().all(|length| *length == 3) && digits.ends_with(&[0; 3]);
        has_length && !is_fraction && !is_amount
    }

    /// People group a phone number as they like. Amounts are grouped in threes.
    fn may_be_phone(&self, count: usize) -> bool {
        let (digits, lengths) = (self.digits(count), &self.lengths[..count]);
        match lengths {
            [10 | 11] => matches!(digits, [0, 1..=9, ..]),
            [_, rest @ ..] if count >= 3 && self.separator(count) == Some(b' ') => {
                (9..=11).contains(&digits.len())
                    && lengths.iter().all(|it| (2..=4).contains(it))
                    && rest.iter().any(|it| *it != 3)
                    && lengths.iter().any(|it| *it != 2)
            }
            _ => false,
        }
    }

    fn is_national_phone(&self, count: usize) -> bool {
        let (digits, lengths) = (self.digits(count), &self.lengths[..count]);
        let is_separated = self.separator(count).is_some() || count > 1 && matches!(self.separators[1], b')' | b'(');
        match (lengths, digits) {
            ([3, 3, 4], [2..=9, _, _, 2..=9, ..]) => is_separated && self.separators[1] != b'/',
            ([1, 3, 3, 4], [1, 2..=9, _, _, 2..=9, ..]) => is_separated && self.separators[1] != b'/',
            // Mobile numbers of the Netherlands and Italy, and the numbers of Spain and Portugal.
            ([2, 8], [0, 6, ..]) | ([3, 7], [3, 2..=9, ..]) => matches!(self.separators[1], b' ' | b'-'),
            ([3, 2, 2, 2], [6..=9, ..]) | ([3, 3, 3], [6 | 9, ..]) => {
                self.separator(count) == Some(b' ') && !digits.ends_with(&[0; 3])
            }
            ([3, 3, 4] | [3, 3, 2, 2], [3, 2..=9, ..]) | ([2, 3, 2, 2] | [2, 3, 4], [2 | 8 | 9, ..]) => {
                self.separator(count) == Some(b' ')
            }
            ([2, 4, 4], [0, 6, ..]) => matches!(self.separators[1..3], [b' ' | b'-', b' ']),
            // Brazil's, with the area in brackets.
            ([2, 4 | 5, 4], [1..=9, ..]) => self.separators[1] == b')',
            // A trunk prefix of 0, as most countries outside North America write it.
            (
                [2, 2, 2, 2, 2] | [2, 4, 4] | [3 | 4, 2 | 3, 2, 2] | [3..=5, 3 | 4, 3 | 4] | [3..=5, 6..=8],
                [0, 1..=9, ..],
            ) => {
                let is_spaced = if count == 2 { self.separators[1] != b'.' } else { self.separators[1] != b'/' };
                is_separated
                    && is_spaced
                    && (if count == 2 && self.separators[1] == b' ' { 9 } else { 10 }..=12).contains(&digits.len())
            }
            _ => false,
        }
    }
}

/// Its kind and its width in bytes. Typographic spaces and dashes count as plain ones.
fn read_separator(bytes: &[u8]) -> Option<(u8, usize)> {
    match bytes {
        [b')', b' ' | b'-', ..] => Some((b')', 2)),
        [b')', 0xc2, 0xa0, ..] => Some((b')', 3)),
        [0xc2, 0xa0, b'(', ..] => Some((b'(', 3)),
        [b' ', b'(', ..] => Some((b'(', 2)),
        [kind @ (b' ' | b'-' | b'.' | b'/' | b'(' | b')'), ..] => Some((*kind, 1)),
        [0xc2, 0xa0, ..] => Some((b' ', 2)),
        [0xe2, 0x80, 0x89 | 0xaf, ..] => Some((b' ', 3)),
        [0xe2, 0x80, 0x90..=0x93, ..] => Some((b'-', 3)),
        _ => None,
    }
}

/// The next `count` letters and digits, with single spaces between them allowed, and where they end.
fn spaced_characters(bytes: &[u8], start: usize, count: usize) -> Option<(Vec<u8>, usize)> {
    let (mut characters, mut at) = (Vec::with_capacity(count), start);
    while characters.len() < count {
        if let Some((b' ', width)) = read_separator(&bytes[at..]) {
            at += width;
        }
        characters.push(*bytes.get(at).filter(|byte| byte.is_ascii_alphanumeric())?);
        at += 1;
    }
    (!bytes.get(at).is_some_and(u8::is_ascii_alphanumeric)).then_some((characters, at))
}

fn iban(bytes: &[u8], start: usize) -> Option<(Range<usize>, Rule)> {
    bytes.get(start + 3).filter(|byte| byte.is_ascii_digit())?;
    let (characters, end) = spaced_characters(bytes, start, checksums::iban_length(&bytes[start..start + 2])?)?;
    let is_hash = end - start == characters.len() && characters[2..].iter().any(|byte| matches!(byte, b'a'..=b'f'));
    (!is_hash && checksums::passes_mod_97(&characters)).then_some((start..end, Rule::Iban))
}

/// The United Kingdom's: two letters, six digits and a letter from A to D.
fn national_insurance_number(bytes: &[u8], start: usize) -> Option<(Range<usize>, Rule)> {
    let is_prefix = |byte: &u8| byte.is_ascii_uppercase() && !b"DFIQUV".contains(byte);
    if !bytes[start..start + 2].iter().all(is_prefix) || bytes[..start].ends_with(b"-") {
        return None;
    }
    let (characters, end) = spaced_characters(bytes, start, 9)?;
    let fits = characters[2..8].iter().all(u8::is_ascii_digit) && matches!(characters[8], b'A'..=b'D');
    fits.then_some((start..end, Rule::GovernmentId))
}
