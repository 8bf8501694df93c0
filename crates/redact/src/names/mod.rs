//! The first layer: what a key, header, parameter or label says about the value that it names.
//!
//! The last words decide, as in English: a `csrfToken` is a token, and a `tokenCount` is a count.

mod class;
mod fields;
mod recent;
mod vocabulary;
mod words;

use std::borrow::Cow;

pub(crate) use class::{Class, When, is_value_of};
pub(crate) use fields::FieldNames;
pub(crate) use vocabulary::VOCABULARY;
use vocabulary::{Meaning, meaning};
use words::Words;

use crate::{chance, policy::Ruleset, rule::Rule, shapes};

const LONGEST_PHRASE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Key,
    /// In a query or a form, where short names such as `code` carry credentials.
    Parameter,
    /// The words before a colon.
    Prose,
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
    let words = Words::of(name);
    [words.last(), words.whole()].into_iter().any(|phrase| meaning(phrase) == Some(Meaning::Descriptor))
}

/// Whether the text is itself what a field of this rule would be called.
fn is_field_name(text: &str, rule: Rule) -> bool {
    let is_wording = text.len() <= 30 && text.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    is_wording && class_of(Words::of(text).whole()).is_some_and(|class| class.rule == rule)
}

fn speaks_of_credential(text: &str) -> bool {
    let words = Words::of(&spelled_out(text));
    (1..=words.count())
        .any(|end| matches!(phrase_before(&words, end), Some(Meaning::Ends(class)) if class.rule.is_credential()))
}

pub(crate) fn is_identifier(name: &str) -> bool {
    VOCABULARY.identifiers.has(Words::of(name).last())
}

/// Whether it is that of a mail's header whose values look like addresses.
pub(crate) fn is_message_id(name: &str) -> bool {
    matches!(Words::of(name).whole(), b"messageid" | b"msgid" | b"inreplyto")
}

/// Whether the text is how a form would caption a sensitive field, such as "First name".
pub(crate) fn is_caption(text: &str) -> bool {
    let is_wording = text.len() <= 40
        && text.starts_with(char::is_uppercase)
        && text.chars().all(|it| it.is_alphabetic() || " ()".contains(it));
    let words = || Words::of(&spelled_out(text));
    is_wording && (text.contains(" password") || matches!(meaning(words().whole()), Some(Meaning::Ends(_))))
}

pub(crate) fn is_bare_name(text: &str) -> bool {
    let words = Words::of(&spelled_out(text));
    let is_remark = words.count() == 2 && matches!(words.last(), b"required" | b"optional");
    (words.count() == 1 || is_remark) && VOCABULARY.bare_names.has(words.word(0))
}

/// Whether a label such as "Product name" says whose name a field holds.
pub(crate) fn names_a_thing(label: &str) -> bool {
    let words = Words::of(label);
    words.count() > 1 && words.last() == b"name" && !VOCABULARY.people.has(words.word(words.count() - 2))
}

/// [`Words`] takes every byte beyond ASCII for a lower-case letter.
fn spelled_out(label: &str) -> Cow<'_, str> {
    let label = &label[..label.floor_char_boundary(100)];
    let plain = |character: char| if character.is_alphanumeric() { character } else { ' ' };
    // The name of a rule in an earlier pass's marker is no word of the page.
    if let Some((at, length)) =
        label.match_indices('[').find_map(|(at, _)| Some((at, shapes::marker_length(&label[at..])?)))
    {
        return format!("{} {}", spelled_out(&label[..at]), spelled_out(&label[at + length..])).into();
    }
    if label.is_ascii() { label.into() } else { label.to_lowercase().chars().map(plain).collect() }
}

impl Ruleset {
    pub(crate) fn classify(&self, name: &str, place: Place) -> Option<Class> {
        if let Some(listed) = self.listed_name(name) {
            return listed.map(Class::always);
        }
        recent::or_else(name, place, by_vocabulary).filter(|class| self.is_on(class.rule))
    }

