//! An imprint never rules out a secret that a second reading would remove, and does rule out most others.

use serde_json::{Value, json};

use super::build::recording;
use crate::{Engine, Knowledge, Surroundings};

const TOKEN: &str = "q7Zr2mXv9LpT4wKd8NcB3hYs6FgJ1aEu";
const PASSWORD: &str = "plumtree-lantern-sofa";

fn logged(value: &Value) -> playhead_model::Recording {
    recording(&[("console", json!({"level": "log", "args": [value]}))])
}

/// Whether the earlier text's imprint may show what the later value does, and whether a second reading changes it.
fn after_a_later(earlier: &str, later: &Value) -> (bool, bool) {
    let (engine, mut knowledge) = (Engine::default(), Knowledge::default());
    let read = |recording, report, knowledge: &mut Knowledge| {
        *knowledge = Knowledge::parse(knowledge.to_json().unwrap().as_bytes()).unwrap();
        let surroundings = Surroundings { earlier: report, people: None, session: Some(knowledge) };
        engine.sanitize_within(recording, surroundings, |_| {}).unwrap()
    };
    let first = read(logged(&earlier.into()), None, &mut knowledge);
    let (stage, imprint) = (knowledge.stage(), knowledge.take_imprint().unwrap());
    read(logged(later), None, &mut knowledge);
    let may_show = imprint.may_show(&engine.secrets_since(stage, &knowledge).unwrap());
    let again = read(first.recording().clone(), Some(first.report()), &mut knowledge);
    (may_show, again.recording() != first.recording())
}

#[test]
fn every_form_of_an_echo_is_in_the_imprint() {
    let (token, password) = (json!({"token": TOKEN}), json!({"password": PASSWORD}));
    let cases = [
        (format!("saw {PASSWORD} there"), &password),
        ("saw plumtree%2Dlantern%2Dsofa".into(), &password),
        ("saw plumtree-lan… there".into(), &password),
        ("saw …ntern-sofa there".into(), &password),
        (format!("{} plumtree-lant", "and so on, ".repeat(10)), &password),
        (format!("within{TOKEN}more"), &token),
        ("folder Brelvandt".into(), &json!({"fullName": "Ngozi Brelvandt"})),
        ("folder ngozi.okafor".into(), &json!({"fullName": "Ngozi Okafor"})),
        ("код пароль-от-сейфа-7 здесь".into(), &json!({"password": "пароль-от-сейфа-7"})),
    ];
    for (earlier, later) in cases {
        assert_eq!(after_a_later(&earlier, later), (true, true), "{earlier}");
    }
}

#[test]
fn a_text_without_the_secret_is_ruled_out() {
    let earlier = "the Green plumtree by the Rose sofa was seen by ngozi at example.com";
    for later in [
        json!({"token": TOKEN}),
        json!({"password": PASSWORD}),
        json!("wrote to kemi.bello@example.com"),
        json!({"fullName": "Rose Green"}),
    ] {
        assert_eq!(after_a_later(earlier, &later), (false, false), "{later}");
    }
}

#[test]
fn knowledge_of_another_history_or_of_a_field_rules_nothing_out() {
    let learned = |events: &[_]| {
        let mut knowledge = Knowledge::default();
        let surroundings = Surroundings { session: Some(&mut knowledge), ..Surroundings::default() };
        Engine::default().sanitize_within(recording(events), surroundings, |_| {}).unwrap();
        knowledge
    };
    let [one, other] = [PASSWORD, TOKEN].map(|it| learned(&[("console", json!({"args": [{"password": it}]}))]));
    let since = |stage, knowledge| Engine::default().secrets_since(stage, knowledge).is_some();
    let (nothing, field) = (
        Knowledge::default(),
        json!({"type": 2, "id": 2, "tagName": "input", "attributes": {"type": "password", "name": "word"}}),
    );
    let of_field =
        learned(&[("replay", json!({"type": 2, "data": {"node": {"type": 0, "id": 1, "childNodes": [field]}}}))]);
    assert!(since(one.stage(), &one) && since(nothing.stage(), &one));
    assert!(!since(one.stage(), &other) && !since(one.stage(), &nothing) && !since(nothing.stage(), &of_field));
}
