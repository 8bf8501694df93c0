//! A policy as people write it, in TOML.

use std::{collections::BTreeMap, fmt, ops::Range};

use regex::{Regex, RegexBuilder, RegexSetBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::{Ruleset, selectors::Hiding};
use crate::{names, rule::Rule};

const FORMAT: u32 = 1;
const FILE_BYTES: usize = 256 * 1024;
const CUSTOM_RULES: usize = 100;
/// A search takes time in proportion to the text and to this.
const COMPILED_PATTERN_BYTES: usize = 1 << 20;
const LONGEST_RULE_NAME: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub struct PolicyError {
    pub line: usize,
    pub problem: String,
}

impl fmt::Display for PolicyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.problem)
    }
}

impl std::error::Error for PolicyError {}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    format: Option<Spanned<u32>>,
    rules: BTreeMap<Spanned<String>, bool>,
    privacy: ForcedPrivacy,
    custom: Vec<Custom>,
    selectors: SelectorLists,
    allow: Allowed,
    media: MediaRules,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MediaRules {
    approval: bool,
    #[serde(alias = "personalImages")]
    personal_images: bool,
    canvas: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ForcedPrivacy {
    #[serde(alias = "maskText")]
    mask_text: bool,
    #[serde(alias = "maskInputs")]
    mask_inputs: bool,
    #[serde(alias = "networkBodies")]
    network_bodies: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Custom {
    name: Spanned<String>,
    pattern: Option<Spanned<String>>,
    #[serde(default)]
    keys: Vec<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SelectorLists {
    mask: Vec<Spanned<String>>,
    block: Vec<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Allowed {
    values: Vec<String>,
    patterns: Vec<Spanned<String>>,
    keys: Vec<Spanned<String>>,
}

/// Stored policies may have given these names to rules of their own. Every new built-in rule belongs here.
const WITH_FREE_NAMES: [Rule; 3] = [Rule::QrCode, Rule::Unreadable, Rule::Picture];

/// A problem, and the bytes of the file that it is about.
type Fault = (Range<usize>, String);

pub(crate) fn parse(source: &str) -> Result<Ruleset, PolicyError> {
    let source = source.trim_start_matches('\u{feff}');
    let parsed = match source.len() > FILE_BYTES {
        true => Err((FILE_BYTES..FILE_BYTES, format!("the policy passes its limit of {} KiB here", FILE_BYTES / 1024))),
        false => toml::from_str(source).map_err(|error| (error.span().unwrap_or_default(), error.message().into())),
    };
    parsed.and_then(compile).map_err(|(span, problem)| {
        let line = source.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1;
        PolicyError { line, problem }
    })
}

fn compile(file: File) -> Result<Ruleset, Fault> {
    if let Some(format) = file.format.filter(|format| *format.get_ref() != FORMAT) {
        return Err((format.span(), format!("`format` must be {FORMAT}, the one that this build reads")));
    }
    let mut rules = Ruleset {
        needs_media_approval: file.media.approval,
        keeps_personal_images: file.media.personal_images,
        keeps_canvas: file.media.canvas,
        masks_text: file.privacy.mask_text,
        masks_inputs: file.privacy.mask_inputs,
        omits_bodies: file.privacy.network_bodies == Some(false),
        ..Ruleset::default()
    };
    for (name, is_on) in &file.rules {
        let rule = optional_rule(name)?;
        rules.off.extend((!is_on).then_some(rule));
    }
    file.custom.iter().try_for_each(|custom| add_custom(&mut rules, custom))?;
    for (list, hiding) in [(&file.selectors.mask, Hiding::Mask), (&file.selectors.block, Hiding::Block)] {
        for text in list {
            rules.selectors.add(text.get_ref(), hiding).map_err(|problem| (text.span(), problem))?;
        }
    }
    add_allowed(&mut rules, file.allow)?;
    Ok(rules)
}

fn optional_rule(name: &Spanned<String>) -> Result<Rule, Fault> {
    let wanted = name.get_ref().replace('_', "-");
    Rule::OPTIONAL.iter().copied().find(|rule| rule.built_in_name() == Some(&wanted)).ok_or_else(|| {
        let known: Vec<_> = Rule::OPTIONAL.iter().filter_map(|rule| rule.built_in_name()).collect();
        (name.span(), format!("unknown rule `{}`, expected one of {}", name.get_ref(), known.join(", ")))
    })
}

fn add_custom(rules: &mut Ruleset, Custom { name, pattern, keys }: &Custom) -> Result<(), Fault> {
    let refuse = |problem: String| Err((name.span(), problem));
    let text = name.get_ref();
    // The name goes into markers, which a later pass must know as such.
    let is_plain = text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    if !is_plain || !(1..=LONGEST_RULE_NAME).contains(&text.len()) {
        return refuse(format!("a rule's name has 1 to {LONGEST_RULE_NAME} lower-case letters, digits and hyphens"));
    }
    let mut reserved = Rule::OPTIONAL.iter().chain(Rule::FIXED).filter(|rule| !WITH_FREE_NAMES.contains(rule));
    if reserved.any(|rule| rule.built_in_name() == Some(text)) || rules.custom_names.contains(text) {
        return refuse(format!("another rule is named `{text}`"));
    }
    if pattern.is_none() && keys.is_empty() {
        return refuse("the rule needs a `pattern`, `keys` or both".into());
    }
    if rules.custom_names.len() == CUSTOM_RULES {
        return refuse(format!("this is past the limit of {CUSTOM_RULES} rules"));
    }
    let rule = Rule::Custom(rules.custom_names.len() as u8);
    rules.custom_names.push(text.clone());
    if let Some(pattern) = pattern {
        let regex = regex(pattern)?;
        if regex.is_match("") {
            return Err((
                pattern.span(),
                "the pattern matches empty text; make it ask for at least one character".into(),
            ));
        }
        rules.patterns.push((regex, rule));
    }
    keys.iter().try_for_each(|key| list_name(rules, key, Some(rule)))
}

fn add_allowed(rules: &mut Ruleset, Allowed { values, patterns, keys }: Allowed) -> Result<(), Fault> {
    rules.allowed_values.extend(values);
    keys.iter().try_for_each(|key| list_name(rules, key, None))?;
    patterns.iter().try_for_each(|pattern| regex(pattern).map(drop))?;
    if let Some(last) = patterns.last() {
        let whole_values = patterns.iter().map(|pattern| format!("^(?:{})$", pattern.get_ref()));
        let set = RegexSetBuilder::new(whole_values).size_limit(4 * COMPILED_PATTERN_BYTES).build();
        rules.allowed_patterns = Some(set.map_err(|error| (last.span(), explain(&error)))?);
    }
    Ok(())
}

fn list_name(rules: &mut Ruleset, key: &Spanned<String>, rule: Option<Rule>) -> Result<(), Fault> {
    let name = names::normalized(key.get_ref());
    if name.is_empty() {
        return Err((key.span(), "a key needs a letter or a digit".into()));
    }
    match rules.listed_names.insert(name, rule) {
        Some(earlier) if earlier != rule => Err((key.span(), format!("the key `{}` is in two lists", key.get_ref()))),
        _ => Ok(()),
    }
}

fn regex(pattern: &Spanned<String>) -> Result<Regex, Fault> {
    let built = RegexBuilder::new(pattern.get_ref()).size_limit(COMPILED_PATTERN_BYTES).build();
    built.map_err(|error| (pattern.span(), explain(&error)))
}

fn explain(error: &regex::Error) -> String {
    match error {
        // Its message draws the pattern over several lines, and ends in the cause.
        regex::Error::Syntax(message) => {
            format!("invalid pattern: {}", message.lines().last().unwrap_or_default().trim_start_matches("error: "))
        }
        _ => "the pattern is too large; repeat less, or write [0-9] and [A-Za-z] for \\d and \\w".into(),
    }
}