    /// For a form field's `name` or `id`. Whatever is typed there is masked, so no value is asked for.
    pub(crate) fn classify_field_name(&self, name: &str) -> Option<Rule> {
        if let Some(listed) = self.listed_name(name) {
            return listed;
        }
        let words = Words::of(name);
        let rule = match (words.count(), words.last()) {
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
        let words = Words::of(&spelled_out(label));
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
        let rule = (1..=words.count()).rev().filter(|end| names_field(*end)).find_map(phrase_ending_at);
        let rule = rule.or_else(|| is_bare_name(label).then_some(Rule::Name));
        rule.or_else(|| Some(vocabulary::unspaced(label)?.rule)).filter(|rule| self.is_on(*rule))
    }

    /// For the few words before a value that the page shows.
    pub(crate) fn classify_caption(&self, caption: &str) -> Option<Class> {
        let class =
            self.classify(&spelled_out(caption), Place::Prose).filter(|_| caption.split_whitespace().count() <= 5)?;
        (!matches!(class.when, When::OneWord | When::NotMessage | When::CookieList)).then_some(class)
    }

    /// For a long value whose name the vocabulary does not know.
    pub(crate) fn classify_by_shape(&self, name: &str, value: &str) -> Option<Class> {
        (chance::is_unnamed_key(value) && self.may_name_key(name)).then_some(Class::UNNAMED_KEY)
    }

    /// For an environment variable that the vocabulary does not know. What is random there is nearly always a key.
    pub(crate) fn classify_variable(&self, name: &str) -> Option<Class> {
        self.may_name_key(name).then_some(Class { rule: Rule::Token, when: When::Long })
    }

    fn may_name_key(&self, name: &str) -> bool {
        let words = Words::of(name);
        let is_harmless = matches!(phrase_before(&words, words.count()), Some(Meaning::Descriptor | Meaning::Harmless));
        !is_harmless
            && !VOCABULARY.identifiers.has(words.last())
            && words.last() != b"hash"
            && self.listed_name(name).is_none()
    }
}

/// Whether an object under this key describes a person, so that its `name` is a person's.
pub(crate) fn is_person(key: &str) -> bool {
    ends_in(key, |noun| VOCABULARY.people.has(noun))
}

/// Whether what stands under this key is a person more often than not.
pub(crate) fn is_role(key: &str) -> bool {
    ends_in(key, |noun| VOCABULARY.roles.has(noun))
}

fn ends_in(key: &str, is_noun: impl Fn(&[u8]) -> bool) -> bool {
    let words = Words::of(key);
    let has_filler = words.count() > 1 && matches!(words.last(), b"details" | b"info" | b"data");
    let noun = if has_filler { words.word(words.count() - 2) } else { words.last() };
    is_noun(noun) || noun.strip_suffix(b"s").is_some_and(is_noun)
}

/// Whether an object under this key holds messages about fields, and not their values.
pub(crate) fn holds_messages(key: &str) -> bool {
    let nouns = ["error", "message", "label", "placeholder", "translation", "locale", "string"];
    key == "i18n" || ends_in(key, |noun| nouns.iter().any(|known| known.as_bytes() == noun))
}

fn rule_of_field(class: Class) -> Option<Rule> {
    (!matches!(class.when, When::Opaque | When::Random | When::Code)).then_some(class.rule)
}

fn by_vocabulary(name: &str, place: Place) -> Option<Class> {
    let words = Words::of(name);
    let class = by_ending(&words, place).or_else(|| (place != Place::Prose).then(|| by_any_word(&words))?);
    let class = class.or_else(|| vocabulary::unspaced(name))?;
    let names_message = words.count() > 1 && VOCABULARY.message_starts.has(words.word(0));
    Some(if names_message { class.among_messages() } else { class })
}

fn by_ending(words: &Words, place: Place) -> Option<Class> {
    for end in (1..=words.count()).rev() {
        match phrase_before(words, end) {
            Some(Meaning::Ends(class)) if class.when == When::Random && place == Place::Parameter && end == 1 => {
                return Some(Class { when: When::Opaque, ..class });
            }
            // `token_key` says more by its other word.
            Some(Meaning::Ends(class)) if class.when == When::Random => return by_any_word(words).or(Some(class)),
            Some(Meaning::Ends(class)) => return Some(class),
            Some(Meaning::Parameter(class)) => return (place == Place::Parameter && end == 1).then_some(class),
            Some(Meaning::Filler) => {}
            Some(Meaning::Harmless | Meaning::Descriptor) => return None,
            None => {
                let suffix = VOCABULARY.suffixes.iter().find(|it| words.word(end - 1).ends_with(it.as_bytes()))?;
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
    let class = class_of(phrases.find(|phrase| VOCABULARY.anywhere.has(phrase))?)?;
    Some(Class { when: if class.rule == Rule::Password { When::NotMessage } else { When::Secretlike }, ..class })
}

fn class_of(phrase: &[u8]) -> Option<Class> {
    match meaning(phrase)? {
        Meaning::Ends(class) => Some(class),
        _ => None,
    }
}
