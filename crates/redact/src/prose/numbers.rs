//! Numbers whose shape proves nothing, after a word that says what they are: "call 612345678", "BSN 111222333".

use super::{
    passage::{Gap, Passage},
    roles::{ACCOUNT, ASIDE, CARD, CARD_CODE, DOCUMENT, HAS_DIGIT, IDENTIFIER, JOINT, LINK, PHONE},
    words::Shape,
};
use crate::{patterns::checksums, rule::Rule, scan::Finder, shapes};

const MOST_WORDS_BETWEEN: usize = 5;
const MOST_GROUPS: usize = 8;

pub(super) fn find(passage: &Passage<'_>, finder: &mut Finder<'_>) {
    if !passage.holds(HAS_DIGIT) {
        return;
    }
    for cue in passage.all(PHONE | DOCUMENT | CARD | CARD_CODE | ACCOUNT) {
        let Some((first, others)) = number_after(passage, cue) else { continue };
        let takes_letters = passage.is(cue, DOCUMENT);
        let is_group = |index: &usize| {
            let is_code =
                takes_letters && passage.word(*index).len() <= 4 && !passage.word(*index).contains(char::is_lowercase);
            (passage.shape(*index) == Shape::Number || is_code)
                && matches!(passage.between(*index), Some(" " | "-" | "." | "/" | " / " | " (" | ") " | "\u{a0}"))
        };
        let end = (first + 1..first + MOST_GROUPS).take_while(is_group).last().unwrap_or(first);
        let found = (first..=end).rev().find_map(|last| {
            let range = passage.range(first, last);
            let rule = rule_of(passage, cue, &passage.text[range.clone()], others)?;
            let is_whole = last == end || passage.gap(last + 1) == Gap::Space || rule == Rule::Card;
            let goes_on = passage.text[range.end..].starts_with([':', '-', '_'])
                && last == end
                && passage.is(last + 1, HAS_DIGIT);
            let is_amount = passage.is(last + 1, IDENTIFIER)
                && passage.follows(last + 1)
                && passage.shape(last + 1) == Shape::Lower
                && rule != Rule::Card;
            (is_whole && !goes_on && !is_amount).then_some((range, rule))
        });
        if let Some((range, rule)) = found {
            finder.remove(range, rule);
        }
    }
}

/// The first word of the number, and how many words between say something of their own.
fn number_after(passage: &Passage<'_>, cue: usize) -> Option<(usize, usize)> {
    let mut others = 0;
    for index in cue + 1..=cue + 1 + MOST_WORDS_BETWEEN {
        let between = passage.between(index)?;
        let ends_sentence = passage.gap(index) == Gap::Stop && passage.word(index - 1).len() > 4;
        let is_prose = between.len() <= 6 && !between.contains(['"', '/', '_', '=', '<', '{', ';', '\n', '[']);
        if ends_sentence
            || !is_prose
            || between == "-" && passage.is(index, HAS_DIGIT)
            || passage.is(index, IDENTIFIER) && !passage.is(index, DOCUMENT)
        {
            return None;
        }
        if passage.is(index, HAS_DIGIT) {
            return Some((index, others));
        }
        others += usize::from(!passage.is(index, LINK | ASIDE | JOINT | PHONE | DOCUMENT | CARD | ACCOUNT));
    }
    None
}

fn rule_of(passage: &Passage<'_>, cue: usize, number: &str, others: usize) -> Option<Rule> {
    let digits: Vec<_> = number.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
    let (count, has_letters) = (digits.len(), number.contains(char::is_alphabetic));
    let is_host = number.split('.').count() == 4 && number.split('.').all(|part| part.parse::<u8>().is_ok());
    // Seconds or milliseconds since 1970.
    let is_time = matches!(number.len(), 10 | 13) && count == number.len() && matches!(digits[..], [1, 5..=9, ..]);
    match () {
        () if shapes::is_date(number) || is_host => None,
        () if passage.is(cue, CARD) && (12..=19).contains(&count) && !has_letters && !is_time => {
            checksums::passes_luhn(&digits).then_some(Rule::Card)
        }
        () if passage.is(cue, DOCUMENT) && (6..=20).contains(&count) && others <= 2 => Some(Rule::GovernmentId),
        () if passage.is(cue, DOCUMENT) && count >= 3 && has_letters && number.len() >= 8 && others == 0 => {
            Some(Rule::GovernmentId)
        }
        () if has_letters || is_time => None,
        () if passage.is(cue, CARD_CODE) && matches!(number.len(), 3 | 4) && others == 0 => Some(Rule::CardDetail),
        () if passage.is(cue, ACCOUNT) && (6..=24).contains(&count) && others == 0 => Some(Rule::Financial),
        () if passage.is(cue, PHONE) && (9..=15).contains(&count) && others <= 2 => Some(Rule::Phone),
        () if passage.is(cue, PHONE) && (7..9).contains(&count) && count < number.len() && others == 0 => {
            Some(Rule::Phone)
        }
        () => None,
    }
}
