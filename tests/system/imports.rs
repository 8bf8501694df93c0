//! Other tools' files give the right answers, and a deleted import comes back only on purpose.

use serde_json::{Value, json};

use crate::{harness::*, samples};

const START: u64 = 1_796_119_200_000;

fn event(kind: u8, after_ms: u64, data: Value) -> Value {
    json!({"type": kind, "timestamp": START + after_ms, "data": data})
}

fn text_node(id: u32, text: &str) -> Value {
    json!({"type": 3, "id": id, "textContent": text})
}

fn element(id: u32, tag: &str, children: &[Value]) -> Value {
    json!({"type": 2, "id": id, "tagName": tag, "attributes": {}, "childNodes": children})
}

fn opening(body: &[Value]) -> Vec<Value> {
    let node = json!({"type": 0, "id": 1, "childNodes": [element(2, "body", body)]});
    vec![event(4, 0, json!({"href": samples::URL, "width": 800, "height": 600})), event(2, 1, json!({"node": node}))]
}

fn import(server: &Server, file: &Value) -> Value {
    server.write("file.json", file.to_string());
    server.rows(&["import", "file.json"]).remove(0)
}

#[tokio::test]
async fn an_export_of_posthog_has_its_failures_and_not_its_person() {
    let server = Server::start().await;
    let mut events = opening(&[element(3, "button", &[text_node(4, "Write to ada.quill@post.example")])]);
    let logged = json!({"level": "error", "payload": ["\"Payment %s failed\"", "\"Visa\""], "trace": []});
    let request = json!({"name": "https://shop.test/pay", "method": "POST", "status": 502, "duration": 40});
    events.extend([
        event(3, 500, json!({"source": 2, "type": 2, "id": 3, "x": 5, "y": 6})),
        event(6, 600, json!({"plugin": "rrweb/network@1", "payload": {"requests": [request]}})),
        event(6, 700, json!({"plugin": "rrweb/console@1", "payload": logged})),
    ]);
    let person = json!({"properties": {"plan": "quillwort"}});
    let imported = import(
        &server,
        &json!({"version": "2022-12-02", "data": {"person": person, "snapshotsByWindowId": {"a": events}}}),
    );
    assert_eq!(imported["events"], 5);
    let digest = server.call("recordings.digest", &json!({"recordingId": imported["recordingId"]})).await;
    let problems: Vec<_> = digest["problems"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
    assert_eq!(problems, ["POST https://shop.test/pay: 502", "Payment Visa failed"]);
    let click = json!([{"target": "button 'Write to **********************'", "error_click": true}]);
    assert_eq!(server.sql("SELECT target, error_click FROM activity").await, click);
    assert_eq!(server.places_holding("quillwort").await, [""; 0]);
}

#[tokio::test]
async fn an_import_keeps_its_files_name_and_a_repeat_says_so() {
    let server = Server::start().await;
    server.write("from ines@post.example.json", Value::from(opening(&[])).to_string());
    server.write("copy.json", Value::from(opening(&[])).to_string());
    let [first, second] =
        ["from ines@post.example.json", "copy.json"].map(|file| server.rows(&["import", file]).remove(0));
    assert_eq!([&first["isAlreadyHere"], &second["isAlreadyHere"]], [false, true]);
    fails(&mut server.command(&["import", "copy.json"]), 0, &["copy.json is already here"]);
    let listed = server.rows(&["list"]);
    assert_eq!((listed.len(), &listed[0]["tags"]), (1, &json!({"file": "from [email#1].json"})));
}

#[tokio::test]
async fn search_finds_text_as_it_is_shown() {
    let server = Server::start().await;
    let link =
        [text_node(7, "Read our "), element(8, "a", &[text_node(9, "terms of sale")]), text_node(10, ", then pay.")];
    let mut events = opening(&[
        element(3, "p", &[text_node(4, "You owe $"), text_node(5, "1234")]),
        element(6, "p", &link),
        element(
            11,
            "div",
            &[element(12, "span", &[text_node(13, "Total")]), element(14, "span", &[text_node(15, "due")])],
        ),
    ]);
    let add = |parent, next: Option<u32>, node| json!({"parentId": parent, "nextId": next, "node": node});
    let adds = [
        add(2, None, element(20, "p", &[])),
        add(20, None, text_node(22, "77")),
        add(20, Some(22), text_node(21, "Seat B")),
    ];
    events.push(event(3, 50, json!({"source": 0, "texts": [{"id": 5, "value": "5678"}], "adds": adds})));
    import(&server, &events.into());
    let logged = json!({"level": "error", "args": ["%cPayment %s failed", "color: red", "Visa", "twice"]});
    server.upload(&samples::recording([("console", logged)])).await;
    let found = [
        "You owe $1234",
        "you owe  $5678",
        "our terms of sale, then pay",
        "Total due",
        "Seat B77",
        "Payment Visa failed twice",
    ];
    let missed = ["You owe $56781", "Youowe", "1234Read", "77Seat", "color: red", "Read our 5678"];
    for (texts, count) in [(found, 1), (missed, 0)] {
        texts.iter().for_each(|text| assert_eq!(server.rows(&["search", text]).len(), count, "{text}"));
    }
}

#[tokio::test]
async fn a_deleted_import_comes_back_only_on_purpose_and_once() {
    let server = Server::start().await;
    for file in [Value::from(opening(&[])), samples::saying("hello")] {
        let mut erased = vec![import(&server, &file)["recordingId"].take()];
        for _ in 0..2 {
            server.succeed(&["delete", erased.last().unwrap().as_str().unwrap()]);
            fails(&mut server.command(&["import", "file.json"]), 1, &["NOT_FOUND", "--again"]);
            let [new, retried] =
                [(); 2].map(|()| server.rows(&["import", "file.json", "--again"])[0]["recordingId"].take());
            assert!(new == retried && !erased.contains(&new));
            erased.push(new);
        }
    }
    assert_eq!(server.rows(&["list"]).len(), 2);
}
