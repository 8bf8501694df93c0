//! One recording from a run of segments: its page, its gaps and its times.

use playhead_model::{Timestamp, rrweb::is_carried};

use super::*;

const HOUR: i64 = 3_600_000;

fn field() -> Value {
    element(3, "input", json!({"name": "q"}), &[])
}

fn start_of(gathered: &Gathered) -> i64 {
    gathered.recording.outline.started_at.parse::<Timestamp>().unwrap().0 - START
}

fn stated(gathered: &Gathered) -> String {
    gathered.recording.outline.coverage.iter().filter_map(|it| it.detail.as_ref()).map(|it| it.to_str()).collect()
}

fn carried(gathered: &Gathered) -> String {
    gathered.recording.events.iter().filter(|it| is_carried(&it.data)).map(|it| it.data.as_str()).collect()
}

#[test]
fn a_recording_starts_with_the_page_that_the_one_before_left() {
    let mut tab = Tab::default();
    let first = tab.cut_one(0, &page_load(0, &[text(3, "Empty")]));
    assert!(first.has_page && carried(&first).is_empty());
    let moved = (20, "activity", json!({"action": "navigation", "url": "https://shop.test/pay"}));
    let second = tab.cut_one(1, &[mutation(10, "texts", json!({"id": 3, "value": "Two items"})), moved]);
    assert!(second.has_page && carried(&second).contains("Empty"));

    let in_the_background = tab.cut_one(2, &[log(30, "polled")]);
    assert!(!in_the_background.has_page && in_the_background.next_page.is_none());
    let fourth = tab.cut_one(3, &[typed(40, 9, "a")]);
    assert!(carried(&fourth).contains("Two items") && !carried(&fourth).contains("Empty"));
    assert_eq!(fourth.recording.outline.url, "https://shop.test/pay");

    let reloaded = tab.cut_one(4, &page_load(50, &[]));
    assert_eq!((carried(&reloaded), &*reloaded.recording.outline.url), (String::new(), "https://shop.test/cart"));
}

#[test]
fn after_a_gap_inputs_are_masked_until_the_next_snapshot() {
    let mut tab = Tab { has_selectors: true, ..Tab::default() };
    tab.cut_one(0, &page_load(0, &[field()]));
    let after_gap = tab.cut(vec![(segment(3, &[typed(30, 3, "a")]), 0), (segment(5, &[typed(50, 3, "ab")]), 0)]);
    assert_eq!(stated(&after_gap), "These segments had not come: 1 to 2, 4.");
    let masks = |it: &Gathered| (it.recording.outline.privacy.mask_inputs, it.recording.outline.privacy.mask_text);
    assert_eq!([masks(&after_gap), masks(&tab.cut_one(6, &[typed(60, 3, "abc")]))], [(true, true); 2]);

    let late = tab.cut_one(4, &[typed(40, 3, "late")]);
    assert_eq!(
        (late.has_page, late.next_page.is_some(), &*stated(&late)),
        (false, false, "These segments came after later ones.")
    );
    let healed = tab.cut_one(8, &[&page_load(80, &[field()])[..], &[typed(81, 3, "a")]].concat());
    assert_eq!([masks(&healed), masks(&tab.cut_one(9, &[typed(90, 3, "ab")]))], [(false, false); 2]);
}

#[test]
fn a_snapshot_that_comes_late_gives_the_later_recordings_their_page() {
    let mut tab = Tab::default();
    assert!(!tab.cut_one(1, &[typed(10, 3, "a")]).has_page);
    assert!(tab.cut_one(0, &page_load(0, &[field()])).has_page);
    let next = tab.cut_one(2, &[typed(20, 3, "ab")]);
    assert!(next.has_page && next.recording.outline.privacy.mask_inputs);
}

#[test]
fn a_wrong_clock_is_corrected_and_a_slow_network_is_not() {
    let mut tab = Tab::default();
    let mut start = |index, at, lag| start_of(&tab.cut(vec![(segment(index, &[log(at, "a")]), lag)]));
    assert_eq!(start(0, 0, 900), 0);
    assert_eq!(start(1, 5000, 10 * 60_000), 5000, "it was held up");
    assert_eq!(start(2, 10_000 - HOUR, HOUR), 10_000, "the clock was set back");
    assert_eq!(start(3, 15_000 - HOUR, HOUR + 800), 15_000);
    assert_eq!(start(4, 20_000, 100), 20_000, "it was set right");

    let retried = vec![(segment(0, &[log(HOUR, "a")]), 120_000 - HOUR), (segment(1, &[log(HOUR + 5000, "b")]), -HOUR)];
    let gathered = Tab::default().cut(retried);
    assert_eq!((start_of(&gathered), gathered.recording.outline.duration_ms), (0, 5000));
}

#[test]
fn events_go_by_their_times_but_the_replay_keeps_its_order() {
    let gathered = Tab::default().cut_one(0, &[typed(20, 3, "a"), typed(10, 3, "ab"), log(5, "first")]);
    let events: Vec<_> =
        gathered.recording.events.iter().map(|it| (it.at_ms, it.data.as_str().contains(r#""ab""#))).collect();
    assert_eq!(events, [(0.0, false), (15.0, false), (15.0, true)]);
}

#[test]
fn a_recording_takes_no_segment_past_five_minutes() {
    let mut gathering = Gathering::new(TabProgress::default(), Attributes::default(), [0].into_iter());
    let taken = [0, 300_000, 300_001]
        .into_iter()
        .zip(0..)
        .map(|(at, index)| gathering.add(segment(index, &[log(at, "a")]), None, 0));
    assert_eq!(taken.collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(gathering.progress.taken.next(), 2);
}

#[test]
fn segments_without_numbers_go_by_their_times_and_an_early_error_makes_none_late() {
    let mut tab = Tab { is_unnumbered: true, ..Tab::default() };
    let moved = replay(10, 5, json!({"tag": "$url_changed", "payload": {"href": "https://shop.test/pay"}}));
    tab.cut_one(0, &[&page_load(0, &[field()])[..], &[moved]].concat());
    tab.cut_one(0, &[log(9000, "thrown")]);
    let next = tab.cut_one(0, &[typed(5000, 3, "a")]);
    assert_eq!((next.indexes, next.has_page, &*next.recording.outline.url), ([2, 2], true, "https://shop.test/pay"));
    let late = tab.cut_one(0, &[typed(4000, 3, "b")]);
    assert_eq!((late.has_page, &*stated(&late)), (false, "These segments came after later ones."));
}

#[test]
fn a_counting_recorders_gaps_are_stated_and_a_copied_tab_is_not_taken_for_the_known_page() {
    let mut tab = Tab { is_unnumbered: true, ..Tab::default() };
    let mut cut = |load, count, events: &[Event]| {
        let gathered = tab.cut(vec![(Segment { page_load: Some(load), ..segment(count, events) }, 0)]);
        (stated(&gathered), gathered.recording.outline.privacy.mask_inputs)
    };
    cut(1, 0, &page_load(0, &[field()]));
    assert_eq!(cut(2, 2, &page_load(10, &[field()])), ("These segments had not come: 1.".into(), false));
    assert_eq!(cut(2, 3, &[typed(20, 3, "a")]), (String::new(), false));
    assert!(cut(1, 3, &[typed(30, 3, "b")]).1);
}
