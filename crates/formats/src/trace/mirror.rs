//! The page at a moment of a replay, in the form of a trace's snapshot. Playwright's viewer lets a snapshot run
//! scripts, so whatever could start one is left out.

use std::collections::{BTreeMap, HashMap};

use playhead_model::{
    json::Value,
    rrweb::{FULL_SNAPSHOT, INCREMENTAL, META},
};
use serde_json::json;

const MUTATION: i64 = 0;
const INPUT: i64 = 5;
const DEEPEST: usize = 200;
const ACTIVE_TAGS: [&str; 9] = ["script", "noscript", "iframe", "frame", "object", "embed", "meta", "set", "animate"];

#[derive(Default)]
struct Node {
    /// Absent for a text, a comment and the document.
    tag: Option<String>,
    text: Option<String>,
    attributes: BTreeMap<String, String>,
    children: Vec<i64>,
    parent: Option<i64>,
    is_shadow: bool,
}

#[derive(Default)]
pub(super) struct Mirror {
    nodes: HashMap<i64, Node>,
    root: Option<i64>,
    pub(super) url: String,
    pub(super) size: (i64, i64),
}

impl Mirror {
    pub(super) fn apply(&mut self, event: Value<'_>) {
        let Some(data) = event.get("data") else { return };
        match (number(event, "type"), number(data, "source")) {
            (Some(META), _) => {
                self.url = data.get_str("href").unwrap_or_default().into();
                self.size = number(data, "width").zip(number(data, "height")).unwrap_or(self.size);
            }
            (Some(FULL_SNAPSHOT), _) => {
                self.nodes.clear();
                self.root = data.get("node").and_then(|node| self.build(node));
            }
            (Some(INCREMENTAL), Some(MUTATION)) => self.mutate(data),
            (Some(INCREMENTAL), Some(INPUT)) => {
                if let Some(field) = self.named_by(data) {
                    set(field, "value", data.get("text"));
                    set(field, "checked", data.get("isChecked"));
                }
            }
            _ => {}
        }
    }

    /// The tree, and the number of its nodes.
    pub(super) fn snapshot(&self) -> Option<(serde_json::Value, usize)> {
        let is_element = |id: &&i64| self.nodes.get(id).is_some_and(|node| node.tag.is_some());
        let (html, mut count) = (self.nodes.get(&self.root?)?.children.iter().find(is_element)?, 0);
        Some((self.render(*html, 0, &mut count)?, count))
    }

    fn named_by(&mut self, change: Value<'_>) -> Option<&mut Node> {
        self.nodes.get_mut(&number(change, "id")?)
    }

    /// The depth of this recursion is that of the JSON, which the tokenizer bounds.
    fn build(&mut self, value: Value<'_>) -> Option<i64> {
        let id = number(value, "id")?;
        self.detach(id);
        let mut node = Node {
            tag: value.get_str("tagName").map(String::from),
            text: value.get_str("textContent").filter(|_| number(value, "type") == Some(3)).map(String::from),
            is_shadow: value.get("isShadow").and_then(Value::as_bool) == Some(true),
            // A node that is moved comes again without its children.
            children: self.nodes.remove(&id).map(|old| old.children).unwrap_or_default(),
            ..Node::default()
        };
        set_all(&mut node, value);
        self.nodes.insert(id, node);
        for child in value.get("childNodes").into_iter().flat_map(Value::items) {
            self.build(child).into_iter().for_each(|child| self.attach(child, id, None));
        }
        Some(id)
    }

