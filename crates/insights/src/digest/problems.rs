//! Finds the errors and the failed requests, and counts the repeats of each.

use std::collections::{HashMap, HashSet};

use playhead_formats::har::exchange::{ABORTED, Exchange, exchanges};
use playhead_model::{
    Event, EventType,
    json::{Tape, Value},
};

use super::{Problem, ProblemKind, Totals, cut};
use crate::{
    facts::console::{STACK_LINE, Sighting, TWIN_DISTANCE, formatted, word},
    stacks::{self, Frame, SourceMaps},
};

/// In order of time.
pub(super) fn find(events: &[Event], maps: &SourceMaps) -> (Vec<Problem>, Totals) {
    let requests = exchanges(events);
    let (mut all, failed_urls): (Vec<_>, HashSet<_>) =
        requests.iter().filter_map(|it| Some((failure(it)?, it.text("url")))).unzip();
    let mut totals = Totals { requests: requests.len(), failed_requests: all.len(), ..Totals::default() };
    let mut tape = Tape::default();
    let mut errors = Vec::new();
    for event in events.iter().filter(|event| event.kind == EventType::Console) {
        let data = event.data.read(&mut tape);
        let source = data.get_str("source").unwrap_or_default().into_owned();
        match data.get_str("level").as_deref() {
            // Chrome logs each failed request too.
            Some("error") if source == "network" && failed_urls.contains(&data.get_str("url").map(String::from)) => {}
            Some("error" | "assert") => add_error(&mut errors, error(event, data, &source, maps), source),
            Some("warn" | "warning") => totals.warnings += 1,
            _ => {}
        }
    }
    totals.errors = errors.len();
    all.extend(errors.into_iter().map(|(problem, _)| problem));
    all.sort_by_key(|problem| problem.seq);
    (without_repeats(all), totals)
}

fn failure(request: &Exchange<'_>) -> Option<Problem> {
    let status = request.number("status").unwrap_or_default() as u32;
    let error = request.text("error");
    let (kind, outcome) = match (status, error) {
        (500.., _) => (ProblemKind::FailedRequest, status.to_string()),
        (400.., _) => (ProblemKind::RefusedRequest, status.to_string()),
        // The page had its answer, and did not want the rest.
        (200..300, Some(error)) if error.contains(ABORTED) => return None,
        (_, Some(error)) if error.contains(ABORTED) => (ProblemKind::AbortedRequest, error),
        (_, Some(error)) => (ProblemKind::FailedRequest, error),
        _ if request.text("phase").as_deref() == Some("failed") => (ProblemKind::FailedRequest, "no answer".into()),
        _ => return None,
    };
    let url = request.text("url").or_else(|| request.text("name")).unwrap_or_default();
    // Without its query, a poll's requests count as one.
    let line =
        format!("{} {}", request.text("method").unwrap_or_default(), url.split(['?', '#']).next().unwrap_or_default());
    Some(Problem {
        kind,
        seq: request.seq,
        at_ms: request.started_at_ms as u32,
        count: 1,
        text: format!("{}: {}", cut(&line, 200), cut(&outcome, 60)),
        detail: request.text("responseBody").filter(|body| body != "[omitted]").map(|body| cut(&body, 160)),
        actions_before: Vec::new(),
    })
}

fn error(event: &Event, data: Value<'_>, source: &str, maps: &SourceMaps) -> Problem {
    let message = formatted(data.get("args").into_iter().flat_map(Value::items).map(word));
    let (message, printed) =
        message.split_once(STACK_LINE).map_or((&*message, None), |(head, stack)| (head, stack.lines().next()));
    let frames = stacks::frames(data, maps);
    let culprit = stacks::culprit(&frames);
    // As the browser prints it, it has the column too.
    let place = match culprit.filter(|frame| frame.original.is_some()) {
        Some(mapped) => Some(mapped.describe()),
        None => printed.map(String::from).or(culprit.filter(|frame| frame.line.is_some()).map(Frame::describe)),
    };
    Problem {
        kind: if matches!(source, "exception" | "page-error") {
            ProblemKind::Exception
        } else {
            ProblemKind::ConsoleError
        },
        seq: event.seq,
        at_ms: event.at_ms as u32,
        count: 1,
        text: cut(message, 300),
        detail: place.map(|place| cut(&place, 160)),
        actions_before: Vec::new(),
    }
}

/// Each error comes with its source, which is cleared once its twin has been seen.
fn add_error(errors: &mut Vec<(Problem, String)>, new: Problem, source: String) {
    let sighting = Sighting { at_ms: new.at_ms.into(), source: &source, message: &new.text };
    let is_twin = |(old, source): &&mut (Problem, String)| {
        Sighting { at_ms: old.at_ms.into(), source, message: &old.text }.is_twin_of(sighting)
    };
    match errors.iter_mut().rev().take(TWIN_DISTANCE).find(is_twin) {
        Some((old, old_source)) => {
            // The debugger's report has the whole stack.
            let (better, other) =
                if source == "exception" { (new.detail, old.detail.take()) } else { (old.detail.take(), new.detail) };
            old.detail = better.or(other);
            old.text = std::cmp::max_by_key(std::mem::take(&mut old.text), new.text, String::len);
            old_source.clear();
        }
        None => errors.push((new, source)),
    }
}

fn without_repeats(all: Vec<Problem>) -> Vec<Problem> {
    let (mut distinct, mut places) = (Vec::<Problem>::new(), HashMap::new());
    for problem in all {
        match *places.entry((problem.kind, problem.text.clone())).or_insert(distinct.len()) {
            place if place == distinct.len() => distinct.push(problem),
            place => distinct[place].count += 1,
        }
    }
    distinct
}
