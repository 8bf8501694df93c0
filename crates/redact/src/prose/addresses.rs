//! Street addresses: a street with the number of a house, and the flat, postcode and town that follow it.

use super::{
    passage::{Gap, Passage, before},
    roles::{
        ARRIVAL, DWELLING, HAS_DIGIT, IDENTIFIER, JOINT, LOOSE_STREET_ENDING, LOOSE_STREET_START, LOOSE_STREET_TYPE,
        MONTH, PARTICLE, POST_BOX, STREET_ENDING, STREET_PREPOSITION, STREET_START, STREET_TYPE, UNIT,
    },
    words::Shape,
};
use crate::{rule::Rule, scan::Finder};

const LONGEST_STREET: usize = 6;
const LONGEST_TOWN: usize = 4;
/// How near a word such as "lives" must be, in words.
const CUE_DISTANCE: usize = 6;

/// The first and the last word.
type Span = (usize, usize);

pub(super) fn find(passage: &Passage<'_>, finder: &mut Finder<'_>) {
    let mut next = 0;
    for number in passage.all(HAS_DIGIT) {
        let has_neighbour = || passage.gap(number) != Gap::Other || passage.gap(number + 1) != Gap::Other;
        if number < next || !is_house_number(passage, number) || !(has_neighbour() || passage.is(before(number), UNIT))
        {
            continue;
        }
        let street = number_first(passage, number).or_else(|| number_last(passage, number));
        let Some((first, last)) = street else { continue };
        let end = end_of_address(passage, last);
        // The street echoes without its town too.
        finder.learn(&passage.text[passage.range(first, last)], Rule::Address);
        let is_after_flat = passage.gap(first) == Gap::Comma
            && passage.is(before(first), HAS_DIGIT)
            && passage.is(before(before(first)), UNIT);
        finder.remove(passage.range(if is_after_flat { first - 2 } else { first }, end), Rule::Address);
        next = end + 1;
    }
}

/// `12` or `12a`, and no piece of a time, a version or an amount.
fn is_house_number(passage: &Passage<'_>, index: usize) -> bool {
    let word = passage.word(index);
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let is_piece =
        |at: usize, other: usize| matches!(passage.between(at), Some("." | ":")) && passage.digits(other) > 0;
    (1..=5).contains(&digits)
        && (word.len() <= digits + 1 || &word[digits..] == "bis")
        && !word.starts_with('0')
        && !is_piece(index, before(index))
        && !is_piece(index + 1, index + 1)
}

/// "12 Baker Street" and "12, rue Victor Hugo".
fn number_first(passage: &Passage<'_>, number: usize) -> Option<Span> {
    let start = number + 1 + usize::from(matches!(passage.word(number + 1), "bis" | "ter"));
    if !matches!(passage.gap(start), Gap::Space | Gap::Comma) || passage.is(before(number), IDENTIFIER) {
        return None;
    }
    if passage.is(start, STREET_START | LOOSE_STREET_START) && passage.word(start).len() > 1 {
        let is_sure = passage.is(start, STREET_START) || passage.is_near(number, CUE_DISTANCE, DWELLING);
        if let Some(last) = name_after(passage, start, is_sure)
            && (is_sure
                || passage.is(start + 1, PARTICLE)
                || passage.entry(last).as_last > 0
                || has_town(passage, last))
        {
            return Some((number, last));
        }
    }
    (passage.gap(start) == Gap::Space)
        .then(|| english_street(passage, number, start))
        .flatten()
        .map(|last| (number, last))
}

