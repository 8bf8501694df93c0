//! Counts the errors and failed requests of a page of recordings, from the typed columns.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use playhead_catalog::RecordingRow;
use playhead_contract::operations::{
    Items, RecordingsProblems,
    problems::{Of, Problems},
};
use playhead_gateway::{Caller, Handler, Result};
use playhead_model::{EventType, RecordingId};
use serde::Deserialize;

use super::QueryService;

pub(super) const IS_ERROR: &str = "error_group IS NOT NULL AND NOT is_duplicate";
pub(super) const IS_FAILED: &str = "failed OR status >= 400";

#[async_trait]
impl Handler<RecordingsProblems> for QueryService {
    async fn handle(&self, caller: &Caller, input: Of) -> Result<Items<Problems>> {
        let listed =
            || self.recordings.indexed_among(caller.projects(), input.recording_ids.clone(), input.thread_ids.clone());
        let rows = listed().await?;
        caller.note_projects_read::<RecordingsProblems>(rows.iter().map(|row| row.project_id).collect()).await?;
        let ids: BTreeSet<_> = rows.iter().map(|row| row.id).collect();
        let errors = self.count(caller, &ids, EventType::Console, IS_ERROR).await?;
        let failed = self.count(caller, &ids, EventType::Network, IS_FAILED).await?;
        // One that was erased meanwhile had no rows to count, and must not pass for one without problems.
        let mut rows = listed().await?;
        rows.retain(|row| ids.contains(&row.id));
        let problems = |row: &RecordingRow| Problems {
            recording_id: row.id,
            thread_id: row.thread_id,
            tags: row.outline.tags.clone(),
            errors: errors.get(&row.id).copied().or(captured(row, EventType::Console).then_some(0)),
            failed_requests: failed.get(&row.id).copied().or(captured(row, EventType::Network).then_some(0)),
        };
        Ok(Items { items: rows.iter().map(problems).collect() })
    }
}

impl QueryService {
    /// For each recording that has any row in the channel.
    async fn count(
        &self,
        caller: &Caller,
        ids: &BTreeSet<RecordingId>,
        channel: EventType,
        condition: &str,
    ) -> Result<HashMap<RecordingId, u64>> {
        #[derive(Deserialize)]
        struct Counted {
            recording_id: RecordingId,
            count: u64,
        }
        let query =
            format!("SELECT recording_id, count(*) FILTER (WHERE {condition}) AS count FROM {channel} GROUP BY 1");
        let rows: Vec<Counted> = self.ask_about(caller, ids.clone(), query, &[]).await?;
        Ok(rows.into_iter().map(|row| (row.recording_id, row.count)).collect())
    }
}

fn captured(row: &RecordingRow, channel: EventType) -> bool {
    let mut coverage = row.outline.coverage.iter();
    coverage
        .any(|it| it.channel.to_str() == channel.as_str() && ["complete", "partial"].contains(&&*it.status.to_str()))
}
