//! What the engine carries from one recording of a session to the others.
//!
//! Each recording starts with its page, so this holds only what the page does not show: the secrets, and what its
//! fields and elements once were. It only grows, so the recordings may come in any order.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::BuildHasher,
};

use foldhash::quality::FixedState;
use playhead_model::{Invalid, Json, json, limits::MIB};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Imprint,
    page::{Fragment, Page},
    policy::{Hiding, Ruleset},
    rule::Rule,
    scan::Scanner,
    secrets::{Reach, SecretId, Secrets},
};

const MOST_BYTES: usize = 8 * MIB;
/// Past this, a secret that cannot echo is not kept just for its marker's number.
const MOST_FOR_NUMBERS: usize = 10_000;
const MOST_FRAGMENTS: usize = 1000;
const MOST_PLAIN_FIELDS: usize = 10_000;

/// It holds secrets, and so is stored only sealed. Rules go by name, since a policy may change between recordings.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Knowledge {
    secrets: BTreeMap<String, Known>,
    last_numbers: BTreeMap<String, u32>,
    field_names: BTreeMap<String, Option<String>>,
    /// By identity. `None` for a plain field.
    fields: BTreeMap<String, Option<String>>,
    /// Elements that a selector matched only for a time.
    hidden: BTreeMap<String, Hiding>,
    fragments: BTreeSet<Fragment>,
    /// A hash of the whole after each recording that had news for all.
    #[serde(default)]
    stages: Vec<u64>,
    /// The number of the last stage that brought more than secrets.
    #[serde(default)]
    reshaped_in: usize,
    #[serde(skip)]
    news: News,
    /// Of the recording that the engine has just read.
    #[serde(skip)]
    pub(crate) imprint: Option<Imprint>,
}

/// A secret's rule, its marker's number, and the number of the stage that brought it.
#[derive(Clone, Serialize, Deserialize)]
struct Known(String, u32, #[serde(default)] usize);

/// How far a session's knowledge had come. The hash tells it from knowledge that a restore or the session's end has undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    number: usize,
    hash: Option<u64>,
}

/// What a recording added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    #[default]
    None,
    ForLater,
    /// The recordings that were sanitized before may have to lose more.
    ForAll,
}

impl Knowledge {
    pub fn parse(text: &[u8]) -> Result<Self, Invalid> {
        json::parse(text)
    }

    pub fn to_json(&self) -> Result<Json, Error> {
        Some(Json::of(self)).filter(|it| it.as_bytes().len() <= MOST_BYTES).ok_or(Error::TooManySecrets)
    }

    /// Since it was parsed.
    pub fn news(&self) -> News {
        self.news
    }

    pub fn stage(&self) -> Stage {
        self.stage_numbered(self.stages.len())
    }

    /// Of the recording that the engine has just read. A very large one has none.
    pub fn take_imprint(&mut self) -> Option<Imprint> {
        self.imprint.take()
    }

    /// All the secrets as a second reading has them, and which are new.
    pub(crate) fn secrets_since(&self, stage: Stage, rules: &Ruleset) -> Option<(Secrets, impl Fn(SecretId) -> bool)> {
        if self.stage_numbered(stage.number) != stage || self.reshaped_in > stage.number {
            return None;
        }
        let mut secrets = Secrets::after_markers_in(&[]);
        let recalled = self.recall(&mut secrets, rules).into_iter();
        let new: BTreeSet<_> = recalled.filter(|(_, since)| *since > stage.number).map(|(id, _)| id).collect();
        Some((secrets, move |id| new.contains(&id)))
    }

    fn stage_numbered(&self, number: usize) -> Stage {
        Stage { number, hash: number.checked_sub(1).and_then(|place| self.stages.get(place).copied()) }
    }

    /// Gives each with the number of its stage.
    fn recall(&self, secrets: &mut Secrets, rules: &Ruleset) -> Vec<(SecretId, usize)> {
        let kept = self.secrets.iter().filter(|(value, _)| !rules.allows(value));
        kept.filter_map(|(value, Known(rule, number, stage))| {
            Some((secrets.recall(value, rules.named(rule)?, *number), *stage))
        })
        .collect()
    }

