//! A secret that holds one which its session knew before, as a password holds the beginning that was typed first. An
//! earlier pass has put a marker or a mask into its copies, and what stands around that must go too.

use aho_corasick::{AhoCorasick, BuildError};

use super::{HEAD_BYTES, Spelling};
use crate::{
    hit::mask,
    policy::Ruleset,
    secrets::{Reach, Secrets},
};

const MOST_IN_ONE: usize = HEAD_BYTES;
/// It bounds the memory of the spellings.
const LONGEST: usize = 4096;

pub(super) fn partly_marked(secrets: &Secrets, rules: &Ruleset) -> Result<Vec<Spelling>, BuildError> {
    let echoing = || secrets.iter().filter(|(_, secret)| secret.reach != Reach::Nowhere);
    // A longer one has taken the rest of its word with it.
    let inner = echoing().filter(|(_, secret)| secret.value.len() <= HEAD_BYTES);
    let inner: Vec<_> = inner.filter(|(id, _)| secrets.may_have_been_removed(*id)).map(|(_, secret)| secret).collect();
    if inner.is_empty() {
        return Ok(Vec::new());
    }
    let search = AhoCorasick::new(inner.iter().map(|secret| secret.value.as_bytes()))?;
    let mut spellings = Vec::new();
    for (id, secret) in echoing().filter(|(_, secret)| secret.value.len() <= LONGEST) {
        let value = &*secret.value;
        for found in search.find_overlapping_iter(value).filter(|it| it.len() < value.len()).take(MOST_IN_ONE) {
            let known = inner[found.pattern().as_usize()];
            let marker = known.number.map(|number| format!("[{}#{number}]", rules.name(known.rule)));
            for in_its_place in marker.into_iter().chain([mask(&known.value, true)]) {
                let text = [&value[..found.start()], &in_its_place, &value[found.end()..]].concat();
                spellings.push(Spelling { text, secret: id, reach: secret.reach });
            }
        }
    }
    Ok(spellings)
}
