//! A policy in the form that the engine consults.

mod file;
mod selectors;
mod stored;

pub use file::PolicyError;
use foldhash::{HashMap, HashSet};
use playhead_model::Privacy;
use regex::{Regex, RegexSet};
pub(crate) use selectors::{Hiding, History, Matched, Selectors};
pub use stored::BUILT_IN_POLICY;

use crate::{names, rule::Rule};

/// The default is the built-in policy.
#[derive(Default)]
pub(crate) struct Ruleset {
    off: Vec<Rule>,
    custom_names: Vec<String>,
    patterns: Vec<(Regex, Rule)>,
    /// `None` for a name whose values are allowed.
    listed_names: HashMap<Vec<u8>, Option<Rule>>,
    allowed_values: HashSet<String>,
    allowed_patterns: Option<RegexSet>,
    pub(crate) selectors: Selectors,
    pub(crate) needs_media_approval: bool,
    pub(crate) keeps_personal_images: bool,
    pub(crate) keeps_canvas: bool,
    masks_text: bool,
    masks_inputs: bool,
    omits_bodies: bool,
}

impl Ruleset {
    pub(crate) fn is_on(&self, rule: Rule) -> bool {
        !self.off.contains(&rule)
    }

    pub(crate) fn name(&self, rule: Rule) -> &str {
        match rule {
            Rule::Custom(index) => &self.custom_names[usize::from(index)],
            built_in => built_in.built_in_name().unwrap_or_default(),
        }
    }

    /// `None` for a rule that this policy lacks, or has turned off.
    pub(crate) fn named(&self, name: &str) -> Option<Rule> {
        let custom = (0..=u8::MAX).take(self.custom_names.len()).map(Rule::Custom);
        let mut all = custom.chain(Rule::OPTIONAL.iter().chain(Rule::FIXED).copied());
        all.find(|rule| self.name(*rule) == name && self.is_on(*rule))
    }

    pub(crate) fn own_patterns(&self) -> &[(Regex, Rule)] {
        &self.patterns
    }

    /// What the policy itself says of a key or a field's name: its rule, or `None` if it is allowed.
    pub(crate) fn listed_name(&self, name: &str) -> Option<Option<Rule>> {
        if self.listed_names.is_empty() { None } else { self.listed_names.get(&names::normalized(name)).copied() }
    }

    pub(crate) fn allows(&self, value: &str) -> bool {
        self.allowed_values.contains(value) || self.allowed_patterns.as_ref().is_some_and(|set| set.is_match(value))
    }

    /// The stricter of what the client chose and what the policy forces.
    pub(crate) fn privacy(&self, chosen: Privacy) -> Privacy {
        Privacy {
            mask_text: chosen.mask_text || self.masks_text,
            mask_inputs: chosen.mask_inputs || self.masks_inputs,
            network_bodies: chosen.network_bodies && !self.omits_bodies,
        }
    }
}
