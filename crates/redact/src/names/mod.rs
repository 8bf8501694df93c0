//! The first layer: what a key, header, parameter or label says about the value that it names.
//!
//! The last words decide, as in English: a `csrfToken` is a token, and a `tokenCount` is a count.

mod vocabulary;
mod words;

use vocabulary::{Meaning, meaning};
use words::Words;

use crate::{policy::Ruleset, rule::Rule, shapes};

const LONGEST_PHRASE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub(crate) rule: Rule,
    pub(crate) when: When,
}

/// What a value must look like before its name counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Always,
    NotMessage,
    Secretlike,
    Opaque,
    Digits(u8),
    Mailbox,
    Spaced,
    Postcode,
    /// Always, and the value may be a list of cookies, whose names stay.
    CookieList,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Key,
    /// In a query or a form, where short names such as `code` carry credentials.
    Parameter,
    /// The words before a colon.
    Prose,
}

impl Class {
    pub(crate) const fn always(rule: Rule) -> Self {
        Self { rule, when: When::Always }
    }

    pub(crate) fn fits(self, value: &str) -> bool {
        match self.when {
            When::Always | When::CookieList => true,
            When::NotMessage => !shapes::is_message(value) && !shapes::is_common_word(value),
            When::Secretlike => shapes::looks_secret(value),
            When::Opaque => shapes::is_opaque(value),
            When::Digits(least) => shapes::digit_count(value) >= usize::from(least) && is_mostly_digits(value),
            When::Mailbox => value.contains('@') && !value.contains(char::is_whitespace),
            When::Spaced => value.trim().contains(' ') && shapes::digit_count(value) > 0,
            When::Postcode => value.len() <= 10 && shapes::digit_count(value) > 0 && !value.contains('.'),
        }
    }

    /// For names that were only guessed to be names.
    pub(crate) fn doubted(self) -> Self {
        let when = match self.when {
            When::Always | When::NotMessage if self.rule.is_credential() || self.rule == Rule::OneTimeCode => {
                When::Secretlike
            }
            When::Always => When::NotMessage,
            When::CookieList => When::Opaque,
            when => when,
        };
        Self { when, ..self }
    }

    /// The class of a member that has none of its own, in an object of this class.
    pub(crate) fn of_member(self, name: &str) -> Option<Self> {
        let words = Words::of(name);
        let is_descriptor = meaning(words.last()) == Some(Meaning::Descriptor);
        match (self.rule, words.whole()) {
            (Rule::Card, b"number" | b"num" | b"no") => Some(Self { when: When::Digits(4), ..self }),
            (Rule::Card | Rule::Address, b"name" | b"holder") => Some(Self::always(Rule::Name)),
            (Rule::Card, b"exp" | b"expiry" | b"expiration" | b"expires" | b"month" | b"year" | b"code") => {
                Some(Self::always(Rule::CardDetail))
            }
            (Rule::Card, _) | (Rule::Address, b"countrycode" | b"region") => None,
            (Rule::Medical, b"name" | b"description" | b"title") => Some(self),
            _ if is_descriptor => None,
            (Rule::Cookie, b"value") => Some(Self::always(Rule::Cookie)),
            _ => match self.when {
                When::Opaque | When::Secretlike => None,
                When::Always | When::CookieList | When::Spaced => Some(Self { when: When::NotMessage, ..self }),
                _ => Some(self),
            },
        }
    }
}

/// Numbers and codes, as opposed to text that has a digit in it.
fn is_mostly_digits(value: &str) -> bool {
    let letters = value.bytes().filter(u8::is_ascii_lowercase).count();
    !value.contains("://") && !shapes::is_uuid(value) && letters <= shapes::digit_count(value) + 4
}

/// A name as policies list it: `employee_number` also covers `employeeNumber`.
pub(crate) fn normalized(name: &str) -> Vec<u8> {
    name.bytes()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .map(|it| it.to_ascii_lowercase())
        .collect()
}

/// Whether the name is that of something about a value, such as its id or its size.
pub(crate) fn is_descriptor(name: &str) -> bool {
    meaning(Words::of(name).last()) == Some(Meaning::Descriptor)
}

impl Ruleset {
    pub(crate) fn classify(&self, name: &str, place: Place) -> Option<Class> {
        if let Some(listed) = self.listed_name(name) {
            return listed.map(Class::always);
        }
        let words = Words::of(name);
        let class = by_ending(&words, place).or_else(|| (place != Place::Prose).then(|| by_any_word(&words))?)?;
        let names_message = words.count() > 1 && is_among(vocabulary::MESSAGE_STARTS, words.word(0));
        let when = if names_message && class.when == When::Always { When::NotMessage } else { class.when };
        self.is_on(class.rule).then_some(Class { when, ..class })
    }

