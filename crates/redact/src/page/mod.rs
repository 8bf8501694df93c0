//! What is known of the recorded page: its nodes, its form fields and what was typed into them.
//!
//! A keystroke can come before the event that shows its field to be a password, so a slot's treatment is settled
//! only once every event has been read.

mod activity;
mod announced;
mod captions;
mod drawings;
mod fields;
mod fragments;
mod hidden;
mod history;
pub(crate) mod joined;
mod kinds;
mod node_ids;
mod settle;
mod tabs;
pub(crate) mod typing;

use std::{borrow::Cow, ops::Range};

pub(crate) use activity::Target;
pub(crate) use fields::FieldTraits;
use fields::{Field, Label};
use foldhash::HashMap;
pub(crate) use fragments::Fragment;
use joined::Runs;
pub(crate) use kinds::{NodeKind, is_readable_attribute};
use playhead_model::json::Value;

use tabs::Tab;

use crate::{
    policy::Ruleset,
    slot::{SlotId, Slots},
};

pub(crate) type NodeId = usize;
/// Where an `id` counts: the number of the document, and the root within it.
type IdSpace = (u32, Option<NodeId>);

/// An element's attributes, in a snapshot or in HTML.
pub(crate) trait Attributes<'a>: Copy {
    fn text(self, name: &str) -> Option<Cow<'a, str>>;
}

impl<'a> Attributes<'a> for Value<'a> {
    fn text(self, name: &str) -> Option<Cow<'a, str>> {
        self.get_str(name)
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    kind: NodeKind,
    /// What its own `contenteditable` says. One that ever was editable stays so.
    editable: Option<bool>,
    parent: Link,
    /// For a node that was never declared: the one that had its id in the document before.
    namesake: Link,
    field: Link,
    /// The `<label>` that it is in.
    label: Link,
    /// The table cell that it is in.
    cell: Link,
    /// The document or the shadow host within which its `id` counts.
    scope: Link,
    /// For a text node, the one with words before it.
    caption: Link,
    /// The slot of a text node's latest text, and its first place in a run.
    text: Link,
    piece: Link,
}

/// An optional index, in four bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Link(u32);

impl Link {
    fn to(index: Option<usize>) -> Self {
        Self(index.map_or(0, |index| index as u32 + 1))
    }

    fn get(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

#[derive(Default)]
pub(crate) struct Page {
    nodes: Vec<Node>,
    tab: Tab,
    other_tabs: HashMap<String, Tab>,
    documents: u32,

    fields: Vec<Field>,
    /// A field is the same one in a later snapshot if its rrweb id and its names are.
    fields_by_identity: HashMap<(i64, String), usize>,
    labels: Vec<Label>,
    captions: captions::Captions,
    html_ids: Vec<(SlotId, NodeId, IdSpace)>,

    texts: Vec<(SlotId, NodeId)>,
    values: Vec<(SlotId, NodeId)>,
    keystrokes: Vec<SlotId>,
    selections: Vec<(SlotId, NodeId)>,
    activity: Vec<activity::Typed>,
    /// The slots of the events that bring the page over from an earlier recording.
    pub(crate) carried: Range<SlotId>,
    pub(crate) hidden: hidden::Hidden,
    pub(crate) drawings: drawings::Drawings,
    pub(crate) runs: Runs,
    /// Each text that followed another in the same place, in the order of time.
    pub(crate) successions: Vec<(SlotId, SlotId)>,
}

impl Page {
    pub(crate) fn with_room_for(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), ..Self::default() }
    }

    /// The node with this id, which a later event may yet declare.
    pub(crate) fn node(&mut self, id: Option<i64>) -> NodeId {
        let id = id.unwrap_or(-1);
        self.tab
            .current
            .get(id)
            .unwrap_or_else(|| self.add(id, Node { namesake: Link::to(self.tab.earlier.get(id)), ..Node::default() }))
    }

