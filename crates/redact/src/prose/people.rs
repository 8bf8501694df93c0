//! Personal names. Each word has a score, the words around it add to that, and a name is what reaches a threshold.

use super::{
    People, births,
    dictionary::fold,
    lexicon::{Entry, NEVER},
    passage::{self, Gap, Passage, before},
    roles::{DEED, INTRODUCTION, JOINT, NAMELIKE, PARTICLE, PLACE, TITLE},
    words::Shape,
};
use crate::{rule::Rule, scan::Finder};

const FOR_TWO_WORDS: i8 = 5;
const FOR_ONE_WORD: i8 = 7;
/// Without capitals, only the lexicon speaks for a name.
const FOR_LOWER_CASE: i8 = 11;
const FOR_EACH_DOUBT: i8 = 3;
const BEFORE_DEED: i8 = 5;
const AFTER_INTRODUCTION: i8 = 4;
/// Capitals in the middle of a sentence are no heading's.
const WITHIN_SENTENCE: i8 = 2;
/// "Willow Creek Project" is a heading, or the name of a thing.
const BEFORE_OTHER_CAPITAL: i8 = -4;
const BEFORE_SURE_SURNAME: i8 = 5;
const OF_RARE_WORDS: i8 = 4;
const OF_INITIAL: i8 = 2;
const MOST_PARTS: usize = 6;

pub(super) fn may_start_name(entry: Entry, shape: Shape, letters: usize) -> bool {
    match shape {
        Shape::Lower => entry.as_first >= FOR_ONE_WORD && letters > 2,
        _ => letters == 1 || entry.as_first >= -3 || entry.as_last >= 2 || !entry.is_listed(),
    }
}

pub(super) fn find(passage: &Passage<'_>, people: People, finder: &mut Finder<'_>) {
    let mut next = 0;
    let is_wanted =
        |index: &usize| people == People::All || passage.is(*index, TITLE) || passage.entry(*index).given() >= 2;
    for first in passage.all(NAMELIKE | TITLE).filter(is_wanted) {
        let Some((first, last)) = (first >= next).then(|| name_at(passage, first)).flatten() else { continue };
        finder.remove(passage.range(first, last), Rule::Name);
        births::beside_name(passage, last, finder);
        next = last + 1;
    }
}

/// The first and the last word of the name that starts here, or after the title that stands here.
fn name_at(passage: &Passage<'_>, index: usize) -> Option<(usize, usize)> {
    let (first, known) = match () {
        () if passage.is(index, TITLE) => after_title(passage, index)?,
        () if passage.shape(index) == Shape::Lower => return in_lower_case(passage, index),
        () if passage.is(index, PLACE)
            || passage.is(before(index), PLACE) && passage.is_capitalized(index - 1) && passage.follows(index) =>
        {
            return None;
        }
        () if passage.is(index, INTRODUCTION) && passage.entry(index).as_first < 4 => return None,
        () if passage.is(index, JOINT) && !is_initial(passage, index) => return None,
        () => (index, pair(passage, index).or_else(|| reversed(passage, index)).or_else(|| single(passage, index))?),
    };
    let mut last = known;
    for _ in 0..MOST_PARTS {
        let is_part = |next: &usize| {
            is_initial(passage, *next) || may_be_surname(passage, *next) || passage.gap(*next) == Gap::Tie
        };
        let Some(next) = next_part(passage, last).filter(is_part) else { break };
        last = next;
    }
    // German ties a name to what is named after it: "Anna-Amalia-Bibliothek".
    if passage.gap(last) == Gap::Tie
        && passage.entry(last).ordinary() > 0
        && !may_be_surname(passage, last)
        && passage.word(last).len() > 3
    {
        return None;
    }
    // The "Jean" of "Jean-Luc", and the "O" of "O'Neill".
    let is_tied = passage.gap(first) == Gap::Tie && passage.shape(before(first)) == Shape::Capital;
    Some((if is_tied && passage.entry(first - 1).as_first > NEVER { first - 1 } else { first }, last))
}

