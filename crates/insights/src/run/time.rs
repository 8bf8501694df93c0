//! Where a run's time went.

use playhead_model::run::{Measure, RunEvent, TimeSplit, TimeUse};

use super::{Run, rounded};

const USES: usize = TimeUse::ALL.len();

pub(super) fn goal_to_verification(run: &Run<'_>) -> Measure {
    let goal = run.first(|event| matches!(event, RunEvent::Goal {}));
    let span = goal.map(|goal| goal.at_ms).zip(verified_at(run)).filter(|(from, to)| from <= to);
    Measure(span.map(|(from, to)| rounded(to - from)))
}

pub(super) fn split(run: &Run<'_>) -> TimeSplit {
    let Some(end) = run.agent_end().map(|event| event.at_ms) else { return TimeSplit::default() };
    let (mut is_observed, mut edges) = ([false; USES], Vec::new());
    for (event, data) in &run.events {
        match data {
            RunEvent::Observing { time, .. } => time.iter().for_each(|cause| is_observed[*cause as usize] = true),
            RunEvent::Wait { cause, duration_ms, .. } => {
                is_observed[*cause as usize] = true;
                let to = event.at_ms + duration_ms.max(0.0);
                edges.extend([(event.at_ms.min(end), *cause, 1), (to.min(end), *cause, -1)]);
            }
            _ => {}
        }
    }
    edges.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (mut open, mut spent, mut now) = ([0; USES], [0.0; USES], 0.0);
    for (at_ms, cause, change) in edges {
        if let Some(winner) = open.iter().rposition(|count| *count > 0) {
            spent[winner] += at_ms - now;
        }
        open[cause as usize] += change;
        now = at_ms;
    }
    let of = |cause: TimeUse| Measure(is_observed[cause as usize].then(|| rounded(spent[cause as usize])));
    TimeSplit {
        startup: of(TimeUse::Startup),
        navigation: of(TimeUse::Navigation),
        network: of(TimeUse::Network),
        settling: of(TimeUse::Settling),
        tool_wait: of(TimeUse::ToolWait),
        approval: of(TimeUse::Approval),
        retry: of(TimeUse::Retry),
        intervention: of(TimeUse::Intervention),
        agent: Measure(Some(rounded(end - spent.iter().sum::<f64>()))),
        verification: Measure(verified_at(run).map(|at_ms| rounded(at_ms - end))),
    }
}

fn verified_at(run: &Run<'_>) -> Option<f64> {
    run.first(|event| matches!(event, RunEvent::Verified {})).map(|event| event.at_ms)
}
