//! Gathers runs, and refuses to compare those that are not alike.

use std::collections::BTreeSet;

use async_trait::async_trait;
use playhead_catalog::{Listing, Refusal, RunRow};
use playhead_contract::{
    Code,
    operations::{
        RunsCompare,
        runs::{self, Rows},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_insights::run::comparison::{Standing, standing};
use playhead_model::{Invalid, Projects, RecordingId, SeriesId, limits::RUNS_COMPARED, run::ComparisonKey};
use serde_json::json;

use super::Runs;

#[async_trait]
impl Handler<RunsCompare> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Compare) -> Result<runs::Comparison> {
        let comparison = self.compare(caller, &input.run_ids, &input.series_ids, input.by).await?;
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
        by: Option<Rows>,
    ) -> Result<runs::Comparison> {
        let mut rows = Vec::new();
        let mut unfinished_runs = 0;
        for id in ids {
            rows.push(self.run(caller, *id).await?.0);
        }
        for id in series.iter().collect::<BTreeSet<_>>() {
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
        rows.iter().try_for_each(|run| check_alike(&rows[0], run, by))?;
        let (agents, differences) = (standings(&rows, by), named_differences(&rows, by));
        Ok(runs::Comparison { agents, differences, runs: rows.present(), unfinished_runs })
    }

    /// Oldest first. It has one too many, if it is too long to compare.
    pub(super) async fn series(&self, id: SeriesId, projects: &Projects) -> Result<Vec<RunRow>> {
        let listing = Listing { projects: projects.clone(), thread: None, after: None, limit: RUNS_COMPARED + 1 };
        Ok(self.recordings.runs(&listing, Some(id)).await?.into_iter().rev().collect())
    }
}

/// One for each agent, or for each of its series or releases, in the order of their first runs.
pub(super) fn standings(rows: &[RunRow], by: Option<Rows>) -> Vec<Standing> {
    let mut groups = Vec::<Vec<&RunRow>>::new();
    for run in rows {
        let is_its = |group: &&mut Vec<&RunRow>| {
            let (agent, release, series) = differences(group[0], run);
            !(agent || release || series && by == Some(Rows::Series))
        };
        match groups.iter_mut().find(is_its) {
            Some(group) => group.push(run),
            None => groups.push(vec![run]),
        }
    }
    let names_release = rows.iter().any(|run| differences(&rows[0], run).1);
    let of_group = |group: &Vec<&RunRow>| {
        let mut standing = standing(&group.iter().map(|run| (run.recording.id, &run.summary)).collect::<Vec<_>>())?;
        let release = names_release.then(|| format!("release {}", standing.release));
        // An id starts with its time, so its end tells more.
        let series =
            group[0].series.filter(|_| by == Some(Rows::Series)).map(|id| format!("series …{}", &id.to_string()[28..]));
        standing.label = [Some(standing.label), release, series].into_iter().flatten().collect::<Vec<_>>().join(", ");
        Some(standing)
    };
    groups.iter().filter_map(of_group).collect()
}

/// Whether their agents, their releases and their series differ.
fn differences(one: &RunRow, other: &RunRow) -> (bool, bool, bool) {
    let release = one.hashes.differences(&other.hashes).contains(&ComparisonKey::Release);
    (one.hashes.agent != other.hashes.agent, release, one.series != other.series)
}

fn named_differences(rows: &[RunRow], by: Option<Rows>) -> Vec<&'static str> {
    let named = rows.iter().flat_map(|run| {
        let (agent, release, series) = differences(&rows[0], run);
        [
            agent.then_some("agent"),
            release.then_some("release"),
            (series && by == Some(Rows::Series)).then_some("series"),
        ]
    });
    named.flatten().collect::<BTreeSet<_>>().into_iter().collect()
}

fn check_alike(one: &RunRow, other: &RunRow, by: Option<Rows>) -> Result<()> {
    let mut keys = one.hashes.differences(&other.hashes);
    keys.retain(|key| *key != ComparisonKey::Release || by.is_none());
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
