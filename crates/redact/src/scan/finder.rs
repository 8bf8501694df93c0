//! Takes what the detectors report about one text, and applies the policy to it.

use std::ops::Range;

use super::{cookies, view};
use crate::{
    hit::{Hit, Replacement},
    names::{Class, FieldNames, Place, When},
    patterns::tokens,
    policy::Ruleset,
    rule::Rule,
    secrets::Secrets,
    shapes,
};

const SCHEMES: &[&str] = &["bearer", "basic", "token", "digest", "negotiate", "ntlm", "dpop", "apikey", "oauth", "bot"];

pub(crate) struct Finder<'a> {
    pub(crate) text: &'a str,
    pub(crate) rules: &'a Ruleset,
    pub(super) fields: &'a FieldNames,
    pub(super) secrets: &'a mut Secrets,
    pub(super) hits: &'a mut Vec<Hit>,
}

impl Finder<'_> {
    pub(crate) fn remove(&mut self, range: Range<usize>, rule: Rule) {
        self.remove_value(range.clone(), rule, &self.text[range]);
    }

    /// For a value that may be percent-encoded.
    pub(crate) fn remove_encoded(&mut self, range: Range<usize>, rule: Rule, encoded: &str) {
        self.remove_value(range, rule, &view::percent_decoded(encoded, false));
    }

    /// `value` is what the range spells.
    pub(crate) fn remove_value(&mut self, range: Range<usize>, rule: Rule, value: &str) {
        if self.counts(value, rule) {
            let secret = self.secrets.add(value, rule);
            self.hits.push(Hit { range, rule, with: Replacement::Marker { secret, url_layers: 0 } });
        }
    }

    /// Notes a secret, so that its echoes are found.
    pub(crate) fn learn(&mut self, value: &str, rule: Rule) -> bool {
        self.counts(value, rule).then(|| self.secrets.add(value, rule)).is_some()
    }

    /// Removes the value of a name, less what only frames it. False if the value is not what the name suggests.
    pub(crate) fn remove_named(&mut self, range: Range<usize>, class: Class, value: &str) -> bool {
        let spelled = &self.text[range.clone()];
        if !class.fits(value) {
            return false;
        }
        if class.when == When::CookieList && spelled.contains('=') {
            cookies::find(self, range);
            return true;
        }
        let scheme =
            spelled.split_once(' ').filter(|(scheme, _)| SCHEMES.iter().any(|it| it.eq_ignore_ascii_case(scheme)));
        match scheme.filter(|_| class.rule == Rule::Token) {
            Some((_, credential)) => {
                let credential = credential.trim_start();
                if let Some(password) = tokens::basic_password(credential) {
                    self.learn(&password, Rule::Password);
                }
                self.remove(range.end - credential.len()..range.end, class.rule);
            }
            None => self.remove_value(range, class.rule, value),
        }
        true
    }

    /// By the vocabulary, or else by the field that has this name.
    pub(super) fn classify_parameter(&self, name: &str) -> Option<Class> {
        self.rules.classify(name, Place::Parameter).or_else(|| self.fields.classify(name))
    }

    fn counts(&self, value: &str, rule: Rule) -> bool {
        self.rules.is_on(rule) && !shapes::is_placeholder(value) && !self.rules.allows(value)
    }
}
