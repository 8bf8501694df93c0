//! A field that is ignored gives a wrong answer in silence. So a read refuses any that it does not know. A write, to
//! which other clients add fields of their own, refuses one that looks like a slip.

use std::{collections::HashMap, sync::LazyLock};

use playhead_model::{
    Invalid,
    json::{Tape, Value},
};
use serde_json::Value as Schema;

use crate::{Spec, operations, whole};

/// Shorter names are one letter away from too many others.
const SHORTEST_WITH_SLIPS: usize = 4;
const LONGEST_NAME: usize = 24;

static SCHEMAS: LazyLock<HashMap<&str, Schema>> =
    LazyLock::new(|| operations::ALL.iter().map(|spec| (spec.name, whole(spec.input_schema).into())).collect());

/// A body that is no JSON is left to the parser, which says why.
pub(crate) fn check(spec: &Spec, body: &[u8]) -> Result<(), Invalid> {
    let mut tape = Tape::default();
    match str::from_utf8(body).ok().and_then(|text| tape.read(text).ok()) {
        Some(input) => check_value(input, &SCHEMAS[spec.name], spec.writes),
        None => Ok(()),
    }
}

/// For a write's field that is none of `known`.
pub(crate) fn check_unknown<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<(), Invalid> {
    match known.into_iter().find(|known| is_slip_of(name, known)) {
        Some(known) => {
            Err(Invalid::value("the input has a field that is spelled almost so; spell it so").within(known))
        }
        None => Ok(()),
    }
}

/// The depth of this recursion is that of the schema.
fn check_value(value: Value<'_>, schema: &Schema, writes: bool) -> Result<(), Invalid> {
    if let Some(item) = schema.get("items").filter(|item| fields_of(item).is_some()) {
        let check = |(index, it)| check_value(it, item, writes).map_err(|invalid| invalid.at_index(index));
        return value.items().enumerate().try_for_each(check);
    }
    let Some(fields) = fields_of(schema) else { return Ok(()) };
    for (key, member) in value.entries() {
        let name = key.as_str().unwrap_or_default();
        let known = || fields.keys().map(String::as_str);
        match fields.get(&*name) {
            Some(field) => check_value(member, field, writes).map_err(|invalid| invalid.within(&name))?,
            None if writes => check_unknown(&name, known())?,
            None => {
                check_unknown(&name, known())?;
                let known = known().collect::<Vec<_>>().join(", ");
                let unknown = Invalid::value(format!("is not a field here; the fields are: {known}"));
                // Anything else might be a value in the wrong place.
                let is_a_name =
                    name.len() <= LONGEST_NAME && name.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
                return Err(unknown.within(if is_a_name { &name } else { "?" }));
            }
        }
    }
    Ok(())
}

/// `None` for what is no object, or takes any names.
fn fields_of(schema: &Schema) -> Option<&serde_json::Map<String, Schema>> {
    let choices = schema.get("anyOf").and_then(Schema::as_array).into_iter().flatten();
    [schema].into_iter().chain(choices).find_map(|it| it.get("properties")?.as_object())
}

fn is_slip_of(name: &str, known: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase();
    if name.len() > 2 * known.len() {
        return false;
    }
    let name = letters(name);
    let known = letters(known);
    name == known
        || known.strip_suffix("id") == Some(&name)
        || known.len() >= SHORTEST_WITH_SLIPS && strsim::osa_distance(&name, &known) == 1
}

#[cfg(test)]
#[test]
fn a_slip_is_told_from_another_word() {
    for slip in ["subjectID", "subject_id", "Subject-Id", "subject", "subjectIds", "subjetcId", "subjctId"] {
        assert!(is_slip_of(slip, "subjectId"), "{slip}");
    }
    assert!(is_slip_of("tag", "tags") && is_slip_of("dry_run", "dryRun"));
    for (other, known) in [("projectId", "subjectId"), ("objectUrl", "subjectId"), ("z", "x"), ("category", "body")] {
        assert!(!is_slip_of(other, known), "{other}");
    }
}
