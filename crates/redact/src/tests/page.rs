//! DOM replay and activity.

use serde_json::{Value, json};

use super::build::*;

fn field(attributes: Value) -> Value {
    element(9, "input", attributes, &[])
}

fn last_typed(events: &[Event]) -> Value {
    redacted(events).last().unwrap()["data"]["text"].clone()
}

#[test]
fn a_password_loses_every_prefix_in_replay_and_in_activity() {
    let password = "plainword";
    let keystrokes =
        (1..=password.len()).flat_map(|end| [typed(9, &password[..end]), input_activity("p", &password[..end])]);
    // The snapshot that shows it to be a password comes last.
    let events: Vec<_> = keystrokes.chain([snapshot(&[field(json!({"type": "password", "name": "p"}))])]).collect();
    for (pair, length) in redacted(&events).chunks_exact(2).zip(1..) {
        assert_eq!([&pair[0]["data"]["text"], &pair[1]["value"]], [&json!("*".repeat(length)); 2]);
        assert_eq!(pair[1]["valueMasked"], true);
    }
}

#[test]
fn a_field_is_known_by_type_autocomplete_name_or_label() {
    let labelled = |label: &str| element(5, "label", json!({"for": "f"}), &[text(6, label)]);
    let pages = [
        vec![field(json!({"type": "hidden"}))],
        vec![field(json!({"autocomplete": "shipping street-address"}))],
        vec![field(json!({"name": "billing[last_name]"}))],
        vec![field(json!({"placeholder": "Date of birth"}))],
        vec![field(json!({"id": "f"})), labelled("Card number")],
        vec![element(5, "label", json!({}), &[text(6, "Diagnosis"), field(json!({}))])],
        vec![
            element(5, "span", json!({"id": "t"}), &[text(6, "Passport number")]),
            field(json!({"aria-labelledby": "t"})),
        ],
    ];
    for page in pages {
        assert_eq!(last_typed(&[snapshot(&page), typed(9, "abc d")]), "*****", "{page:?}");
    }
    assert_eq!(
        last_typed(&[snapshot(&[field(json!({"id": "f"})), labelled("Gift note")]), typed(9, "abc d")]),
        "abc d"
    );
}

#[test]
fn a_value_that_the_page_sends_at_each_keystroke_goes_there_too() {
    let address = "ines.oakley@post.example";
    let keystrokes = (8..=address.len())
        .flat_map(|end| [typed(9, &address[..end]), log(format!("checking {} now", &address[..end]))]);
    let events: Vec<_> = [snapshot(&[field(json!({"type": "email"}))])].into_iter().chain(keystrokes).collect();
    assert_parts(&sanitize(recording(&events)), &["ines", "oak", "post"], &["checking [email#1] now"]);
}

#[test]
fn a_shown_password_stays_masked() {
    let shown = mutation("attributes", json!([{"id": 9, "attributes": {"type": "text"}}]));
    assert_eq!(last_typed(&[snapshot(&[field(json!({"type": "password"}))]), shown, typed(9, "abc")]), "***");
}

#[test]
fn node_ids_start_again_with_each_document() {
    let (first, second) = (field(json!({"type": "password", "name": "p"})), field(json!({"name": "q"})));
    assert_eq!(last_typed(&[snapshot(&[first]), typed(9, "abc"), snapshot(&[second]), typed(9, "cans")]), "cans");
}

#[test]
fn a_field_that_is_added_later_or_never_described_is_covered() {
    let added = mutation("adds", json!([{"parentId": 2, "nextId": null, "node": field(json!({"type": "password"}))}]));
    assert_eq!(last_typed(&[snapshot(&[]), added, typed(9, "abc")]), "***");
    assert_eq!(last_typed(&[snapshot(&[]), typed(77, "abc")]), "***");
}

#[test]
fn a_secret_typed_into_free_text_loses_its_beginnings() {
    let note = "ask ines@post.example";
    let keystrokes = (1..=note.len()).map(|end| typed(9, &note[..end]));
    let events: Vec<_> = [snapshot(&[field(json!({"name": "note"}))])].into_iter().chain(keystrokes).collect();
    assert_parts(&sanitize(recording(&events)), &["ask i"], &["\"ask\"", "\"ask *\"", "ask *****************"]);
}

#[test]
fn neighbouring_text_nodes_are_read_joined() {
    let line = |first: &str, second: &str| {
        snapshot(&[element(3, "p", json!({}), &[text(4, first), element(5, "b", json!({}), &[text(6, second)])])])
    };
    assert_eq!(redacted(&[line("To ines", "@post.example now")]), [line("To ****", "************* now").1]);
}

#[test]
fn styles_and_geometry_are_exempt_but_for_their_urls() {
    let page = |token: &str| {
        let sheet = format!(
            ".a{{background:url(/a.png?token={token});width:4242424242424242px}}.password:focus{{--token:a1b2c3d4e5}}"
        );
        let path = element(5, "path", json!({"d": "M4242 4242 4242 4242L415-555-0132"}), &[]);
        snapshot(&[element(3, "style", json!({}), &[text(4, &sheet)]), path])
    };
    assert_eq!(redacted(&[page("kq81Zr0vYh3m")]), [page("[token%231]").1]);
}