fn english_street(passage: &Passage<'_>, number: usize, start: usize) -> Option<usize> {
    let is_ordinal = |index: usize| ["st", "nd", "rd", "th"].iter().any(|end| passage.word(index).ends_with(end));
    let is_part = |index: &usize| {
        let is_joined =
            passage.follows(*index) || passage.gap(*index) == Gap::Stop && passage.word(index - 1).len() <= 2;
        let is_word = match passage.shape(*index) {
            Shape::Mixed => is_ordinal(*index),
            Shape::Number | Shape::Humped => false,
            _ => !passage.is(*index, JOINT) || passage.word(*index).len() == 1 && passage.is_capitalized(*index),
        };
        is_joined && is_word
    };
    let end = (start..start + LONGEST_STREET).take_while(is_part).last()?;
    let is_cued = passage.is_near(number, CUE_DISTANCE, DWELLING);
    let is_proper = |index: usize| passage.shape(index) != Shape::Lower || passage.gap(index) == Gap::Tie;
    let ends_street = |last: &usize| {
        let is_capitalized = (start..=*last).all(is_proper);
        // "2 Hard Drive" and "10 Page View" are made of everyday words alone.
        let is_unusual = || (start..*last).any(|index| passage.entry(index).ordinary() < 3);
        let is_placed = || is_cued || has_town(passage, *last) || passage.is(before(number), ARRIVAL);
        match () {
            () if passage.is(*last, STREET_TYPE) => is_capitalized || passage.word(*last).len() > 3 && is_placed(),
            () if passage.is(*last, LOOSE_STREET_TYPE) => is_capitalized && (is_unusual() || is_placed()),
            () if !is_capitalized => false,
            () if has_postcode(passage, *last) => passage.gap(last + 1) == Gap::Comma,
            // A kind of street that no list has, in a sentence that leads to a place.
            () => {
                let is_word = |index: usize| {
                    passage.shape(index) == Shape::Capital
                        && !passage.is(index, MONTH)
                        && !passage.entry(index).is_thing()
                };
                let is_rare = (start..=*last).any(|index| passage.entry(index).ordinary() <= 1);
                (passage.word(before(number)) == "at" || is_cued && passage.is(before(number), ARRIVAL))
                    && (start..=*last).all(is_word)
                    && is_rare
            }
        }
    };
    let has_type = |last: &usize| passage.is(*last, STREET_TYPE | LOOSE_STREET_TYPE);
    let mut ends = (start + 1..=end).rev();
    let last = ends.clone().filter(has_type).find(ends_street).or_else(|| ends.find(ends_street))?;
    let has_direction = matches!(passage.word(last + 1), "N" | "S" | "E" | "W" | "NE" | "NW" | "SE" | "SW");
    Some(last + usize::from(has_direction && passage.follows(last + 1)))
}

/// The last word of the name that follows "rue" or "via".
fn name_after(passage: &Passage<'_>, start: usize, takes_lower_case: bool) -> Option<usize> {
    let mut last = None;
    for index in start + 1..=start + LONGEST_STREET {
        let is_abbreviated = passage.word(index - 1).len() <= 4
            && matches!(passage.between(index), Some(". " | "/ " | "/"))
            && (index == start + 1 || passage.is_capitalized(index - 1));
        let is_date = passage.digits(index) > 0 && (passage.is(index + 1, MONTH) || passage.is(index + 2, MONTH));
        let is_noun = takes_lower_case && last.is_none() && !passage.is(index, JOINT | UNIT | HAS_DIGIT);
        match () {
            () if !passage.follows(index) && !is_abbreviated => break,
            () if passage.is(index, PARTICLE) || is_date => {}
            () if passage.is(index, UNIT) && passage.digits(index + 1) > 0 => break,
            () if passage.is_capitalized(index) || passage.is(index, MONTH) || is_noun => last = Some(index),
            () => break,
        }
    }
    last
}

/// "Lindenweg 27", "Calle Mayor, 12", "Am Anger 9" and "PO Box 31".
fn number_last(passage: &Passage<'_>, number: usize) -> Option<Span> {
    let has_sign = passage.is(before(number), UNIT) && passage.between(number)?.len() <= 4;
    let after_street = number - usize::from(has_sign);
    let last = after_street.checked_sub(1)?;
    let gap = passage.gap(after_street);
    let is_abbreviated =
        passage.word(last).ends_with("tr") && matches!(passage.between(after_street), Some(". " | "."));
    if !matches!(gap, Gap::Space | Gap::Comma) && !is_abbreviated && passage.between(after_street) != Some(" #") {
        return None;
    }
    if passage.is(last, POST_BOX) {
        return (last.saturating_sub(3)..=last).find(|index| passage.is(*index, POST_BOX)).map(|first| (first, number));
    }
    let is_placed = has_postcode(passage, number) || passage.is_near(number, CUE_DISTANCE + 2, DWELLING);
    let first = romance_street(passage, last, is_placed)
        .or_else(|| (gap != Gap::Comma).then(|| germanic_street(passage, last, is_placed || is_abbreviated)).flatten())
        .or_else(|| {
            any_street(passage, last)
                .filter(|first| has_postcode(passage, number) || is_lived_in(passage, *first, last))
        })?;
    Some((first, number))
}

/// "woont op Zebraspoor 418".
fn is_lived_in(passage: &Passage<'_>, first: usize, last: usize) -> bool {
    let is_rare = passage.entry(last).ordinary() <= 1 && !passage.entry(last).is_thing();
    is_rare
        && passage.is(before(first), ARRIVAL | DWELLING | STREET_PREPOSITION)
        && passage.is_near(first, CUE_DISTANCE, DWELLING)
}

