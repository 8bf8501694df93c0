//! The outline of a recording whose events have not been read yet.

use playhead_model::Outline;

use crate::echo::SHORTEST;

/// Stands for a text until the recording is indexed.
pub const WITHHELD: &str = "[pending]";

/// A URL, a tag or a note may echo a secret that only the events reveal, and any word can be a password.
pub fn withhold(outline: &mut Outline) {
    let path = path_start(&outline.url);
    if outline.url.len() - path > SHORTEST {
        outline.url = format!("{}/{WITHHELD}", &outline.url[..path]);
    }
    outline.coverage.iter_mut().filter_map(|entry| entry.detail.as_mut()).for_each(|detail| *detail = WITHHELD.into());
    outline.tags.0.values_mut().filter(|value| value.len() >= SHORTEST).for_each(|value| *value = WITHHELD.into());
}

/// Where the scheme and host of a URL end.
pub(crate) fn path_start(url: &str) -> usize {
    let host = url.find("://").map_or(0, |scheme| scheme + 3);
    url[host..].find(['/', '?', '#', '\\']).map_or(url.len(), |length| host + length)
}
