//! A page's nodes with all that rrweb said of them, spelled as it was, so that they can be written again.

use std::{collections::BTreeMap, ops::Range};

use foldhash::HashMap;
use playhead_model::json::{Kind, Value};

use super::style;

/// Each level of a snapshot takes two of JSON's. Deeper nodes are added one by one.
const DEEPEST: usize = 100;

type Place = usize;
/// A key and its value, as JSON.
type Member<'a> = (&'a str, &'a str);

#[derive(Default)]
struct Node<'a> {
    id: i64,
    /// In [`Page::members`], as are its attributes.
    own: Range<usize>,
    attributes: Option<Range<usize>>,
    /// `null` removes an attribute.
    changed: BTreeMap<&'a str, &'a str>,
    changed_styles: BTreeMap<&'a str, &'a str>,
    text: Option<&'a str>,
    is_document: bool,
    is_shadow: bool,
    parent: Option<Place>,
    first_child: Option<Place>,
    last_child: Option<Place>,
    previous: Option<Place>,
    next: Option<Place>,
}

/// The root has the first place. Nodes are only ever attached to nodes that it reaches, so no ring can form.
#[derive(Default)]
pub(super) struct Page<'a> {
    nodes: Vec<Node<'a>>,
    members: Vec<Member<'a>>,
    /// Of the nodes that are on the page.
    places: HashMap<i64, Place>,
}

impl<'a> Page<'a> {
    pub(super) fn of(root: Value<'_>, text: &'a str) -> Option<Self> {
        let mut page = Self::default();
        page.build(root, None, text).map(|_| page)
    }

    pub(super) fn has(&self, id: i64) -> bool {
        self.places.contains_key(&id)
    }