fn romance_street(passage: &Passage<'_>, last: usize, is_placed: bool) -> Option<usize> {
    let starts_street = |start: &usize| {
        let is_sure =
            passage.is(*start, STREET_START) && (passage.word(*start).len() > 2 || passage.is_capitalized(*start));
        let is_abbreviated = passage.word(*start).len() == 1;
        // "via" and "route" are English words too.
        let is_likely = || match is_abbreviated {
            true => passage.is_capitalized(*start) && !passage.follows(start + 1) && passage.word(last).len() > 3,
            false => {
                let is_named = passage.entry(last).as_last >= 0 || passage.is(start + 1, PARTICLE);
                is_placed || passage.is(before(*start), ARRIVAL) || passage.is_capitalized(*start) && is_named
            }
        };
        passage.is(*start, STREET_START | LOOSE_STREET_START)
            && (is_sure || is_likely())
            && name_after(passage, *start, is_sure) == Some(last)
    };
    passage.holds(STREET_START | LOOSE_STREET_START).then_some(())?;
    (last.saturating_sub(LONGEST_STREET)..last).find(starts_street)
}

fn germanic_street(passage: &Passage<'_>, last: usize, is_placed: bool) -> Option<usize> {
    let entry = passage.entry(last);
    if passage.shape(last) != Shape::Capital && !(is_placed && passage.is(last, STREET_ENDING)) {
        return None;
    }
    let first = any_street(passage, last).unwrap_or(last);
    let is_rare = entry.ordinary() <= 1 && !entry.is_thing();
    let preposition = (first.saturating_sub(2)..last)
        .find(|index| passage.is(*index, STREET_PREPOSITION) && passage.is_capitalized(*index))
        .filter(|index| (index + 1..=last).all(|next| passage.follows(next)));
    // "Arbeitsplatz 3" and "Weg 2" are no streets, but "Berliner Platz 3" is.
    let is_street = match () {
        () if passage.is(last, STREET_ENDING) => {
            entry.ordinary() <= 1 || is_placed || first < last || is_street(passage, last)
        }
        () if passage.is(last, LOOSE_STREET_ENDING) => {
            let is_arrived_at = passage.is(before(first), ARRIVAL | STREET_PREPOSITION) && !entry.is_listed();
            preposition.is_some() || is_rare && (is_placed || is_arrived_at)
        }
        () => {
            preposition.is_some()
                && !passage.is(last, MONTH)
                && (is_placed || is_rare || entry.ordinary() <= 1 && preposition < Some(last - 1))
        }
    };
    is_street.then_some(preposition.unwrap_or(first).min(first))
}

/// Even where a dictionary lists it, as it does "Hauptstraße".
fn is_street(passage: &Passage<'_>, index: usize) -> bool {
    let endings = ["straße", "strasse", "gasse", "allee", "straat", "laan", "gracht", "plein"];
    endings.iter().any(|ending| passage.word(index).ends_with(ending))
}

/// The first of the words with capitals that end in this one.
fn any_street(passage: &Passage<'_>, last: usize) -> Option<usize> {
    let belongs = |index: &usize| {
        // German nouns have capitals too, so an everyday word counts only as an adjective: "Lange Straße".
        let is_name = passage.entry(*index).ordinary() <= 1 || passage.gap(index + 1) == Gap::Tie;
        let is_adjective = passage.entry(last).ordinary() >= 2 && passage.word(*index).ends_with(['e', 'r']);
        passage.follows(index + 1)
            && passage.shape(*index) == Shape::Capital
            && (!passage.is(*index, JOINT | DWELLING) || passage.word(*index) == "Van")
            && (is_name || is_adjective || passage.is(*index, PARTICLE))
    };
    let first = (last.saturating_sub(3)..last).rev().take_while(belongs).last().unwrap_or(last);
    (passage.shape(last) == Shape::Capital && !passage.is(last, MONTH | IDENTIFIER)).then_some(first)
}

fn end_of_address(passage: &Passage<'_>, street_end: usize) -> usize {
    let last = end_of_flat(passage, street_end);
    with_postcode(passage, last).or_else(|| town_alone(passage, last)).unwrap_or(last)
}

