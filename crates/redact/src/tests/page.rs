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
        vec![element(5, "div", json!({}), &[text(6, "Name on card")]), field(json!({"placeholder": "as printed"}))],
        vec![field(json!({"id": "f"})), labelled("Numéro de sécurité sociale\u{a0}:")],
        vec![field(json!({"id": "f"})), labelled("Фамилия")],
        vec![field(json!({"id": "f"})), labelled("联系电话（必填）")],
        vec![field(json!({"name": "name"}))],
        vec![field(json!({"placeholder": "you@post.example"}))],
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
    let address = "shop.keeper@post.example";
    let keystrokes = (8..=address.len())
        .flat_map(|end| [typed(9, &address[..end]), log(format!("checking {} now", &address[..end]))]);
    let events: Vec<_> = [snapshot(&[field(json!({"type": "email"}))])].into_iter().chain(keystrokes).collect();
    assert_parts(&sanitize(recording(&events)), &["shop.k", "keep", "post"], &["checking [email#1] now"]);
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

#[test]
fn a_label_says_when_a_name_is_that_of_a_thing() {
    let page = [element(5, "label", json!({}), &[text(6, "Product name"), field(json!({"name": "name"}))])];
    assert_eq!(last_typed(&[snapshot(&page), typed(9, "Desk")]), "Desk");
}

#[test]
fn a_value_that_is_split_over_boxes_goes_from_each_and_as_a_whole() {
    let boxes = (10..13).map(|id| element(id, "input", json!({"maxlength": "3", "name": format!("p{id}")}), &[]));
    let page: Vec<_> =
        [element(5, "legend", json!({}), &[text(6, "Passport number")])].into_iter().chain(boxes).collect();
    let typing = (10..)
        .zip(["731", "845", "926"])
        .flat_map(|(id, part)| [typed(id, part), input_activity(&format!("p{id}"), part)]);
    let events: Vec<_> = [snapshot(&page), log("sent 731845926")].into_iter().chain(typing).collect();
    assert_parts(&sanitize(recording(&events)), &["731", "845", "926"], &["Passport number"]);
}

