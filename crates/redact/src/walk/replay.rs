//! rrweb's events and serialized nodes. Whatever is not known here is read as plain JSON, so nothing goes unread.

use playhead_formats::rrweb::assets::{CSS_TEXT, DATA_URL};
use playhead_model::{
    json::{Kind, Value},
    rrweb::{FULL_SNAPSHOT, INCREMENTAL, INPUT, META, MUTATION},
};

use super::{Walk, json::JsonWalk};
use crate::{
    page::{NodeId, NodeKind},
    page_assets,
    slot::Treatment,
};

const STYLE_SHEET_RULE: i64 = 8;
const CANVAS: i64 = 9;
const FONT: i64 = 10;
const STYLE_DECLARATION: i64 = 13;
const ADOPTED_STYLE_SHEET: i64 = 15;
/// Pointers, scrolling, the viewport, media, dragging and selections: numbers only.
const MOVEMENTS: &[i64] = &[1, 2, 3, 4, 6, 7, 12, 14];

impl Walk<'_, '_> {
    pub(super) fn replay(&mut self, event: Value<'_>) {
        self.page.enter_tab(event.get("windowId").map_or("", Value::source));
        let kind = event.get("type").and_then(Value::as_i64);
        let first_slot = self.slots.all.len();
        if kind == Some(FULL_SNAPSHOT) && self.has_selectors() {
            self.page.hidden.begin_document(event.get("since").or(event.get("timestamp")).map_or("", Value::source));
        }
        for (key, data) in event.entries() {
            if !key.is_text("data") || data.kind() != Kind::Object {
                self.other(key, data);
                continue;
            }
            match (kind, data.get("source").and_then(Value::as_i64)) {
                (Some(FULL_SNAPSHOT), _) => self.snapshot(data),
                (Some(META), _) => {
                    self.page.leave_document(data.get_str("href").as_deref());
                    self.others(data);
                }
                _ if page_assets::is_asset(event) => self.asset(data),
                (Some(INCREMENTAL), Some(MUTATION)) => self.mutation(data),
                (Some(INCREMENTAL), Some(INPUT)) => self.input(data),
                (Some(INCREMENTAL), Some(STYLE_SHEET_RULE | STYLE_DECLARATION | ADOPTED_STYLE_SHEET | FONT)) => {
                    self.strings(data, Treatment::CSS);
                }
                (Some(INCREMENTAL), Some(CANVAS)) => {
                    self.canvas(data);
                }
                (Some(INCREMENTAL), Some(source)) if MOVEMENTS.contains(&source) => self.strings(data, Treatment::ANY),
                // Plug-ins record the console and the network in shapes of their own.
                _ => data.entries().for_each(|(key, value)| {
                    // The console's `payload` is what was logged, and no request's body.
                    let has_bodies = !data.get("plugin").is_some_and(|name| name.is_text("rrweb/console@1"));
                    match key.is_text("payload") && value.kind() == Kind::Object {
                        true => JsonWalk { masks_text: self.privacy.mask_text, ..self.json(has_bodies) }.root(value),
                        false => self.json(false).member(key, value),
                    }
                }),
            }
        }
        if event.get("carried").is_some() {
            let start = if self.page.carried.is_empty() { first_slot } else { self.page.carried.start };
            self.page.carried = start..self.slots.all.len();
        }
    }

    fn asset(&mut self, data: Value<'_>) {
        for (key, payload) in data.entries() {
            if !key.is_text("payload") || payload.kind() != Kind::Object {
                self.other(key, payload);
                continue;
            }
            let is_kept = payload.get("isPersonal").is_none_or(|it| it.source() == "false")
                || self.rules.keeps_personal_images && !self.privacy.mask_text;
            for (key, value) in payload.entries() {
                match key.literal() {
                    Some(CSS_TEXT | DATA_URL) if !is_kept => self.strings(value, Treatment::NO_PICTURE),
                    Some(CSS_TEXT) => self.strings(value, Treatment::CSS),
                    Some(DATA_URL | "url") => self.strings(value, Treatment::ANY),
                    _ => self.other(key, value),
                }
            }
        }
    }

