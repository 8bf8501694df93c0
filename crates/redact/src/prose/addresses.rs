//! Street addresses: a street with the number of a house.

use super::{
    passage::{Gap, Passage, before},
    roles::{
        ARRIVAL, DWELLING, HAS_DIGIT, IDENTIFIER, JOINT, LOOSE_STREET_ENDING, LOOSE_STREET_START, LOOSE_STREET_TYPE,
        MONTH, PARTICLE, POST_BOX, STREET_ENDING, STREET_PREPOSITION, STREET_START, STREET_TYPE, UNIT,
    },
    towns::{end_of_address, has_postcode, has_town, with_postcode},
    words::Shape,
};
use crate::{rule::Rule, scan::Finder};

const LONGEST_STREET: usize = 6;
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
    let streets =
        passage.all(STREET_TYPE | STREET_ENDING | STREET_START).filter_map(|index| unnumbered(passage, index));
    for (first, last) in streets.chain(passage.all(HAS_DIGIT).filter_map(|code| before_postcode(passage, code))) {
        finder.remove(passage.range(first, last), Rule::Address);
    }
}

/// Whatever is written with capitals before a postcode and its town: "Les Granges Basses, 38250 Lans".
fn before_postcode(passage: &Passage<'_>, code: usize) -> Option<Span> {
    let last = code.checked_sub(1).filter(|_| passage.gap(code) == Gap::Comma && passage.digits(code) == 5)?;
    let end = with_postcode(passage, last)
        .filter(|_| passage.entry(code + 1).ordinary() <= 1 || passage.entry(code + 1).is_thing())?;
    let belongs = |index: &usize| {
        (passage.shape(*index) == Shape::Capital || passage.is(*index, PARTICLE | LOOSE_STREET_START))
            && (*index == last || passage.follows(index + 1))
    };
    let first = (last.saturating_sub(LONGEST_STREET)..=last)
        .rev()
        .take_while(belongs)
        .filter(|it| passage.is_capitalized(*it))
        .last()?;
    Some((first, end))
}

/// A street without a number counts once its postcode follows: "Mill Lane, Oxford OX2 6HS".
fn unnumbered(passage: &Passage<'_>, index: usize) -> Option<Span> {
    let (first, last) = match passage.is(index, STREET_START) && !passage.is_capitalized(before(index)) {
        true => (index, name_after(passage, index, false)?),
        false => {
            let is_named =
                passage.is(index, STREET_TYPE) && passage.is_capitalized(before(index)) && passage.follows(index);
            (any_street(passage, index)?.min(index - usize::from(is_named)), index)
        }
    };
    // Spanish says "s/n" of a house that has none.
    let last = last + if passage.word(last + 1) == "s" && passage.word(last + 2) == "n" { 2 } else { 0 };
    (passage.gap(last + 1) == Gap::Comma).then(|| with_postcode(passage, last))?.map(|end| (first, end))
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
    // "au 27 côte de Chalemont" is an address, whatever its kind of street.
    let is_french =
        passage.word(before(number)) == "au" && matches!(passage.word(start + 1), "de" | "du" | "des" | "d");
    if (is_french || passage.is(start, STREET_START | LOOSE_STREET_START)) && passage.word(start).len() > 1 {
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
        // "2 Hard Drive" and "10 Page View" are made of everyday words alone, and "3 Google Drive files" counts.
        let is_counted = || {
            passage.entry(start).is_thing()
                && passage.shape(last + 1) == Shape::Lower
                && passage.follows(last + 1)
                && !passage.is(last + 1, JOINT)
        };
        let is_unusual = || (start..*last).any(|index| passage.entry(index).ordinary() < 3) && !is_counted();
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
                let is_after_flat = passage.gap(number) == Gap::Comma && passage.is(before(before(number)), UNIT);
                let is_led_to = passage.word(before(number)) == "at" || is_cued && passage.is(before(number), ARRIVAL);
                (is_led_to || is_after_flat)
                    && (start..=*last).all(is_word)
                    && (is_unusual() || passage.entry(*last).ordinary() <= 1)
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
                let is_english = ["Route", "Place", "Square", "Passage"].contains(&passage.word(*start));
                let is_named = passage.entry(last).as_last >= 0 || passage.is(start + 1, PARTICLE);
                is_placed
                    || passage.is(before(*start), ARRIVAL)
                    || passage.is_capitalized(*start) && is_named && !is_english
            }
        };
        passage.is(*start, STREET_START | LOOSE_STREET_START)
            && (is_sure || is_likely())
            && name_after(passage, *start, is_sure || passage.is_near(*start, 2, DWELLING)) == Some(last)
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
