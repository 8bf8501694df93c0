//! Keys and webhook addresses that start with their issuer's prefix, as `data/issuers.txt` lists them.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::tokens::run_end;
use crate::{rule::Rule, scan::Finder, shapes};

/// A longer run is a file in base64.
const LONGEST_KEY: usize = 4096;

struct Issuer {
    alphabet: &'static str,
    least: usize,
}

static ISSUERS: LazyLock<HashMap<&str, Issuer>> = LazyLock::new(|| {
    let lines =
        include_str!("../../data/issuers.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let entry = |line: &'static str| {
        let mut columns = line.split_ascii_whitespace();
        Some((columns.next()?, Issuer { alphabet: columns.next()?, least: columns.next()?.parse().ok()? }))
    };
    lines.map(|line| entry(line).expect("each line has its columns")).collect()
});

pub(crate) fn prefixes() -> Vec<&'static str> {
    ISSUERS.keys().copied().collect()
}

/// Called where a prefix starts and ends. Gives the position up to which it has read.
pub(crate) fn key(finder: &mut Finder<'_>, start: usize, after_prefix: usize) -> usize {
    let (text, prefix) = (finder.text, &finder.text[start..after_prefix]);
    let Issuer { alphabet, least } = ISSUERS[prefix];
    let follows = |is_part: fn(&u8) -> bool| text.as_bytes()[..start].last().is_some_and(is_part);
    if alphabet != "path" && follows(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') {
        return after_prefix;
    }
    let others: &[u8] = match alphabet {
        "dotted" => b"_-.",
        "base64" => b"_-.+/=~:|",
        "path" => b"_-/@.",
        _ => b"_-",
    };
    let end = run_end(text, after_prefix, others);
    let body = text[after_prefix..end].trim_end_matches(['.', ':']);
    // Issuers lengthen their keys, so only the start is held to the alphabet.
    let head = &body.as_bytes()[..body.len().min(least)];
    let is_key = match alphabet {
        "path" => true,
        "hex" => head.iter().all(u8::is_ascii_hexdigit),
        "upper" => {
            body.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) && body.len() < 4 * least
        }
        "alnum" => head.iter().all(u8::is_ascii_alphanumeric) && is_drawn(body),
        _ => is_drawn(body) || body.starts_with("live_") || body.starts_with("test_"),
    };
    // Without a separator, a short prefix turns up by chance in long base64.
    let is_in_base64 = prefix.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (follows(|byte| *byte == b'+') || follows(|byte| *byte == b'/') && text[end..].starts_with(['+', '/']));
    if is_key && (least..=LONGEST_KEY).contains(&body.len()) && !is_in_base64 {
        finder.remove(if alphabet == "path" { after_prefix } else { start }..after_prefix + body.len(), Rule::Token);
    }
    end
}

/// A prefix may also start a class name or an identifier: `sk-fading-circle`, `npm_package_version`.
fn is_drawn(body: &str) -> bool {
    let is_one_case = !body.contains(char::is_uppercase) || !body.contains(char::is_lowercase);
    let is_run =
        !body.contains(['_', '-', '.', '/']) && (shapes::digit_count(body) > 0 || is_one_case && body.len() >= 20);
    is_run || shapes::is_opaque(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_hundreds_of_issuers_and_only_known_alphabets() {
        let alphabets = ["hex", "upper", "alnum", "url", "dotted", "base64", "path"];
        assert!(ISSUERS.len() >= 300);
        assert!(
            ISSUERS.iter().all(|(prefix, it)| prefix.len() >= 3 && it.least >= 12 && alphabets.contains(&it.alphabet))
        );
    }
}