    /// For a form field's `name` or `id`. Whatever is typed there is masked, so no value is asked for.
    pub(crate) fn classify_field_name(&self, name: &str) -> Option<Rule> {
        if let Some(listed) = self.listed_name(name) {
            return listed;
        }
        let words = Words::of(name);
        let rule = match (words.count(), words.last()) {
            (1, b"name") => Rule::Name,
            (2, b"name") if is_person(&name[..name.trim_end_matches(']').len().saturating_sub(4)]) => Rule::Name,
            _ => by_ending(&words, Place::Key).or_else(|| by_any_word(&words)).and_then(rule_of_field)?,
        };
        self.is_on(rule).then_some(rule)
    }

    /// For the words that a person reads beside a form field.
    pub(crate) fn classify_label(&self, label: &str) -> Option<Rule> {
        if let Some(listed) = self.listed_name(label) {
            return listed;
        }
        let words = Words::of(&label[..label.floor_char_boundary(100)]);
        if words.count() == 0 || matches!(words.word(0), b"search" | b"filter" | b"find") {
            return None;
        }
        let names_field = |end: usize| end == words.count() || meaning(words.word(end)) != Some(Meaning::Descriptor);
        let phrase_ending_at = |end: usize| match phrase_before(&words, end) {
            // In a sentence these are ordinary words.
            Some(Meaning::Ends(class))
                if matches!(class.when, When::Secretlike | When::Digits(12)) && words.count() > 2 =>
            {
                None
            }
            Some(Meaning::Ends(class)) => rule_of_field(class),
            _ => None,
        };
        let rule = match words.whole() {
            b"name" | b"namerequired" | b"nameoptional" => Rule::Name,
            _ => (1..=words.count()).rev().filter(|end| names_field(*end)).find_map(phrase_ending_at)?,
        };
        self.is_on(rule).then_some(rule)
    }
}

/// Whether an object under this key describes a person, so that its `name` is a person's.
pub(crate) fn is_person(key: &str) -> bool {
    const PEOPLE: &[&str] = &[
        "billing",
        "contact",
        "customer",
        "employee",
        "guest",
        "member",
        "passenger",
        "patient",
        "person",
        "profile",
        "recipient",
        "shipping",
        "user",
    ];
    let words = Words::of(key);
    is_among(PEOPLE, words.last()) || words.last().strip_suffix(b"s").is_some_and(|one| is_among(PEOPLE, one))
}

/// Whether an object under this key holds messages about fields, and not their values.
pub(crate) fn holds_messages(key: &str) -> bool {
    matches!(Words::of(key).last(), b"errors" | b"error" | b"messages" | b"labels" | b"translations")
}

fn rule_of_field(class: Class) -> Option<Rule> {
    (class.when != When::Opaque).then_some(class.rule)
}

fn by_ending(words: &Words, place: Place) -> Option<Class> {
    for end in (1..=words.count()).rev() {
        match phrase_before(words, end) {
            Some(Meaning::Ends(class)) => return Some(class),
            Some(Meaning::Parameter(class)) => return (place == Place::Parameter && end == 1).then_some(class),
            Some(Meaning::Filler) => {}
            Some(Meaning::Harmless | Meaning::Descriptor) => return None,
            None => {
                let suffix = vocabulary::SUFFIXES.iter().find(|it| words.word(end - 1).ends_with(it.as_bytes()))?;
                return class_of(suffix.as_bytes());
            }
        }
    }
    None
}

/// The meaning of the longest phrase that ends before word `end`.
fn phrase_before(words: &Words, end: usize) -> Option<Meaning> {
    (end.saturating_sub(LONGEST_PHRASE)..end).find_map(|first| meaning(words.joined(first, end)))
}

fn by_any_word(words: &Words) -> Option<Class> {
    let count = words.count();
    if count < 2 || matches!(phrase_before(words, count), Some(Meaning::Descriptor | Meaning::Harmless)) {
        return None;
    }
    let mut phrases = (0..count - 1).flat_map(|first| [words.word(first), words.joined(first, first + 2)]);
    let class = class_of(phrases.find(|phrase| is_among(vocabulary::ANYWHERE, phrase))?)?;
    Some(Class { when: if class.rule == Rule::Password { When::NotMessage } else { When::Secretlike }, ..class })
}

fn class_of(phrase: &[u8]) -> Option<Class> {
    match meaning(phrase)? {
        Meaning::Ends(class) => Some(class),
        _ => None,
    }
}

fn is_among(list: &[&str], word: &[u8]) -> bool {
    list.iter().any(|known| known.as_bytes() == word)
}
