//! The words that names are made of, from `data/vocabulary.json`. The capture reads that file too.
//!
//! Each list there is lines of words. They are in lower case, and a phrase of several words is written joined.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::{Class, When};
use crate::rule::Rule;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A name that ends in this phrase has the class.
    Ends(Class),
    /// Only as the whole name of a query parameter or a form field.
    Parameter(Class),
    /// Takes a longer phrase out of a shorter one's reach.
    Harmless,
    /// Adds nothing: `passwordInput` is a password.
    Filler,
    /// Says something about the value, and is not the value: `passwordLength`.
    Descriptor,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Vocabulary {
    names: Vec<Entry>,
    parameters: Vec<Entry>,
    /// Of scripts that put no spaces between words, so these are looked for anywhere in a name. The first match counts.
    unspaced: Vec<Entry>,
    harmless: List,
    fillers: List,
    descriptors: List,
    /// They end the names of ids and hashes.
    pub(super) identifiers: List,
    /// They count also where they end a longer word: `csrfmiddlewaretoken`, `jsessionid`.
    pub(super) suffixes: List,
    /// They count also where other words follow them: `token_for_upload`.
    pub(super) anywhere: List,
    /// They start the names of labels and messages: `forgotPassword`.
    pub(super) message_starts: List,
    pub(super) people: List,
    /// Their `name` counts if it looks like a person's.
    pub(super) roles: List,
    /// "Name" alone, which may be a person's or a thing's.
    pub(super) bare_names: List,
    /// They follow `password:` in messages and in code, and no recording can do without them.
    pub(crate) common_words: List,
    /// They mark a message about a field, as opposed to its content.
    pub(crate) message_words: List,
}

#[derive(Deserialize)]
struct Entry {
    rule: String,
    when: String,
    /// For `digits`.
    #[serde(default)]
    least: u8,
    phrases: List,
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct List(Vec<String>);

pub(crate) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    playhead_model::json::parse(include_bytes!("../../data/vocabulary.json")).expect("the file has this shape")
});

impl From<Vec<String>> for List {
    fn from(lines: Vec<String>) -> Self {
        Self(lines.iter().flat_map(|line| line.split(' ')).map(String::from).collect())
    }
}

impl List {
    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn has(&self, word: &[u8]) -> bool {
        self.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
    }
}

impl Entry {
    fn class(&self) -> Class {
        let rule = Rule::OPTIONAL.iter().find(|rule| rule.built_in_name() == Some(&self.rule));
        let when = match self.when.as_str() {
            "always" => When::Always,
            "code" => When::Code,
            "cookie-list" => When::CookieList,
            "digits" => When::Digits(self.least),
            "mailbox" => When::Mailbox,
            "numbered" => When::Numbered,
            "opaque" => When::Opaque,
            "postcode" => When::Postcode,
            "random" => When::Random,
            "secretlike" => When::Secretlike,
            "spaced" => When::Spaced,
            other => panic!("the vocabulary has the unknown condition {other}"),
        };
        Class { rule: *rule.expect("the vocabulary names built-in rules"), when }
    }
}

pub(super) fn meaning(phrase: &[u8]) -> Option<Meaning> {
    static MEANINGS: LazyLock<HashMap<&[u8], Meaning>> = LazyLock::new(|| {
        let Vocabulary { names, parameters, harmless, fillers, descriptors, .. } = &*VOCABULARY;
        let names = names.iter().map(|entry| (&entry.phrases, Meaning::Ends(entry.class())));
        let parameters = parameters.iter().map(|entry| (&entry.phrases, Meaning::Parameter(entry.class())));
        let others = [(harmless, Meaning::Harmless), (fillers, Meaning::Filler), (descriptors, Meaning::Descriptor)];
        let lists = names.chain(parameters).chain(others);
        lists.flat_map(|(list, meaning)| list.iter().map(move |phrase| (phrase.as_bytes(), meaning))).collect()
    });
    MEANINGS.get(phrase).copied()
}

/// For a name in a script without spaces.
pub(super) fn unspaced(name: &str) -> Option<Class> {
    // Their characters take three bytes.
    if !name.bytes().any(|byte| byte >= 0xe3) || name.len() > 100 {
        return None;
    }
    VOCABULARY.unspaced.iter().find(|entry| entry.phrases.iter().any(|phrase| name.contains(phrase))).map(Entry::class)
}
