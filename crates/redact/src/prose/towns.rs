//! What follows the street in an address: the flat, the postcode and the town.

use super::{
    passage::{Gap, Passage},
    roles::{ARRIVAL, HAS_DIGIT, JOINT, MONTH, PARTICLE, UNIT},
    words::Shape,
};

const LONGEST_TOWN: usize = 4;

pub(super) fn end_of_address(passage: &Passage<'_>, street_end: usize) -> usize {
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

pub(super) fn has_postcode(passage: &Passage<'_>, street_end: usize) -> bool {
    with_postcode(passage, end_of_flat(passage, street_end)).is_some()
}

pub(super) fn has_town(passage: &Passage<'_>, street_end: usize) -> bool {
    has_postcode(passage, street_end)
        || passage.gap(street_end + 1) == Gap::Comma && passage.entry(street_end + 1).is_thing()
}

/// The end of ", 10965 Berlin" or of ", Portland, OR 97205".
pub(super) fn with_postcode(passage: &Passage<'_>, last: usize) -> Option<usize> {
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
