//! Credentials that announce themselves: JWTs, HTTP schemes, private keys and the keys of known issuers.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{rule::Rule, scan::Finder, shapes};

/// Each is followed by at least [`SHORTEST_KEY`] more characters.
pub(crate) const ISSUER_PREFIXES: &[&str] = &[
    "sk_",
    "pk_",
    "rk_",
    "sk-",
    "whsec_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxa-",
    "xoxb-",
    "xoxp-",
    "xoxs-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "GOCSPX-",
    "npm_",
    "pypi-",
    "SG.",
    "shpat_",
    "dop_v1_",
    "hf_",
    "phk_",
];
pub(crate) const WEBHOOK_PREFIXES: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];
const SHORTEST_KEY: usize = 12;

/// Each function is called where its trigger starts and ends, and gives the position up to which it has read.
pub(crate) fn issued_key(finder: &mut Finder<'_>, start: usize, after_prefix: usize) -> usize {
    let text = finder.text;
    if !starts_word(text, start) {
        return after_prefix;
    }
    let prefix = &text[start..after_prefix];
    let end = run_end(text, after_prefix, if prefix.ends_with('.') { b"_-." } else { b"_-" });
    let body = text[after_prefix..end].trim_end_matches('.');
    let is_key = match prefix {
        "AKIA" | "ASIA" => {
            body.len() == 16 && body.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        }
        "AIza" => body.len() >= 30,
        // These also start class names and identifiers: `sk-fading-circle`, `npm_package_version`.
        "sk-" | "npm_" | "pypi-" | "SG." | "hf_" => body.len() >= 20 && shapes::is_opaque(body),
        "sk_" | "pk_" | "rk_" => {
            body.starts_with("live_")
                || body.starts_with("test_")
                || !body.contains(['_', '-'])
                || shapes::is_opaque(body)
        }
        _ => true,
    };
    if is_key && body.len() >= SHORTEST_KEY {
        finder.remove(start..after_prefix + body.len(), Rule::Token);
    }
    end
}

pub(crate) fn webhook(finder: &mut Finder<'_>, _: usize, path: usize) -> usize {
    let end = run_end(finder.text, path, b"_-/");
    if end - path >= 20 {
        finder.remove(path..end, Rule::Token);
    }
    end
}

/// At `eyJ`, which is how `{"` starts in base64.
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
    if header_end - start >= 12 && (parts >= 3 || text[header_end..end].starts_with(".eyJ")) {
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

fn starts_word(text: &str, start: usize) -> bool {
    !text.as_bytes()[..start].last().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

/// The end of a run of letters, digits and `others`.
pub(crate) fn run_end(text: &str, start: usize, others: &[u8]) -> usize {
    start
        + text.as_bytes()[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || others.contains(byte))
            .count()
}
