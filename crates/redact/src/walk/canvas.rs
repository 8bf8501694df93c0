//! The calls that draw on a canvas.

use playhead_model::json::{Kind, Value};

use super::Walk;
use crate::{page::NodeId, pictures::Trait, rule::Rule, slot::Treatment};

impl Walk<'_, '_> {
    pub(super) fn canvas(&mut self, event: Value<'_>) {
        let node = self.page.node(event.get("id").and_then(Value::as_i64));
        self.call(event, node);
    }

    fn call(&mut self, call: Value<'_>, node: NodeId) {
        let property = call.get_str("property").unwrap_or_default();
        for (key, value) in call.entries() {
            let is_list = value.kind() == Kind::Array && value.items().all(|command| command.kind() == Kind::Object);
            match key.literal() {
                Some("commands") if is_list => value.items().for_each(|command| self.call(command, node)),
                Some("args") => self.arguments(&property, value, node),
                _ => self.strings(value, Treatment::ANY),
            }
        }
    }

    fn arguments(&mut self, property: &str, arguments: Value<'_>, node: NodeId) {
        let (first, draws_text) = (self.slots.all.len(), matches!(property, "fillText" | "strokeText"));
        let is_masked = draws_text && self.privacy.mask_text;
        self.strings(arguments, if is_masked { Treatment::mask_words(Rule::MaskText) } else { Treatment::ANY });
        if self.has_selectors() {
            (first..self.slots.all.len()).for_each(|slot| self.page.hidden.drawn(slot, node, draws_text));
        }
        let drawings = &mut self.page.drawings;
        match property {
            "clearRect" | "reset" => drawings.cleared(node),
            "fillStyle" if first < self.slots.all.len() => drawings.painted(node, Trait::Fill, first),
            "fillRect" | "rect" if is_numbers(arguments) => {
                drawings.painted(node, Trait::Rectangle, self.slots.add(arguments, Treatment::Geometry, false));
            }
            "putImageData" => {
                if let Some((numbers, width)) = image_data(arguments) {
                    drawings.pixels(self.slots.add(numbers, Treatment::Geometry, false), width);
                }
            }
            _ => {}
        }
    }
}

/// rrweb writes an object as the arguments of its constructor.
fn image_data(arguments: Value<'_>) -> Option<(Value<'_>, u32)> {
    let mut of_image = arguments.items().next()?.get("args")?.items();
    let numbers = of_image.next()?.get("args")?.items().next().filter(|numbers| is_numbers(*numbers))?;
    Some((numbers, of_image.next()?.as_i64()?.try_into().ok()?))
}

fn is_numbers(value: Value<'_>) -> bool {
    value.kind() == Kind::Array && value.items().all(|item| item.kind() == Kind::Number)
}