    pub(super) fn mutate(&mut self, data: Value<'_>, text: &'a str) {
        let list = |name| data.get(name).into_iter().flat_map(Value::items);
        list("removes").filter_map(|change| change.get_i64("id")).for_each(|id| self.remove(id));
        self.add_all(list("adds"), text);
        for change in list("texts") {
            if let Some(node) = self.named_in(change) {
                node.text = Some(change.get("value").map_or(r#""""#, |value| &text[value.range()]));
            }
        }
        for change in list("attributes") {
            let Some((node, attributes)) = self.named_in(change).zip(change.get("attributes")) else { continue };
            attributes.entries().for_each(|(name, value)| node.change(&text[name.range()], value, text));
        }
    }

    fn named_in(&mut self, change: Value<'_>) -> Option<&mut Node<'a>> {
        Some(&mut self.nodes[*self.places.get(&change.get_i64("id")?)?])
    }

    /// A node may come before its parent or its next sibling does, and then waits for that.
    fn add_all<'v>(&mut self, adds: impl Iterator<Item = Value<'v>>, text: &'a str) {
        let mut waiting = BTreeMap::<i64, Vec<Value<'v>>>::new();
        for add in adds {
            self.add(add, &mut waiting, true, text);
        }
        // A sibling that never comes holds up no node.
        let left: Vec<_> = waiting.values().flatten().copied().collect();
        for add in left {
            if add.get("node").and_then(|node| node.get_i64("id")).is_some_and(|id| !self.has(id)) {
                self.add(add, &mut waiting, false, text);
            }
        }
    }

    fn add<'v>(&mut self, add: Value<'v>, waiting: &mut BTreeMap<i64, Vec<Value<'v>>>, waits: bool, text: &'a str) {
        let mut ready = vec![add];
        while let Some(add) = ready.pop() {
            let Some((node, parent)) = add.get("node").zip(add.get_i64("parentId")) else { continue };
            let Some(id) = node.get_i64("id").filter(|id| *id != self.nodes[0].id) else { continue };
            let next = add.get_i64("nextId").filter(|next| *next >= 0);
            if let Some(missing) =
                [Some(parent), next.filter(|_| waits)].into_iter().flatten().find(|it| !self.has(*it))
            {
                waiting.entry(missing).or_default().push(add);
                continue;
            }
            // A node that is moved comes again with all that is in it.
            self.remove(id);
            let Some(&parent) = self.places.get(&parent) else { continue };
            if node.get_i64("type") == Some(0) {
                let former: Vec<_> = self.children(parent).filter(|it| it.is_document).map(|it| it.id).collect();
                former.into_iter().for_each(|id| self.remove(id));
            }
            let next = next.and_then(|next| self.places.get(&next).copied());
            self.build(node, Some((parent, next.filter(|next| self.nodes[*next].parent == Some(parent)))), text);
            ready.extend(waiting.remove(&id).into_iter().flatten());
        }
    }

    /// `at` is the parent and the next sibling. The depth of this recursion is that of the JSON.
    fn build(&mut self, value: Value<'_>, at: Option<(Place, Option<Place>)>, text: &'a str) -> Option<Place> {
        let (mut id, mut attributes, mut children) = (None, None, None);
        let mut node = Node::default();
        let member = |(key, value): (Value<'_>, Value<'_>)| (&text[key.range()], &text[value.range()]);
        let start = self.members.len();
        for (key, value) in value.entries() {
            match (key.literal_bytes(), value.kind()) {
                (b"id", _) => id = value.as_i64(),
                (b"attributes", Kind::Object) => attributes = Some(value),
                (b"childNodes", _) => children = Some(value),
                (b"textContent", _) => node.text = Some(&text[value.range()]),
                (name, _) => {
                    node.is_document |= name == b"type" && value.as_i64() == Some(0);
                    node.is_shadow |= name == b"isShadow" && value.as_bool() == Some(true);
                    self.members.push(member((key, value)));
                }
            }
        }
        node.id = id.filter(|id| !self.has(*id))?;
        node.own = start..self.members.len();
        node.attributes = attributes.map(|attributes| {
            self.members.extend(attributes.entries().map(member));
            node.own.end..self.members.len()
        });
        let place = self.nodes.len();
        self.places.insert(node.id, place);
        self.nodes.push(node);
        at.into_iter().for_each(|(parent, next)| self.attach(place, parent, next));
        for child in children.into_iter().flat_map(Value::items) {
            self.build(child, Some((place, None)), text);
        }
        Some(place)
    }

    fn attach(&mut self, place: Place, parent: Place, next: Option<Place>) {
        let previous = next.map_or(self.nodes[parent].last_child, |next| self.nodes[next].previous);
        self.nodes[place].parent = Some(parent);
        self.join(parent, previous, Some(place));
        self.join(parent, Some(place), next);
    }

    fn join(&mut self, parent: Place, left: Option<Place>, right: Option<Place>) {
        match left {
            Some(left) => self.nodes[left].next = right,
            None => self.nodes[parent].first_child = right,
        }
        match right {
            Some(right) => self.nodes[right].previous = left,
            None => self.nodes[parent].last_child = left,
        }
    }

    fn remove(&mut self, id: i64) {
        let Some(&place) = self.places.get(&id) else { return };
        let Node { parent: Some(parent), previous, next, .. } = self.nodes[place] else { return };
        self.join(parent, previous, next);
        let mut gone = vec![place];
        while let Some(place) = gone.pop() {
            self.places.remove(&self.nodes[place].id);
            gone.extend(self.child_places(place));
        }
    }

    fn child_places(&self, parent: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(self.nodes[parent].first_child, |child| self.nodes[*child].next)
    }

    fn children(&self, parent: Place) -> impl Iterator<Item = &Node<'a>> {
        self.child_places(parent).map(|child| &self.nodes[child])
    }