/// Past "Apt 4B", "3º izq" and the rest of "12-14".
fn end_of_flat(passage: &Passage<'_>, mut last: usize) -> usize {
    for _ in 0..6 {
        let next = last + 1;
        let is_short = |index: usize| {
            passage.is(index, HAS_DIGIT) && passage.word(index).len() <= 4 && postcode_at(passage, index).is_none()
        };
        let is_letter = passage.word(next).len() == 1 && passage.is_capitalized(next) && !passage.follows(next + 1);
        let belongs = passage.is(next, UNIT)
            && (is_short(next + 1) || passage.is(last, HAS_DIGIT) && !passage.is(next, JOINT))
            || is_short(next)
                && (passage.is(last, UNIT) || passage.shape(next) == Shape::Mixed || passage.gap(next) != Gap::Space)
            || is_letter;
        if !belongs
            || !passage.between(next).is_some_and(|it| it.len() <= 4 && !it.contains(['\n', ';', '"', '&', ')']))
        {
            break;
        }
        last = next;
    }
    last
}

fn has_postcode(passage: &Passage<'_>, street_end: usize) -> bool {
    with_postcode(passage, end_of_flat(passage, street_end)).is_some()
}

fn has_town(passage: &Passage<'_>, street_end: usize) -> bool {
    has_postcode(passage, street_end)
        || passage.gap(street_end + 1) == Gap::Comma && passage.entry(street_end + 1).is_thing()
}

/// The end of ", 10965 Berlin" or of ", Portland, OR 97205".
fn with_postcode(passage: &Passage<'_>, last: usize) -> Option<usize> {
    let goes_on = |index: usize| {
        matches!(passage.gap(index), Gap::Space | Gap::Comma | Gap::Line | Gap::Tie)
            || passage.between(index) == Some(" - ")
    };
    let start = last + 1 + usize::from(passage.is(last + 1, ARRIVAL) && passage.shape(last + 1) == Shape::Lower);
    // A hyphen there makes a range, as of years.
    if !(last + 1..=start).all(goes_on) || passage.gap(start) == Gap::Tie {
        return None;
    }
    if let Some(code_end) = postcode_at(passage, start) {
        return goes_on(code_end + 1).then(|| town_at(passage, code_end + 1)).flatten();
    }
    let towns =
        (start..start + LONGEST_TOWN + 1).take_while(|index| passage.is_capitalized(*index) && goes_on(index + 1));
    towns.into_iter().find_map(|town| {
        let has_state = passage.shape(town) == Shape::Upper && passage.word(town).len() <= 3 && town > start;
        postcode_at(passage, town + 1).filter(|_| has_state || passage.shape(town + 1) == Shape::Mixed)
    })
}

/// The last word of a postcode.
fn postcode_at(passage: &Passage<'_>, index: usize) -> Option<usize> {
    let is_capitals = |at: usize| !passage.word(at).contains(char::is_lowercase);
    let (next, between) = (index + 1, passage.between(index + 1));
    match (passage.shape(index), passage.word(index).len()) {
        (Shape::Number, 4 | 5) if between == Some("-") && matches!(passage.digits(next), 3 | 4) => Some(next),
        (Shape::Number, 4) if between == Some(" ") && passage.word(next).len() == 2 && is_capitals(next) => Some(next),
        (Shape::Number, 4 | 5) => Some(index),
        (Shape::Mixed, 6)
            if is_capitals(index) && passage.word(index).bytes().take(4).all(|it| it.is_ascii_digit()) =>
        {
            Some(index)
        }
        (Shape::Mixed, 2..=4) => {
            let is_inward = passage.shape(next) == Shape::Mixed && passage.word(next).len() == 3 && is_capitals(next);
            (between == Some(" ") && is_capitals(index) && is_inward).then_some(next)
        }
        _ => None,
    }
}

fn town_at(passage: &Passage<'_>, first: usize) -> Option<usize> {
    let entry = passage.entry(first);
    let is_town =
        passage.is_capitalized(first) && (entry.ordinary() < 3 || entry.is_thing() || passage.is(first, PARTICLE));
    let belongs =
        |index: &usize| passage.follows(*index) && (passage.is_capitalized(*index) || passage.gap(*index) == Gap::Tie);
    (is_town && passage.word(first).len() > 1 && !passage.is(first, MONTH))
        .then(|| (first + 1..first + LONGEST_TOWN).take_while(belongs).last().unwrap_or(first))
}

fn town_alone(passage: &Passage<'_>, last: usize) -> Option<usize> {
    let is_place = passage.entry(last + 1).is_thing() && passage.between(last + 1) == Some(", ");
    is_place.then(|| town_at(passage, last + 1)).flatten()
}