    fn snapshot(&mut self, data: Value<'_>) {
        self.page.begin_snapshot();
        for (key, value) in data.entries() {
            match key.is_text("node") {
                true => drop(self.node(value, None)),
                false => self.other(key, value),
            }
        }
        self.page.runs.end();
    }

    fn input(&mut self, data: Value<'_>) {
        let node = self.page.node(data.get("id").and_then(Value::as_i64));
        for (key, value) in data.entries() {
            match key.is_text("text") && value.literal().is_some() {
                true => self.page.typed(self.slots.add(value, Treatment::ANY, true), node),
                false => self.other(key, value),
            }
        }
    }

    /// Declares a node and all within it. The depth of this recursion is that of the JSON.
    pub(super) fn node(&mut self, serialized: Value<'_>, parent: Option<NodeId>) -> Option<NodeId> {
        if serialized.kind() != Kind::Object {
            self.strings(serialized, Treatment::ANY);
            return None;
        }
        let (mut id, mut kind, mut begins_scope) = (None, NodeKind::Block, false);
        let (mut attributes, mut children, mut text) = (None, None, None);
        for (key, value) in serialized.entries() {
            match (key.literal_bytes(), value.kind()) {
                (b"id", Kind::Number) => id = value.as_i64(),
                (b"type", Kind::Number) if kind == NodeKind::Block => {
                    begins_scope |= value.as_i64() == Some(0);
                    kind = match value.as_i64() {
                        Some(3 | 4) => NodeKind::Text,
                        Some(5) => NodeKind::Comment,
                        _ => kind,
                    };
                }
                (b"isShadow", Kind::Boolean) => begins_scope |= value.source() == "true",
                (b"isStyle", Kind::Boolean) if value.source() == "true" => kind = NodeKind::StyleText,
                (b"tagName", Kind::String) => {
                    let name = value.literal().unwrap_or_default();
                    kind = NodeKind::of_tag(name);
                    if name.len() > 10 {
                        self.slots.add(value, Treatment::NAME, false);
                    }
                }
                (b"attributes", Kind::Object) if attributes.is_none() => attributes = Some(value),
                (b"childNodes", Kind::Array) if children.is_none() => children = Some(value),
                (b"textContent", Kind::String | Kind::EscapedString) if text.is_none() => text = Some(value),
                _ => self.other(key, value),
            }
        }
        let node = self.page.declare(id, kind, parent);
        if begins_scope {
            self.page.begin_scope(node);
        }
        if let Some(tag) = self.has_selectors().then(|| serialized.get_str("tagName")).flatten() {
            self.page.hidden.declared(node, &tag, attributes, &self.rules.selectors);
            self.page.hidden.identify(node, id);
        }
        self.page.runs.edge(kind);
        if let Some(attributes) = attributes {
            self.declared_attributes(attributes, node, id);
        }
        if let Some(text) = text {
            let slot = self.slots.add(text, Treatment::ANY, true);
            self.page.text(slot, node, self.slots);
        }
        for child in children.into_iter().flat_map(Value::items) {
            self.node(child, Some(node));
        }
        self.page.runs.edge(kind);
        Some(node)
    }

    /// A member that rrweb gives no text in, or that it does not have at all. Numbers here are ids and positions.
    #[inline]
    pub(super) fn other(&mut self, key: Value<'_>, value: Value<'_>) {
        if !matches!(value.kind(), Kind::Number | Kind::Boolean | Kind::Null) {
            self.json(false).member(key, value);
        }
    }

    pub(super) fn others(&mut self, object: Value<'_>) {
        object.entries().for_each(|(key, value)| self.other(key, value));
    }

    /// Every string within the value, whatever its key.
    pub(super) fn strings(&mut self, value: Value<'_>, treatment: Treatment) {
        for string in value.strings() {
            self.slots.add(string, treatment, false);
        }
    }
}
