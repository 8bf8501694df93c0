//! The page of one tab, as a replay's events have built it so far.

mod attributes;
mod tabs;

use std::collections::HashMap;

use attributes::Attributes;
use playhead_model::{
    json::Value,
    limits::MIB,
    rrweb::{FULL_SNAPSHOT, INCREMENTAL, INPUT, META, MUTATION},
};
pub use tabs::Tabs;

/// That is some 500,000 nodes. A larger page is forgotten until its next snapshot.
const MOST_BYTES: usize = if cfg!(test) { MIB } else { 160 * MIB };
/// What each takes beside its text.
const NODE_BYTES: usize = 240;
const ATTRIBUTE_BYTES: usize = 56;

#[derive(Default)]
pub struct Node {
    /// Absent for a text, a comment and the document.
    pub tag: Option<String>,
    pub text: Option<String>,
    pub attributes: Attributes,
    pub parent: Option<i64>,
    pub is_shadow: bool,
    /// Children are a linked list, so that a change costs the same among any number of them.
    ends: [Option<i64>; 2],
    neighbours: [Option<i64>; 2],
}

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

#[derive(Default)]
pub struct Mirror {
    nodes: HashMap<i64, Box<Node>>,
    /// No less than the nodes take.
    bytes: usize,
    /// What they took when those off the page were last dropped.
    page_bytes: usize,
    /// Whether the page has been forgotten for its size. It then has no nodes.
    pub is_forgotten: bool,
    pub root: Option<i64>,
    pub url: String,
    pub size: (i64, i64),
}

impl Mirror {
    pub fn apply(&mut self, event: Value<'_>) {
        let Some(data) = event.get("data") else { return };
        match (event.get_i64("type"), data.get_i64("source")) {
            (Some(META), _) => {
                self.url = data.get_str("href").unwrap_or_default().into();
                self.size = data.get_i64("width").zip(data.get_i64("height")).unwrap_or(self.size);
            }
            (Some(FULL_SNAPSHOT), _) => {
                self.forget();
                self.is_forgotten = false;
                self.root = data.get("node").and_then(|node| self.build(node));
            }
            _ if self.is_forgotten => {}
            (Some(INCREMENTAL), Some(MUTATION)) => self.mutate(data),
            (Some(INCREMENTAL), Some(INPUT)) => {
                for (name, key) in [("value", "text"), ("checked", "isChecked")] {
                    self.change(data, |field| data.get(key).map_or(0, |value| field.set(name, value)));
                }
            }
            _ => {}
        }
        if self.bytes > MOST_BYTES {
            self.forget();
        } else if self.bytes > self.page_bytes + MOST_BYTES / 8 {
            self.drop_removed();
        }
    }

    fn forget(&mut self) {
        *self = Self { is_forgotten: true, url: std::mem::take(&mut self.url), size: self.size, ..Self::default() };
    }

    /// Only between events, since a node that is moved is off the page for a moment.
    fn drop_removed(&mut self) {
        let (mut on_page, mut unseen) = (HashMap::new(), Vec::from_iter(self.root));
        while let Some(id) = unseen.pop() {
            unseen.extend(self.children(id));
            on_page.extend(self.nodes.remove_entry(&id));
        }
        self.nodes = on_page;
        self.bytes = self.nodes.values().map(|node| node.bytes()).sum();
        self.page_bytes = self.bytes;
    }

    pub fn node(&self, id: i64) -> Option<&Node> {
        self.nodes.get(&id).map(Box::as_ref)
    }

    pub fn children(&self, id: i64) -> impl Iterator<Item = i64> {
        let first = self.node(id).and_then(|node| node.ends[BEFORE]);
        std::iter::successors(first, |child| self.node(*child)?.neighbours[AFTER])
    }

    /// The node itself first. Nodes that are off the page may form a ring, so take only so many.
    pub fn ancestors(&self, id: i64) -> impl Iterator<Item = (i64, &Node)> {
        let with_node = |id| Some((id, self.node(id)?));
        std::iter::successors(with_node(id), move |(_, node)| with_node(node.parent?))
    }

    /// The steps that follow `from` when the page is read towards `side`. Each enters a node, or else leaves it. Take only so
    /// many, as of the ancestors.
    pub fn walk(
        &self,
        from: (i64, bool),
        side: usize,
        looks_into: impl Fn(&Node) -> bool,
    ) -> impl Iterator<Item = (i64, bool)> {
        let next = move |&(id, enters): &(i64, bool)| {
            let node = self.node(id)?;
            match enters {
                true => {
                    Some(node.ends[1 - side].filter(|_| looks_into(node)).map_or((id, false), |child| (child, true)))
                }
                false => node.neighbours[side].map(|next| (next, true)).or(node.parent.map(|parent| (parent, false))),
            }
        };
        std::iter::successors(Some(from), next).skip(1)
    }

    /// `make` gives by how many bytes the node that the change names has grown.
    fn change(&mut self, change: Value<'_>, make: impl FnOnce(&mut Node) -> usize) {
        let node = change.get_i64("id").and_then(|id| self.nodes.get_mut(&id));
        self.bytes += node.map_or(0, |node| make(node));
    }

