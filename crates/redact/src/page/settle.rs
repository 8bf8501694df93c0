//! Gives each text and value of the page its treatment, now that all is known of its node.

use std::borrow::Cow;

use foldhash::HashMap;
use playhead_model::Privacy;

use super::{
    IdSpace, NodeId, NodeKind, Page,
    fields::{Control, LONGEST_BOX},
};
use crate::{
    rule::Rule,
    scan::Scanner,
    shapes,
    slot::{SlotId, Slots, Treatment},
};

impl Page {
    pub(crate) fn settle(&mut self, slots: &mut Slots<'_>, privacy: Privacy, scanner: &mut Scanner<'_>) {
        let hidings = self.match_selectors(&scanner.rules.selectors);
        self.read_labels(slots, scanner);
        self.note_names_of_things(slots);
        let rules: Vec<_> = self.fields.iter().map(|field| field.traits.rule(scanner.rules)).collect();
        for (field, rule) in self.fields.iter().zip(&rules).filter(|(field, _)| field.traits.is_entered()) {
            let names = field.names.iter().filter(|(kind, _)| *kind == "name");
            names.for_each(|(_, name)| scanner.fields.note(name, rule.filter(|_| !field.traits.holds_id())));
        }
        let hides = |field: usize| rules[field].or(privacy.mask_inputs.then_some(Rule::MaskInputs));
        let mut entered = Vec::new();
        let editable = if privacy.mask_inputs { self.editable_nodes() } else { Vec::new() };

        for &(slot, node) in &self.texts {
            let node = self.declared(node);
            let parent =
                self.nodes[node].parent.get().map(|parent| self.nodes[self.declared(parent)]).unwrap_or_default();
            if parent.kind == NodeKind::Style || self.nodes[node].kind == NodeKind::StyleText {
                (slots.all[slot].treatment, slots.all[slot].on_page) = (Treatment::CSS, false);
                continue;
            }
            let field = parent.field.get().filter(|_| parent.kind == NodeKind::Textarea);
            entered.extend(field.map(|field| (field, slot)));
            let is_edited = privacy.mask_inputs && editable[node];
            let rule = field
                .and_then(hides)
                .or(is_edited.then_some(Rule::MaskInputs))
                .or(privacy.mask_text.then_some(Rule::MaskText));
            if let Some(rule) = rule {
                slots.all[slot].treatment = Treatment::mask_words(rule);
            }
        }

        for &(slot, node) in &self.values {
            let node = self.declared(node);
            let was_typed = self.keystrokes.binary_search(&slot).is_ok();
            let (kind, field) = (self.nodes[node].kind, self.field_around(node));
            let rule = match field.map(|field| (field, self.fields[field].traits.control)) {
                Some((_, Control::Button)) => privacy.mask_text.then_some(Rule::MaskText),
                Some((_, Control::Choice)) if slots.literal(slot) == "on" => None,
                Some((field, _)) if kind != NodeKind::Undeclared => hides(field),
                _ if kind == NodeKind::Undeclared => Some(Rule::UnknownField),
                _ => (privacy.mask_inputs && was_typed).then_some(Rule::MaskInputs),
            };
            let rule = rule.or((privacy.mask_text && kind == NodeKind::Option).then_some(Rule::MaskText));
            if let Some(rule) = rule {
                slots.all[slot].treatment = Treatment::mask_all(rule);
            }
            // A choice is among texts that the page shows anyway. Masking its echo would point it out.
            let is_entered = |field: &usize| self.fields[*field].traits.is_entered();
            entered.extend(
                field
                    .filter(is_entered)
                    .filter(|_| !matches!(kind, NodeKind::Select | NodeKind::Option))
                    .map(|it| (it, slot)),
            );
        }

        for &(slot, node) in &self.selections {
            if self.field_around(self.declared(node)).and_then(hides).is_some() {
                slots.all[slot].treatment = Treatment::Set(false);
            }
        }

        self.settle_captioned(slots, scanner);
        self.settle_announced(slots, scanner);
        self.settle_drawings(slots, scanner);
        self.hide(&hidings, slots);
        entered.sort_unstable();
        let (mut sensitive_values, mut last_values) = (HashMap::default(), Vec::new());
        for history in entered.chunk_by(|left, right| left.0 == right.0) {
            let (rule, values) = (rules[history[0].0], history.iter().map(|(_, slot)| *slot).collect::<Vec<_>>());
            sensitive_values.extend(rule.into_iter().flat_map(|rule| values.iter().map(move |slot| (*slot, rule))));
            if !self.fields[history[0].0].traits.holds_id() {
                self.follow(&values, rule, slots, scanner);
            }
            last_values.push((rule, slots.text(values[values.len() - 1])));
        }
        // A code or a card that is typed into several boxes is sent as one.
        let is_box =
            |(rule, value): &(Option<Rule>, Cow<'_, str>)| rule.is_some() && (1..=LONGEST_BOX).contains(&value.len());
        for boxes in last_values.chunk_by(|left, right| left.0 == right.0 && is_box(left) && is_box(right)) {
            if let [(Some(rule), _), _, ..] = boxes {
                scanner.learn(&boxes.iter().map(|(_, value)| &**value).collect::<String>(), *rule);
            }
        }
        let sensitive_values = sensitive_values.into_iter().map(|(slot, rule)| (slots.text(slot), rule));
        let sensitive_values =
            sensitive_values.filter(|(value, _)| !value.contains('*') || !shapes::is_placeholder(value)).collect();
        self.settle_activity(slots, privacy, scanner, &sensitive_values);
    }

    /// Each node takes after its parent, unless it says otherwise itself.
    fn editable_nodes(&self) -> Vec<bool> {
        let mut editable = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let parent = node.parent.get().map(|parent| self.declared(parent));
            let inherited = parent.is_some_and(|parent| editable[parent] || self.nodes[parent].editable == Some(true));
            editable[index] = node.editable.unwrap_or(inherited);
        }
        editable
    }