fn after_title(passage: &Passage<'_>, title: usize) -> Option<(usize, usize)> {
    // "ms" is a unit, and "MS" a maker.
    let is_short = passage.word(title).len() <= 2;
    if is_short && passage.shape(title) != Shape::Capital && !passage.word(title).eq_ignore_ascii_case("dr")
        || !matches!(passage.gap(title + 1), Gap::Space | Gap::Stop)
        || passage.is(title + 1, TITLE)
    {
        return None;
    }
    let known = (title + 1..title + 4).find(|index| passage.is_capitalized(*index) || !passage.is(*index, PARTICLE))?;
    let entry = passage.entry(known);
    let is_name = entry.as_first.max(entry.as_last) >= 0
        || entry.ordinary() <= 1 && entry.as_last >= -4
        || !entry.is_listed() && passage.word(known).len() > 3;
    let stands_as_name = passage.is_capitalized(known) && (known == title + 1 || passage.follows(known));
    if !stands_as_name || !(is_name || is_initial(passage, known) || passage.is(known, PARTICLE)) {
        return None;
    }
    let is_surname = |next: &usize| as_last(passage, *next) >= -4 || !passage.entry(*next).is_listed();
    Some((title + 1, next_part(passage, known).filter(is_surname).unwrap_or(known)))
}

/// A given name and a surname, perhaps with initials between.
fn pair(passage: &Passage<'_>, first: usize) -> Option<usize> {
    let mut last = next_part(passage, first)?;
    for _ in 0..2 {
        last = if is_initial(passage, last) { next_part(passage, last)? } else { last };
    }
    let (given, surname) = (passage.entry(first), passage.entry(last));
    let in_order = if is_initial(passage, first) { OF_INITIAL } else { given.as_first } + as_last(passage, last);
    // "Mark" is a word too, but not before what can only be a surname.
    let is_only_surname = surname.ordinary() == 0 && !surname.is_thing() && as_last(passage, last) >= -2;
    let in_order = in_order + if given.given() == 3 && is_only_surname { BEFORE_SURE_SURNAME } else { 0 };
    // In much of Asia and in registers the surname comes first.
    let turned = if given.surname() > 0 && surname.given() > 0 { given.as_last + surname.as_first - 3 } else { NEVER };
    // Unknown words in capitals are abbreviations more often than names.
    let is_shouted = passage.shape(first) == Shape::Upper && passage.shape(last) == Shape::Upper;
    let is_place = given.is_thing() && surname.is_thing();
    // Identifiers tie their words together, but so does a file that is named after someone.
    let is_tied = passage.gap(last) == Gap::Tie || passage.between(last) == Some("_");
    let doubts = [is_shouted || is_place, is_tied, is_tied && !passage.stand_free(first, last)];
    let needed = FOR_TWO_WORDS + FOR_EACH_DOUBT * doubts.iter().filter(|doubt| **doubt).count() as i8;
    let is_doer =
        given.given() >= 2 && (passage.is(last + 1, DEED) || passage.is(last + 2, DEED) && passage.is(last + 1, JOINT));
    let context = context(passage, first).max(if is_doer { BEFORE_DEED } else { 0 });
    // Two proper nouns in a row that name no known thing.
    let is_rare = |index: usize| {
        passage.entry(index).ordinary() == 0 && !passage.entry(index).is_thing() && passage.word(index).len() > 3
    };
    let is_foreign = is_rare(first) && is_rare(last) && !is_tied && is_within_sentence(passage, first);
    let context = context + if is_foreign { OF_RARE_WORDS } else { 0 };
    (in_order.max(turned) + context + before_capital(passage, last) >= needed).then_some(last)
}

/// "Lindqvist, Tobias".
fn reversed(passage: &Passage<'_>, first: usize) -> Option<usize> {
    let (surname, given) = (passage.entry(first), passage.entry(first + 1));
    let fits = passage.between(first + 1) == Some(", ") && passage.shape(first + 1) == Shape::Capital;
    let is_name = surname.as_last >= 0 && given.as_first >= 4 && surname.as_last + given.as_first >= FOR_TWO_WORDS + 3;
    (fits && is_name && passage.word(first).len() > 1).then_some(first + 1)
}

