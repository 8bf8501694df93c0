//! Input as the activity channel reports it. These events give no field type, so they are tied to the page's
//! fields by name and by value.

use std::borrow::Cow;

use foldhash::HashMap;
use playhead_model::{Privacy, json::Value};

use super::{FieldTraits, Page, fields::Control, hidden};
use crate::{
    policy::Ruleset,
    rule::Rule,
    scan::Scanner,
    slot::{SlotId, Slots, Treatment},
};

/// Each field of the event, and the attribute that it reports.
const TARGET_FIELDS: [(&str, &str); 6] = [
    ("id", "id"),
    ("name", "name"),
    ("testId", "data-testid"),
    ("label", "label"),
    ("type", "type"),
    ("autocomplete", "autocomplete"),
];
/// A shorter value equals that of another field by chance.
const SHORTEST_TELLING_VALUE: usize = 3;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    names: [Option<String>; TARGET_FIELDS.len()],
    is_choice: bool,
    claims_masking: bool,
    is_hidden: bool,
}

pub(super) struct Typed {
    target: Target,
    value: SlotId,
    /// `valueMasked`, where it is false.
    flag: Option<SlotId>,
}

impl Target {
    pub(crate) fn of(event: Value<'_>, rules: &Ruleset) -> Self {
        Self {
            is_hidden: !rules.selectors.is_empty() && hidden::matches_target(event, &rules.selectors),
            names: TARGET_FIELDS.map(|(field, _)| event.get_str(field).map(Cow::into_owned)),
            is_choice: event.get("checked").is_some(),
            claims_masking: event.get("valueMasked").and_then(Value::as_bool) == Some(true),
        }
    }
}

impl Page {
    pub(crate) fn typed_in_activity(&mut self, target: Target, value: SlotId, flag: Option<SlotId>) {
        self.activity.push(Typed { target, value, flag });
    }

    pub(super) fn settle_activity(
        &mut self,
        slots: &mut Slots<'_>,
        privacy: Privacy,
        scanner: &mut Scanner<'_>,
        sensitive_values: &HashMap<Cow<'_, str>, Rule>,
    ) {
        let mut by_name = HashMap::default();
        for field in self.fields.iter().filter(|field| field.traits.control != Control::Hidden) {
            let rule = field.traits.rule(scanner.rules);
            for (kind, name) in &field.names {
                // Components repeat their ids. A name that a harmless field has too says nothing.
                let known = by_name.entry((*kind, name.clone())).or_insert(rule);
                *known = rule.and(*known);
            }
        }
        let mut activity = std::mem::take(&mut self.activity);
        activity.sort_by(|left, right| left.target.cmp(&right.target));
        for history in activity.chunk_by(|left, right| left.target == right.target) {
            let (target, mut traits) = (&history[0].target, FieldTraits::default());
            let names =
                || TARGET_FIELDS.iter().zip(&target.names).filter_map(|(kind, name)| Some((kind, name.as_ref()?)));
            names().for_each(|((_, attribute), name)| traits.note(attribute, name, scanner.rules));
            traits.is_hidden = target.is_hidden;
            if target.is_choice {
                traits.control = Control::Choice;
            }
            let values: Vec<_> = history.iter().map(|typed| typed.value).collect();
            if traits.is_bare_name() {
                traits.note_values(&values.iter().map(|slot| slots.text(*slot)).collect::<Vec<_>>());
            }
            let named = names().find_map(|((kind, _), name)| by_name.get(&(*kind, name.clone())).copied()?);
            let rule = named.or_else(|| traits.rule(scanner.rules));
            let forced = (privacy.mask_inputs || target.claims_masking).then_some(Rule::MaskInputs);
            let by_value =
                |slot: SlotId| sensitive_values.get(&slots.text(slot)).copied().filter(|_| !target.is_choice);
            let rules = rules_by_value(
                &values,
                slots,
                if names().next().is_some() { SHORTEST_TELLING_VALUE } else { 1 },
                by_value,
            );
            for (typed, by_value) in history.iter().zip(rules) {
                if let Some(rule) = rule.or(by_value).or(forced).filter(|_| !slots.literal(typed.value).is_empty()) {
                    slots.all[typed.value].treatment = Treatment::mask_all(rule);
                    typed.flag.into_iter().for_each(|flag| slots.all[flag].treatment = Treatment::Set(true));
                }
            }
            self.follow(&values, rule.filter(|_| !target.is_choice), slots, scanner);
        }
    }
}

/// Fields without names cannot be told apart. So a value goes if it, and each one after it up to a telling one,
/// was also typed into a sensitive field of the page.
fn rules_by_value(
    values: &[SlotId],
    slots: &Slots<'_>,
    shortest: usize,
    rule_of: impl Fn(SlotId) -> Option<Rule>,
) -> Vec<Option<Rule>> {
    let mut rules = vec![None; values.len()];
    for stretch in (0..values.len()).collect::<Vec<_>>().split(|index| rule_of(values[*index]).is_none()) {
        let longest = stretch.iter().map(|index| values[*index]).max_by_key(|slot| slots.literal(*slot).len());
        // A first few letters in common are chance, if typing then goes on to something else.
        let goes_on = |slot: &SlotId| {
            values
                .get(stretch[stretch.len() - 1] + 1)
                .is_some_and(|next| slots.literal(*next).starts_with(slots.literal(*slot)))
        };
        let rule = longest.filter(|slot| slots.literal(*slot).len() >= shortest && !goes_on(slot)).and_then(&rule_of);
        stretch.iter().for_each(|index| rules[*index] = rule);
    }
    rules
}