    fn mutate(&mut self, data: Value<'_>) {
        let list = |name| data.get(name).into_iter().flat_map(Value::items);
        list("removes").filter_map(|change| number(change, "id")).for_each(|id| self.detach(id));
        // A node may come before its parent or its next sibling does, so all are built first.
        let adds = list("adds")
            .filter_map(|add| Some((self.build(add.get("node")?)?, number(add, "parentId")?, number(add, "nextId"))));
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
            self.named_by(change).into_iter().for_each(|node| node.text = change.get_str("value").map(String::from));
        }
        for change in list("attributes") {
            self.named_by(change).into_iter().for_each(|node| set_all(node, change));
        }
    }

    /// Each node has one parent, and the root has none, so no cycle can be reached from the root.
    fn attach(&mut self, id: i64, parent: i64, before: Option<i64>) {
        self.detach(id);
        let Some(children) = self.nodes.get_mut(&parent).map(|it| &mut it.children).filter(|_| Some(id) != self.root)
        else {
            return;
        };
        let place = before.and_then(|next| children.iter().position(|child| *child == next));
        children.insert(place.unwrap_or(children.len()), id);
        self.nodes.entry(id).and_modify(|node| node.parent = Some(parent));
    }

    fn detach(&mut self, id: i64) {
        if let Some(parent) = self.nodes.get_mut(&id).and_then(|node| node.parent.take()) {
            self.nodes.entry(parent).and_modify(|node| node.children.retain(|child| *child != id));
        }
    }

    fn render(&self, id: i64, depth: usize, count: &mut usize) -> Option<serde_json::Value> {
        let node = self.nodes.get(&id).filter(|_| depth < DEEPEST)?;
        let Some(tag) = node.tag.as_deref() else {
            let is_css = node
                .parent
                .and_then(|it| self.nodes.get(&it)?.tag.as_deref())
                .is_some_and(|it| it.eq_ignore_ascii_case("style"));
            let text = node.text.as_deref()?;
            *count += 1;
            return Some(if is_css { as_css(text) } else { text.into() }.into());
        };
        if !is_plain_name(tag) || ACTIVE_TAGS.iter().any(|active| active.eq_ignore_ascii_case(tag)) {
            return None;
        }
        if let Some(css) = node.attributes.get("_cssText") {
            *count += 2;
            return Some(json!(["STYLE", {}, as_css(css)]));
        }
        let mut element = vec![json!(tag.to_ascii_uppercase()), attributes_of(node, tag)];
        let is_shadow = |child: &i64| self.nodes.get(child).is_some_and(|it| it.is_shadow);
        let (shadow, light): (Vec<i64>, Vec<i64>) = node.children.iter().partition(|child| is_shadow(child));
        if !shadow.is_empty() {
            let template = [json!("template"), json!({"__playwright_shadow_root_": "open"})].into_iter();
            element.push(
                template.chain(shadow.iter().filter_map(|child| self.render(*child, depth + 1, count))).collect(),
            );
            *count += 1;
        }
        element.extend(light.iter().filter_map(|child| self.render(*child, depth + 1, count)));
        *count += 1;
        Some(element.into())
    }
}

fn attributes_of(node: &Node, tag: &str) -> serde_json::Value {
    let mut kept = serde_json::Map::new();
    for (name, text) in &node.attributes {
        let lower = name.to_ascii_lowercase();
        let scheme: String = text.chars().filter(|it| *it > ' ').take(11).flat_map(char::to_lowercase).collect();
        let is_active = lower.starts_with("on") || lower.starts_with("__playwright") || scheme == "javascript:";
        let name = match &*lower {
            "value" if ["input", "textarea", "select"].contains(&tag) => "__playwright_value_",
            "rr_scrolltop" => "__playwright_scroll_top_",
            "rr_scrollleft" => "__playwright_scroll_left_",
            _ if is_active || !is_plain_name(name) => continue,
            _ => name,
        };
        kept.insert(name.into(), text.as_str().into());
    }
    // rrweb keeps only the size of an element that was blocked.
    if let Some((width, height)) = node.attributes.get("rr_width").zip(node.attributes.get("rr_height")) {
        kept.insert(
            "style".into(),
            format!("width:{width};height:{height};box-sizing:border-box;background:#000").into(),
        );
    }
    kept.into()
}

fn set_all(node: &mut Node, change: Value<'_>) {
    for (name, value) in change.get("attributes").into_iter().flat_map(Value::entries) {
        set(node, &name.as_str().unwrap_or_default(), Some(value));
    }
}

fn set(node: &mut Node, name: &str, value: Option<Value<'_>>) {
    let Some(value) = value else { return };
    let text = match value.source() {
        "null" | "false" => return drop(node.attributes.remove(name)),
        "true" => String::new(),
        // A change of some of the style's properties. A later declaration wins.
        source if source.starts_with('{') => {
            let declarations = value.entries().filter_map(|(property, it)| {
                let text = it.as_str().or_else(|| it.items().next()?.as_str()).unwrap_or("revert-layer".into());
                Some(format!(";{}:{text}", property.as_str()?))
            });
            return node.attributes.entry(name.into()).or_default().extend(declarations);
        }
        source => value.as_str().map_or_else(|| source.into(), String::from),
    };
    node.attributes.insert(name.into(), text);
}

/// It means the same to CSS, and cannot close its element.
fn as_css(text: &str) -> String {
    text.replace('<', "\\3c ")
}

fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:.".contains(&byte))
}

fn number(value: Value<'_>, name: &str) -> Option<i64> {
    value.get(name)?.as_i64()
}
