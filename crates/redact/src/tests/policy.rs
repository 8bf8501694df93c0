use serde_json::{Value, json};

use super::build::*;
use crate::{BUILT_IN_POLICY, Engine, Surroundings, rule::Rule};

#[test]
fn the_built_in_text_lists_every_rule_changes_nothing_and_its_examples_compile() {
    let events = [log("ines@post.example, 4242424242424242, EMP-123456")];
    assert_eq!(under(BUILT_IN_POLICY, &events).recording(), sanitize(recording(&events)).recording());
    for rule in Rule::OPTIONAL {
        assert!(BUILT_IN_POLICY.contains(&format!("\n{} = true", rule.built_in_name().unwrap())), "{rule:?}");
    }
    let is_example = |line: &&str| line.contains(" = ") || line.starts_with('[');
    let lines: Vec<_> =
        BUILT_IN_POLICY.lines().map(|line| line.strip_prefix("# ").filter(is_example).unwrap_or(line)).collect();
    assert_parts(&under(&lines.join("\n"), &events), &["EMP-"], &["[employee-id#1]"]);
}

#[test]
fn a_rule_can_be_turned_off() {
    let events = [
        log("ines@post.example 4242424242424242"),
        snapshot(&[element(3, "input", json!({"type": "email", "value": "ab"}), &[])]),
    ];
    let sanitized = under("[rules]\nemail = false", &events);
    assert_parts(&sanitized, &["4242"], &["ines@post.example", "\"ab\""]);
    assert_eq!(sanitized.report().policy_version, 3);
}

#[test]
fn own_patterns_and_keys_reach_every_layer() {
    let policy = "[[custom]]\nname = 'badge'\npattern = 'B/(?<secret>[0-9]{4})'\nkeys = ['locker_code']";
    let events = [
        log("B/7731"),
        log("?b=B%2F5520"),
        log(json!({"lockerCode": "walnut"}).to_string()),
        snapshot(&[text(3, "B/9044")]),
    ];
    assert_parts(&under(policy, &events), &["7731", "5520", "walnut", "9044"], &["B/[badge", "B/****"]);
}

#[test]
fn a_policy_keeps_its_own_rule_whose_name_a_built_in_one_took_later() {
    for name in ["qr-code", "unreadable", "picture"] {
        let policy = format!("[[custom]]\nname = '{name}'\npattern = 'B/[0-9]{{4}}'");
        assert_parts(&under(&policy, &[log("at B/7731")]), &["7731"], &[&format!("at [{name}#1]")]);
    }
}

#[test]
fn the_allow_list_keeps_whole_values_and_keys() {
    let policy = "[allow]\nvalues = ['help@shop.test']\npatterns = ['.*@staff\\.test']\nkeys = ['next_page_token']";
    let events = [
        log("help@shop.test ab@staff.test ab@staff.test.example"),
        log(json!({"nextPageToken": "walnut", "token": "hazelnut"})),
    ];
    assert_parts(
        &under(policy, &events),
        &["test.example", "hazelnut"],
        &["help@shop.test ab@staff.test [email#1]", "walnut"],
    );
}

