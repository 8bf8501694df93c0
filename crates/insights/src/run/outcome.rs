//! The verdict. Only the scenario's assertions count, and only as they stood after the agent had ended.

use playhead_model::{
    json::Tape,
    run::{AssertionResult, Outcome, RunEvent, Scenario, Status},
};

use super::Run;

/// Where an assertion has several results, the first stands: a failure cannot be taken back.
pub(super) fn results(run: &Run<'_>, scenario: &Scenario) -> Vec<AssertionResult> {
    let mut tape = Tape::default();
    let unrun = scenario.assertions.iter().enumerate().map(|(index, assertion)| {
        let title = assertion.read(&mut tape).get_str("title").map_or_else(|| assertion.as_str().into(), String::from);
        AssertionResult { index, title, status: None, observed: None, at_ms: None, seq: None }
    });
    let mut results: Vec<_> = unrun.collect();
    let end = run.agent_end().map_or(u32::MAX, |event| event.seq);
    for (event, data) in run.events.iter().filter(|(event, _)| event.seq > end) {
        if let RunEvent::Assertion { index, status, observed } = data
            && let Some(result) = results.get_mut(*index).filter(|result| result.status.is_none())
        {
            (result.status, result.observed) = (Some(*status), observed.clone());
            (result.at_ms, result.seq) = (Some(event.at_ms), Some(event.seq));
        }
    }
    results
}

pub(super) fn failed(results: &[AssertionResult]) -> Vec<usize> {
    results.iter().filter(|result| result.status == Some(Status::Failed)).map(|result| result.index).collect()
}

pub(super) fn of(results: &[AssertionResult]) -> Outcome {
    if !failed(results).is_empty() {
        Outcome::Failed
    } else if !results.is_empty() && results.iter().all(|result| result.status == Some(Status::Passed)) {
        Outcome::Passed
    } else {
        Outcome::Unverified
    }
}