    /// Gives the root, and the `data` of the mutations that add what no snapshot can hold: frames, and deep nodes.
    pub(super) fn write(&self) -> (String, Vec<String>) {
        let (mut root, mut left, mut mutations) = (String::new(), Vec::new(), Vec::new());
        self.write_node(0, DEEPEST, &mut root, &mut left);
        while !left.is_empty() {
            let (frames, deep): (Vec<_>, Vec<_>) = left.drain(..).partition(|place| self.nodes[*place].is_document);
            let mut mutation = |places: &[Place], levels, more: &str| {
                let adds: Vec<_> = places.iter().map(|place| self.write_add(*place, levels, &mut left)).collect();
                let adds = adds.join(",");
                mutations
                    .push(format!(r#"{{"source":0,"texts":[],"attributes":[],"removes":[],"adds":[{adds}]{more}}}"#));
            };
            if !deep.is_empty() {
                mutation(&deep, 0, "");
            }
            frames.chunks(1).for_each(|frame| mutation(frame, DEEPEST, r#","isAttachIframe":true"#));
        }
        (root, mutations)
    }

    fn write_add(&self, place: Place, levels: usize, left: &mut Vec<Place>) -> String {
        let parent = self.nodes[place].parent.map_or(-1, |parent| self.nodes[parent].id);
        let mut add = format!(r#"{{"parentId":{parent},"nextId":null,"node":"#);
        self.write_node(place, levels, &mut add, left);
        add + "}"
    }

    fn write_node(&self, place: Place, levels: usize, out: &mut String, left: &mut Vec<Place>) {
        let node = &self.nodes[place];
        out.push('{');
        let own = &self.members[node.own.clone()];
        own.iter().for_each(|(key, value)| out.extend([*key, ":", value, ","]));
        if self.children(place).any(|child| child.is_shadow) && own.iter().all(|(key, _)| *key != r#""isShadowHost""#) {
            out.push_str(r#""isShadowHost":true,"#);
        }
        if let Some(attributes) = &node.attributes {
            node.write_attributes(&self.members[attributes.clone()], out);
        }
        match node.text {
            Some(text) if node.attributes.is_none() => out.extend([r#""textContent":"#, text, ","]),
            _ if node.attributes.is_none() && !node.is_document => {}
            _ => {
                out.push_str(r#""childNodes":["#);
                for child in self.child_places(place) {
                    if levels == 0 || self.nodes[child].is_document {
                        left.push(child);
                        continue;
                    }
                    out.extend((!out.ends_with('[')).then_some(','));
                    self.write_node(child, levels - 1, out, left);
                }
                out.push_str("],");
            }
        }
        out.extend([r#""id":"#, &node.id.to_string(), "}"]);
    }
}

impl<'a> Node<'a> {
    fn change(&mut self, name: &'a str, value: Value<'_>, text: &'a str) {
        match (name == style::NAME, value.kind()) {
            (true, Kind::Object) => {
                self.changed_styles.extend(value.entries().map(|(name, it)| (&text[name.range()], &text[it.range()])));
                return;
            }
            (true, _) => self.changed_styles.clear(),
            (false, _) => {}
        }
        self.changed.insert(name, &text[value.range()]);
    }

    fn write_attributes(&self, first: &[Member<'a>], out: &mut String) {
        out.push_str(r#""attributes":{"#);
        let kept = first.iter().copied().filter(|(name, _)| !self.changed.contains_key(name));
        let all = kept.chain(self.changed.iter().map(|(name, value)| (*name, *value)).filter(|it| it.1 != "null"));
        let is_restyled = |name: &str| name == style::NAME && !self.changed_styles.is_empty();
        let mut write =
            |name: &str, value: &str| out.extend([if out.ends_with('{') { "" } else { "," }, name, ":", value]);
        all.clone().filter(|(name, _)| !is_restyled(name)).for_each(|(name, value)| write(name, value));
        if is_restyled(style::NAME) {
            let before = all.rev().find(|(name, _)| is_restyled(name)).map(|(_, value)| value);
            write(style::NAME, style::changed(before, &self.changed_styles).as_str());
        }
        out.push_str("},");
    }
}
