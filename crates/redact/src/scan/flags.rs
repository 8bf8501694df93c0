//! Credentials on a command line, as consoles and set-up pages show them.

use super::Finder;
use crate::{chance, rule::Rule, shapes};

const LONGEST_ARGUMENT: usize = 512;

/// After a flag such as `--password `.
pub(super) fn named(finder: &mut Finder<'_>, flag: usize, start: usize) -> usize {
    let (range, is_password) = (argument(finder.text, start), finder.text[flag..].starts_with("--pass"));
    let value = &finder.text[range.clone()];
    let is_mixed = value.chars().skip(1).any(char::is_uppercase) && value.contains(char::is_lowercase);
    if (is_mixed || shapes::looks_secret(value)) && value.len() >= 6 && !value.starts_with(['$', '-', '<']) {
        finder.remove(range.clone(), if is_password { Rule::Password } else { Rule::Token });
    }
    range.end
}

/// After `-u ` or `--user `, which take `name:password`.
pub(super) fn user(finder: &mut Finder<'_>, _: usize, start: usize) -> usize {
    let range = argument(finder.text, start);
    let password = finder.text[range.clone()].split_once(':').map_or("", |(_, password)| password);
    // `-u 1000:1000` names a user and a group.
    if password.len() >= 6 && shapes::looks_secret(password) && !password.starts_with(['$', '<', '/']) {
        finder.remove(range.end - password.len()..range.end, Rule::Password);
    }
    range.end
}

/// After `-p`, to which MySQL's clients attach the password.
pub(super) fn attached_password(finder: &mut Finder<'_>, _: usize, start: usize) -> usize {
    let range = argument(finder.text, start);
    if chance::is_strong_password(&finder.text[range.clone()]) {
        finder.remove(range.clone(), Rule::Password);
    }
    range.end
}

fn argument(text: &str, start: usize) -> std::ops::Range<usize> {
    let start = start + usize::from(text[start..].starts_with(['"', '\'']));
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_ARGUMENT)];
    start..start + rest.find(|it: char| it.is_whitespace() || "\"'`".contains(it)).unwrap_or(rest.len())
}
