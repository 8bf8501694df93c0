use std::sync::Arc;

use playhead_model::RecordingId;
use serde_json::{Value, json};

use super::*;
use crate::facts::{Sighted, first_shown, sight, tests::recording};

fn id(number: u8) -> RecordingId {
    format!("00000000-0000-4000-8000-0000000000{number:02}").parse().unwrap()
}

fn joined_in(events: &[Value]) -> JoinedWords {
    let mut joined = JoinedWords::default();
    joined.add_recording(id(1), Vec::from_iter(events.iter().map(Value::to_string)).iter().map(String::as_str));
    joined
}

fn list_of(events: &[Value]) -> [Arc<WordList>; 1] {
    let mut list = WordListBuilder::new(joined_in(events));
    events.iter().for_each(|event| list.add_page(&event.to_string()));
    [list.finish().unwrap().into()]
}

fn text(id: usize, content: &str) -> Value {
    json!({"type": 3, "id": id, "textContent": content})
}

fn element(id: usize, tag: &str, nodes: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": 2, "id": id, "tagName": tag, "attributes": {"value": "unshown"}, "childNodes": Vec::from_iter(nodes)})
}

fn snapshot(nodes: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": 2, "data": {"node": element(1, "body", nodes)}})
}

fn change(id: usize, content: &str) -> Value {
    json!({"type": 3, "data": {"source": 0, "texts": [{"id": id, "value": content}]}})
}

fn addition(parent: usize, node: Value) -> Value {
    json!({"type": 3, "data": {"source": 0, "adds": [{"parentId": parent, "nextId": null, "node": node}]}})
}

/// Each piece has a `span` of its own. Every third is there from the start, and the others are added or changed later.
fn page_of(pieces: &[String], is_backwards: bool) -> Vec<Value> {
    let spans = pieces.iter().enumerate().map(|(at, piece)| {
        let first = [Some(piece.as_str()), Some("?"), None][at % 3];
        element(100 + at, "span", first.map(|content| text(500 + at, content)))
    });
    let mut later = Vec::from_iter(pieces.iter().enumerate().filter_map(|(at, piece)| match at % 3 {
        1 => Some(change(500 + at, piece)),
        2 => Some(addition(100 + at, text(500 + at, piece))),
        _ => None,
    }));
    if is_backwards {
        later.reverse();
    }
    [vec![snapshot(spans)], later].concat()
}

#[test]
fn every_part_of_a_page_is_found_and_passes_however_and_whenever_its_nodes_came() {
    let page: Vec<_> =
        "Die Straße 1234, ΟΔΟΣΑ İzmir: 支払いは拒否 donaudampfschifffahrtsgesellschaft".chars().collect();
    let string = |part: &[char]| String::from_iter(part);
    for (length, is_backwards) in [(1, false), (2, true), (3, false), (7, true), (20, false), (20, true)] {
        let events = page_of(&Vec::from_iter(page.chunks(length).map(string)), is_backwards);
        let lists = list_of(&events);
        let whole = recording(events.iter().map(|event| (0.0, "replay", event.clone())).collect());
        for wanted in [2, 4, 9, 26].into_iter().flat_map(|length| page.windows(length)).map(string) {
            let sights = whole.events.iter().map(|event| sight(event.data.as_str(), &wanted, &mut Tape::default()));
            let is_found = match sights.max().unwrap() {
                Sighted::No => false,
                Sighted::IfJoined if !lists[0].joined.may_have(id(1), &wanted) => false,
                Sighted::IfJoined | Sighted::Perhaps => first_shown(&whole, &wanted).is_some(),
                Sighted::Yes => true,
            };
            assert!(is_found && may_have(&lists, &wanted), "{length}: {wanted}");
        }
    }
}

#[test]
fn a_word_passes_only_if_its_pieces_stood_side_by_side() {
    let letters = ('a'..='z').zip(10..).map(|(letter, id)| element(id, "li", [text(100 + id, &letter.to_string())]));
    let sentence = element(2, "p", [text(3, "Your card was de"), element(4, "b", [text(5, "clined.")])]);
    let count = element(6, "p", [text(7, "2 item"), element(8, "style", [text(9, "p{}")])]);
    let events = [snapshot(letters.chain([sentence, count])), addition(6, text(50, "s left")), change(110, "voice")];
    for (wanted, passes) in [
        ("card declined", true),
        ("CARD, YOUR", true),
        ("items", true),
        ("4242", true),
        ("card accepted", false),
        ("invoice", false),
        ("cards", false),
        ("cardwas", false),
        ("unshown", false),
    ] {
        assert_eq!(may_have(&list_of(&events), wanted), passes, "{wanted}");
    }
}

#[test]
fn joined_words_belong_to_their_recording() {
    let events = [snapshot([text(2, "Pay 12"), text(3, ""), text(4, "ment")]), change(3, "34, pay")];
    let joined = joined_in(&events);
    assert_eq!(["1234", "a PAYMENT", "hazelnut"].map(|wanted| joined.may_have(id(1), wanted)), [true, true, false]);
    assert!(!joined.may_have(id(2), "payment"));
    for (kept, passes) in [(id(1), true), (id(2), false)] {
        let copy = joined_in(&events).only([kept].into_iter());
        assert_eq!(may_have(&[Arc::new(WordListBuilder::new(copy).finish().unwrap())], "payment"), passes);
    }
}

#[test]
fn an_element_joins_a_word_when_it_is_added_whole_or_moved() {
    let nut = element(3, "b", [text(4, "nut")]);
    let added = [snapshot([text(2, "wal")]), addition(1, nut.clone())];
    let moved = [snapshot([element(5, "p", [nut]), text(2, "wal")]), addition(1, element(3, "b", []))];
    assert!(may_have(&list_of(&added), "walnut") && may_have(&list_of(&moved), "walnut"));
}

#[test]
fn a_frame_that_loads_later_is_searched() {
    let frame = addition(2, json!({"type": 0, "id": 3, "childNodes": [element(4, "p", [text(5, "Card refused")])]}));
    assert_eq!(sight(&frame.to_string(), "card refused", &mut Tape::default()), Sighted::Yes);
    assert!(may_have(&list_of(&[frame]), "card refused"));
}

#[test]
fn a_response_counts_as_it_reads_and_its_words_do_not_join() {
    let mut list = WordListBuilder::new(JoinedWords::default());
    list.add_response(r#"{"url":"/other","responseBody":"\u0053old\nout"}"#);
    let lists = [Arc::new(list.finish().unwrap())];
    assert_eq!(["sold out", "soldout", "other"].map(|wanted| may_have(&lists, wanted)), [true, false, false]);
}

#[test]
fn too_many_words_give_no_list() {
    let mut list = WordListBuilder::new(JoinedWords::default());
    (0..2100).for_each(|length| list.add_text(&"a".repeat(length)));
    assert!(list.finish().is_none());
}

#[test]
fn a_list_is_stored_as_its_version_2_says() {
    let stored = r#"{"words":"a nut wal walnut","joined":{"00000000-0000-4000-8000-000000000001":"walnut"}}"#;
    let [list] = list_of(&[snapshot([text(2, "A wal")]), addition(1, text(3, "nut"))]);
    assert_eq!(serde_json::to_string(&*list).unwrap(), stored);
    let read: WordList = serde_json::from_str(stored).unwrap();
    assert!(read.joined.may_have(id(1), "walnut") && may_have(&[Arc::new(read)], "a walnut"));
}
