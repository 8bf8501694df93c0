//! E-mail addresses, and the user and password of a URL: what stands around an `@`.

use crate::{rule::Rule, scan::Finder, shapes};

const LONGEST_LOCAL_PART: usize = 64;
const LONGEST_DOMAIN: usize = 253;
const LONGEST_USERINFO: usize = 512;

/// `logo@2x.png` and a stack frame's `render@app.js` are no addresses.
const FILE_TYPES: &[&str] = &[
    "avif", "bmp", "cjs", "css", "gif", "htm", "html", "ico", "jpeg", "jpg", "js", "json", "jsx", "map", "min", "mjs",
    "pdf", "png", "scss", "svg", "tgz", "ts", "tsx", "ttf", "vue", "wasm", "webm", "webp", "woff",
];
const USUAL_TOP_LEVELS: &[&str] = &["biz", "com", "edu", "example", "gov", "info", "net", "org"];

pub(crate) fn find(finder: &mut Finder<'_>) {
    let text = finder.text;
    let mut previous = 0;
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        if let Some(start) = userinfo_start(text, previous, at) {
            let userinfo = &text[start..at];
            finder.remove_encoded(start..at, Rule::Password, userinfo.split_once(':').map_or(userinfo, |it| it.1));
        } else if let (Some(start), Some(end)) = (local_part_start(text, at), domain_end(text, at + 1))
            && !is_message_id(text, start, at)
        {
            finder.remove(start..end, Rule::Email);
        }
        previous = at;
    }
}

/// A mail's `Message-ID` has the form of an address, and is nobody's.
fn is_message_id(text: &str, start: usize, at: usize) -> bool {
    let (earlier, local) = (&text[text.ceil_char_boundary(start.saturating_sub(32))..start], &text[start..at]);
    let header = earlier.trim_end_matches(['<', ' ', ':', '=', '"', '\'']);
    let follows = |name: &&str| {
        header.len() >= name.len()
            && header.as_bytes()[header.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes())
    };
    let is_made_up = local.len() >= 16 && shapes::digit_count(local) >= 4 && shapes::is_opaque(local)
        || shapes::digit_count(local) >= 14;
    ["message-id", "messageid", "message_id", "in-reply-to"].iter().any(follows)
        || is_made_up && earlier.ends_with(['<', '=']) && earlier.contains('<')
        || shapes::digit_count(local) >= 20
}

fn userinfo_start(text: &str, previous_at: usize, at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    // A password may hold an `@` of its own, but the search stays short where they are many.
    let reach = if at - previous_at < 8 { 64 } else { LONGEST_USERINFO };
    let is_part = |byte: &&u8| !matches!(byte, b'/' | b'?' | b'"' | b'<' | b'>' | b'\\' | ..=b' ');
    let start = at - bytes[..at].iter().rev().take(reach).take_while(is_part).count();
    let has_host = bytes.get(at + 1).is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'[');
    let is_list = text.get(start..at)?.split(':').next()?.contains([',', ';', '|']);
    (bytes[..start].ends_with(b"://") && start < at && has_host && !is_list).then_some(start)
}

fn local_part_start(text: &str, at: usize) -> Option<usize> {
    let is_part = |character: char| is_letter_or_digit(character) || "._+-'".contains(character);
    let before = text[..at].char_indices().rev().take(LONGEST_LOCAL_PART);
    let (mut start, _) = before.take_while(|(_, character)| is_part(*character)).last()?;
    let follows_escape = text[..start].ends_with('%') && at - start > 2;
    if follows_escape && text.as_bytes()[start..start + 2].iter().all(u8::is_ascii_hexdigit) {
        start += 2;
    }
    let local = text[start..at].trim_start_matches(['.', '\'', '-', '+']);
    // `git@host:path` is the address of a repository.
    (!local.is_empty() && local != "git").then_some(at - local.len())
}

fn domain_end(text: &str, start: usize) -> Option<usize> {
    let is_part = |character: &char| is_letter_or_digit(*character) || ".-".contains(*character);
    let length: usize = text[start..].chars().take(LONGEST_DOMAIN).take_while(is_part).map(char::len_utf8).sum();
    let candidate = &text[start..start + length];
    let candidate = candidate.split("..").next()?.trim_end_matches(['.', '-']);
    let (name, last) = candidate.rsplit_once('.')?;
    let letters = last.find(|character: char| !character.is_alphabetic()).unwrap_or(last.len());
    let top_level = if last.starts_with("xn--") { last } else { &last[..letters] };
    let is_version =
        name.split('.').take(2).all(|label| label.starts_with(|it: char| it.is_ascii_digit())) && name.contains('.');
    if is_among(FILE_TYPES, top_level) {
        return domain_in_file_name(name).map(|domain| start + domain.len());
    }
    let is_domain = top_level.len() >= 2 && !name.is_empty() && !name.starts_with(['.', '-']);
    (is_domain && !is_version).then_some(start + name.len() + 1 + top_level.len())
}

/// A file may be named after an address, as `ada@post.example.pdf` is, and `logo@2x.dark.png` is not.
fn domain_in_file_name(stem: &str) -> Option<&str> {
    let (_, last) = stem.rsplit_once('.').filter(|_| stem.starts_with(char::is_alphabetic))?;
    let is_country = last.len() == 2 && last.bytes().all(|it| it.is_ascii_alphabetic()) && !is_among(FILE_TYPES, last);
    (is_country || is_among(USUAL_TOP_LEVELS, last)).then_some(stem)
}

fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Scripts that put no spaces between words are left out, or an address would take its sentence along.
fn is_letter_or_digit(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{0e00}'
}
