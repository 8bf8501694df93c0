//! An element's attributes, in a snapshot, in a mutation or in HTML.

use playhead_model::json::{Kind, Value};

use super::Walk;
use crate::{
    names::{Class, Place},
    page::{Attributes, NodeId, NodeKind, is_readable_attribute},
    rule::Rule,
    slot::{Source, Syntax, Treatment},
};

/// Those of a `<meta>` whose content is for the browser, not for a reader.
const TECHNICAL_METAS: &[&str] = &["viewport", "color-scheme", "theme-color", "referrer"];
/// Bundlers inline a site's own files up to 10,000 bytes, which is this long as a `data:` URL.
const LONGEST_IMAGE_OF_A_BUILD: usize = 13_400;

/// Frameworks copy what is typed into these.
const MIRRORS_OF_A_VALUE: &[&str] =
    &["ng-reflect-model", "ng-reflect-value", "data-replicated-value", "data-initial-value"];

impl Walk<'_, '_> {
    pub(super) fn declared_attributes(&mut self, attributes: Value<'_>, node: NodeId, rrweb_id: Option<i64>) {
        self.page.describe(node, rrweb_id, attributes);
        self.attributes(attributes, node, false);
    }

    pub(super) fn attributes(&mut self, attributes: Value<'_>, node: NodeId, is_change: bool) {
        let kind = self.page.kind(node);
        for (key, value) in attributes.entries() {
            let name = key.as_str().unwrap_or_default();
            if kind.may_be_field() {
                self.page.note_attribute(node, &name, &value.as_str().unwrap_or_default(), self.rules);
            }
            match (&*name, value.kind()) {
                ("value", Kind::Number) => self.page.value(self.slots.add(value, Treatment::ANY, true), node),
                ("selected", Kind::Boolean | Kind::String) if value.source() != "false" => {
                    self.page.selected(self.slots.add(value, Treatment::NAME, false), node);
                }
                (_, Kind::String | Kind::EscapedString) => {
                    self.text_attribute(node, &name, value.into(), attributes, is_change)
                }
                ("style", _) => {
                    let first = self.slots.all.len();
                    self.strings(value, Treatment::CSS);
                    for slot in (first..self.slots.all.len()).filter(|_| !self.rules.selectors.is_empty()) {
                        self.page.hidden.attribute(slot, node, &name, self.slots.literal(slot));
                    }
                }
                _ => self.other(key, value),
            }
            if name.len() >= 24 {
                self.slots.add(key, Treatment::NAME, false);
            }
        }
    }

    #[inline]
    pub(super) fn text_attribute<'a>(
        &mut self,
        node: NodeId,
        name: &str,
        source: Source,
        all: impl Attributes<'a>,
        is_change: bool,
    ) {
        if name == "value" {
            return self.page.value(self.slots.add(source, Treatment::ANY, true), node);
        }
        let kind = self.page.kind(node);
        let (treatment, on_page) = self.treatment(name, kind, all);
        let slot = self.slots.add(source, treatment, on_page);
        if treatment == Treatment::ANY && self.is_personal_image(name, self.slots.literal(slot)) {
            self.slots.all[slot].treatment = Treatment::Scan(Syntax::PersonalImage);
        }
        if self.has_selectors() {
            self.page.hidden.attribute(slot, node, name, self.slots.literal(slot));
        }
        match name {
            "id" => self.page.html_id(slot, node),
            "contenteditable" => self.page.note_editable(node, self.slots.literal(slot) != "false"),
            "col-id" | "data-field" | "data-column" | "data-label" | "tabulator-field" | "itemprop" => {
                let is_head = kind == NodeKind::HeadCell || all.text("role").is_some_and(|role| role == "columnheader");
                let class = self.rules.classify_caption(&self.slots.text(slot));
                if let Some(class) = class.filter(|_| !is_head && !kind.may_be_field()) {
                    self.page.name_cell(node, class);
                }
            }
            _ if matches!(kind, NodeKind::Svg | NodeKind::Shape) => {
                self.page.drawings.attribute(node, name, slot, is_change)
            }
            _ => {}
        }
    }

    /// And the policy does not keep it. Other recorders send a visitor's file, or a canvas, as the page has it.
    fn is_personal_image(&self, name: &str, value: &str) -> bool {
        let is_kept =
            || self.rules.keeps_personal_images || self.rules.keeps_canvas && matches!(name, "_canvas" | "rr_dataURL");
        value.len() > LONGEST_IMAGE_OF_A_BUILD
            && value.starts_with("data:image/")
            && (self.privacy.mask_text || !is_kept())
    }

    /// Also says whether the value shows on the page.
    fn treatment<'a>(&self, name: &str, kind: NodeKind, attributes: impl Attributes<'a>) -> (Treatment, bool) {
        let readable =
            (if self.privacy.mask_text { Treatment::mask_words(Rule::MaskText) } else { Treatment::ANY }, true);
        let treatment = match name {
            "_canvas" if !self.rules.keeps_canvas || self.privacy.mask_text => Treatment::NO_PICTURE,
            "href" | "src" | "srcset" | "action" | "rr_dataURL" | "_canvas" => Treatment::ANY,
            "class" | "id" | "type" | "rel" | "role" | "name" | "for" | "autocomplete" | "lang" | "slot" | "part" => {
                Treatment::NAME
            }
            "style" | "_cssText" | "d" | "points" | "viewBox" | "transform" | "gradientTransform"
            | "patternTransform" | "stroke-dasharray" | "values" | "keyTimes" | "keySplines" | "tableValues"
            | "coords" | "path" | "media" | "sizes" | "x" | "y" | "dx" | "dy" | "width" | "height" | "rr_width"
            | "rr_height" | "integrity" => Treatment::CSS,
            "srcdoc" if self.privacy.mask_text => return (Treatment::MaskMarkup(Rule::MaskText), true),
            "srcdoc" if self.privacy.mask_inputs => return (Treatment::MaskMarkup(Rule::MaskInputs), true),
            "srcdoc" => return readable,
            _ if self.privacy.mask_inputs && MIRRORS_OF_A_VALUE.contains(&name) => {
                Treatment::mask_all(Rule::MaskInputs)
            }
            "content" if kind == NodeKind::Meta => {
                let meta = attributes.text("name").or_else(|| attributes.text("property"));
                match meta
                    .as_ref()
                    .map(|meta| (self.rules.classify(meta, Place::Key), TECHNICAL_METAS.contains(&&**meta)))
                {
                    Some((Some(class), _)) => Treatment::Named(class),
                    Some((None, false)) => return readable,
                    _ => Treatment::ANY,
                }
            }
            "data-clipboard-text" => Treatment::Named(Class::UNNAMED_KEY),
            _ if is_readable_attribute(name) => return readable,
            _ => self.rules.classify(name, Place::Key).map(Class::doubted).map_or(Treatment::ANY, Treatment::Named),
        };
        (treatment, false)
    }
}
