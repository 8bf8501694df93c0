//! Gathers runs, and refuses to compare those that are not alike.

use async_trait::async_trait;
use playhead_catalog::{Listing, Refusal, RunRow};
use playhead_contract::{
    Code,
    operations::{RunsCompare, runs},
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_insights::run::comparison::{Standing, standing};
use playhead_model::{Invalid, Projects, RecordingId, SeriesId, limits::RUNS_COMPARED, run::ComparisonKey};
use serde_json::json;

use super::Runs;

#[async_trait]
impl Handler<RunsCompare> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Compare) -> Result<runs::Comparison> {
        let comparison = self.compare(caller, &input.run_ids, &input.series_ids).await?;
        caller.note_projects_read::<RunsCompare>(comparison.runs.iter().map(|run| run.project_id).collect()).await?;
        Ok(comparison)
    }
}

impl Runs {
    pub(super) async fn compare(
        &self,
        caller: &Caller,
        ids: &[RecordingId],
        series: &[SeriesId],
    ) -> Result<runs::Comparison> {
        let mut rows = Vec::new();
        let mut unfinished_runs = 0;
        for id in ids {
            rows.push(self.run(caller, *id).await?.0);
        }
        for id in series.iter().collect::<std::collections::BTreeSet<_>>() {
            let of_series = self.series(*id, caller.projects()).await?;
            if of_series.is_empty() {
                return Err(Refusal::NotFound("series").into());
            }
            rows.extend(of_series);
            unfinished_runs += self.recordings.count_unfinished_runs(*id, caller.projects()).await?;
        }
        rows.sort_by_key(|run| (run.recording.created_at, run.recording.id));
        rows.dedup_by_key(|run| run.recording.id);
        Invalid::check_count("the runs of runIds and seriesIds", rows.len(), RUNS_COMPARED)?;
        rows.iter().try_for_each(|run| check_alike(&rows[0], run))?;
        let agents = standings(&rows);
        Ok(runs::Comparison { agents, runs: rows.present(), unfinished_runs })
    }

    /// Oldest first. It has one too many, if it is too long to compare.
    pub(super) async fn series(&self, id: SeriesId, projects: &Projects) -> Result<Vec<RunRow>> {
        let listing = Listing { projects: projects.clone(), thread: None, after: None, limit: RUNS_COMPARED + 1 };
        Ok(self.recordings.runs(&listing, Some(id)).await?.into_iter().rev().collect())
    }
}

/// One for each agent, in the order of their first runs.
pub(super) fn standings(rows: &[RunRow]) -> Vec<Standing> {
    let mut agents = Vec::<(&str, Vec<_>)>::new();
    for run in rows {
        let entry = (run.recording.id, &run.summary);
        match agents.iter_mut().find(|(agent, _)| *agent == run.hashes.agent) {
            Some((_, runs)) => runs.push(entry),
            None => agents.push((&run.hashes.agent, vec![entry])),
        }
    }
    agents.iter().filter_map(|(_, runs)| standing(runs)).collect()
}

fn check_alike(one: &RunRow, other: &RunRow) -> Result<()> {
    let keys = one.hashes.differences(&other.hashes);
    if keys.is_empty() {
        return Ok(());
    }
    let difference = |key: &ComparisonKey| match (one.summary.shown(*key), other.summary.shown(*key)) {
        (left, right) if left != right => format!("{} ({left:?} and {right:?})", key.description()),
        _ if *key != ComparisonKey::Scenario => format!("{} (in what was redacted)", key.description()),
        _ if one.hashes.goal != other.hashes.goal => "scenario (its goal)".into(),
        _ => "scenario (its page, masks, criticality or assertions)".into(),
    };
    let (ids, named) = ([one.recording.id, other.recording.id], keys.iter().map(difference).collect::<Vec<_>>());
    let message = format!("the runs {} and {} cannot be compared: they differ in {}", ids[0], ids[1], named.join(", "));
    Err(ApiError::new(Code::NotComparable, message).with_details(json!({"runIds": ids, "keys": keys})))
}
