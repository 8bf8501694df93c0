//! Rage clicks, dead clicks and error clicks.

use playhead_model::{
    Event, EventType, Recording,
    json::Tape,
    rrweb::{FULL_SNAPSHOT, INCREMENTAL, META},
};

use super::{Action, Row, number};

/// Within this, a page has answered a click, and a person has clicked again in anger.
const WINDOW_MS: f64 = 1000.0;
/// A page may answer the press, which comes before the click.
const PRESS_MS: f64 = 200.0;
const RAGE_CLICKS: usize = 3;
const RAGE_PIXELS: f64 = 30.0;
/// rrweb's mutation, scroll, input, media and style sources. Pointer movement is no answer.
const ANSWERING_SOURCES: [i64; 7] = [0, 3, 5, 7, 8, 13, 15];

struct Click<'a> {
    at_ms: f64,
    action: &'a mut Action,
}

pub(super) fn judge(recording: &Recording, rows: &mut [Row<'_>]) {
    let times = |is: fn(&Row<'_>) -> bool| rows.iter().filter(|row| is(row)).map(|row| row.event.at_ms).collect();
    let (errors, answers): (Vec<_>, Vec<_>) = (times(is_script_error), times(is_answer));
    let actions = rows.iter_mut().filter_map(|row| Some((row.event.at_ms, row.action.as_deref_mut()?)));
    let mut clicks: Vec<_> =
        actions.filter(|(_, action)| action.is("click")).map(|(at_ms, action)| Click { at_ms, action }).collect();
    if !clicks.is_empty() {
        mark_rage(&mut clicks);
        mark_dead(&mut clicks, recording, &answers);
        mark_errors(&mut clicks, recording, &errors);
    }
}

fn is_script_error(row: &Row<'_>) -> bool {
    row.logged.as_ref().is_some_and(|it| it.error_group.is_some() && it.source.as_deref() != Some("network"))
}

fn is_answer(row: &Row<'_>) -> bool {
    row.request.is_some() || row.action.as_ref().is_some_and(|action| !action.is("click"))
}

/// Only a burst's first click is marked, so that counting them counts bursts.
fn mark_rage(clicks: &mut [Click<'_>]) {
    let repeats = |one: &Click<'_>, next: &Click<'_>| {
        let points = one.action.point.zip(next.action.point);
        next.at_ms - one.at_ms <= WINDOW_MS
            && one.action.target == next.action.target
            && points.is_none_or(|((x, y), (next_x, next_y))| (x - next_x).hypot(y - next_y) <= RAGE_PIXELS)
    };
    for burst in clicks.chunk_by_mut(repeats) {
        // Three clicks select a line of text.
        let needed = RAGE_CLICKS + usize::from(!is_control(burst[0].action));
        let is_rage = burst.windows(needed).any(|run| run[needed - 1].at_ms - run[0].at_ms <= WINDOW_MS);
        for (index, click) in burst.iter_mut().enumerate() {
            click.action.rage_click = Some(is_rage && index == 0);
        }
    }
}

fn mark_dead(clicks: &mut [Click<'_>], recording: &Recording, answers: &[f64]) {
    let mut tape = Tape::default();
    let stopped_at = number(recording.environment.read(&mut tape), "replayStoppedAtMs");
    let watched_until = stopped_at.unwrap_or(f64::MAX).min(recording.outline.duration_ms.into());
    let replay = recording.events.iter().filter(|event| event.kind == EventType::Replay);
    let watched_from = replay.clone().next().map_or(f64::MAX, |first| first.at_ms);
    // Clicks come in order, so each replay event is read at most once, and most never.
    let mut unread = replay.peekable();
    let mut latest_change = f64::MIN;
    for Click { at_ms, action } in clicks {
        let from = *at_ms - PRESS_MS;
        let to = *at_ms + WINDOW_MS;
        if !is_control(action) || !action.is_plain || first_from(answers, *at_ms).is_some_and(|at| at <= to) {
            action.dead_click = Some(false);
            continue;
        }
        while latest_change < from
            && let Some(event) = unread.next_if(|event| event.at_ms <= to)
        {
            if event.at_ms >= from && changes_the_page(event, &mut tape) {
                latest_change = event.at_ms;
            }
        }
        let was_watched = watched_from <= *at_ms && to <= watched_until;
        action.dead_click = if latest_change >= from { Some(false) } else { was_watched.then_some(true) };
    }
}

/// An error belongs to the last click before it.
fn mark_errors(clicks: &mut [Click<'_>], recording: &Recording, errors: &[f64]) {
    let mut coverage = recording.outline.coverage.iter();
    let was_watched = coverage.any(|it| it.channel.to_str() == "console" && it.status.to_str() != "unavailable");
    let mut next_click = f64::MAX;
    for Click { at_ms, action } in clicks.iter_mut().rev() {
        let has_error = first_from(errors, *at_ms).is_some_and(|at| at <= *at_ms + WINDOW_MS && at < next_click);
        action.error_click = (has_error || was_watched).then_some(has_error);
        next_click = *at_ms;
    }
}

fn first_from(times: &[f64], from: f64) -> Option<f64> {
    times.get(times.partition_point(|time| *time < from)).copied()
}

fn is_control(action: &Action) -> bool {
    matches!(action.tag.as_deref(), Some("button" | "a" | "summary"))
        || matches!(action.role.as_deref(), Some("button" | "link" | "menuitem" | "tab"))
}

fn changes_the_page(event: &Event, tape: &mut Tape) -> bool {
    let data = event.data.read(tape);
    let source = || data.get("data")?.get("source")?.as_i64();
    match data.get("type").and_then(|kind| kind.as_i64()) {
        Some(INCREMENTAL) => source().is_some_and(|source| ANSWERING_SOURCES.contains(&source)),
        kind => matches!(kind, Some(FULL_SNAPSHOT | META)),
    }
}
