//! Goes through each document once, and turns its structure into slots.

mod attributes;
mod canvas;
pub(crate) mod json;
mod markup;
mod mutation;
mod neighbours;
mod replay;

use playhead_model::{
    EventType, Privacy,
    json::{Kind, Value},
};

use crate::{
    page::{Page, Target},
    policy::Ruleset,
    rule::Rule,
    scan,
    slot::{Slot, Slots, Syntax, Treatment},
    steps::Origin,
};

pub(crate) struct Walk<'a, 'd> {
    pub(crate) rules: &'a Ruleset,
    pub(crate) privacy: Privacy,
    pub(crate) slots: &'a mut Slots<'d>,
    pub(crate) page: &'a mut Page,
}

impl Walk<'_, '_> {
    pub(crate) fn document(&mut self, root: Value<'_>, origin: Origin) {
        match origin {
            Origin::Event(EventType::Replay) if root.kind() == Kind::Object => self.replay(root),
            Origin::Event(EventType::Activity) if root.kind() == Kind::Object => self.activity(root),
            // These name elements without their place in the page, so no selector can be tried on them.
            Origin::Event(kind @ (EventType::Performance | EventType::Run)) => {
                let (masks_text, of_run) = (self.privacy.mask_text || self.has_selectors(), kind == EventType::Run);
                json::JsonWalk { masks_text, of_run, ..self.json(false) }.root(root)
            }
            // The rest of a thread is JSON that a client has taken from the page.
            Origin::Reviewer if root.literal().is_some() => {
                self.slots.add(root, Treatment::Scan(Syntax::Remark), false);
            }
            Origin::Event(EventType::Network) => self.network(root),
            _ => self.json(false).root(root),
        }
    }

    /// A message of a WebSocket or an event stream may hold a piece of a longer text. A binary one is in base64.
    fn network(&mut self, event: Value<'_>) {
        let first = self.slots.all.len();
        self.json(true).root(event);
        if !event.get("phase").is_some_and(|phase| phase.is_text("message")) {
            return;
        }
        for (field, encoding) in [("requestBody", "requestBodyEncoding"), ("responseBody", "responseBodyEncoding")] {
            let Some((body, text)) = event.get(field).and_then(|body| Some((body, body.as_str()?))) else { continue };
            let is_body = |slot: &Slot| slot.start as usize == body.range().start && slot.treatment == Treatment::ANY;
            let Some(slot) = (first..self.slots.all.len()).find(|id| is_body(&self.slots.all[*id])) else { continue };
            if !event.get(encoding).is_some_and(|it| it.is_text("base64")) {
                let connection = event.get("requestId").map_or("", Value::source).to_owned();
                self.slots.connections.entry((connection, field)).or_default().push(slot);
            } else if !scan::is_text_in_base64(&text) {
                self.slots.all[slot].treatment = json::UNREADABLE;
            }
        }
    }

    fn activity(&mut self, event: Value<'_>) {
        let is_input = event.get_str("action").is_some_and(|action| action == "input");
        let (mut values, mut flag) = (Vec::new(), None);
        for (key, value) in event.entries() {
            let is_string = value.literal().is_some();
            match &*key.as_str().unwrap_or_default() {
                "action" | "tag" | "role" | "id" | "name" | "testId" | "inputType" | "phase" if is_string => {
                    self.slots.add(value, Treatment::NAME, false);
                }
                "label" if is_string && self.privacy.mask_text => {
                    self.slots.add(value, Treatment::mask_words(Rule::MaskText), true);
                }
                "label" if is_string && self.has_selectors() => {
                    self.page.hidden.label(self.slots.add(value, Treatment::ANY, false), event, &self.rules.selectors);
                }
                "value" if is_string || is_input && value.kind() != Kind::Null => {
                    values.push(self.slots.add(value, Treatment::ANY, true))
                }
                "valueMasked" if value.as_bool() == Some(false) => {
                    flag = Some(self.slots.add(value, Treatment::NAME, false))
                }
                _ => self.json(false).member(key, value),
            }
        }
        for value in values {
            self.page.typed_in_activity(Target::of(event, self.rules), value, flag);
        }
    }

    fn has_selectors(&self) -> bool {
        !self.rules.selectors.is_empty()
    }

    fn json(&mut self, has_bodies: bool) -> json::JsonWalk<'_, impl FnMut(Value<'_>, Treatment)> {
        let omits_bodies = has_bodies && !self.privacy.network_bodies;
        let slots = &mut *self.slots;
        let add = move |value: Value<'_>, treatment| {
            slots.add(value, treatment, false);
        };
        json::JsonWalk { rules: self.rules, fields: None, omits_bodies, masks_text: false, of_run: false, add }
    }
}