    /// The depth of this recursion is that of the JSON, which the tokenizer bounds.
    fn build(&mut self, value: Value<'_>) -> Option<i64> {
        let id = value.get_i64("id").filter(|_| self.bytes <= MOST_BYTES)?;
        self.detach(id);
        let mut node = Node {
            tag: value.get_str("tagName").map(String::from),
            text: value.get_str("textContent").filter(|_| value.get_i64("type") == Some(3)).map(String::from),
            is_shadow: value.get("isShadow").and_then(Value::as_bool) == Some(true),
            // A node that is moved comes again without its children.
            ends: self.nodes.remove(&id).map(|old| old.ends).unwrap_or_default(),
            ..Node::default()
        };
        node.set_all(value);
        self.bytes += node.bytes();
        self.nodes.insert(id, node.into());
        for child in value.get("childNodes").into_iter().flat_map(Value::items) {
            self.build(child).into_iter().for_each(|child| self.attach(child, id, None));
        }
        Some(id)
    }

    fn mutate(&mut self, data: Value<'_>) {
        let list = |name| data.get(name).into_iter().flat_map(Value::items);
        list("removes").filter_map(|change| change.get_i64("id")).for_each(|id| self.detach(id));
        // A node may come before its parent or its next sibling does, so all are built first.
        let adds = list("adds")
            .filter_map(|add| Some((self.build(add.get("node")?)?, add.get_i64("parentId")?, add.get_i64("nextId"))));
        let adds: Vec<_> = adds.collect();
        let mut waiting: HashMap<_, _> = adds.iter().map(|(id, parent, next)| (*id, (*parent, *next))).collect();
        for (first, ..) in adds {
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some((id, place)) = next.and_then(|id| waiting.remove_entry(&id)) {
                chain.push((id, place));
                next = place.1;
            }
            chain.into_iter().rev().for_each(|(id, (parent, next))| self.attach(id, parent, next));
        }
        for change in list("texts") {
            self.change(change, |node| {
                node.text = change.get_str("value").map(String::from);
                node.text.as_ref().map_or(0, String::len)
            });
        }
        for change in list("attributes") {
            self.change(change, |node| node.set_all(change));
        }
    }

    /// Each node has one parent, and the root has none, so no cycle can be reached from the root.
    fn attach(&mut self, id: i64, parent: i64, before: Option<i64>) {
        self.detach(id);
        let Some(last) = self.node(parent).map(|it| it.ends[AFTER]).filter(|_| Some(id) != self.root) else { return };
        let next = before.and_then(|next| Some((next, self.node(next).filter(|it| it.parent == Some(parent))?)));
        let neighbours = next.map_or([last, None], |(next, node)| [node.neighbours[BEFORE], Some(next)]);
        self.nodes.entry(id).and_modify(|node| (node.parent, node.neighbours) = (Some(parent), neighbours));
        self.point(parent, neighbours, [Some(id); 2]);
    }

    fn detach(&mut self, id: i64) {
        let Some(node) = self.nodes.get_mut(&id) else { return };
        let [previous, next] = std::mem::take(&mut node.neighbours);
        if let Some(parent) = node.parent.take() {
            self.point(parent, [previous, next], [next, previous]);
        }
    }

    /// Has each of a place's two neighbours, or the parent where there is none, point inwards at its target.
    fn point(&mut self, parent: i64, neighbours: [Option<i64>; 2], targets: [Option<i64>; 2]) {
        for (side, inwards) in [(BEFORE, AFTER), (AFTER, BEFORE)] {
            match neighbours[side] {
                Some(id) => self.nodes.entry(id).and_modify(|node| node.neighbours[inwards] = targets[side]),
                None => self.nodes.entry(parent).and_modify(|node| node.ends[side] = targets[side]),
            };
        }
    }
}

impl Node {
    fn bytes(&self) -> usize {
        let attributes = self.attributes.iter().map(|(name, text)| ATTRIBUTE_BYTES + name.len() + text.len());
        let texts = [&self.tag, &self.text].into_iter().flatten().map(String::len);
        NODE_BYTES + attributes.chain(texts).sum::<usize>()
    }

    /// Gives by how many bytes it has grown at most.
    fn set_all(&mut self, change: Value<'_>) -> usize {
        let attributes = change.get("attributes").into_iter().flat_map(Value::entries);
        attributes.map(|(name, value)| self.set(&name.as_str().unwrap_or_default(), value)).sum()
    }

    fn set(&mut self, name: &str, value: Value<'_>) -> usize {
        if matches!(value.source(), "null" | "false") {
            self.attributes.remove(name);
        } else if let Some(text) = self.attributes.text_of(name) {
            match value.source() {
                "true" => text.clear(),
                // A change of some of the style's properties. A later declaration wins.
                source if source.starts_with('{') => text.extend(value.entries().filter_map(declaration)),
                source => *text = value.as_str().map_or_else(|| source.into(), String::from),
            }
        }
        ATTRIBUTE_BYTES + name.len() + value.source().len()
    }
}

fn declaration((property, value): (Value<'_>, Value<'_>)) -> Option<String> {
    let text = value.as_str().or_else(|| value.items().next()?.as_str()).unwrap_or("revert-layer".into());
    Some(format!(";{}:{text}", property.as_str()?))
}

#[cfg(test)]
mod tests;
