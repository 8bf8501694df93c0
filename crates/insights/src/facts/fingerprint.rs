//! An error's group: a hash of what stays the same from one occurrence, and one release, to the next.

use ring::digest::{SHA256, digest};

use super::{start_of, url_template};

/// A long message tends to end in a dump of values.
const SIGNIFICANT_BYTES: usize = 300;
/// A minifier gives shorter names, and others in each build.
const SHORTEST_FUNCTION: usize = 4;
/// JavaScript engines put the code's own names before these words, or in quotes beside them.
const ABOUT_NAMES: [&str; 7] = [
    " is not a function",
    " is not a constructor",
    " is not iterable",
    " is not defined",
    " is undefined",
    " as it is ",
    " before initialization",
];
const LONGEST_MARKER: usize = 80;

pub(super) fn group(message: &str, function: &str, url: &str) -> String {
    // As in `async e`, `new t` and `n.e [as onClick]`.
    let function = function.trim_end_matches(']').rsplit(['.', ' ']).next();
    let function = function.filter(|name| name.len() >= SHORTEST_FUNCTION).unwrap_or_default();
    group_in_source(message, function, &url_template(url).unwrap_or_default())
}

/// For names that no build changes.
pub(super) fn group_in_source(message: &str, function: &str, file: &str) -> String {
    let message = without_values(&without_minified_names(without_prefix(message)));
    hex::encode(&digest(&SHA256, format!("{message}\n{function}\n{file}").as_bytes()).as_ref()[..8])
}

/// Chrome's words around an exception differ with how it was caught.
pub(super) fn without_prefix(message: &str) -> &str {
    ["Uncaught ", "(in promise) ", "Error: "].iter().fold(message, |rest, it| rest.strip_prefix(it).unwrap_or(rest))
}

/// `e.map is not a function` is `t.map is not a function` in the next build.
fn without_minified_names(message: &str) -> String {
    let message = start_of(message, 4 * SIGNIFICANT_BYTES);
    let end = ABOUT_NAMES.iter().find_map(|words| message.find(words)).unwrap_or_default();
    let is_in_name = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == '$';
    let mut plain = String::new();
    let mut is_property = false;
    for piece in message[..end].split_inclusive(|it| !is_in_name(it)) {
        let name = piece.trim_end_matches(|it| !is_in_name(it));
        let is_minified = (1..SHORTEST_FUNCTION - 1).contains(&name.len()) && (!is_property || name.len() == 1);
        plain.extend([if is_minified { "_" } else { name }, &piece[name.len()..]]);
        is_property = piece.ends_with('.');
    }
    plain + &message[end..]
}

fn without_values(message: &str) -> String {
    let mut plain = String::new();
    let mut rest = message;
    while let Some(first) = rest.chars().next().filter(|_| plain.len() < SIGNIFICANT_BYTES) {
        let until = |ends: fn(char) -> bool| &rest[..rest.find(ends).unwrap_or(rest.len())];
        let token = if let Some(marker) = marker_at(rest) {
            push_value(&mut plain);
            marker
        } else if rest.starts_with("http://") || rest.starts_with("https://") {
            let url = until(|it| it.is_whitespace() || "'\")>".contains(it));
            plain.push_str(&url_template(url).unwrap_or_default());
            url
        } else if first.is_ascii_alphanumeric() {
            let word = until(|it| !it.is_ascii_alphanumeric() && it != '-' && it != '_');
            match word.contains(|it: char| it.is_ascii_digit()) || word.split(['-', '_']).any(is_id) {
                true => push_value(&mut plain),
                false => plain.push_str(word),
            }
            word
        } else {
            plain.push(first);
            &rest[..first.len_utf8()]
        };
        rest = &rest[token.len()..];
    }
    start_of(&plain, SIGNIFICANT_BYTES).into()
}

/// `-1,250.5`, `10:42:07` and `7` are each one value.
fn push_value(plain: &mut String) {
    let before = plain.strip_suffix(['.', ',', ':', '/']).and_then(|text| text.strip_suffix('#'));
    plain.truncate(before.or_else(|| plain.strip_suffix('-')).map_or(plain.len(), str::len));
    plain.push('#');
}

/// A redaction marker such as `[email#2]`, at the start of `text`.
pub(super) fn marker_at(text: &str) -> Option<&str> {
    let end = start_of(text.strip_prefix('[')?, LONGEST_MARKER).find(']')? + 1;
    let (rule, number) = text[1..end].split_once('#')?;
    let is_rule = rule.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte));
    (is_rule && number.parse::<u32>().is_ok()).then(|| &text[..=end])
}

/// Whether a run of ASCII letters and digits was made by a machine. `v2`, `oauth2` and `sha256` were not.
pub(super) fn is_id(word: &str) -> bool {
    let count = |is: fn(&u8) -> bool| word.bytes().filter(is).count();
    let digits = count(u8::is_ascii_digit);
    let capitals = count(u8::is_ascii_uppercase);
    let length = word.len();
    let digit_runs = word.split(|it: char| !it.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    digits >= 4
        || digits == length && length >= 3
        || length >= 7 && count(u8::is_ascii_hexdigit) == length && (digits > 0 || length >= 8)
        || length >= 6 && digit_runs >= 2
        || length >= 12 && capitals * 3 >= length && capitals < length
}
