//! The values in a `Cookie` or `Set-Cookie` header. Names and attributes stay.

use std::ops::Range;

use super::{Finder, view};
use crate::{names::Place, rule::Rule, shapes};

const ATTRIBUTES: &[&str] =
    &["domain", "expires", "httponly", "max-age", "partitioned", "path", "priority", "samesite", "secure", "version"];

pub(super) fn find(finder: &mut Finder<'_>, range: Range<usize>) {
    let text = finder.text;
    let mut start = range.start;
    // Repeated headers are joined by a line break or a comma. Only an attribute's comma is taken as one.
    for part in text[range].split([';', '\n']) {
        let mut pair = start..start + part.len();
        start = pair.end + 1;
        while is_attribute(&text[pair.clone()]) {
            let commas = text[pair.clone()].match_indices(',').map(|(at, _)| pair.start + at + 1);
            let starts_cookie = |at: &usize| text[*at..pair.end].split(',').next().is_some_and(|it| it.contains('='));
            pair.start = commas.into_iter().find(starts_cookie).unwrap_or(pair.end);
        }
        remove_value(finder, pair);
    }
}

fn is_attribute(pair: &str) -> bool {
    let name = pair.split(['=', ',']).next().unwrap_or_default().trim();
    ATTRIBUTES.iter().any(|attribute| attribute.eq_ignore_ascii_case(name))
}

fn remove_value(finder: &mut Finder<'_>, pair: Range<usize>) {
    let whole = &finder.text[pair.clone()];
    // A bare value in base64 ends in `=`, and has no name.
    let is_named =
        |(name, value): &(&str, &str)| !value.trim_matches(['=', ' ']).is_empty() || !shapes::looks_secret(name.trim());
    let (name, value) = whole.split_once('=').filter(is_named).unwrap_or(("", whole));
    let start = pair.end - value.trim_start().len();
    let range = start..start + value.trim().len();
    let decoded = view::percent_decoded(value.trim().trim_matches('"'), false);
    if finder.rules.listed_name(name.trim()) == Some(None) {
        return;
    }
    finder.remove_value(range, Rule::Cookie, &decoded);
    // A cookie that is named as a credential echoes as one.
    if let Some(class) =
        finder.rules.classify(name, Place::Key).filter(|it| it.rule.is_credential() && it.fits(&decoded))
    {
        finder.learn(&decoded, class.rule);
    }
}
