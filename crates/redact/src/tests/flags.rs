//! The privacy flags and video segments, enforced whatever the client did.

use playhead_model::{AssetId, Mode, Privacy, Segment, Video};
use serde_json::json;

use super::build::*;
use crate::Sanitized;

fn under(change: fn(&mut Privacy), events: &[Event]) -> Sanitized {
    let mut sent = recording(events);
    change(&mut sent.outline.privacy);
    sanitize(sent)
}

#[test]
fn mask_text_covers_all_that_is_read_and_spares_styles() {
    let events = [
        snapshot(&[
            element(3, "style", json!({}), &[text(4, ".row{gap:4px}")]),
            element(5, "img", json!({"alt": "walnut", "title": "walnut", "aria-label": "walnut", "class": "row"}), &[]),
            element(6, "iframe", json!({"srcdoc": "<style>p{margin:0}</style><p title='walnut'>walnut</p>"}), &[]),
            element(7, "p", json!({}), &[text(8, "two walnuts")]),
        ]),
        mutation("texts", json!([{"id": 8, "value": "walnut"}, {"id": 4, "value": ".row{gap:6px}"}])),
        click("walnut"),
        replay(5, json!({"tag": "breadcrumb", "payload": {"node": {"textContent": "walnut", "aria-label": "walnut"}}})),
    ];
    let kept = [".row{gap:4px}", ".row{gap:6px}", "p{margin:0}", "\"class\":\"row\"", "*** *******"];
    assert_parts(&under(|privacy| privacy.mask_text = true, &events), &["walnut"], &kept);
}

#[test]
fn mask_inputs_covers_every_way_in_which_a_value_arrives() {
    let events = [
        snapshot(&[
            element(3, "textarea", json!({"value": "walnut"}), &[text(4, "walnut")]),
            element(
                5,
                "select",
                json!({"value": "walnut"}),
                &[element(6, "option", json!({"value": "walnut", "selected": true}), &[])],
            ),
            element(7, "div", json!({"contenteditable": ""}), &[text(8, "walnut")]),
            element(11, "iframe", json!({"srcdoc": "<input value=walnut><textarea>walnut</textarea>Kept"}), &[]),
            element(12, "div", json!({"ng-reflect-model": "walnut"}), &[]),
            element(9, "p", json!({}), &[text(10, "Your note")]),
        ]),
        typed(3, "walnut"),
        mutation("attributes", json!([{"id": 3, "attributes": {"value": "walnut"}}])),
        input_activity("note", "walnut"),
    ];
    assert_parts(
        &under(|privacy| privacy.mask_inputs = true, &events),
        &["walnut", "\"selected\":true"],
        &["Your note", "Kept"],
    );
}

#[test]
fn without_network_bodies_the_console_plug_in_keeps_what_was_logged() {
    let of =
        |plugin, words| ("replay", json!({"type": 6, "data": {"plugin": plugin, "payload": {"payload": [words]}}}));
    let events = [of("rrweb/console@1", "hazel"), of("rrweb/network@1", "walnut")];
    let sanitized = json!(data_of(&under(|privacy| privacy.network_bodies = false, &events))).to_string();
    assert!(sanitized.contains("hazel") && !sanitized.contains("walnut"), "{sanitized}");
}

#[test]
fn without_network_bodies_they_go_and_a_null_stays_null() {
    let finished = |body| {
        ("network", json!({"phase": "finished", "requestBody": null, "responseBody": body, "bodyOmitted": "too large"}))
    };
    assert_eq!(
        data_of(&under(|privacy| privacy.network_bodies = false, &[finished("walnut")])),
        [finished("[omitted]").1]
    );
}

fn edited(segments: &[(f64, f64, f64)]) -> Vec<(u32, f64, &'static str)> {
    let mut sent = recording(&[snapshot(&[]), log("a"), typed(9, ""), log("b"), typed(9, ""), log("c")]);
    let segments = segments.iter().map(|&(source_start_ms, source_end_ms, output_start_ms)| Segment {
        source_start_ms,
        source_end_ms,
        output_start_ms,
    });
    sent.outline.mode = Mode::Video;
    sent.outline.video =
        Some(Video { asset_id: AssetId::generate(), offset_ms: 0.0, segments: Some(segments.collect()) });
    sanitize(sent).recording().events.iter().map(|event| (event.seq, event.at_ms, event.kind.as_str())).collect()
}

#[test]
fn an_edited_video_drops_what_was_cut_and_the_replay() {
    assert_eq!(edited(&[(0.0, 1.0, 0.0), (4.0, 5.0, 1.0)]), [(0, 1.0, "console"), (1, 5.0, "console")]);
    assert_eq!(edited(&[]).len(), 6);
}

#[test]
fn a_trim_of_the_tail_keeps_the_replay_up_to_there() {
    assert_eq!(edited(&[(0.0, 2.0, 0.0)]), [(0, 0.0, "replay"), (1, 1.0, "console"), (2, 2.0, "replay")]);
}
