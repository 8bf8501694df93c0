use serde_json::{Value, json};

use super::*;

fn element(id: i64, tag: &str, attributes: Value, children: Value) -> Value {
    json!({"type": 2, "tagName": tag, "attributes": attributes, "childNodes": children, "id": id})
}

fn text(id: i64, text: &str) -> Value {
    json!({"type": 3, "textContent": text, "id": id})
}

fn page(body: Value) -> Vec<Value> {
    let root = json!({"type": 0, "childNodes": [element(2, "body", json!({}), body)], "id": 1});
    vec![
        json!({"type": 4, "data": {"href": "https://shop.test/", "width": 800, "height": 600}, "timestamp": 5}),
        json!({"type": 2, "data": {"node": root, "initialOffset": {"top": 0, "left": 0}}, "timestamp": 7}),
    ]
}

fn change(data: Value) -> Value {
    json!({"type": 3, "data": data, "timestamp": 9})
}

fn add(parent: i64, next: Option<i64>, node: Value) -> Value {
    json!({"parentId": parent, "nextId": next, "node": node})
}

/// Folding what it gives must change nothing more.
fn folded(events: &[Value]) -> Vec<Value> {
    let fold = |events: &[Json]| LeadIn::after(events).unwrap().events_at(100).collect::<Vec<_>>();
    let once = fold(&events.iter().map(Json::of).collect::<Vec<_>>());
    assert!(fold(&once) == once);
    once.iter()
        .inspect(|it| drop(Json::parse(it.as_str().to_owned()).unwrap()))
        .map(|it| it.as_str().parse().unwrap())
        .collect()
}

fn body_of(events: &[Value]) -> &Value {
    &events[1]["data"]["node"]["childNodes"][0]["childNodes"]
}

#[test]
fn the_page_is_as_its_mutations_left_it() {
    let mut events = page(json!([
        element(3, "p", json!({"class": "a", "title": "t", "hidden": ""}), json!([text(4, "old")])),
        element(5, "ul", json!({}), json!([element(6, "li", json!({}), json!([text(7, "moved")])), text(8, "gone")])),
    ]));
    events.push(change(json!({
        "source": 0,
        "removes": [{"parentId": 2, "id": 5}],
        // A child before its parent, and a node before its next sibling.
        "adds": [add(6, None, text(7, "moved")), add(2, Some(6), text(9, "first")), add(2, Some(3), element(6, "li", json!({}), json!([])))],
        "texts": [{"id": 4, "value": "new"}, {"id": 8, "value": "still gone"}],
        "attributes": [{"id": 3, "attributes": {"class": "b", "hidden": null, "lang": "en"}}],
    })));
    events.push(change(json!({"source": 4, "width": 400, "height": 300})));
    let lead_in = folded(&events);
    let wanted = json!([
        text(9, "first"),
        element(6, "li", json!({}), json!([text(7, "moved")])),
        element(3, "p", json!({"class": "b", "title": "t", "lang": "en"}), json!([text(4, "new")])),
    ]);
    assert_eq!(body_of(&lead_in), &wanted);
    assert_eq!(lead_in[0]["data"], json!({"href": "https://shop.test/", "width": 400, "height": 300}));
    assert_eq!((lead_in.len(), &lead_in[1]["since"], &lead_in[1]["carried"]), (2, &json!(7), &json!(true)));
}

#[test]
fn changes_of_a_style_do_not_pile_up() {
    let style = r#"top: 1px; background: url("data:a;b"); left: 2px;"#;
    let mut events = page(json!([element(3, "p", json!({"style": style}), json!([]))]));
    for top in ["5px", "6px"] {
        let style = json!({"top": top, "left": false, "color": ["red", "important"]});
        events.push(change(json!({"source": 0, "attributes": [{"id": 3, "attributes": {"style": style}}]})));
    }
    let wanted = r#"background: url("data:a;b"); color: red !important; top: 6px"#;
    assert_eq!(body_of(&folded(&events))[0]["attributes"]["style"], wanted);
}

#[test]
fn what_no_snapshot_holds_follows_it_while_its_node_lasts() {
    let field = |id| element(id, "input", json!({}), json!([]));
    let mut events = page(json!([field(3), field(4), field(5), element(6, "style", json!({}), json!([]))]));
    let typed = |id, text| json!({"source": 5, "id": id, "text": text});
    events.extend([typed(3, "a"), typed(3, "ab"), typed(4, "x"), typed(5, "y"), json!({"source": 1})].map(change));
    events.push(change(
        json!({"source": 0, "removes": [{"id": 4}], "attributes": [{"id": 5, "attributes": {"value": ""}}]}),
    ));
    let mut events: Vec<_> = events.iter().map(Json::of).collect();
    for rule in ["a{}", "b{}"] {
        events.push(stored(format!(r#"{{"type":3,"data":{{"source":8,"id":6,"adds":[{{"rule":"{rule}"}}]}}}}"#)));
    }
    let rest: Vec<Value> =
        LeadIn::after(&events).unwrap().events[2..].iter().map(|it| it.1.as_str().parse().unwrap()).collect();
    assert_eq!(rest, [typed(3, "ab"), json!({"source": 8, "id": 6, "adds": [{"rule": "a{}"}, {"rule": "b{}"}]})]);
}

#[test]
fn frames_and_deep_nodes_are_added_as_rrweb_would() {
    let mut events = page(json!([element(3, "iframe", json!({}), json!([]))]));
    for id in [10, 20] {
        let document = json!({"type": 0, "childNodes": [text(id + 1, "framed")], "id": id});
        events.push(change(json!({"source": 0, "adds": [add(3, None, document)], "isAttachIframe": true})));
    }
    let nested =
        (1000..1400).map(|id| add(if id == 1000 { 2 } else { id - 1 }, None, element(id, "b", json!({}), json!([]))));
    events.push(change(json!({"source": 0, "adds": nested.collect::<Vec<_>>()})));
    let events: Vec<_> = events.iter().map(Json::of).collect();
    let lead_in: Vec<_> = LeadIn::after(&events).unwrap().events_at(0).collect();
    assert!(lead_in.iter().all(|event| Json::parse(event.as_str().to_owned()).is_ok()));
    let all: String = lead_in.iter().map(Json::as_str).collect();
    assert_eq!(
        [r#""tagName":"b""#, "isAttachIframe", r#""id":21}"#, r#""id":11}"#].map(|it| all.matches(it).count()),
        [400, 1, 1, 0]
    );
}

#[test]
fn nonsense_makes_no_ring_and_no_page_comes_of_no_snapshot() {
    let node = |id| element(id, "b", json!({}), json!([]));
    let mut events = page(json!([element(3, "p", json!({}), json!([node(4), node(4), 7]))]));
    let adds =
        json!([add(4, None, node(3)), add(9, Some(9), node(9)), add(2, None, node(1)), add(2, Some(99), node(5)), 0]);
    events.push(change(json!({"source": 0, "adds": adds, "removes": [{"id": 1}]})));
    assert_eq!(body_of(&folded(&events)), &json!([node(5)]));
    assert!(LeadIn::after(&[Json::of(&events[2]), Json::of(&"text")]).is_none());
}
