use playhead_model::{
    RecordingId,
    limits::RecordingLimits,
    run::{AssertionResult, ComparisonKey, Measure, Outcome, Shift, Stream, Trigger},
};
use serde_json::{Value, json};

use super::{comparison::Verdict, *};

fn plan(assertions: usize) -> Value {
    json!({
        "scenario": {
            "name": "checkout", "goal": "Buy a mug", "url": "https://shop.test/", "fixture": "empty", "release": "1",
            "locale": "en-US", "viewport": {"width": 800, "height": 600}, "network": "none", "criticality": "standard",
            "assertions": vec![json!({"title": "It is bought", "type": "text"}); assertions],
        },
        "agent": {"id": "robot", "executor": "other"},
        "capture": ["dom", "video"],
    })
}

/// An event without a `kind` gives its channel as `channel`.
fn recording(assertions: usize, events: &[(f64, Value)]) -> Result<Recording, Invalid> {
    let start = [(0.0, json!({"kind": "start", "plan": plan(assertions)}))];
    let event = |(seq, (at_ms, data)): (usize, &(f64, Value))| json!({"seq": seq, "atMs": at_ms, "type": data.get("channel").unwrap_or(&json!("run")), "data": data});
    let whole = json!({
        "schemaVersion": 1, "id": RecordingId::generate(), "startedAt": "2030-01-01T00:00:00Z", "durationMs": 60_000,
        "mode": "session", "url": "https://shop.test/", "environment": {}, "coverage": [],
        "privacy": {"maskText": false, "maskInputs": true, "networkBodies": false},
        "events": start.iter().chain(events).enumerate().map(event).collect::<Vec<_>>(),
    });
    Recording::parse(&whole.to_string().into(), RecordingLimits::IMPORT)
}

fn found(assertions: usize, events: &[(f64, Value)]) -> Findings {
    findings(&recording(assertions, events).unwrap()).unwrap()
}

fn end(at_ms: f64) -> (f64, Value) {
    (at_ms, json!({"kind": "agentEnd", "ending": "finished"}))
}

fn assertion(index: usize, status: &str) -> (f64, Value) {
    (900.0, json!({"kind": "assertion", "index": index, "status": status}))
}

fn step(at_ms: f64, more: Value) -> (f64, Value) {
    let mut step = json!({"action": "click", "durationMs": 100, "status": "passed"});
    step.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    (at_ms, json!({"kind": "step", "step": step}))
}

fn at(y: u32) -> Value {
    json!({"x": 0, "y": y, "width": 100, "height": 40})
}

fn shift(at_ms: f64, value: f64, follows_input: bool) -> (f64, Value) {
    let source = json!({"element": {"tag": "BUTTON", "id": "pay"}, "previousRect": at(100), "currentRect": at(160)});
    let entry = json!({"channel": "performance", "entryType": "layout-shift", "value": value, "hadRecentInput": follows_input, "sources": [source]});
    (at_ms, entry)
}

#[test]
fn only_assertions_after_the_agents_end_decide() {
    let claim = (900.0, json!({"kind": "claim", "claim": "success"}));
    let cases = [
        (2, vec![end(900.0), assertion(0, "passed"), assertion(1, "passed")], Outcome::Passed),
        (2, vec![claim.clone(), end(900.0), assertion(0, "passed"), assertion(1, "failed")], Outcome::Failed),
        (1, vec![end(900.0), assertion(0, "failed"), assertion(0, "passed")], Outcome::Failed),
        (0, vec![claim, end(900.0), assertion(0, "passed")], Outcome::Unverified),
        (2, vec![end(900.0), assertion(0, "passed")], Outcome::Unverified),
        (2, vec![end(900.0), assertion(0, "passed"), assertion(1, "unsupported")], Outcome::Unverified),
        (1, vec![assertion(0, "passed"), end(900.0)], Outcome::Unverified),
        (1, vec![assertion(0, "passed")], Outcome::Unverified),
    ];
    for (number, (count, events, outcome)) in cases.into_iter().enumerate() {
        let findings = found(count, &events);
        assert_eq!(findings.summary.outcome, outcome, "case {number}");
        let results: Vec<AssertionResult> = serde_json::from_slice(findings.assertions.as_bytes()).unwrap();
        assert_eq!(results.iter().map(|it| it.title.as_str()).collect::<Vec<_>>(), vec!["It is bought"; count]);
    }
}

