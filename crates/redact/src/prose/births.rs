//! Dates of birth. A date says nothing by itself, so it must follow a word such as "born", or a person's name.

use super::{
    passage::{self, Gap, Passage},
    roles::{ASIDE, BIRTH, IDENTIFIER, JOINT, LINK, MONTH},
    words::Shape,
};
use crate::{rule::Rule, scan::Finder};

/// Enough for a place: "born in Porto Alegre on".
const MOST_WORDS_BETWEEN: usize = 6;
/// A later date beside a name is more likely that of a comment or an order.
const LATEST_UNMARKED_YEAR: u32 = 2005;

struct Date {
    last: usize,
    year: Option<u32>,
}

pub(super) fn find(passage: &Passage<'_>, finder: &mut Finder<'_>) {
    let is_other_word =
        |index: &usize| passage.shape(*index) == Shape::Lower && !passage.is(*index, JOINT | LINK | ASIDE);
    for cue in passage.all(BIRTH).filter(|cue| !passage.is(cue + 1, BIRTH)) {
        before_cue(passage, cue, finder);
        for first in cue + 1..=cue + 1 + MOST_WORDS_BETWEEN {
            let ends_sentence = passage.gap(first) == Gap::Stop && passage.word(first - 1).len() > 3;
            let is_far =
                |between: &str| between.len() > 8 || first > cue + 1 && between.contains(['\n', '"', '&', '<']);
            if ends_sentence
                || passage.between(first).is_none_or(is_far)
                || passage.is(first, IDENTIFIER)
                || (cue + 1..first).filter(is_other_word).count() > 1
            {
                break;
            }
            let year_alone = year(passage, first).filter(|_| first <= cue + 2).map(|_| first);
            if let Some(last) = date_at(passage, first).map(|date| date.last).or(year_alone) {
                finder.remove(passage.range(first, last), Rule::BirthDate);
                break;
            }
        }
    }
}

/// German and Dutch put the verb last: "am 12. März 1984 in Kiel geboren".
fn before_cue(passage: &Passage<'_>, cue: usize, finder: &mut Finder<'_>) {
    let mut starts = (cue.saturating_sub(MOST_WORDS_BETWEEN)..cue).filter(|_| passage.word(cue) == "geboren");
    let is_in_clause = |date: &(usize, Date)| (date.1.last + 1..=cue).all(|index| passage.follows(index));
    if let Some((first, date)) = starts.find_map(|first| Some((first, date_at(passage, first)?)).filter(is_in_clause)) {
        finder.remove(passage.range(first, date.last), Rule::BirthDate);
    }
}

pub(super) fn beside_name(passage: &Passage<'_>, last_of_name: usize, finder: &mut Finder<'_>) {
    let first = last_of_name + 1;
    let is_beside = passage.between(first).is_some_and(|between| between.len() <= 4 && !between.contains(['\n', '.']));
    if let Some(Date { last, year: Some(..=LATEST_UNMARKED_YEAR) }) = date_at(passage, first).filter(|_| is_beside) {
        finder.remove(passage.range(first, last), Rule::BirthDate);
    }
}

fn date_at(passage: &Passage<'_>, first: usize) -> Option<Date> {
    in_digits(passage, first).or_else(|| with_month(passage, first)).or_else(|| in_one_word(passage, first))
}

fn in_digits(passage: &Passage<'_>, first: usize) -> Option<Date> {
    let separator = passage.between(first + 1).filter(|it| matches!(*it, "-" | "/" | "." | ". " | " "))?;
    let fits = matches!(
        [first, first + 1, first + 2].map(|index| passage.digits(index)),
        [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4]
    );
    let year = year(passage, first).or_else(|| year(passage, first + 2));
    (fits && passage.between(first + 2) == Some(separator)).then_some(Date { last: first + 2, year })
}

/// "04MAR1985", as tickets and passports have it.
fn in_one_word(passage: &Passage<'_>, index: usize) -> Option<Date> {
    let word = passage.word(index);
    let month = word.trim_matches(|it: char| it.is_ascii_digit());
    let fits = matches!(word.len(), 7 | 9)
        && month.len() == 3
        && word.get(2..5) == Some(month)
        && month.chars().all(char::is_alphabetic);
    fits.then_some(Date { last: index, year: None })
}

/// "3rd of March 1984", "March 3, 1984", "3. März" and "3 de marzo de 1984".
fn with_month(passage: &Passage<'_>, first: usize) -> Option<Date> {
    let is_day = |index: usize| match passage.shape(index) {
        Shape::Mixed => {
            passage.word(index).len() <= 4 && passage.word(index).starts_with(|it: char| it.is_ascii_digit())
        }
        _ => matches!(passage.digits(index), 1 | 2),
    };
    let next = |index: usize| {
        let next = index + 1 + usize::from(passage.is(index + 1, JOINT));
        (index + 1..=next).all(|it| passage.between(it).is_some_and(|between| between.len() <= 3)).then_some(next)
    };
    let second = next(first)?;
    if passage.is(first, MONTH) && year(passage, second).is_some() {
        return Some(Date { last: second, year: None });
    }
    if !(is_day(first) && passage.is(second, MONTH) || passage.is(first, MONTH) && is_day(second)) {
        return None;
    }
    let with_year = next(second).and_then(|last| Some(Date { last, year: Some(year(passage, last)?) }));
    let has_short_year = passage.digits(second + 1) == 2 && passage.gap(second + 1) == Gap::Tie;
    with_year.or(Some(Date { last: second + usize::from(has_short_year), year: None }))
}

fn year(passage: &Passage<'_>, index: usize) -> Option<u32> {
    passage.word(index).parse().ok().filter(|year| (1900..2100).contains(year))
}

/// Whether the text is a date and nothing else, and early enough to be a birth's.
pub(crate) fn is_early_date(text: &str) -> bool {
    let mut is_date = false;
    passage::each(text, &mut Vec::new(), |passage| {
        is_date = matches!(date_at(passage, 0), Some(Date { last, year: Some(..=LATEST_UNMARKED_YEAR) }) if last + 1 == passage.len());
    });
    is_date
}
