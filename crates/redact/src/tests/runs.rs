use serde_json::json;

use super::build::*;
use crate::Engine;

#[test]
fn a_secret_leaves_a_runs_text_and_not_the_words_of_its_verdict() {
    let events = [
        log(json!({"password": "agentEnd"})),
        ("run", json!({"kind": "agentEnd", "ending": "finished", "text": "I typed agentEnd for ines@post.example"})),
    ];
    let end = redacted(&events).remove(1);
    assert!(end["kind"] == "agentEnd" && !end["text"].as_str().unwrap().contains(['E', '@']), "{end}");
}

#[test]
fn a_policy_that_hides_page_text_hides_it_in_runs_and_performance_entries() {
    let step = json!({"action": "click", "durationMs": 1, "status": "failed", "selector": "Quince", "error": "Quince"});
    let events = [
        ("run", json!({"kind": "step", "step": step})),
        ("run", json!({"kind": "accessibility", "nodes": [{"depth": 0, "role": "button", "label": "Quince"}]})),
        ("run", json!({"kind": "assertion", "index": 0, "status": "passed", "observed": "Quince"})),
        ("run", json!({"kind": "message", "text": "The agent's own words"})),
        (
            "performance",
            json!({"entryType": "layout-shift", "sources": [{"element": {"tag": "P", "label": "Quince"}}]}),
        ),
    ];
    assert_eq!(text_of(&sanitize(recording(&events))).matches("Quince").count(), 5);
    for policy in ["[privacy]\nmask_text = true", "[selectors]\nmask = ['.private']"] {
        let sanitized = Engine::compile(policy, 1).unwrap().sanitize(recording(&events)).unwrap();
        assert_parts(&sanitized, &["Quince"], &["own words", "button", "click", "layout-shift"]);
    }
}
