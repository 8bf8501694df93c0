//! The words that a replay puts on the page, and whether it ever shows a text.
//!
//! One event tells most of that by itself. A text that a change completes needs the whole page, which costs more.

use std::borrow::Cow;

use playhead_formats::rrweb::{
    mirror::Tabs,
    words::{EDGE, LOOSE_EDGE, REACH_BYTES, edge_of, folded, is_one_word, plain},
};
use playhead_model::{
    Event, EventType, Recording,
    json::{Tape, Value},
    rrweb::FULL_SNAPSHOT,
};

/// What one event tells of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sighted {
    No,
    /// It brings a piece of the text that starts or ends within a word. Few pages join such pieces.
    IfJoined,
    /// It brings a piece of the text. [`first_shown`] knows.
    Perhaps,
    Yes,
}

enum Step<'a> {
    Enter(Value<'a>),
    Leave(char),
}

/// Of a snapshot's or a mutation's text nodes, as they are laid out. Scripts and styles are left out.
pub fn page_text(data: &str, tape: &mut Tape) -> Option<String> {
    Some(plain(&pieces(tape.read(data).ok()?.get("data")?))).filter(|words| !words.is_empty())
}

pub fn sight(data: &str, wanted: &str, tape: &mut Tape) -> Sighted {
    let Some(data) = tape.read(data).ok().and_then(|event| event.get("data")) else { return Sighted::No };
    let wanted = folded(&plain(wanted));
    if has(&pieces(data), &wanted) {
        return Sighted::Yes;
    }
    changed_texts(data).map(|(_, text)| overlap(&text, &wanted)).max().unwrap_or(Sighted::No)
}

/// The first change to the page that completed the text, and the words around it.
pub fn first_shown<'a>(recording: &'a Recording, wanted: &str) -> Option<(&'a Event, String)> {
    let wanted = folded(&plain(wanted));
    let mut tabs = Tabs::default();
    let mut tape = Tape::default();
    recording.events.iter().filter(|event| event.kind == EventType::Replay).find_map(|change| {
        let event = change.data.read(&mut tape);
        let mirror = tabs.apply(event);
        let data = event.get("data").filter(|_| event.get_i64("type") != Some(FULL_SNAPSHOT));
        let changes = data.into_iter().flat_map(changed_texts);
        let changed = changes.filter(|(_, text)| overlap(text, &wanted) != Sighted::No).filter_map(|(id, _)| id);
        let mut around = changed.map(|id| mirror.pieces_around(id, 2 * wanted.len() + REACH_BYTES));
        around.find(|pieces| has(pieces, &wanted)).map(|pieces| (change, plain(&pieces)))
    })
}

/// With an [`EDGE`] or a space at each end of an element.
pub(crate) fn pieces(data: Value<'_>) -> String {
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
            // A frame's document has no tag.
            .filter(|it| it.get("textContent").is_none())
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
fn changed_texts(data: Value<'_>) -> impl Iterator<Item = (Option<i64>, Cow<'_, str>)> {
    let list = move |name| data.get(name).into_iter().flat_map(Value::items);
    let changed = list("texts").filter_map(|change| Some((change.get_i64("id"), change.get_str("value")?)));
    changed.chain(
        list("adds").filter_map(|add| add.get("node")).filter_map(|node| Some((node.get_i64("id"), words_of(node)?))),
    )
}

fn words_of(node: Value<'_>) -> Option<Cow<'_, str>> {
    let is_unseen = node.get_i64("type") == Some(5) || node.get("isStyle").and_then(Value::as_bool) == Some(true);
    node.get_str("textContent").filter(|_| !is_unseen)
}

/// `wanted` is plain and folded.
fn has(pieces: &str, wanted: &str) -> bool {
    let (Some(letters), pieces) = (Some(wanted.replace(' ', "")).filter(|it| !it.is_empty()), folded(pieces)) else {
        return false;
    };
    // The letters of the page, and before each whether there is a space: surely, perhaps, or not.
    let mut page = String::new();
    let mut gaps = Vec::new();
    let mut gap = Some(false);
    for character in pieces.chars() {
        match character {
            EDGE | LOOSE_EDGE => gap = gap.filter(|is_space| *is_space),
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

/// Whether `piece` lies within `wanted`, or has one of its ends at its own other end.
fn overlap(piece: &str, wanted: &str) -> Sighted {
    let piece = folded(&plain(piece));
    if piece.is_empty() {
        return Sighted::No;
    }
    let cut_at = |at: usize| match wanted[..at].chars().next_back().zip(wanted[at..].chars().next()) {
        Some((left, right)) if is_one_word(left, right) => Sighted::IfJoined,
        _ => Sighted::Perhaps,
    };
    let places = wanted.char_indices().filter_map(|(at, _)| {
        let (head, tail) = (wanted[..at].trim_end(), &wanted[at..]);
        let within = tail.starts_with(&piece).then(|| cut_at(at).min(cut_at(at + piece.len())));
        let meets = !head.is_empty() && (piece.ends_with(head) || piece.starts_with(tail));
        within.max(meets.then(|| cut_at(at)))
    });
    places.max().unwrap_or(Sighted::No)
}
