//! Conditions, drugs and treatments, with the words that qualify them.

use super::{
    passage::{Gap, Passage, before},
    roles::{AILMENT, BODY_PART, DOUBTFUL_TERM, HAS_DIGIT, HEALTH_CUE, JOINT, LEAD, MODIFIER, PARTICLE, TERM},
    words::Shape,
};
use crate::{rule::Rule, scan::Finder};

/// How near a cue must be to a doubtful term, in words.
const CUE_DISTANCE: usize = 12;
const MOST_QUALIFIERS: usize = 4;
const MOST_AFTER_LEAD: usize = 4;
/// A shorter one turns up by chance in paths, hashes and minified script.
const SHORTEST_WITHIN_CODE: usize = 7;
const DOSE_UNITS: &[&str] = &["mg", "mcg", "ml", "iu", "ui", "ie"];

pub(super) fn find(passage: &Passage<'_>, finder: &mut Finder<'_>) {
    let mut next = 0;
    for index in passage.all(TERM | DOUBTFUL_TERM | LEAD) {
        let Some((first, last)) = (index >= next).then(|| detail_at(passage, index)).flatten() else { continue };
        let (first, last) = (with_qualifiers_before(passage, first), with_qualifiers_after(passage, last));
        finder.remove(passage.range(first, last), Rule::Medical);
        next = last + 1;
    }
    let injuries = passage.all(BODY_PART).filter_map(|part| injury_of(passage, part));
    for (first, last) in injuries.chain(passage.all(HAS_DIGIT).filter_map(|number| dosed_at(passage, number))) {
        finder.remove(passage.range(first, last), Rule::Medical);
    }
}

/// "broke her wrist" and "an der Hüfte operiert".
fn injury_of(passage: &Passage<'_>, part: usize) -> Option<(usize, usize)> {
    let is_filler =
        |index: usize| passage.is(index, JOINT | PARTICLE | MODIFIER | BODY_PART) || passage.word(index).len() <= 5;
    let spans =
        (1..=MOST_QUALIFIERS).flat_map(|distance| [(part.checked_sub(distance), part), (Some(part), part + distance)]);
    spans.filter_map(|(first, last)| Some((first?, last))).find(|&(first, last)| {
        passage.is(if first == part { last } else { first }, AILMENT)
            && (first + 1..=last)
                .all(|index| passage.gap(index) == Gap::Space || last > first + 1 && passage.follows(index))
            && (first + 1..last).all(is_filler)
    })
}

/// A drug that no list has, by its dose: "Zolvexa 20 mg".
fn dosed_at(passage: &Passage<'_>, number: usize) -> Option<(usize, usize)> {
    let last = number + usize::from(passage.digits(number) > 0);
    let drug = passage.entry(before(number));
    let is_dose = matches!(passage.word(last).trim_start_matches(|it: char| it.is_ascii_digit()), "mg" | "mcg");
    (is_dose
        && passage.follows(number)
        && passage.follows(last)
        && !drug.is_listed()
        && passage.word(number - 1).len() > 4)
        .then(|| (number - 1, last))
}

fn detail_at(passage: &Passage<'_>, index: usize) -> Option<(usize, usize)> {
    if !passage.is(index, TERM | DOUBTFUL_TERM) {
        return after_lead(passage, index);
    }
    let is_in_sentence = passage.gap(index) == Gap::Space || passage.gap(index + 1) == Gap::Space;
    let counts = match passage.is(index, TERM) {
        true if passage.word(index).len() >= SHORTEST_WITHIN_CODE => true,
        true if passage.is(index + 1, TERM) => true,
        true => {
            let is_listed = matches!(passage.gap(index + 1), Gap::Comma | Gap::Line | Gap::Stop)
                && passage.between(index + 1) != Some(",");
            let is_written_as_word = is_in_sentence || is_listed || passage.len() <= 3 || passage.word(index).len() > 4;
            passage.stand_free(index, index) && is_written_as_word
        }
        false => {
            let is_cued = |near: usize| passage.is(near, HEALTH_CUE | TERM | LEAD) && !passage.is(near, DOUBTFUL_TERM);
            // "ms" and "add" are not MS and ADD.
            is_in_sentence
                && passage.holds(HEALTH_CUE | TERM | LEAD)
                && (passage.word(index).len() > 3
                    || passage.shape(index) == Shape::Upper
                    || passage.is(index + 1, DOUBTFUL_TERM) && passage.follows(index + 1))
                && (index.saturating_sub(CUE_DISTANCE)..=index + CUE_DISTANCE).any(is_cued)
                && passage.stand_free(index, index)
        }
    };
    counts.then_some((index, index))
}

/// The words after "diagnosed with", up to the end of their phrase.
fn after_lead(passage: &Passage<'_>, lead: usize) -> Option<(usize, usize)> {
    if passage.is(lead + 1, LEAD) {
        return None;
    }
    let first = (lead + 1..lead + 4).find(|index| !passage.is(*index, JOINT))?;
    let is_word = |index: &usize| passage.follows(*index) && !passage.is(*index, JOINT);
    let last = (first..first + MOST_AFTER_LEAD).take_while(is_word).last()?;
    // A gap with a marker in it is no space, so a second pass takes nothing more.
    (lead + 1..first).all(|index| passage.follows(index)).then_some((first, last))
}

fn with_qualifiers_before(passage: &Passage<'_>, mut first: usize) -> usize {
    for _ in 0..MOST_QUALIFIERS {
        let previous = before(first);
        let is_grade = matches!(passage.digits(previous), 1) && passage.is(before(previous), MODIFIER);
        if !passage.follows(first) || !(passage.is(previous, MODIFIER | DOUBTFUL_TERM) || is_grade) {
            break;
        }
        first = previous;
    }
    first
}

fn with_qualifiers_after(passage: &Passage<'_>, mut last: usize) -> usize {
    let qualifies = |index: usize| passage.is(index, TERM | DOUBTFUL_TERM | MODIFIER);
    let is_unit = |word: &str| DOSE_UNITS.contains(&word.trim_start_matches(|it: char| it.is_ascii_digit()));
    for _ in 0..2 * MOST_QUALIFIERS {
        let next = last + 1;
        let is_number = matches!(passage.digits(next), 1..=4);
        let belongs = qualifies(next)
            || passage.gap(next) == Gap::Tie && passage.word(next).len() > 1
            || is_number && (passage.is(last, MODIFIER) || is_unit(passage.word(next + 1)))
            || is_unit(passage.word(next))
            // The "de" of "cancer de la prostate", and the "s" of "Crohn's disease".
            || (passage.is(next, PARTICLE) || passage.gap(next) == Gap::Tie)
                && passage.follows(next + 1)
                && (qualifies(next + 1) || passage.is(next + 1, PARTICLE) && qualifies(next + 2));
        if !passage.follows(next) || !belongs {
            break;
        }
        last = next;
    }
    last
}