#[test]
fn no_event_has_room_for_reasoning_or_a_typed_value() {
    let cases = [
        (json!({"kind": "reasoning", "text": "hidden"}), "events[1].data.kind"),
        (json!({"kind": "message", "text": "hello", "thinking": "hidden"}), "events[1].data"),
        (step(0.0, json!({"value": "hidden"})).1, "events[1].data.step"),
        (json!({"kind": "wait", "cause": "network"}), "events[1].data.durationMs"),
    ];
    for (data, field) in cases {
        let error = recording(0, &[(1.0, data)]).unwrap_err();
        assert!(error.field.starts_with(field) && !error.to_string().contains("hidden"), "{error}");
    }
}

#[test]
fn no_moment_counts_twice_and_what_is_not_observed_is_unsupported() {
    let wait = |at_ms: f64, cause: &str, ms: u32| (at_ms, json!({"kind": "wait", "cause": cause, "durationMs": ms}));
    let events = [
        wait(0.0, "startup", 100),
        (0.0, json!({"kind": "observing", "time": ["approval"]})),
        (100.0, json!({"kind": "goal"})),
        wait(200.0, "toolWait", 400),
        wait(300.0, "network", 100),
        wait(350.0, "network", 100),
        wait(900.0, "retry", 5000),
        end(1000.0),
        (1250.0, json!({"kind": "verified"})),
    ];
    let summary = found(0, &events).summary;
    assert_eq!(summary.goal_to_verification_ms, Measure(Some(1150.0)));
    let expected = json!({
        "startup": 100.0, "navigation": "unsupported", "network": 150.0, "settling": "unsupported", "toolWait": 250.0,
        "approval": 0.0, "retry": 100.0, "intervention": "unsupported", "agent": 400.0, "verification": 250.0,
    });
    assert_eq!(json!(summary.time), expected);
    assert_eq!([summary.cls, summary.action_window_shift, summary.misclicks], [Measure(None); 3]);
}

#[test]
fn a_shift_after_an_input_is_no_cls_but_displaces_the_target() {
    let screenshot = |at_ms: f64| (at_ms, json!({"kind": "screenshot"}));
    let events = [
        (0.0, json!({"kind": "observing", "time": [], "page": ["layoutShifts", "targets"]})),
        (2900.0, json!({"channel": "network", "phase": "finished", "url": "https://shop.test/banner"})),
        shift(3000.0, 0.125, false),
        screenshot(4000.0),
        step(5000.0, json!({"perceivedAtMs": 4500, "perceived": at(10), "acted": at(10)})),
        shift(5050.0, 0.25, true),
        screenshot(5100.0),
        step(
            7000.0,
            json!({"perceivedAtMs": 4500, "perceived": at(100), "acted": at(160), "point": {"x": 50, "y": 120}}),
        ),
        step(
            8000.0,
            json!({"perceivedAtMs": 7500, "perceived": at(160), "acted": at(165), "point": {"x": 50, "y": 180}}),
        ),
    ];
    let Findings { summary: it, shifts, .. } = found(0, &events);
    let measures = [it.cls, it.action_window_shift, it.target_displacement_px, it.displaced_targets, it.misclicks];
    assert_eq!(measures, [0.125, 0.25, 60.0, 2.0, 1.0].map(|number| Measure(Some(number))));
    let [banner, pushed]: [Shift; 2] = serde_json::from_slice(shifts.as_bytes()).unwrap();
    assert_eq!((banner.trigger, banner.trigger_url.as_deref()), (Trigger::Response, Some("https://shop.test/banner")));
    assert_eq!((banner.counts_for_cls, banner.is_in_action_window, banner.screenshot_before), (true, false, None));
    assert_eq!((pushed.trigger, pushed.step, pushed.counts_for_cls), (Trigger::Input, Some(0), false));
    assert_eq!((pushed.before.unwrap().y, pushed.after.unwrap().y), (100.0, 160.0));
    assert!(pushed.element.unwrap().contains("pay"));
    assert_eq!(
        [pushed.screenshot_before.unwrap(), pushed.screenshot_after.unwrap()],
        ["screenshot-4000", "screenshot-5100"]
    );
}

