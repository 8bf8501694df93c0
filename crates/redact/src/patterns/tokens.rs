//! Credentials that announce themselves: JWTs, HTTP schemes, private keys and the addresses of authenticators.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{rule::Rule, scan::Finder, shapes};

/// Each function is called where its trigger starts and ends, and gives the position up to which it has read.
///
/// An `otpauth:` address holds the account's name and its seed.
pub(crate) fn authenticator_address(finder: &mut Finder<'_>, _: usize, start: usize) -> usize {
    let text = finder.text;
    let end = text[start..]
        .find(|it: char| it.is_whitespace() || "\"'`<>".contains(it))
        .map_or(text.len(), |length| start + length);
    if ["secret=", "data="].iter().any(|name| text[start..end].contains(name))
        && !shapes::holds_placeholder(&text[start..end])
        && !text[start..end].ends_with('=')
    {
        finder.remove(start..end, Rule::Token);
    }
    end
}

/// At `eyJ` or `WyJ`, which is how `{"` and `["` start in base64. Frameworks sign other data in two or three parts too.
pub(crate) fn jwt(finder: &mut Finder<'_>, start: usize, _: usize) -> usize {
    let text = finder.text;
    let header_end = run_end(text, start, b"_-");
    let (mut end, mut parts) = (header_end, 1);
    // Three parts when signed and five when encrypted, where one may be empty. A copy may also be cut short.
    while parts < 5 && text[end..].starts_with('.') {
        let dots = if text[end..].starts_with("..") { 2 } else { 1 };
        let part_end = run_end(text, end + dots, b"_-");
        if part_end - end - dots < if parts < 3 { 4 } else { 16 } {
            break;
        }
        (end, parts) = (part_end, parts + dots);
    }
    let is_signed = || end - header_end > 20 && shapes::is_opaque(&text[header_end + 1..end]);
    if header_end - start >= 12 && (parts >= 3 || text[header_end..end].starts_with(".eyJ") || is_signed()) {
        finder.remove(start..end, Rule::Token);
    }
    end
}

pub(crate) fn bearer(finder: &mut Finder<'_>, _: usize, start: usize) -> usize {
    let text = finder.text;
    let end = run_end(text, start, b"_-.~+/=|%");
    let token = text[start..end].trim_end_matches('.');
    let is_last_word = text[start + token.len()..].chars().next().is_none_or(|next| "\"'\r\n".contains(next));
    let is_parameter = token.ends_with('=') && text[end..].starts_with('"') && token.len() < 20;
    let is_token = shapes::looks_secret(token) || is_last_word && !shapes::is_common_word(token);
    if token.len() >= 8 && is_token && !is_parameter {
        finder.remove(start..start + token.len(), Rule::Token);
    }
    end
}

/// A browser cannot set a WebSocket's headers, so pages offer `access_token, <token>` as its protocols.
pub(crate) fn subprotocol(finder: &mut Finder<'_>, _: usize, start: usize) -> usize {
    let end = run_end(finder.text, start, b"_-.~");
    if shapes::is_opaque(&finder.text[start..end]) {
        finder.remove(start..end, Rule::Token);
    }
    end
}

pub(crate) fn basic(finder: &mut Finder<'_>, _: usize, start: usize) -> usize {
    let end = run_end(finder.text, start, b"+/=");
    if let Some(password) = basic_password(&finder.text[start..end]) {
        finder.learn(&password, Rule::Password);
        finder.remove(start..end, Rule::Token);
    }
    end
}

pub(crate) fn basic_password(encoded: &str) -> Option<String> {
    let decoded = String::from_utf8(BASE64_STANDARD.decode(encoded).ok().filter(|_| encoded.len() >= 8)?).ok()?;
    let (_, password) = decoded.split_once(':').filter(|_| !decoded.contains(char::is_control))?;
    Some(password.to_owned())
}

/// At the end of a PEM header. What lies between it and the footer goes; without a footer, the rest of the text.
pub(crate) fn private_key(finder: &mut Finder<'_>, start: usize, after_header: usize) -> usize {
    let text = finder.text;
    if !text[text.floor_char_boundary(start.saturating_sub(24))..start].contains("BEGIN") {
        return after_header;
    }
    let rest = &text[after_header..];
    let has_footer = rest.find("-----END");
    let is_key_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\\ \r\n:,-".contains(byte);
    let body = &rest[..has_footer.unwrap_or_else(|| rest.bytes().take_while(is_key_byte).count())];
    let lines = body.split_ascii_whitespace().filter(|line| line.len() >= 16);
    if lines.clone().next().is_some() {
        lines.for_each(|line| _ = finder.learn(line, Rule::PrivateKey));
        let start = after_header + body.len() - body.trim_start().len();
        finder.remove(start..start + body.trim().len(), Rule::PrivateKey);
    }
    // Without a footer here there is none further on either, and searching again would take quadratic time.
    if has_footer.is_some() {
        after_header + body.len()
    } else {
        remove_later_bodies(finder, after_header + body.len())
    }
}

fn remove_later_bodies(finder: &mut Finder<'_>, from: usize) -> usize {
    let text = finder.text;
    if let Some(next) = text[from..].find("PRIVATE KEY-----") {
        finder.remove(from + next + "PRIVATE KEY-----".len()..text.len(), Rule::PrivateKey);
        return text.len();
    }
    from
}

/// The end of a run of letters, digits and `others`.
pub(crate) fn run_end(text: &str, start: usize, others: &[u8]) -> usize {
    start
        + text.as_bytes()[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || others.contains(byte))
            .count()
}