    /// A field that is called just "name" is no person's if each value that was finished in it names a thing.
    fn note_names_of_things(&mut self, slots: &Slots<'_>) {
        let of_bare_name = |&(slot, node): &(SlotId, NodeId)| {
            let field = self.nodes[self.declared(node)].field.get()?;
            self.fields[field].traits.is_bare_name().then_some((field, slot))
        };
        let mut values: Vec<_> = self.values.iter().filter_map(of_bare_name).collect();
        values.sort_unstable();
        for history in values.chunk_by(|left, right| left.0 == right.0) {
            let texts: Vec<_> = history.iter().map(|(_, slot)| slots.text(*slot)).collect();
            self.fields[history[0].0].traits.note_values(&texts);
        }
    }

    fn read_labels(&mut self, slots: &Slots<'_>, scanner: &Scanner<'_>) {
        let mut by_id = HashMap::<_, Vec<usize>>::default();
        for &(slot, node, scope) in &self.html_ids {
            if let Some(field) = self.nodes[node].field.get() {
                by_id.entry((scope, slots.text(slot))).or_default().push(field);
            }
        }
        for label in &self.labels {
            let targets = label.target.as_ref().and_then(|(scope, id)| by_id.get(&(*scope, id.into())));
            // Ids repeat on careless pages. A few are enough, and keep this linear.
            for field in targets.into_iter().flatten().rev().take(8) {
                self.fields[*field].is_labelled = true;
                self.fields[*field].traits.note_label(&label.text, scanner.rules);
            }
        }
        let texts_by_id = self.texts_of_labelling_elements(slots);
        for field in &mut self.fields {
            let named = field.labelled_by.iter().filter_map(|id| texts_by_id.get(id));
            for text in field.labels.iter().map(|label| &self.labels[*label].text).chain(named) {
                field.is_labelled = true;
                field.traits.note_label(text, scanner.rules);
            }
        }
        for index in 0..self.fields.len() {
            let field = &self.fields[index];
            let counts = |(_, is_first): &(NodeId, bool)| {
                !field.is_labelled && (*is_first || field.is_box) || field.is_box && !is_first
            };
            if let Some(caption) = field.caption.filter(counts).and_then(|(node, _)| self.caption_text(node, slots)) {
                self.fields[index].traits.note_label(&caption, scanner.rules);
            }
            // A day, a month and a year each have a label of their own, or none.
            let field = &self.fields[index];
            for group in [field.legend, field.caption.map(|(node, _)| node).filter(|_| !field.is_labelled)] {
                let caption = group.and_then(|node| self.caption_text(node, slots));
                if let Some(caption) = caption.filter(|it| scanner.rules.classify_label(it) == Some(Rule::BirthDate)) {
                    self.fields[index].traits.note_label(&caption, scanner.rules);
                }
            }
        }
    }

    /// The first text within each element that an `aria-labelledby` names.
    fn texts_of_labelling_elements(&self, slots: &Slots<'_>) -> HashMap<(IdSpace, String), String> {
        let mut texts: HashMap<_, _> =
            self.fields.iter().flat_map(|field| &field.labelled_by).map(|id| (id.clone(), String::new())).collect();
        if texts.is_empty() {
            return texts;
        }
        let ids = self.html_ids.iter().map(|&(slot, node, scope)| (node, (scope, slots.text(slot).into_owned())));
        let elements: HashMap<_, _> = ids.filter(|(_, id)| texts.contains_key(id)).collect();
        for &(slot, node) in &self.texts {
            let text =
                self.ancestors(node).take(3).find_map(|node| elements.get(&node)).and_then(|id| texts.get_mut(id));
            if let Some(text) = text.filter(|text| text.trim().is_empty()) {
                *text = slots.text(slot).into_owned();
            }
        }
        texts
    }

    pub(super) fn declared(&self, node: NodeId) -> NodeId {
        self.nodes[node].namesake.get().unwrap_or(node)
    }

    /// The field that a node is, or is an option of.
    fn field_around(&self, node: NodeId) -> Option<usize> {
        let levels = if self.nodes[node].kind == NodeKind::Option { 3 } else { 1 };
        let outward = std::iter::once(node).chain(self.ancestors(node));
        outward.take(levels).find_map(|node| self.nodes[node].field.get())
    }
}
