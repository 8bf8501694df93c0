//! Credentials whose shape is enough: base32 seeds, and in a sentence the longest keys and the strongest passwords.

use std::ops::Range;

use super::{
    chunks::{chunk_after, trimmed},
    passage::{Gap, Passage, before},
    roles::{HAS_DIGIT, IDENTIFIER},
    words::Shape,
};
use crate::{chance, rule::Rule, scan::Finder};

pub(super) fn find(passage: &Passage<'_>, finder: &mut Finder<'_>) {
    for index in passage.all(HAS_DIGIT) {
        let word = passage.word(index);
        // A number is none of these, unless it is tied to a word.
        if passage.digits(index) > 0 && matches!(passage.between(index), None | Some(" ")) {
            continue;
        }
        let is_in_sentence =
            || passage.gap(index) == Gap::Space && !passage.is_near(before(index).min(index), 1, IDENTIFIER);
        if (chance::is_seed(word) || chance::is_unnamed_key(word) && is_in_sentence())
            && passage.stand_free(index, index)
        {
            finder.remove(passage.range(index, index), Rule::Token);
        } else if word.len() == 40
            && chance::is_hexadecimal(word)
            && passage.text[..passage.range(index, index).start].ends_with('*')
        {
            // MySQL's hash of a password.
            finder.remove(passage.range(index, index), Rule::Password);
        } else if let Some((range, rule)) = secret_around(passage, index) {
            finder.remove(range, rule);
        } else if word.len() == 4 && passage.digits(index) == 0 {
            let is_group = |at: usize, other: usize| passage.between(at) == Some(" ") && passage.word(other).len() == 4;
            let is_like = |other: &usize| !passage.word(*other).contains(char::is_lowercase);
            let first =
                (index.saturating_sub(16)..index).rev().take_while(|it| is_group(it + 1, *it) && is_like(it)).last();
            let last = (index + 1..index + 16).take_while(|it| is_group(*it, *it) && is_like(it)).last();
            let range = passage.range(first.unwrap_or(index), last.unwrap_or(index));
            if chance::is_grouped_seed(&passage.text[range.clone()]) {
                finder.remove_value(range.clone(), Rule::Token, &passage.text[range].replace(' ', ""));
            }
        }
    }
}

/// The word of a sentence that holds this one, if it can only be a password or a recovery code.
fn secret_around(passage: &Passage<'_>, index: usize) -> Option<(Range<usize>, Rule)> {
    let first =
        (index.saturating_sub(3)..=index).rev().find(|first| matches!(passage.between(*first), Some(" " | ", ")))?;
    let start = passage.range(first, first).start;
    let follows_word = passage.shape(first - 1) == Shape::Lower && passage.gap(first - 1) == Gap::Space;
    let range = trimmed(passage.text, chunk_after(passage.text, start - 1).filter(|_| follows_word)?);
    match &passage.text[range.clone()] {
        value if chance::is_unnamed_password(value) => Some((range, Rule::Password)),
        value if chance::is_unnamed_code(value) && !passage.is_near(first - 1, 1, IDENTIFIER) => {
            Some((range, Rule::OneTimeCode))
        }
        _ => None,
    }
}
