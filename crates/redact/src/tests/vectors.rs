//! What the engine and the capture must agree on. The capture's tests read the same file.

use serde_json::Value;

use super::build::*;
use crate::{names::Place, policy::Ruleset};

fn vectors(kind: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("../../data/vectors.json")).unwrap();
    let vectors = all[kind].as_array().unwrap().clone();
    assert!(!vectors.is_empty());
    vectors
}

#[test]
fn each_name_has_its_rule() {
    let rules = Ruleset::default();
    let is_wrong = |vector: &Value| {
        let place = match vector["place"].as_str().unwrap() {
            "key" => Place::Key,
            "parameter" => Place::Parameter,
            _ => Place::Prose,
        };
        rules.classify(vector["name"].as_str().unwrap(), place).map(|it| rules.name(it.rule)) != vector["rule"].as_str()
    };
    assert_eq!(vectors("names").into_iter().filter(is_wrong).collect::<Vec<_>>(), [] as [Value; 0]);
}

#[test]
fn each_text_loses_and_keeps_what_it_should() {
    let wrong = |vector: Value| {
        let got = logged(vector["text"].as_str().unwrap());
        let mut parts = [("gone", false), ("kept", true)].into_iter().flat_map(|(list, stays)| {
            vector[list].as_array().unwrap().iter().map(move |part| (part.as_str().unwrap(), stays))
        });
        parts.any(|(part, stays)| got.contains(part) != stays).then(|| (vector["text"].clone(), got.clone()))
    };
    assert_eq!(vectors("texts").into_iter().filter_map(wrong).collect::<Vec<_>>(), []);
}
