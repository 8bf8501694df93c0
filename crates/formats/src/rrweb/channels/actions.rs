//! rrweb's clicks and inputs, with their targets as the page had them.

use playhead_model::{EventType, json::Value, rrweb::INPUT, start_of};

use super::Derived;
use crate::{object::Object, rrweb::mirror::Mirror};

const POINTER: i64 = 2;
const CLICK: i64 = 2;
const CONTROLS: [&str; 6] = ["button", "a", "input", "select", "textarea", "summary"];
const NAMED_BY: [(&str, &str); 4] = [("role", "role"), ("testId", "data-testid"), ("id", "id"), ("name", "name")];
/// How far above the node that was hit its control is looked for.
const CONTROL_DEPTH: usize = 12;
const LABEL_BYTES: usize = 160;
const VALUE_BYTES: usize = 2000;

impl Derived {
    pub(super) fn action(&mut self, data: Value<'_>, mirror: &Mirror) {
        let about = |action| with_target(Object::default().with("action", action), mirror, data.get_i64("id"));
        let event = match (data.get_i64("source"), data.get_i64("type")) {
            (Some(POINTER), Some(CLICK)) => {
                about("click").copy_if_present("x", data.get("x")).copy_if_present("y", data.get("y"))
            }
            (Some(INPUT), _) => {
                let text = data.get_str("text").unwrap_or_default();
                let (is_masked, event) = (text.contains('*'), about("input"));
                let kind = data.get_i64("id").and_then(|id| mirror.node(id)?.attributes.get("type"));
                let checked =
                    data.get("isChecked").filter(|_| kind.is_some_and(|it| it == "checkbox" || it == "radio"));
                let event = event.with("valueMasked", is_masked).copy_if_present("checked", checked);
                if is_masked { event } else { event.with("value", start_of(&text, VALUE_BYTES)) }
            }
            _ => return,
        };
        self.lacks_targets |= mirror.is_forgotten;
        self.push(EventType::Activity, event.finish());
    }
}

/// The nearest button, link or field, or else the element that was hit.
fn with_target(mut event: Object, mirror: &Mirror, hit: Option<i64>) -> Object {
    let elements =
        || hit.into_iter().flat_map(|id| mirror.ancestors(id).take(CONTROL_DEPTH)).filter(|it| it.1.tag.is_some());
    let control = elements().find(|(_, node)| {
        CONTROLS.contains(&node.tag.as_deref().unwrap_or_default())
            || node.attributes.get("role").is_some_and(|role| role == "button" || role == "link")
    });
    let Some((id, node)) = control.or_else(|| elements().next()) else { return event };
    let tag = node.tag.as_deref().unwrap_or_default();
    event = event.with("tag", start_of(tag, LABEL_BYTES).to_uppercase());
    for (field, text) in NAMED_BY.iter().filter_map(|(field, name)| Some((field, node.attributes.get(name)?))) {
        event = event.with(field, start_of(text, LABEL_BYTES));
    }
    let own_words =
        || (control.is_some() && !matches!(tag, "select" | "textarea")).then(|| mirror.words_in(id, LABEL_BYTES));
    match node
        .attributes
        .get("aria-label")
        .map(|it| start_of(it, LABEL_BYTES).to_owned())
        .or_else(own_words)
        .filter(|label| !label.is_empty())
    {
        Some(label) => event.with("label", start_of(&label, LABEL_BYTES)),
        None => event,
    }
}