fn single(passage: &Passage<'_>, index: usize) -> Option<usize> {
    let (entry, word) = (passage.entry(index), passage.word(index));
    let is_alone = passage.len() == 1 && passage.text.trim().len() == word.len();
    let is_introduced = is_introduced(passage, index);
    // A surname by itself also names theorems, firms and towns.
    let as_surname = if is_introduced || is_alone { entry.as_last - 1 } else { NEVER };
    // Many short names are also abbreviations, or a word that is being typed.
    let bonus = if is_introduced { AFTER_INTRODUCTION - 1 } else { -i8::from(word.len() <= 4) };
    let score = entry.as_first.max(as_surname) + bonus + before_capital(passage, index);
    let is_in_text = is_alone || is_introduced || passage.gap(index) == Gap::Space || passage.follows(index + 1);
    let is_in_code = !passage.stand_free(index, index) || passage.gap(index) == Gap::Tie;
    let is_written_as_name =
        passage.shape(index) == Shape::Capital && !passage.is(index, INTRODUCTION) && word.len() > 2;
    (score >= FOR_ONE_WORD && is_in_text && !is_in_code && is_written_as_name).then_some(index)
}

fn in_lower_case(passage: &Passage<'_>, first: usize) -> Option<(usize, usize)> {
    let (given, surname) = (passage.entry(first), passage.entry(first + 1));
    let bonus = if is_introduced(passage, first) { AFTER_INTRODUCTION } else { 0 };
    let fits = passage.between(first + 1) == Some(" ") && passage.word(first + 1).len() > 3 && surname.as_last >= 2;
    (fits && given.as_first + surname.as_last + bonus >= FOR_LOWER_CASE && passage.stand_free(first, first + 1))
        .then_some((first, first + 1))
}

/// The next word with a capital, if nothing but particles comes before it.
fn next_part(passage: &Passage<'_>, index: usize) -> Option<usize> {
    for next in index + 1..index + 4 {
        let is_after_initial = is_initial(passage, next - 1) && matches!(passage.between(next), Some(". " | "."));
        if !passage.follows(next)
            && !matches!(passage.between(next), Some("_" | " '" | " ’"))
            && !(is_after_initial && (passage.gap(next) == Gap::Stop || is_initial(passage, next)))
        {
            return None;
        }
        let leads_on = passage.is(next, PARTICLE) && passage.follows(next + 1) && !is_initial(passage, next);
        let is_prefix = passage.word(next) == "O" && passage.gap(next + 1) == Gap::Tie;
        if !is_prefix && !(leads_on && (passage.is_capitalized(next + 1) || passage.is(next + 1, PARTICLE))) {
            return passage.is_capitalized(next).then_some(next);
        }
    }
    None
}

fn as_last(passage: &Passage<'_>, index: usize) -> i8 {
    let entry = passage.entry(index);
    let is_abbreviation = passage.shape(index) == Shape::Upper && passage.word(index).len() <= 3;
    let is_other_word = passage.is(index, JOINT) && entry.surname() < 3 || passage.word(index).len() == 1;
    if is_abbreviation || is_other_word { NEVER } else { entry.as_last }
}

/// For a word that follows a name.
fn may_be_surname(passage: &Passage<'_>, index: usize) -> bool {
    let (entry, score) = (passage.entry(index), as_last(passage, index));
    score >= 0 || score >= -4 && (!entry.is_listed() || entry.given().max(entry.surname()) >= 2)
}

fn before_capital(passage: &Passage<'_>, last: usize) -> i8 {
    let is_other_word = passage.shape(last + 1) == Shape::Capital
        && passage.entry(last + 1).ordinary() >= 2
        && !may_be_surname(passage, last + 1);
    if is_other_word && passage.between(last + 1) == Some(" ") && !passage.is(last + 1, JOINT | PARTICLE) {
        BEFORE_OTHER_CAPITAL
    } else {
        0
    }
}

