//! The words that a replay puts on the page, and whether it ever shows a text.
//!
//! One event tells most of that by itself. A text that a change completes needs the whole page, which costs more.

use std::collections::HashSet;

use playhead_model::{
    EventType, Recording,
    json::{Tape, Value},
    rrweb::FULL_SNAPSHOT,
};

use crate::rrweb::mirror::{Mirror, Tabs, number};

/// A style may set these apart, so a search takes their edges as a space or as none.
const INLINE: [&str; 27] = [
    "a", "abbr", "b", "bdi", "bdo", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins", "kbd", "label",
    "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "u",
];
const EDGE: char = '\u{1}';
/// Of the paragraph around a change.
const PARAGRAPH_NODES: usize = 500;
const PARAGRAPH_DEPTH: usize = 16;

/// What one event tells of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighted {
    No,
    /// It brings a piece of the text. [`has_shown`] knows.
    Perhaps,
    Yes,
}

enum Step<T> {
    Enter(T),
    Leave(char),
}

/// Of a snapshot's or a mutation's text nodes, as they are laid out. Scripts and styles are left out.
pub fn page_text(data: &str, tape: &mut Tape) -> Option<String> {
    Some(plain(&pieces(tape.read(data).ok()?.get("data")?))).filter(|words| !words.is_empty())
}

pub fn sight(data: &str, wanted: &str, tape: &mut Tape) -> Sighted {
    let Some(data) = tape.read(data).ok().and_then(|event| event.get("data")) else { return Sighted::No };
    let wanted = plain(wanted).to_lowercase();
    if has(&pieces(data), &wanted) {
        return Sighted::Yes;
    }
    if changed_texts(data).any(|(_, text)| overlaps(&text, &wanted)) { Sighted::Perhaps } else { Sighted::No }
}

/// Whether a change to the page ever completed the text.
pub fn has_shown(recording: &Recording, wanted: &str) -> bool {
    let (wanted, mut tabs, mut tape) = (plain(wanted).to_lowercase(), Tabs::default(), Tape::default());
    recording.events.iter().filter(|event| event.kind == EventType::Replay).any(|event| {
        let event = event.data.read(&mut tape);
        let mirror = tabs.apply(event);
        let changes = event
            .get("data")
            .filter(|_| number(event, "type") != Some(FULL_SNAPSHOT))
            .into_iter()
            .flat_map(changed_texts);
        let changed =
            changes.filter(|(_, text)| overlaps(text, &wanted)).filter_map(|(id, _)| mirror.paragraph_of(id?));
        changed.collect::<HashSet<_>>().into_iter().any(|id| has(&mirror.pieces_in(id, PARAGRAPH_NODES), &wanted))
    })
}

/// With an [`EDGE`] or a space at each end of an element.
fn pieces(data: Value<'_>) -> String {
    let mut text = String::new();
    // A mutation's nodes come in any order, so none runs into the next.
    for (_, changed) in changed_texts(data) {
        text.extend([&*changed, " "]);
    }
    let mut steps: Vec<_> = data.get("node").into_iter().map(Step::Enter).collect();
    steps.extend(
        data.get("adds")
            .into_iter()
            .flat_map(Value::items)
            .filter_map(|add| add.get("node"))
            .filter(|it| it.get("tagName").is_some())
            .map(Step::Enter),
    );
    while let Some(step) = steps.pop() {
        match step {
            Step::Leave(edge) => text.push(edge),
            Step::Enter(node) => {
                let Some(edge) = edge_of(node.get_str("tagName").as_deref()) else { continue };
                text.push(edge);
                text.extend(words_of(node));
                steps.push(Step::Leave(edge));
                let first_child = steps.len();
                steps.extend(node.get("childNodes").into_iter().flat_map(Value::items).map(Step::Enter));
                steps[first_child..].reverse();
            }
        }
    }
    text
}

