//! How a name in a later reply is matched with the people whom a recording showed.
//!
//! Both sides are reduced to pairs of neighbouring words. A caller can keep keyed hashes of a recording's pairs.

use std::collections::BTreeSet;

use crate::{
    prose,
    rule::Rule,
    secrets::{Reach, Secrets},
};

/// Two neighbouring words, which may be a person's name.
#[derive(Clone)]
pub struct Mention {
    pub(crate) spelled: String,
    /// The same for each way to capitalize and accent them.
    pub pair: String,
}

pub fn mentions_in(text: &str) -> Vec<Mention> {
    prose::pairs_of_words(text).into_iter().map(|(spelled, pair)| Mention { spelled, pair }).collect()
}

pub(crate) fn pairs_among(secrets: &Secrets) -> BTreeSet<String> {
    let names = secrets
        .iter()
        .filter(|(_, secret)| secret.is_met && secret.rule == Rule::Name && secret.reach != Reach::Nowhere);
    names.flat_map(|(_, name)| prose::pairs_of_words(&name.value)).map(|(_, pair)| pair).collect()
}
