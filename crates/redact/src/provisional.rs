//! The outline of a recording whose events have not been read yet.

use playhead_model::Outline;

/// Stands for a word until the recording is indexed.
pub const WITHHELD: &str = "[pending]";

/// A word in a URL, a tag or a note may be the echo of a secret that only the events reveal. So until they are
/// read, only plain words and short numbers are stored.
pub(crate) fn withhold(outline: &mut Outline) {
    let path = path_start(&outline.url);
    outline.url = format!("{}{}", &outline.url[..path], plain_words(&outline.url[path..]));
    for detail in outline.coverage.iter_mut().filter_map(|entry| entry.detail.as_mut()) {
        *detail = plain_words(&detail.to_str()).as_str().into();
    }
    outline.tags.0.values_mut().for_each(|value| *value = plain_words(value));
}

/// Where the scheme and host of a URL end.
pub(crate) fn path_start(url: &str) -> usize {
    let host = url.find("://").map_or(0, |scheme| scheme + 3);
    url[host..].find(['/', '?', '#', '\\']).map_or(url.len(), |length| host + length)
}

fn plain_words(text: &str) -> String {
    let separates = |character: char| character.is_whitespace() || "/?&=#,;".contains(character);
    let mut plain = String::with_capacity(text.len());
    for piece in text.split_inclusive(separates) {
        let word = piece.strip_suffix(separates).unwrap_or(piece);
        let is_word = word.len() <= 24 && word.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_.".contains(&byte));
        plain.push_str(if is_word || word.len() < crate::echo::SHORTEST { word } else { WITHHELD });
        plain.push_str(&piece[word.len()..]);
    }
    plain
}