    fn add(&mut self, id: i64, node: Node) -> NodeId {
        self.tab.current.set(id, self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(crate) fn declare(&mut self, id: Option<i64>, kind: NodeKind, parent: Option<NodeId>) -> NodeId {
        let Node { label, cell, scope, kind: parent_kind, .. } = parent.map(|it| self.nodes[it]).unwrap_or_default();
        let label = if parent_kind.is_field() { Link::default() } else { label };
        let declared = Node { kind, parent: Link::to(parent), label, cell, scope, ..Node::default() };
        let id = id.unwrap_or(-1);
        // A node that is moved is declared again, and is a new one here. So no node is its own ancestor, unless
        // it was used before it was declared.
        let Some(known) = self.tab.current.get(id).filter(|known| self.nodes[*known].kind == NodeKind::Undeclared)
        else {
            return self.add(id, declared);
        };
        self.nodes[known] = Node {
            field: self.nodes[known].field,
            text: self.nodes[known].text,
            editable: self.nodes[known].editable,
            ..declared
        };
        known
    }

    /// For a document, or a child of a shadow root. Call it before the node's attributes and children.
    pub(crate) fn begin_scope(&mut self, node: NodeId) {
        self.nodes[node].scope = self.nodes[node].parent;
    }

    fn scope(&self, node: NodeId) -> IdSpace {
        (self.tab.document, self.nodes[node].scope.get())
    }

    pub(crate) fn kind(&self, node: NodeId) -> NodeKind {
        self.nodes[node].kind
    }

    /// Call it after the nodes that were added to `node`.
    pub(crate) fn leave(&mut self, node: NodeId) {
        self.runs.edge(self.nodes[node].kind);
    }

    pub(crate) fn describe<'a>(&mut self, node: NodeId, rrweb_id: Option<i64>, attributes: impl Attributes<'a>) {
        match self.nodes[node].kind {
            NodeKind::Label => self.begin_label(node, attributes.text("for").as_deref()),
            NodeKind::HeadCell | NodeKind::Cell => {
                self.begin_cell(node, attributes.text("colspan").and_then(|it| it.parse().ok()).unwrap_or(1));
            }
            kind if kind.is_field() => self.begin_field(node, rrweb_id, attributes),
            _ => {}
        }
    }

    pub(crate) fn note_editable(&mut self, node: NodeId, is_editable: bool) {
        let node = self.declared(node);
        self.nodes[node].editable = self.nodes[node].editable.max(Some(is_editable));
    }

    pub(crate) fn note_attribute(&mut self, node: NodeId, name: &str, value: &str, rules: &Ruleset) {
        let (field, scope) = (self.field_of(node), self.scope(node));
        self.fields[field].note(name, value, scope, rules);
    }

    pub(crate) fn html_id(&mut self, slot: SlotId, node: NodeId) {
        self.html_ids.push((slot, node, self.scope(node)));
    }

    pub(crate) fn text(&mut self, slot: SlotId, node: NodeId, slots: &Slots<'_>) {
        self.texts.push((slot, node));
        self.nodes[node].text = Link::to(Some(slot));
        if self.nodes[node].kind == NodeKind::Text {
            self.nodes[node].piece = Link::to(Some(self.runs.push(slot, node)));
            self.note_caption(node, slot, slots);
            if let Some(label) = self.nodes[node].label.get() {
                self.labels[label].read(&slots.text(slot));
            }
        }
    }

    pub(crate) fn text_changed(&mut self, slot: SlotId, node: NodeId, slots: &Slots<'_>) {
        self.texts.push((slot, node));
        let earlier = std::mem::replace(&mut self.nodes[node].text, Link::to(Some(slot)));
        self.successions.extend(earlier.get().map(|earlier| (earlier, slot)));
        if let Some(piece) = self.nodes[node].piece.get() {
            self.runs.repeat_around(piece, |node| self.nodes[node].text.get(), slots);
        }
    }

    /// A `value` attribute.
    pub(crate) fn value(&mut self, slot: SlotId, node: NodeId) {
        self.values.push((slot, node));
    }

    /// The text of an input event.
    pub(crate) fn typed(&mut self, slot: SlotId, node: NodeId) {
        self.values.push((slot, node));
        self.keystrokes.push(slot);
    }

    pub(crate) fn selected(&mut self, slot: SlotId, node: NodeId) {
        self.selections.push((slot, node));
    }
}