    pub(crate) fn fragments(&self) -> &BTreeSet<Fragment> {
        &self.fragments
    }

    /// Call it before the page is settled.
    pub(crate) fn teach(&self, scanner: &mut Scanner<'_>, page: &mut Page) {
        let rules = scanner.rules;
        self.recall(&mut scanner.secrets, rules);
        for (rule, last) in &self.last_numbers {
            rules.named(rule).into_iter().for_each(|rule| scanner.secrets.number_after(rule, *last));
        }
        for (name, rule) in &self.field_names {
            scanner.fields.note(name, rule.as_deref().and_then(|rule| rules.named(rule)));
        }
        page.recall_fields(|identity| rules.named(self.fields.get(identity)?.as_deref()?));
        page.hidden.recall(|element| self.hidden.get(element).copied());
    }

    pub(crate) fn learn(&mut self, scanner: &mut Scanner<'_>, page: &Page, fragments: Vec<Fragment>) {
        self.learn_of_page(scanner, page, fragments);
        if self.news == News::ForAll {
            self.reshaped_in = self.stages.len() + 1;
        }
        self.learn_secrets(scanner);
        if self.news == News::ForAll {
            self.stages.push(FixedState::default().hash_one(Json::of(self).as_bytes()));
        }
    }

    fn learn_of_page(&mut self, scanner: &Scanner<'_>, page: &Page, fragments: Vec<Fragment>) {
        let rules = scanner.rules;
        for (name, rule) in scanner.fields.iter() {
            let rule = name_of(rule, rules);
            let is_sensitive = rule.is_some();
            if self.field_names.insert(name.into(), rule.clone()) != Some(rule) {
                self.note(is_sensitive);
            }
        }
        for (identity, rule) in page.fields_with_values(rules) {
            self.learn_field(identity, name_of(rule, rules));
        }
        for (element, hiding) in page.hidden.for_a_time() {
            if self.hidden.get(element) < Some(hiding) {
                self.hidden.insert(element.clone(), *hiding);
                self.note(true);
            }
        }
        for fragment in fragments {
            if self.fragments.len() < MOST_FRAGMENTS && self.fragments.insert(fragment) {
                self.note(true);
            }
        }
    }

    fn learn_secrets(&mut self, scanner: &mut Scanner<'_>) {
        let rules = scanner.rules;
        // So that an echo has the same marker in every recording.
        scanner.secrets.number_those_that_echo();
        for (_, secret) in scanner.secrets.iter().filter(|(_, secret)| secret.is_met) {
            let (echoes, rule) = (secret.reach != Reach::Nowhere, rules.name(secret.rule));
            let Some(number) = secret.number.filter(|_| echoes || self.secrets.len() < MOST_FOR_NUMBERS) else {
                continue;
            };
            if self.secrets.get(&*secret.value).is_none_or(|Known(known, ..)| known != rule) {
                self.secrets.insert(secret.value.to_string(), Known(rule.into(), number, self.stages.len() + 1));
                self.note(echoes);
            }
        }
        for (rule, last) in scanner.secrets.last_numbers() {
            if self.last_numbers.insert(rules.name(rule).into(), last) != Some(last) {
                self.note(false);
            }
        }
    }

    /// A field that is sensitive from its first sight changes nothing in earlier recordings.
    fn learn_field(&mut self, identity: String, rule: Option<String>) {
        let is_full = self.fields.len() >= MOST_PLAIN_FIELDS;
        let was_plain = match (self.fields.get(&identity), &rule) {
            (Some(Some(_)), _) | (Some(None), None) => return,
            (None, None) if is_full => return,
            (known, _) => known.is_some() || is_full,
        };
        self.note(was_plain);
        self.fields.insert(identity, rule);
    }

    fn note(&mut self, reaches_back: bool) {
        self.news = self.news.max(if reaches_back { News::ForAll } else { News::ForLater });
    }
}

fn name_of(rule: Option<Rule>, rules: &Ruleset) -> Option<String> {
    rule.map(|rule| rules.name(rule).into())
}