/// The text nodes that a mutation adds or changes, with their ids.
fn changed_texts(data: Value<'_>) -> impl Iterator<Item = (Option<i64>, std::borrow::Cow<'_, str>)> {
    let list = move |name| data.get(name).into_iter().flat_map(Value::items);
    let changed = list("texts").filter_map(|change| Some((number(change, "id"), change.get_str("value")?)));
    changed.chain(
        list("adds").filter_map(|add| add.get("node")).filter_map(|node| Some((number(node, "id"), words_of(node)?))),
    )
}

fn words_of(node: Value<'_>) -> Option<std::borrow::Cow<'_, str>> {
    let is_unseen = number(node, "type") == Some(5) || node.get("isStyle").and_then(Value::as_bool) == Some(true);
    node.get_str("textContent").filter(|_| !is_unseen)
}

/// `None` for an element whose content is code.
fn edge_of(tag: Option<&str>) -> Option<char> {
    match tag {
        Some("script" | "style") => None,
        Some(tag) if !INLINE.contains(&tag) => Some(' '),
        _ => Some(EDGE),
    }
}

/// With one space between words.
fn plain(pieces: &str) -> String {
    pieces.replace(EDGE, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `wanted` is plain, and in lower case.
fn has(pieces: &str, wanted: &str) -> bool {
    let (Some(letters), pieces) = (Some(wanted.replace(' ', "")).filter(|it| !it.is_empty()), pieces.to_lowercase())
    else {
        return false;
    };
    // The letters of the page, and before each whether there is a space: surely, perhaps, or not.
    let (mut page, mut gaps, mut gap) = (String::new(), Vec::new(), Some(false));
    for character in pieces.chars() {
        match character {
            EDGE => gap = gap.filter(|is_space| *is_space),
            _ if character.is_whitespace() => gap = Some(true),
            _ => {
                page.push(character);
                gaps.push(gap.replace(false));
                gaps.resize(page.len(), Some(false));
            }
        }
    }
    let spaces = wanted.split(' ').flat_map(|word| (0..word.len()).map(|byte| byte == 0));
    let fits = |at: usize| {
        gaps[at..].iter().zip(spaces.clone()).skip(1).all(|(gap, is_space)| gap.is_none_or(|it| it == is_space))
    };
    page.match_indices(&letters).any(|(at, _)| fits(at))
}

/// Whether `piece` lies within `wanted`, or has whole words of one of its ends at its own other end.
fn overlaps(piece: &str, wanted: &str) -> bool {
    let piece = plain(piece).to_lowercase();
    let mut cuts =
        wanted.char_indices().filter(|(_, it)| !it.is_alphanumeric()).flat_map(|(at, it)| [at, at + it.len_utf8()]);
    let meets_at = |cut: usize| {
        let (head, tail) = (wanted[..cut].trim(), wanted[cut..].trim());
        !head.is_empty() && !tail.is_empty() && (piece.ends_with(head) || piece.starts_with(tail))
    };
    !piece.is_empty() && (wanted.contains(&piece) || cuts.any(meets_at))
}

impl Mirror {
    /// Of the first so many nodes.
    pub(crate) fn words_in(&self, id: i64, most_nodes: usize) -> String {
        plain(&self.pieces_in(id, most_nodes))
    }

    fn paragraph_of(&self, id: i64) -> Option<i64> {
        let mut around = self.ancestors(id).take(PARAGRAPH_DEPTH);
        around.find(|(_, node)| edge_of(node.tag.as_deref()) != Some(EDGE)).map(|(id, _)| id)
    }

    fn pieces_in(&self, id: i64, mut most_nodes: usize) -> String {
        let (mut text, mut steps) = (String::new(), vec![Step::Enter(id)]);
        while let Some(step) = steps.pop() {
            match step {
                Step::Leave(edge) => text.push(edge),
                Step::Enter(id) => {
                    let Some((node, edge)) = self.node(id).and_then(|it| Some((it, edge_of(it.tag.as_deref())?)))
                    else {
                        continue;
                    };
                    text.push(edge);
                    text.extend(node.text.as_deref());
                    steps.push(Step::Leave(edge));
                    let first_child = steps.len();
                    steps.extend(self.children(id).take(most_nodes).map(Step::Enter));
                    most_nodes -= steps.len() - first_child;
                    steps[first_child..].reverse();
                }
            }
        }
        text
    }
}