fn is_initial(passage: &Passage<'_>, index: usize) -> bool {
    passage.shape(index) == Shape::Capital
        && passage.word(index).chars().count() == 1
        && passage.text[passage.range(index, index).end..].starts_with('.')
}

fn is_introduced(passage: &Passage<'_>, index: usize) -> bool {
    let is_pause = |between: &str| between.len() <= 8 && between.trim_matches([',', ':', '!', '@']).trim().is_empty();
    passage.is(before(index), INTRODUCTION) && passage.between(index).is_some_and(is_pause)
}

fn is_within_sentence(passage: &Passage<'_>, index: usize) -> bool {
    passage.shape(before(index)) == Shape::Lower && passage.gap(index) == Gap::Space
}

fn context(passage: &Passage<'_>, first: usize) -> i8 {
    match () {
        () if is_introduced(passage, first) => AFTER_INTRODUCTION,
        () if passage.entry(first).given() < 2 => 0,
        () if is_within_sentence(passage, first) => WITHIN_SENTENCE,
        () => 0,
    }
}

/// The words of a person's name that give them away elsewhere too. "Mark" and "Page" would take other text along.
pub(crate) fn telling_parts(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    passage::each(name, &mut Vec::new(), |passage| {
        let is_telling = |index: &usize| {
            let entry = passage.entry(*index);
            let is_common_name = entry.given().max(entry.surname()) >= 2;
            passage.is_capitalized(*index)
                && passage.word(*index).len() > 2
                && !passage.is(*index, PARTICLE | JOINT | TITLE)
                && (entry.ordinary() <= 1 && !entry.is_thing() || entry.ordinary() <= 2 && is_common_name)
                && (entry.is_listed() || passage.word(*index).len() > 3 && (*index < 2 || entry.as_last >= -2))
        };
        parts.extend((0..passage.len().min(MOST_PARTS)).filter(is_telling).map(|index| passage.word(index).to_owned()));
    });
    parts
}

pub(crate) fn starts_with_name(text: &str) -> bool {
    let mut is_name = false;
    passage::each(text, &mut Vec::new(), |passage| {
        is_name |= passage.is(0, NAMELIKE | TITLE) && name_at(passage, 0).is_some()
    });
    is_name
}

/// Each two neighbouring words of a text, and how they are spelled once folded.
pub(crate) fn pairs_of_words(text: &str) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    passage::each(text, &mut Vec::new(), |passage| {
        let words: Vec<_> =
            (0..passage.len()).filter(|it| !passage.is(*it, PARTICLE) && passage.word(*it).len() > 1).collect();
        for pair in words
            .windows(2)
            .filter(|pair| (pair[0] + 1..=pair[1]).all(|it| passage.follows(it) || passage.gap(it) == Gap::Stop))
        {
            let folded = format!("{} {}", fold(passage.word(pair[0])), fold(passage.word(pair[1])));
            pairs.push((text[passage.range(pair[0], pair[1])].to_owned(), folded));
        }
    });
    pairs
}

/// For what is called just "name": whether it is plainly that of a product, a file or the like. In doubt it is not.
pub(crate) fn is_name_of_thing(name: &str) -> bool {
    let name = name.trim();
    let is_slug = !name.contains(' ') && name.starts_with(char::is_lowercase) && name.contains(['-', '_', '/']);
    let (mut has_given_name, mut surnames, mut others) = (false, 0, 0);
    passage::each(name, &mut Vec::new(), |passage| {
        for index in (0..passage.len()).filter(|index| !passage.is(*index, PARTICLE | TITLE)) {
            let entry = passage.entry(index);
            has_given_name |= entry.as_first >= 4 || entry.given() >= 2 && passage.len() == 1;
            surnames += usize::from(entry.as_last >= 6);
            let is_other = match passage.shape(index) {
                Shape::Humped | Shape::Mixed | Shape::Number => true,
                _ if passage.word(index).len() <= 3 => false,
                _ => (entry.ordinary() >= 2 || entry.is_thing()) && entry.given() < 2 && entry.surname() < 2,
            };
            others += usize::from(is_other);
        }
    });
    !has_given_name && others + usize::from(is_slug) > surnames
}
