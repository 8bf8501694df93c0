//! Changes to the page: added nodes, new texts and new attributes.

use foldhash::{HashMap, HashMapExt};
use playhead_model::json::{Kind, Value};

use super::Walk;
use crate::{page::NodeId, slot::Treatment};

const USUAL_ADD_BYTES: usize = 128;

/// An added node, linked to those added with it.
struct Added<'v> {
    node: Value<'v>,
    id: Option<i64>,
    parent: Option<i64>,
    next_id: Option<i64>,
    previous: Option<usize>,
    next: Option<usize>,
}

enum Step {
    Enter(usize),
    Leave(NodeId),
}

impl Walk<'_, '_> {
    pub(super) fn mutation(&mut self, data: Value<'_>) {
        // rrweb's player adds nodes first, wherever they stand in the event.
        let is_list =
            |value: Value<'_>| value.kind() == Kind::Array && value.items().all(|item| item.kind() == Kind::Object);
        let mut others = Vec::with_capacity(8);
        for (key, value) in data.entries() {
            match key.is_text("adds") && is_list(value) {
                true => self.adds(value),
                false => others.push((key, value)),
            }
        }
        for (key, value) in others {
            match key.literal().filter(|_| is_list(value)) {
                Some("texts") => value.items().for_each(|change| self.text_change(change)),
                Some("attributes") => value.items().for_each(|change| self.attribute_change(change)),
                Some("removes") => self.strings(value, Treatment::ANY),
                _ => self.other(key, value),
            }
        }
    }

    fn text_change(&mut self, change: Value<'_>) {
        let node = self.page.node(change.get("id").and_then(Value::as_i64));
        for (key, value) in change.entries() {
            if key.is_text("value") && value.literal().is_some() {
                let slot = self.slots.add(value, Treatment::ANY, true);
                self.page.text_changed(slot, node, self.slots);
            } else {
                self.other(key, value);
            }
        }
    }

    fn attribute_change(&mut self, change: Value<'_>) {
        let node = self.page.node(change.get("id").and_then(Value::as_i64));
        if let Some(attributes) = change.get("attributes").filter(|_| self.has_selectors()) {
            self.page.hidden.changed(node, attributes, &self.rules.selectors);
        }
        for (key, value) in change.entries() {
            match key.is_text("attributes") && value.kind() == Kind::Object {
                true => self.attributes(value, node, true),
                false => self.other(key, value),
            }
        }
    }

    /// The nodes come one by one, each with its parent and its next sibling. They are read in the page's order,
    /// so that neighbouring texts can be joined.
    fn adds(&mut self, adds: Value<'_>) {
        let added = self.link_siblings(adds);
        let mut first_children = HashMap::<Option<i64>, usize>::with_capacity(added.len());
        let firsts = || added.iter().enumerate().filter(|(_, it)| it.previous.is_none());
        first_children.extend(firsts().map(|(index, it)| (it.parent, index)));
        let mut steps = Vec::new();
        for (_, first) in firsts() {
            let Some(index) = first_children.remove(&first.parent) else { continue };
            steps.push(Step::Enter(index));
            while let Some(step) = steps.pop() {
                match step {
                    Step::Leave(node) => self.page.leave(node),
                    Step::Enter(index) => {
                        let Added { node, id, parent, previous, next, .. } = added[index];
                        if previous.is_some_and(|it| added[it].next_id.is_some_and(|next_id| Some(next_id) != id)) {
                            self.page.runs.end();
                        }
                        let parent = self.page.node(parent);
                        steps.extend(next.map(Step::Enter));
                        steps.extend(self.node(node, Some(parent)).map(Step::Leave));
                        steps.extend(id.and_then(|id| first_children.remove(&Some(id))).map(Step::Enter));
                    }
                }
            }
            self.page.runs.end();
        }
    }

    /// Chains the nodes of each parent. A parent's chain is first met after the parent, unless the event lists
    /// them the other way round.
    fn link_siblings<'v>(&mut self, adds: Value<'v>) -> Vec<Added<'v>> {
        let count = adds.range().len() / USUAL_ADD_BYTES;
        let mut added: Vec<Added<'v>> = Vec::with_capacity(count);
        let mut by_id = HashMap::<i64, usize>::with_capacity(count);
        let mut last_children = HashMap::<Option<i64>, usize>::with_capacity(count);
        for add in adds.items() {
            let (mut node, mut parent, mut next_id) = (None, None, None);
            for (key, value) in add.entries() {
                match (key.literal_bytes(), value.kind()) {
                    (b"node", _) if node.is_none() => node = Some(value),
                    (b"parentId", Kind::Number) => parent = value.as_i64(),
                    (b"nextId", Kind::Number) => next_id = value.as_i64(),
                    _ => self.other(key, value),
                }
            }
            let Some(node) = node else { continue };
            let (index, id) = (added.len(), node.get("id").and_then(Value::as_i64));
            let next = next_id.and_then(|id| by_id.get(&id).copied()).filter(|next| added[*next].parent == parent);
            let previous = match next {
                Some(next) => added[next].previous.replace(index),
                None => last_children.insert(parent, index),
            };
            if let Some(previous) = previous {
                added[previous].next = Some(index);
            }
            by_id.extend(id.map(|id| (id, index)));
            added.push(Added { node, id, parent, next_id, previous, next });
        }
        added
    }
}
