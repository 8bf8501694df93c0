//! The model of a page, under events in any order and with any ids.
#![no_main]

use arbitrary::Arbitrary;
use serde_json::{Value, json};

const TAGS: &[&str] = &["div", "p", "b", "span", "input", "textarea", "select", "option", "label", "style", "meta"];
const NAMES: &[&str] =
    &["type", "id", "for", "class", "name", "value", "title", "aria-labelledby", "selected", "style"];
const TEXTS: &[&str] = &[
    "a",
    "password",
    "hidden",
    "é",
    "ab@",
    "post.example",
    "ab@post.example é",
    "4242 4242 ",
    "Card number",
    "kq81Zr0v",
    "",
];
const DEEPEST: u8 = 12;

#[derive(Arbitrary, Debug)]
enum Node {
    Text(u8, u8),
    Element(u8, u8, Vec<(u8, u8)>, Vec<Node>),
}

#[derive(Arbitrary, Debug)]
enum Step {
    Snapshot(Node),
    Add(Vec<(u8, u8, Node)>),
    Text(u8, u8, u8),
    Attributes(u8, Vec<(u8, u8)>),
    Input(u8, u8, u8),
    Activity(u8, u8),
}

fn pick(list: &'static [&'static str], index: u8) -> &'static str {
    list[usize::from(index) % list.len()]
}

fn attributes(pairs: &[(u8, u8)]) -> Value {
    pairs.iter().map(|(name, value)| (pick(NAMES, *name), pick(TEXTS, *value))).collect()
}

fn node(from: &Node, depth: u8) -> Value {
    match from {
        Node::Text(id, text) => json!({"type": 3, "id": id % 16, "textContent": pick(TEXTS, *text)}),
        Node::Element(id, tag, pairs, children) => {
            let children: Vec<_> =
                children.iter().filter(|_| depth < DEEPEST).map(|child| node(child, depth + 1)).collect();
            json!({"type": 2, "id": id % 16, "tagName": pick(TAGS, *tag), "attributes": attributes(pairs), "childNodes": children})
        }
    }
}

fn event(step: &Step) -> (&'static str, Value) {
    let joined = |first: &u8, second: &u8| [pick(TEXTS, *first), pick(TEXTS, *second)].concat();
    let add = |(parent, next, added): &(u8, u8, Node)| json!({"parentId": parent % 16, "nextId": next % 16, "node": node(added, 0)});
    let change = match step {
        Step::Snapshot(root) => return ("replay", json!({"type": 2, "data": {"node": node(root, 0)}})),
        Step::Activity(name, value) => {
            return (
                "activity",
                json!({"action": "input", "id": pick(TEXTS, *name), "label": pick(TEXTS, *name), "value": pick(TEXTS, *value)}),
            );
        }
        Step::Add(adds) => json!({"source": 0, "adds": adds.iter().map(add).collect::<Vec<_>>()}),
        Step::Text(id, first, second) => {
            json!({"source": 0, "texts": [{"id": id % 16, "value": joined(first, second)}]})
        }
        Step::Attributes(id, pairs) => {
            json!({"source": 0, "attributes": [{"id": id % 16, "attributes": attributes(pairs)}]})
        }
        Step::Input(id, first, second) => json!({"source": 5, "id": id % 16, "text": joined(first, second)}),
    };
    ("replay", json!({"type": 3, "data": change}))
}

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<Step>)| {
    playhead_fuzz::sanitize(&playhead_fuzz::recording(input.1.iter().map(event).collect(), input.0));
});
