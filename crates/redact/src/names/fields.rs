//! The names of one recording's sensitive fields. A form sends their values under these names, however odd they are.

use foldhash::HashMap;

use super::{Class, When};
use crate::rule::Rule;

/// `None` for a name that a harmless field has too.
#[derive(Default)]
pub(crate) struct FieldNames(HashMap<String, Option<Rule>>);

impl FieldNames {
    pub(crate) fn note(&mut self, name: &str, rule: Option<Rule>) {
        match self.0.get_mut(name) {
            // A password that is shown, or kept for the next step, lies in a plain field.
            Some(Some(Rule::Password)) => {}
            Some(known) => *known = if rule == Some(Rule::Password) { rule } else { rule.and(*known) },
            None => drop(self.0.insert(name.into(), rule)),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Option<Rule>)> {
        self.0.iter().map(|(name, rule)| (name.as_str(), *rule))
    }

    /// Other things may go by the same name, as a page's number does by `p`. So the value must fit too.
    pub(crate) fn classify(&self, name: &str) -> Option<Class> {
        let rule = (*self.0.get(name)?)?;
        let when = match rule {
            Rule::Password => When::Chosen,
            Rule::Token | Rule::PrivateKey => When::Secretlike,
            Rule::HiddenField => When::Drawn,
            Rule::Email => When::Mailbox,
            Rule::Name => When::PersonName,
            Rule::Address => When::Spaced,
            Rule::CardDetail | Rule::Financial if name.len() > 3 => When::Digits(3),
            Rule::OneTimeCode | Rule::BirthDate | Rule::Card | Rule::Iban | Rule::Phone | Rule::GovernmentId => {
                When::Digits(6)
            }
            Rule::Medical | Rule::Custom(_) if name.len() > 3 => When::NotMessage,
            _ => return None,
        };
        Some(Class { rule, when })
    }
}
