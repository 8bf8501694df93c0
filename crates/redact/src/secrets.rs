//! The distinct values that were found in one recording, and their markers.

use std::rc::Rc;

use foldhash::HashMap;

use crate::{policy::Ruleset, prose, rule::Rule, shapes, steps::Document};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SecretId(u32);

/// Where a value is also removed with nothing to mark it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// It is short or common, so its other uses are more likely chance.
    Nowhere,
    /// Between word boundaries, and not in styles or names in markup.
    AsWord,
    /// Also within words, but not in the names and styles that lay out a page.
    InContent,
    Anywhere,
}

pub(crate) struct Secret {
    pub(crate) value: Rc<str>,
    pub(crate) rule: Rule,
    pub(crate) reach: Reach,
    pub(crate) number: Option<u32>,
    /// False for one that only another recording of the session has shown.
    pub(crate) is_met: bool,
}

#[derive(Default)]
pub(crate) struct Secrets {
    all: Vec<Secret>,
    by_value: HashMap<Rc<str>, SecretId>,
    last_numbers: HashMap<Rule, u32>,
    /// No earlier redaction of this recording gave a higher number.
    numbered_before: u32,
    /// So many of the first come from the recording's session.
    recalled: usize,
    is_read_again: bool,
}

impl Secrets {
    pub(crate) fn numbered_after(numbered_before: u32) -> Self {
        Self { numbered_before, ..Self::default() }
    }

    /// For texts that have no report: a new marker must not repeat one that an earlier pass left.
    pub(crate) fn after_markers_in(documents: &[Document<'_>]) -> Self {
        let number = |after_hash: &str| {
            let digits = after_hash.bytes().take(6).take_while(u8::is_ascii_digit).count();
            after_hash[digits..].starts_with(']').then(|| after_hash[..digits].parse().ok())?
        };
        let numbers = documents.iter().flat_map(|document| document.text.split('#').skip(1)).filter_map(number);
        Self { is_read_again: true, ..Self::numbered_after(numbers.max().unwrap_or_default()) }
    }

    pub(crate) fn add(&mut self, value: &str, rule: Rule) -> SecretId {
        if let Some(id) = self.by_value.get(value) {
            let secret = &mut self.all[id.0 as usize];
            secret.is_met = true;
            let reach = if rule == secret.rule { secret.reach } else { Reach::of(value, rule) };
            if reach > secret.reach {
                (secret.reach, secret.rule) = (reach, rule);
            }
            return *id;
        }
        let (id, value) = (SecretId(self.all.len() as u32), Rc::<str>::from(value));
        self.by_value.insert(value.clone(), id);
        self.all.push(Secret { reach: Reach::of(&value, rule), value, rule, number: None, is_met: true });
        id
    }

    pub(crate) fn recall(&mut self, value: &str, rule: Rule, number: u32) -> SecretId {
        let id = self.add(value, rule);
        let secret = &mut self.all[id.0 as usize];
        (secret.number, secret.is_met) = (Some(number), false);
        self.recalled = self.all.len();
        id
    }

    /// By an earlier pass over this recording.
    pub(crate) fn may_have_been_removed(&self, id: SecretId) -> bool {
        self.is_read_again && (id.0 as usize) < self.recalled
    }

    pub(crate) fn number_after(&mut self, rule: Rule, last: u32) {
        self.last_numbers.insert(rule, last.max(self.numbered_before));
    }

    pub(crate) fn last_numbers(&self) -> impl Iterator<Item = (Rule, u32)> {
        self.last_numbers.iter().map(|(rule, last)| (*rule, *last))
    }

    pub(crate) fn number_those_that_echo(&mut self) {
        for index in 0..self.all.len() {
            if self.all[index].reach != Reach::Nowhere {
                self.number(index);
            }
        }
    }

    fn number(&mut self, index: usize) -> u32 {
        let secret = &mut self.all[index];
        *secret.number.get_or_insert_with(|| {
            let last = self.last_numbers.entry(secret.rule).or_insert(self.numbered_before);
            *last += 1;
            *last
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.all.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (SecretId, &Secret)> {
        (0..).map(SecretId).zip(&self.all)
    }

    /// `[email#2]`. A bare `#` would end a URL, so it is escaped once for each layer of URL around it.
    pub(crate) fn marker(&mut self, id: SecretId, url_layers: u8, rules: &Ruleset) -> String {
        let number = self.number(id.0 as usize);
        let secret = &mut self.all[id.0 as usize];
        secret.is_met = true;
        let hash = match url_layers {
            0 => "#".into(),
            layers => format!("%{}23", "25".repeat(usize::from(layers - 1))),
        };
        format!("[{}{hash}{number}]", rules.name(secret.rule))
    }
}

impl Reach {
    pub(crate) fn of(value: &str, rule: Rule) -> Self {
        let length = value.len();
        let within = |least: usize, reach| if length >= least { reach } else { Self::Nowhere };
        if length < if rule == Rule::Name { 3 } else { 5 }
            || shapes::is_common_word(value)
            || shapes::holds_placeholder(value)
        {
            return Self::Nowhere;
        }
        let has_digit = shapes::digit_count(value) > 0;
        let is_wordlike = value.bytes().all(|byte| byte.is_ascii_digit())
            || value.bytes().all(|byte| byte.is_ascii_alphabetic() || b" -_".contains(&byte));
        match rule {
            Rule::Cookie if shapes::is_opaque(value) || shapes::is_uuid(value) => Self::Anywhere,
            Rule::HiddenField if shapes::is_opaque(value) && !shapes::is_uuid(value) => Self::InContent,
            Rule::Password | Rule::Token | Rule::PrivateKey | Rule::Custom(_) => match () {
                () if shapes::is_opaque(value) || length >= 8 && !is_wordlike => Self::Anywhere,
                () if shapes::is_message(value) => Self::Nowhere,
                () => within(if rule == Rule::Token { 10 } else { 6 }, Self::AsWord),
            },
            Rule::OneTimeCode if has_digit => within(6, Self::AsWord),
            Rule::Email if value.contains('@') || length >= 8 && !is_wordlike => Self::AsWord,
            Rule::Name if shapes::is_message(value) => Self::Nowhere,
            Rule::Name
                if value.contains(' ') && !prose::is_name_of_thing(value)
                    || !prose::telling_parts(value).is_empty() =>
            {
                Self::AsWord
            }
            Rule::Medical if !shapes::is_message(value) => within(8, Self::AsWord),
            Rule::Address if has_digit => within(7, Self::AsWord),
            Rule::Card | Rule::Iban | Rule::Phone | Rule::GovernmentId | Rule::Financial | Rule::BirthDate
                if has_digit =>
            {
                within(8, Self::AsWord)
            }
            _ => Self::Nowhere,
        }
    }
}
