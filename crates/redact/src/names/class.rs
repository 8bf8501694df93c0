//! What a name makes of its value, and what the value must look like for that to count.

use super::{is_caption, is_descriptor, is_field_name, speaks_of_credential, words::Words};
use crate::{chance, prose, rule::Rule, shapes};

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
    /// No message, and without a space.
    OneWord,
    Secretlike,
    /// What a person may have chosen as a password: no word of the page's, and no short number.
    Chosen,
    Opaque,
    /// Opaque, and no UUID.
    Drawn,
    /// The same, and as long as keys are.
    Long,
    /// Long, and with no word in it.
    Random,
    /// A key by its shape alone.
    Unnamed,
    /// Opaque, or the digits of a one-time code.
    Code,
    PersonName,
    /// Anything but what is plainly the name of a thing.
    NotThing,
    Numbered,
    Digits(u8),
    Mailbox,
    Spaced,
    Postcode,
    /// Always, and the value may be a list of cookies, whose names stay.
    CookieList,
}

impl Class {
    pub(crate) const UNNAMED_KEY: Self = Self { rule: Rule::Token, when: When::Unnamed };

    pub(crate) const fn always(rule: Rule) -> Self {
        Self { rule, when: When::Always }
    }

    pub(crate) fn fits(self, value: &str) -> bool {
        // Translations file a field's caption under its name, and `full_name` may be a repository's.
        if is_caption(value) || self.rule == Rule::Name && value.contains('/') && !value.contains(' ') {
            return false;
        }
        // So does a table's description with the name of a column.
        if !self.rule.is_credential() && is_field_name(value, self.rule) || self.is_wording(value) {
            return false;
        }
        match self.when {
            When::Always | When::CookieList => true,
            When::OneWord => !value.trim().contains(' ') && !shapes::is_common_word(value),
            When::Random => {
                shapes::is_random(value)
                    || value.len() >= 20
                        && value.bytes().all(|it| it.is_ascii_alphanumeric())
                        && shapes::is_opaque(value)
            }
            When::Unnamed => chance::is_unnamed_key(value),
            When::Code => shapes::is_opaque(value) || shapes::is_one_time_code(value),
            When::PersonName => shapes::is_person_name(value),
            When::NotThing => !prose::is_name_of_thing(value),
            When::Numbered => shapes::digit_count(value) > 0 && !value.contains(['.', '/']),
            When::NotMessage => !shapes::is_message(value) && !shapes::is_common_word(value),
            When::Secretlike => shapes::looks_secret(value) && (self.rule != Rule::Token || value.len() >= 8),
            When::Chosen => {
                value.len() >= 6
                    && !value.contains("://")
                    && !shapes::is_common_word(value)
                    && !shapes::is_message(value)
            }
            When::Opaque => shapes::is_opaque(value),
            When::Long => value.len() >= 20 && chance::is_key(value),
            When::Drawn => chance::is_key(value),
            When::Digits(least) => shapes::digit_count(value) >= usize::from(least) && is_mostly_digits(value),
            When::Mailbox => value.contains('@') && !value.contains(char::is_whitespace),
            When::Spaced => value.trim().contains(' ') && shapes::digit_count(value) > 0,
            When::Postcode => value.len() <= 10 && shapes::digit_count(value) > 0 && !value.contains('.'),
        }
    }

    /// Whether the value is a label or a form's markup, filed under the field's name.
    fn is_wording(self, value: &str) -> bool {
        let is_words = || {
            value.starts_with(char::is_uppercase)
                && value.contains(' ')
                && value.chars().all(|it| it.is_alphabetic() || " ,.'’!?()".contains(it))
        };
        let has_scheme =
            || value.split(' ').count() == 2 && ["Bearer ", "Basic ", "Token "].iter().any(|it| value.starts_with(it));
        match self.rule {
            Rule::Token | Rule::PrivateKey => {
                is_words()
                    && !has_scheme()
                    && value.split(' ').all(|word| word.len() < 16)
                    && speaks_of_credential(value)
            }
            Rule::Password => is_words() && speaks_of_credential(value),
            _ => ["<input ", "<div class=", "<select ", "<textarea "].iter().any(|tag| value.starts_with(tag)),
        }
    }