#[test]
fn the_level_is_that_of_the_evidence_that_arrived() {
    let rungs = [
        (1.0, json!({"kind": "observing", "time": [], "page": ["layoutShifts", "targets"]})),
        step(1.0, json!({})),
        (1.0, json!({"channel": "network", "phase": "request"})),
        (1.0, json!({"channel": "replay", "type": 2})),
        step(1.0, json!({"perceived": at(0)})),
    ];
    for (count, level) in (1..).zip(Level::ALL) {
        assert_eq!(found(0, &rungs[..count]).summary.level, *level);
    }
    assert_eq!(found(0, &rungs[2..4]).summary.level, Level::Outcome);
}

#[test]
fn an_artifact_has_the_hash_that_was_taken_and_an_empty_one_has_none() {
    let recording = recording(1, &[step(1.0, json!({})), end(2.0)]).unwrap();
    let findings = findings(&recording).unwrap();
    let taken: Vec<_> = findings.fingerprints.iter().map(|it| it.stream).collect();
    assert_eq!(taken, [Stream::Events, Stream::Steps, Stream::Assertions]);
    for fingerprint in &findings.fingerprints {
        let content = streams::content(fingerprint.stream, &recording, &findings);
        assert_eq!(hex::encode(ring::digest::digest(&ring::digest::SHA256, &content)), fingerprint.sha256);
    }
    let steps = String::from_utf8(streams::content(Stream::Steps, &recording, &findings)).unwrap();
    let line = r#"{"seq":1,"atMs":1,"type":"run","data":{"kind":"step","step":{"action":"click","durationMs":100,"status":"passed"}}}"#;
    assert_eq!(steps, format!("{line}\n"));
}

#[test]
fn a_failure_is_reproducible_if_the_same_assertion_fails_again() {
    let run =
        |statuses: &[&str; 2]| found(2, &[end(900.0), assertion(0, statuses[0]), assertion(1, statuses[1])]).summary;
    let (good, first, second, open) = (["passed"; 2], ["failed", "passed"], ["passed", "failed"], ["unsupported"; 2]);
    let cases = [
        (vec![good, good, good], Verdict::Passed),
        (vec![good, first, good], Verdict::OneOff),
        (vec![good, first, second], Verdict::OneOff),
        (vec![first, good, first], Verdict::Reproducible),
        (vec![good, good], Verdict::Incomplete),
        (vec![first, open, open], Verdict::Incomplete),
        (vec![good, good, open], Verdict::Unverified),
    ];
    for (statuses, verdict) in cases {
        let summaries: Vec<_> = statuses.iter().map(run).collect();
        let runs: Vec<_> = summaries.iter().map(|summary| (RecordingId::generate(), summary)).collect();
        assert_eq!(comparison::standing(&runs).unwrap().verdict, verdict, "{statuses:?}");
    }
}

#[test]
fn a_plan_is_the_same_in_another_spelling_and_on_another_port() {
    let parsed = |value: &Value| serde_json::from_str::<Plan>(&value.to_string()).unwrap();
    let mut other = plan(1);
    other["capture"] = json!(["video", "dom"]);
    other["scenario"]["url"] = json!("http://127.0.0.1:9/");
    other["scenario"]["assertions"] = json!([{"type": "text", "title": "It is bought"}]);
    let differences = |other: &Value| {
        let differs = |key: &&ComparisonKey| parsed(&plan(1)).value_of(**key) != parsed(other).value_of(**key);
        ComparisonKey::ALL.iter().filter(differs).copied().collect::<Vec<_>>()
    };
    assert_eq!(differences(&other), []);
    other["scenario"]["goal"] = json!("Buy two mugs");
    assert_eq!(differences(&other), [ComparisonKey::Scenario]);
}
