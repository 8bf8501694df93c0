//! What repeated runs say together: how often each agent succeeds, how fast, and whether its failures recur.

use playhead_model::{
    RecordingId, named_enum,
    run::{Measure, Outcome, RunSummary},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

named_enum! {
    pub enum Verdict {
        /// Every run passed, and there are as many as the scenario needs.
        Passed = "passed",
        /// An assertion failed in more than one run.
        Reproducible = "reproducible",
        /// Something failed, and did not fail again in as many runs as the scenario needs.
        OneOff = "one-off",
        /// Nothing failed, and a run is unverified.
        Unverified = "unverified",
        /// There are too few runs to tell.
        Incomplete = "incomplete",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub agent: String,
    pub release: String,
    /// The agent, and whatever else tells this row of a comparison from the others.
    pub label: String,
    pub verdict: Verdict,
    pub run_ids: Vec<RecordingId>,
    pub required_runs: usize,
    pub passed: usize,
    pub failed: usize,
    pub unverified: usize,
    /// Passed runs among all, from 0 to 1.
    pub success_rate: f64,
    /// From goal to verification. A failure can be fast, so the passed runs have a median of their own.
    pub median_ms: Measure,
    pub median_passed_ms: Option<f64>,
    pub fastest_ms: Measure,
    pub slowest_ms: Measure,
}

/// The runs are those of one agent, on one scenario.
pub fn standing(runs: &[(RecordingId, &RunSummary)]) -> Option<Standing> {
    let (_, first) = runs.first()?;
    let count = |outcome| runs.iter().filter(|(_, run)| run.outcome == outcome).count();
    let times = |is_wanted: fn(&RunSummary) -> bool| {
        let wanted = runs.iter().filter(|(_, run)| is_wanted(run));
        let mut times: Vec<_> = wanted.filter_map(|(_, run)| run.goal_to_verification_ms.0).collect();
        times.sort_by(f64::total_cmp);
        times
    };
    let all = times(|_| true);
    let passed = count(Outcome::Passed);
    let failed = count(Outcome::Failed);
    let unverified = count(Outcome::Unverified);
    let mut failures: Vec<_> = runs.iter().flat_map(|(_, run)| &run.failed_assertions).collect();
    failures.sort();
    let required_runs = first.criticality.repeats();
    let verdict = match () {
        () if failures.windows(2).any(|pair| pair[0] == pair[1]) => Verdict::Reproducible,
        () if failed == 0 && unverified > 0 => Verdict::Unverified,
        () if passed + failed < required_runs => Verdict::Incomplete,
        () if failed > 0 => Verdict::OneOff,
        () => Verdict::Passed,
    };
    Some(Standing {
        agent: first.agent.id.clone(),
        release: first.release.clone(),
        label: first.agent.id.clone(),
        verdict,
        run_ids: runs.iter().map(|(id, _)| *id).collect(),
        required_runs,
        passed,
        failed,
        unverified,
        success_rate: passed as f64 / runs.len() as f64,
        median_ms: Measure(median(&all)),
        median_passed_ms: median(&times(|run| run.outcome == Outcome::Passed)),
        fastest_ms: Measure(all.first().copied()),
        slowest_ms: Measure(all.last().copied()),
    })
}

fn median(sorted: &[f64]) -> Option<f64> {
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}
