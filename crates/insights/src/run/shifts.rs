//! Layout shifts as a user's browser scores them, and, apart from that, as they hinder an agent.

use playhead_model::{
    EventType,
    json::{Tape, Value},
    run::{Measure, Observable, Rect, RunEvent, Shift, Step, Trigger},
};

use super::{Run, rounded, streams::screenshot_id};
use crate::facts::{self, Metric};

/// How long an action's window stays open, and how far back a trigger is looked for. CLS excuses a shift for as long.
const AFTERMATH_MS: f64 = 500.0;
const LOADING_MS: f64 = 2000.0;
/// Less is rounding.
const LEAST_DISPLACEMENT_PX: f64 = 1.0;
const LOGGED_SHIFTS: usize = 200;

#[derive(Default)]
pub(super) struct Layout {
    pub(super) cls: Measure,
    pub(super) action_window_shift: Measure,
    pub(super) displacement: Measure,
    pub(super) displaced_targets: Measure,
    pub(super) misclicks: Measure,
}

/// A capture that was cut off has not seen every shift.
pub(super) fn are_observed(run: &Run<'_>) -> bool {
    let is_whole = run.recording.outline.coverage_gaps().all(|gap| gap.channel.to_str() != "capture");
    is_whole && run.observes(Observable::LayoutShifts)
}

pub(super) fn measure(run: &Run<'_>) -> (Layout, Vec<Shift>) {
    let mut layout = Layout::default();
    let mut shifts = all_shifts(run);
    if are_observed(run) {
        let vitals = facts::of(run.recording).into_iter().filter_map(|row| row.measure?.vital);
        let cls = vitals.filter(|vital| vital.metric == Metric::Cls).map(|vital| vital.value).fold(0.0, f64::max);
        let in_windows = shifts.iter().filter(|it| it.is_in_action_window).fold(0.0, |sum, it| sum + it.value);
        layout.cls = Measure(Some(cls.min(f64::MAX)));
        layout.action_window_shift = Measure(run.steps().next().map(|_| in_windows.min(f64::MAX)));
    }
    if run.observes(Observable::Targets) {
        let moves = || run.steps().filter_map(|(_, step)| Some(step.perceived?.distance_to(step.acted?)));
        layout.displacement = Measure(Some(rounded(moves().fold(0.0, f64::max))));
        layout.displaced_targets = Measure(Some(moves().filter(|px| *px >= LEAST_DISPLACEMENT_PX).count() as f64));
        layout.misclicks = Measure(Some(run.steps().filter(|(_, step)| is_misclick(step)).count() as f64));
    }
    shifts.sort_by(|left, right| {
        right.is_in_action_window.cmp(&left.is_in_action_window).then(right.value.total_cmp(&left.value))
    });
    shifts.truncate(LOGGED_SHIFTS);
    shifts.sort_by_key(|shift| shift.seq);
    shifts.iter_mut().for_each(|shift| relate(run, shift));
    (layout, shifts)
}

/// The click was aimed at where the target had been seen, and the target was there no more.
fn is_misclick(step: &Step) -> bool {
    let aimed = step.point.filter(|point| step.perceived.is_some_and(|seen| seen.contains(*point)));
    aimed.is_some_and(|point| step.acted.is_none_or(|place| !place.contains(point)))
}

fn all_shifts(run: &Run<'_>) -> Vec<Shift> {
    let mut windows: Vec<_> = run.steps().map(|(event, step)| window_of(event.at_ms, step)).collect();
    windows.sort_by(|left, right| left.0.total_cmp(&right.0));
    let mut windows = windows.into_iter().peekable();
    let mut shifts = Vec::new();
    let mut tape = Tape::default();
    let mut open_until = f64::MIN;
    let mut response = None;
    let mut loaded_at = f64::MIN;
    for event in run.recording.events.iter().filter(|it| !matches!(it.kind, EventType::Replay | EventType::Run)) {
        let data = event.data.read(&mut tape);
        let is = |name, text| data.get(name).is_some_and(|value| value.is_text(text));
        match event.kind {
            EventType::Network if is("phase", "response") || is("phase", "finished") => {
                response = Some((event.at_ms, data.get_str("url").map(String::from)));
            }
            EventType::Activity if is("action", "document-start") => loaded_at = event.at_ms,
            EventType::Performance if is("entryType", "layout-shift") => {
                while let Some((_, until)) = windows.next_if(|(from, _)| *from <= event.at_ms) {
                    open_until = open_until.max(until);
                }
                let follows_input = data.get("hadRecentInput").and_then(Value::as_bool) == Some(true);
                let (trigger, trigger_url) = match &response {
                    _ if follows_input => (Trigger::Input, None),
                    Some((at_ms, url)) if event.at_ms - at_ms <= AFTERMATH_MS => (Trigger::Response, url.clone()),
                    _ if event.at_ms - loaded_at <= LOADING_MS => (Trigger::Load, None),
                    _ => (Trigger::Unknown, None),
                };
                let source = largest_source(data);
                shifts.push(Shift {
                    seq: event.seq,
                    at_ms: event.at_ms,
                    value: data.get("value").and_then(Value::as_f64).unwrap_or_default().clamp(0.0, 1e6),
                    counts_for_cls: !follows_input,
                    is_in_action_window: event.at_ms <= open_until,
                    step: None,
                    element: source.and_then(|it| it.get("element")).map(facts::target).filter(|it| !it.is_empty()),
                    before: source.and_then(|it| rect(it, "previousRect")),
                    after: source.and_then(|it| rect(it, "currentRect")),
                    screenshot_before: None,
                    screenshot_after: None,
                    trigger,
                    trigger_url,
                });
            }
            _ => {}
        }
    }
    shifts
}

fn window_of(at_ms: f64, step: &Step) -> (f64, f64) {
    (step.perceived_at_ms.unwrap_or(at_ms).min(at_ms), at_ms + step.duration_ms + AFTERMATH_MS)
}

fn largest_source(shift: Value<'_>) -> Option<Value<'_>> {
    let area = |source: &Value<'_>| rect(*source, "currentRect").map_or(0.0, |it| it.width * it.height);
    shift.get("sources")?.items().max_by(|left, right| area(left).total_cmp(&area(right)))
}

fn rect(source: Value<'_>, name: &str) -> Option<Rect> {
    let side = |side| source.get(name)?.get(side)?.as_f64().filter(|number| number.is_finite());
    Some(Rect { x: side("x")?, y: side("y")?, width: side("width")?, height: side("height")? })
}

/// Gives the shift its nearest step, and the screenshots around it.
fn relate(run: &Run<'_>, shift: &mut Shift) {
    let distances = run
        .steps()
        .map(|(event, step)| (event.at_ms - shift.at_ms).max(shift.at_ms - event.at_ms - step.duration_ms).max(0.0));
    shift.step = distances.enumerate().min_by(|left, right| left.1.total_cmp(&right.1)).map(|(index, _)| index);
    let taken = || run.events.iter().filter(|it| matches!(it.1, RunEvent::Screenshot {})).map(|it| it.0.at_ms);
    shift.screenshot_before = taken().rfind(|at_ms| *at_ms < shift.at_ms).map(screenshot_id);
    shift.screenshot_after = taken().find(|at_ms| *at_ms >= shift.at_ms).map(screenshot_id);
}