#[test]
fn an_id_counts_within_its_own_shadow_root() {
    let component = |id: u32, label: &str| {
        let mut root = element(
            id + 1,
            "div",
            json!({}),
            &[
                element(id + 2, "label", json!({"for": "input"}), &[text(id + 3, label)]),
                element(id + 4, "input", json!({"id": "input", "name": "input"}), &[]),
            ],
        );
        root["isShadow"] = true.into();
        element(id, "x-box", json!({}), &[root])
    };
    let typing = [(14, "walnut"), (24, "Lisbon")]
        .into_iter()
        .flat_map(|(id, value)| [typed(id, value), input_activity("input", value)]);
    let events: Vec<_> =
        [snapshot(&[component(10, "Surname"), component(20, "Destination")])].into_iter().chain(typing).collect();
    assert_parts(&sanitize(recording(&events)), &["walnut"], &[r#""text":"Lisbon""#, r#""value":"Lisbon""#]);
}

#[test]
fn a_value_that_the_page_shows_goes_by_its_caption() {
    let ids = std::cell::Cell::new(10);
    let next = || ids.replace(ids.get() + 1);
    let wrap = |tag: &str, children: &[Value]| element(next(), tag, json!({}), children);
    let say = |tag: &str, content: &str| wrap(tag, &[text(next(), content)]);
    let row = |tag: &str, cells: [&str; 3]| wrap("tr", &cells.map(|cell| say(tag, cell)));
    let page = [
        wrap("dl", &[say("dt", "Diagnosis"), say("dd", "asthma"), say("dt", "Ward"), say("dd", "North 12")]),
        wrap("div", &[say("div", "Passport number"), say("div", "C99X97544")]),
        wrap(
            "table",
            &[row("th", ["Name", "Date of birth", "Plan"]), row("td", ["Abc Defgh", "23 August 1957", "Gold 2031"])],
        ),
        wrap("table", &[row("th", ["Name", "Price", "Stock"]), row("td", ["Watering Can", "24.00", "312"])]),
        element(next(), "div", json!({"col-id": "salary"}), &[text(next(), "61,500")]),
        wrap("nav", &[say("a", "Password"), say("a", "2026-12-01"), say("a", "Last name"), say("a", "Billing")]),
    ];
    let kept = ["North 12", "Gold 2031", "Watering Can", "Date of birth", "\"2026-12-01\"", "Billing"];
    assert_parts(&sanitize(recording(&[snapshot(&page)])), &["asthma", "C99X", "Defgh", "August", "61,500"], &kept);
}

#[test]
fn the_label_of_one_field_is_no_caption_of_the_next() {
    let ticked = element(
        5,
        "label",
        json!({}),
        &[element(7, "input", json!({"type": "checkbox"}), &[]), text(6, "Show password")],
    );
    assert_eq!(last_typed(&[snapshot(&[ticked, field(json!({}))]), typed(9, "abc d")]), "abc d");
}

#[test]
fn a_search_at_each_key_loses_the_beginnings_of_an_address() {
    let address = "shop.keeper@post.example";
    let search = |text: &str| request(&format!("https://a.test/?q={}", text.replace('@', "%40")), json!({}), ());
    let keystrokes = (8..=address.len())
        .flat_map(|end| [typed(9, &address[..end]), input_activity("q", &address[..end]), search(&address[..end])]);
    let other = element(8, "input", json!({"type": "password", "value": "kq81Zr0vY"}), &[]);
    let events: Vec<_> = [snapshot(&[field(json!({"name": "q"})), other])].into_iter().chain(keystrokes).collect();
    let once = sanitize(recording(&events));
    assert_parts(&once, &["shop.k"], &["?q=[email"]);
    assert_eq!(text_of(&sanitize(once.recording().clone())), text_of(&once));
}

#[test]
fn the_parts_of_a_birth_date_go_by_their_legend() {
    let year = element(7, "label", json!({}), &[text(8, "Year"), element(9, "select", json!({}), &[])]);
    let page = |legend| {
        snapshot(&[element(
            4,
            "fieldset",
            json!({}),
            &[element(5, "legend", json!({}), &[text(6, legend)]), year.clone()],
        )])
    };
    assert_eq!(last_typed(&[page("Date of birth"), typed(9, "1979")]), "****");
    assert_eq!(last_typed(&[page("Your car"), typed(9, "1979")]), "1979");
}

#[test]
fn a_marker_in_a_label_says_nothing_of_its_field() {
    assert_eq!(last_typed(&[snapshot(&[field(json!({"title": "Note for [email#1]"}))]), typed(9, "abc")]), "abc");
}

#[test]
fn whole_numbers_may_be_written_with_a_point() {
    let piece = |id: f64, content| json!({"type": 3.0, "id": id, "textContent": content});
    assert_parts(
        &sanitize(recording(&[snapshot(&[piece(3.0, "walnut"), piece(4.0, "@post.example")])])),
        &["walnut"],
        &[],
    );
}

#[test]
fn a_text_that_recurs_is_redacted_by_each_of_its_places() {
    let (word, address) = ("plainword", "ada@post.example");
    let shown = |id, content| element(id, "p", json!({"class": content}), &[text(id + 1, content)]);
    let page = [shown(10, word), shown(12, address), shown(14, address), shown(16, word)];
    let sanitized = sanitize(recording(&[snapshot(&page), log(json!({"password": word})), log(word), log(word)]));
    // An everyday word is no echo in a class list, and so two are left.
    assert_eq!([word, address].map(|it| text_of(&sanitized).matches(it).count()), [2, 0]);
}

#[test]
fn node_ids_belong_to_a_tab() {
    let in_tab = |tab: &str, (kind, mut event): Event| {
        event["windowId"] = tab.into();
        (kind, event)
    };
    let events = [
        in_tab("a", snapshot(&[field(json!({"type": "password", "name": "p"}))])),
        in_tab("b", snapshot(&[field(json!({"name": "q"}))])),
        in_tab("a", typed(9, "abc")),
        in_tab("b", typed(9, "cans")),
    ];
    let data = redacted(&events);
    assert_eq!([&data[2]["data"]["text"], &data[3]["data"]["text"]], ["***", "cans"]);
}

#[test]
fn a_region_that_is_made_editable_later_is_masked_with_the_inputs() {
    let region = |id, words| element(id, "div", json!({}), &[element(id + 1, "p", json!({}), &[text(id + 2, words)])]);
    let mut sent = recording(&[
        snapshot(&[region(10, "draft"), region(20, "heading")]),
        mutation("attributes", json!([{"id": 10, "attributes": {"contenteditable": ""}}])),
        mutation("texts", json!([{"id": 12, "value": "walnut"}])),
        mutation("attributes", json!([{"id": 10, "attributes": {"contenteditable": "false"}}])),
    ]);
    sent.outline.privacy.mask_inputs = true;
    assert_parts(&sanitize(sent), &["walnut", "draft"], &["heading"]);
}