    /// Whether the name says little, and the value's shape decides.
    pub(crate) fn is_guess(self) -> bool {
        matches!(
            self.when,
            When::Opaque | When::Secretlike | When::Random | When::Unnamed | When::Code | When::PersonName
        )
    }

    /// `SMTP_PASS=` and `MAILER_KEY=` leave less doubt than the same words elsewhere.
    pub(crate) fn of_variable(self) -> Self {
        match self.when {
            When::Secretlike if self.rule == Rule::Password => Self { when: When::NotMessage, ..self },
            When::Random => Self { when: When::Opaque, ..self },
            _ => self,
        }
    }

    /// For a name that more likely stands for a message about the field than for its value.
    pub(crate) fn among_messages(self) -> Self {
        match self.when {
            When::Always if self.rule.is_credential() => Self { when: When::OneWord, ..self },
            When::Always => Self { when: When::NotMessage, ..self },
            _ => self,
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

    /// For a name in a script, whose strings are nearly all labels and constants.
    pub(crate) fn in_script(self) -> Self {
        match (self.rule, self.when) {
            (Rule::Password, When::Always) => Self { when: When::OneWord, ..self },
            (Rule::Name, When::Always) => Self { when: When::NotThing, ..self },
            _ => self.doubted(),
        }
    }

    /// The class of a member that has none of its own, in an object of this class.
    pub(crate) fn of_member(self, name: &str) -> Option<Self> {
        let words = Words::of(name);
        match (self.rule, words.whole()) {
            (Rule::Card, b"number" | b"num" | b"no") => Some(Self { when: When::Digits(4), ..self }),
            (Rule::Card | Rule::Address, b"name" | b"holder") => Some(Self::always(Rule::Name)),
            (Rule::Card, b"exp" | b"expiry" | b"expiration" | b"expires" | b"month" | b"year" | b"code") => {
                Some(Self::always(Rule::CardDetail))
            }
            (Rule::Card, _) | (Rule::Address, b"countrycode" | b"region") => None,
            (Rule::Medical, b"name" | b"description" | b"title") => Some(self),
            _ if is_descriptor(name) => None,
            (Rule::Cookie, b"value") => Some(Self::always(Rule::Cookie)),
            _ => match self.when {
                _ if self.is_guess() => None,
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

/// Whether the text after a caption is its value, and not a hint, a button or another caption.
pub(crate) fn is_value_of(class: Class, text: &str) -> bool {
    if class.is_guess() {
        return class.fits(text) && is_value_of(Class::always(class.rule), text) && !shapes::is_uuid(text);
    }
    let rule = class.rule;
    let (digits, words) = (shapes::digit_count(text), text.split_whitespace().count());
    let is_mostly_digits = text.bytes().filter(u8::is_ascii_lowercase).count() <= digits;
    let is_wording = text.contains(char::is_alphabetic)
        && !shapes::is_common_word(text)
        && !is_caption(text)
        && !is_field_name(text, rule);
    !shapes::is_message(text)
        && !text.ends_with([':', '?'])
        && match rule {
            Rule::Name => {
                is_wording
                    && digits == 0
                    && words <= 6
                    && !text.starts_with(char::is_lowercase)
                    && !prose::is_name_of_thing(text)
            }
            Rule::Medical | Rule::Custom(_) => (is_wording || digits > 0) && text.len() > 3,
            Rule::Address => digits > 0 && (words > 1 || text.len() <= 8) && words <= 14,
            Rule::BirthDate => digits >= 4 && words <= 5,
            Rule::Email => text.contains('@'),
            _ if rule.is_credential() => text.len() >= 8 && shapes::looks_secret(text) && !shapes::is_date(text),
            Rule::Card | Rule::Iban | Rule::Phone | Rule::GovernmentId => {
                digits >= 6 && is_mostly_digits && !shapes::is_date(text)
            }
            _ => digits >= 3 && is_mostly_digits && !shapes::is_date(text),
        }
}
