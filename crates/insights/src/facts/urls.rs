//! The parts of a recorded URL, and its path without ids.
//!
//! A URL parser would take the `#` of a marker such as `[email#2]` for the start of a fragment.

use super::fingerprint::{is_id, marker_at};

const ID: &str = "{id}";
/// Of Vite, Rollup and esbuild.
const HASH_LENGTH: usize = 8;
const TURBOPACK_HASH_LENGTH: usize = 13;

/// Only a URL with an authority has the parts, so `data:` and `blob:` have none.
pub struct Address {
    pub url: String,
    /// With its port, if the URL names one.
    pub host: Option<String>,
    pub path: Option<String>,
    pub template: Option<String>,
}

impl Address {
    pub(super) fn of(url: &str) -> Self {
        let (host, path) = split(url).unzip();
        Self {
            url: url.into(),
            host: host.filter(|host| !host.is_empty()).map(str::to_lowercase),
            path: path.map(String::from),
            template: path.map(template),
        }
    }
}

/// `https://shop.test/orders/81?tab=2` gives `/orders/{id}`.
pub fn url_template(url: &str) -> Option<String> {
    split(url).map(|(_, path)| template(path))
}

fn split(url: &str) -> Option<(&str, &str)> {
    let is_scheme = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let rest = match url.split_once("://").filter(|(scheme, _)| is_scheme(scheme)) {
        Some((_, rest)) => rest,
        None if url.starts_with('/') => url.strip_prefix("//").unwrap_or(url),
        None => return None,
    };
    let rest = without_query(rest);
    let (authority, path) = rest.find('/').map_or((rest, "/"), |slash| rest.split_at(slash));
    Some((authority.rsplit('@').next()?, path))
}

fn without_query(text: &str) -> &str {
    let mut from = 0;
    while let Some(found) = text[from..].find(['?', '#', '[']).map(|offset| from + offset) {
        if text.as_bytes()[found] != b'[' {
            return &text[..found];
        }
        from = found + marker_at(&text[found..]).map_or(1, str::len);
    }
    text
}

fn template(path: &str) -> String {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    let mut segments: Vec<_> = path.split('/').map(segment).collect();
    if let Some((last, bundle)) = segments.last_mut().zip(bundle_name(folder, name)) {
        *last = bundle;
    }
    // Next.js has a folder for each build.
    if folder.rsplit_once('/').is_some_and(|(above, build)| above.ends_with("/_next/static") && build.len() > 16) {
        let place = segments.len() - 2;
        segments[place] = ID.into();
    }
    segments.join("/")
}

/// A bundler's hash may be any letters, with `-` and `_` among them, so its place tells it.
fn bundle_name(folder: &str, name: &str) -> Option<String> {
    let (stem, extension) =
        name.rsplit_once('.').filter(|(stem, it)| stem.is_ascii() && ["js", "mjs", "css"].contains(it))?;
    let is_all_hash = match stem.len() {
        HASH_LENGTH => ["/_nuxt", "/_app/immutable/chunks"].iter().any(|it| folder.ends_with(it)),
        length => length == TURBOPACK_HASH_LENGTH && folder.ends_with("/_next/static/chunks"),
    };
    if is_all_hash && !stem.contains('.') {
        return Some(format!("{ID}.{extension}"));
    }
    let (name, hash) = stem.split_at(stem.len().checked_sub(HASH_LENGTH)?);
    let capitals = hash.bytes().filter(u8::is_ascii_uppercase).count();
    // As `MainView` is. Vite's folder has only hashed names.
    let is_words = hash.split(|it: char| it.is_ascii_uppercase()).skip(1).all(|rest| rest.len() >= 2)
        && hash.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_hash = if folder.ends_with("/assets") {
        !hash.bytes().all(|it| it.is_ascii_lowercase())
    } else {
        capitals > 0 && !is_words
    };
    (is_hash && name.ends_with(['-', '.']) && !hash.contains('.'))
        .then(|| format!("{}{ID}.{extension}", file_name(name)))
}

fn segment(text: &str) -> String {
    let is_extension = |text: &str| {
        (1..=5).contains(&text.len())
            && text.starts_with(|it: char| it.is_ascii_lowercase())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let has_marker = text.contains('[') || text.contains("%5B");
    match text.rsplit_once('.').filter(|(_, extension)| is_extension(extension) && !has_marker) {
        Some((name, extension)) => format!("{}.{extension}", file_name(name)),
        None if has_marker || is_variable(text) => ID.into(),
        None => text.into(),
    }
}

/// A bundle keeps its name and loses its hash or version.
fn file_name(name: &str) -> String {
    if is_uuid(name) {
        return ID.into();
    }
    let mut template = String::new();
    for piece in name.split_inclusive(['.', '-', '_']) {
        let word = piece.trim_end_matches(['.', '-', '_']);
        let is_hash = word.len() == 8 && word.bytes().filter(u8::is_ascii_uppercase).count() >= 3;
        template.push_str(if is_hash || is_number(word) || is_id(word) { ID } else { word });
        template.push_str(&piece[word.len()..]);
    }
    template
}

/// A short number within a slug, as in `step-2`, names a page.
fn is_variable(text: &str) -> bool {
    let is_numeric = |it: char| it.is_ascii_digit() || "-_.,:".contains(it);
    // The digits of `%C3%A9` are letters.
    let parts = text.split('%').enumerate().map(|(index, part)| part.get(2 * index.min(1)..).unwrap_or_default());
    text.contains(|it: char| it.is_ascii_digit()) && text.chars().all(is_numeric)
        || parts.flat_map(|part| part.split(|it: char| !it.is_ascii_alphanumeric())).any(is_id)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_uuid(text: &str) -> bool {
    text.len() == 36 && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}