#[test]
fn forced_flags_are_enforced_and_recorded() {
    let events = [snapshot(&[text(3, "walnut")]), request("https://a.test/", json!({}), "walnut")];
    let sanitized = under("[privacy]\nmask_text = true\nnetwork_bodies = false", &events);
    assert_parts(&sanitized, &["walnut"], &[r#""maskText":true,"maskInputs":false,"networkBodies":false"#]);
}

#[test]
fn selectors_match_as_in_a_style_sheet() {
    let inner = element(5, "span", json!({"data-kind": "en-GB note"}), &[text(6, "walnut")]);
    let page = [snapshot(&[element(
        3,
        "div",
        json!({"id": "main", "class": "a b:c"}),
        &[element(4, "p", json!({}), &[inner])],
    )])];
    let masks =
        |selector: &str| !text_of(&under(&format!("[selectors]\nmask = ['''{selector}''']"), &page)).contains("walnut");
    let matching = [
        "DIV",
        "#main",
        ".a.b\\:c",
        "div span",
        "div>p > span",
        "h1, p",
        "* > [data-kind]",
        "[data-kind|=en]",
        "[data-kind~=note]",
        "[data-kind^=\"EN\" i]",
        "[data-kind$=ote]",
        "[data-kind*=GB]",
        "div:not(.z, #y) p",
    ];
    let others = [
        "h1",
        ".b",
        "div > span",
        "span p",
        "p.a",
        "[data-kind=note]",
        "[data-kind^=EN]",
        "[data-kind*=\"\"]",
        "div:not(.a)",
    ];
    let wrong: Vec<_> = matching.iter().filter(|it| !masks(it)).chain(others.iter().filter(|it| masks(it))).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn what_ever_matched_is_masked_throughout_with_its_inputs_and_clicks() {
    let added = |id, node: Value| mutation("adds", json!([{"parentId": id, "nextId": null, "node": node}]));
    let events = [
        snapshot(&[
            element(
                3,
                "div",
                json!({"title": "walnut"}),
                &[text(4, "Open walnut"), element(5, "input", json!({"name": "n"}), &[])],
            ),
            element(6, "p", json!({}), &[text(7, "Open cart")]),
        ]),
        typed(5, "hazel"),
        input_activity("n", "hazel"),
        click("OPEN WALNUT"),
        click("Open cart"),
        mutation("attributes", json!([{"id": 3, "attributes": {"class": "private"}}])),
        mutation("attributes", json!([{"id": 3, "attributes": {"class": null}}])),
        added(3, text(8, "walnut")),
        added(99, text(9, "walnut")),
    ];
    let kept = ["\"textContent\":\"Open cart\"", "\"label\":\"Open cart\""];
    assert_parts(&under("[selectors]\nmask = ['.private']", &events), &["walnut", "WALNUT", "hazel"], &kept);
}

#[test]
fn a_blocked_element_also_loses_its_addresses_and_keeps_its_layout() {
    let image = element(
        4,
        "img",
        json!({"src": "/walnut.png", "width": "40", "data-owner": "walnut", "style": "background:url(/walnut)"}),
        &[],
    );
    let events =
        [snapshot(&[element(3, "div", json!({"id": "chat", "style": "height:9px"}), &[image, text(5, "walnut")])])];
    assert_parts(&under("[selectors]\nblock = ['#chat']", &events), &["walnut"], &["height:9px", "\"width\":\"40\""]);
}

#[test]
fn a_wrong_policy_is_refused_with_its_line() {
    let cases = [
        ("format = 2", 1, "`format` must be 1"),
        ("\n[rules]\nemial = false", 3, "unknown rule `emial`"),
        ("[rules]\nemail = 'no'", 2, "expected a boolean"),
        ("[privacy]\n\nmask_txt = true", 3, "unknown field `mask_txt`"),
        ("\r\n\r\n[selector]", 3, "unknown field `selector`"),
        ("[allow]\nvalues = ['a'\n", 2, ""),
        ("[[custom]]\nname = 'a'\npattern = '(a'", 3, "unclosed group"),
        ("[[custom]]\nname = 'a'\npattern = 'a*'", 3, "matches empty text"),
        ("[[custom]]\nname = 'a'\npattern = '(?=a)b'", 3, "look-around"),
        ("[[custom]]\nname = 'a'\npattern = '(\\w{100}){100}'", 3, "too large"),
        ("[[custom]]\nname = 'email'\nkeys = ['a']", 2, "another rule is named"),
        ("[[custom]]\nname = 'A b'\nkeys = ['a']", 2, "lower-case"),
        ("[[custom]]\nname = 'a'", 2, "needs a `pattern`"),
        ("[[custom]]\nname = 'a'\nkeys = ['k']\n[allow]\nkeys = ['K']", 5, "two lists"),
        ("[selectors]\nmask = [\n'.a',\n'li:first-child']", 4, "not a selector that can be matched"),
        ("[selectors]\nblock = ['a + b']", 2, "not a selector"),
        ("[selectors]\nblock = ['a >']", 2, "not a selector"),
        ("[selectors]\nblock = ['']", 2, "not a selector"),
    ];
    for (source, line, cause) in cases {
        let error = Engine::compile(source, 1).err().unwrap_or_else(|| panic!("accepted: {source}"));
        assert!(error.line == line && error.problem.contains(cause), "{source}: {error}");
    }
}

#[test]
fn a_later_policy_numbers_on_and_adds_to_the_report() {
    let first = under("[allow]\nvalues = ['b@post.example']", &[log("a@post.example b@post.example")]);
    let second = Engine::default()
        .sanitize_within(
            first.recording().clone(),
            Surroundings { earlier: Some(first.report()), ..Surroundings::default() },
            |_| {},
        )
        .unwrap();
    assert_parts(&second, &[], &["[email#1] [email#2]"]);
    assert_eq!(second.report().counts[0].count, 2);
}

#[test]
fn the_report_says_when_credentials_were_left() {
    assert!(under("[rules]\nemail = false", &[]).report().masks_credentials());
    assert!(!under("[rules]\ntoken = false", &[]).report().masks_credentials());
}

#[test]
fn a_policys_keys_do_not_match_the_fields_of_an_outline_or_a_thread() {
    let engine = Engine::compile("[[custom]]\nname = 'own'\nkeys = ['body', 'context', 'status']", 1).unwrap();
    let thread = playhead_model::json::parse(br#"{"body":"Cart fails","context":{"width":800}}"#).unwrap();
    assert_eq!(*engine.sanitize_thread(&thread).unwrap(), thread);
    let mut outline = recording(&[]).outline;
    outline.coverage =
        playhead_model::json::parse(br#"[{"channel":"console","status":"partial","detail":"ab@post.example"}]"#)
            .unwrap();
    let coverage = serde_json::to_value(&engine.sanitize_outline(&outline).unwrap().coverage).unwrap();
    assert_eq!(coverage, json!([{"channel": "console", "status": "partial", "detail": "[email#1]"}]));
}

#[test]
fn a_trace_that_the_first_detectors_read_loses_its_typed_values() {
    let again = |source: &str| {
        let mut stored = recording(&[snapshot(&[element(3, "input", json!({"name": "q", "value": "walnut"}), &[])])]);
        stored.environment = playhead_model::Json::of(&json!({"source": source}));
        let earlier = playhead_model::Report { detector_version: 1, ..Default::default() };
        let surroundings = Surroundings { earlier: Some(&earlier), ..Surroundings::default() };
        text_of(&Engine::default().sanitize_within(stored, surroundings, |_| {}).unwrap()).contains("walnut")
    };
    assert_eq!(["playwright-trace", "rrweb"].map(again), [false, true]);
}
