//! A project's error groups: whom they reach, when, in which releases, and whether they have come back.

use std::{collections::HashMap, time::Duration};

use async_trait::async_trait;
use playhead_catalog::Narrowing;
use playhead_contract::operations::{
    DEFAULT_PAGE, ErrorsList,
    errors::{ErrorGroup, ErrorStatus, List, Listed, Occurrence},
};
use playhead_gateway::{Caller, Handler, Result};
use playhead_insights::stacks::RELEASE_TAG;
use playhead_model::{ProjectId, Projects, RecordingId, ThreadId, Timestamp};
use serde::{Deserialize, de::DeserializeOwned};

use super::{QueryService, problems::IS_ERROR};

const MOST_GROUPS: usize = 10_000;
const TREND_STEPS: i64 = 24;
const LONGEST_MESSAGE: usize = 500;

/// What a group has within the period.
#[derive(Deserialize)]
struct Reach {
    error_group: String,
    people: u64,
    occurrences: u64,
    first_ms: i64,
    last_ms: i64,
}

/// What a group has in all that is stored. From `last_ms` on, it is of its latest occurrence.
#[derive(Deserialize)]
struct History {
    error_group: String,
    first_ms: i64,
    first_release: Option<String>,
    last_release: Option<String>,
    last_ms: i64,
    message: String,
    location: Option<String>,
    thread_id: ThreadId,
    session_id: Option<String>,
    recording_id: RecordingId,
    seq: u32,
    at_ms: f64,
}

#[derive(Deserialize)]
struct Step {
    error_group: String,
    step: usize,
    occurrences: u64,
}

struct Errors<'a> {
    service: &'a QueryService,
    caller: &'a Caller,
    project: ProjectId,
}

#[async_trait]
impl Handler<ErrorsList> for QueryService {
    async fn handle(&self, caller: &Caller, input: List) -> Result<Listed> {
        let project = self.projects.get(input.project_id, caller.projects()).await?.id;
        caller.note_projects_read::<ErrorsList>(vec![project]).await?;
        let (errors, now) = (Errors { service: self, caller, project }, self.clock.now());
        let since = input.days.map(|days| now.before(Duration::from_hours(24) * days));
        let all = errors.reach(since).await?;

        let trend_from = since.or(all.iter().map(|it| Timestamp(it.first_ms)).min()).unwrap_or(now);
        let trend_step_ms = ((now.0 - trend_from.0 + TREND_STEPS - 1) / TREND_STEPS).max(1);
        let names: Vec<_> = all.iter().map(|it| &*it.error_group).collect();
        let resolved_at = self.projects.errors_resolved_at(project, &names).await?;
        let with_status = all.iter().zip(resolved_at).map(|(reach, at)| (reach, at, status_of(reach, at)));
        let chosen = with_status.filter(|(.., status)| input.statuses.as_ref().is_none_or(|it| it.contains(status)));
        let (offset, limit) = (input.offset.unwrap_or_default(), input.limit.unwrap_or(DEFAULT_PAGE));
        let mut page: Vec<_> = chosen.skip(offset).take(limit + 1).collect();
        let next_offset = (page.len() > limit).then_some(offset + limit);
        page.truncate(limit);

        // Groups are hexadecimal.
        let named: String = page.iter().map(|(reach, ..)| format!("'{}', ", reach.error_group)).collect();
        let named = format!("error_group IN ({named}'')");
        let mut histories = errors.histories(&named).await?;
        let mut trends = errors.trends(&format!("{named} AND {}", from(since)), trend_from, trend_step_ms).await?;
        // One whose recordings were erased meanwhile has neither.
        let group = |(reach, resolved_at, status): (&Reach, _, _)| {
            let (history, trend) = (histories.remove(&reach.error_group)?, trends.remove(&reach.error_group)?);
            Some(history.into_group(reach, trend, status, resolved_at))
        };
        let items = page.into_iter().filter_map(group).collect();
        Ok(Listed { items, next_offset, trend_from, trend_step_ms, is_cut: all.len() == MOST_GROUPS })
    }
}

fn status_of(reach: &Reach, resolved_at: Option<Timestamp>) -> ErrorStatus {
    match resolved_at {
        None => ErrorStatus::Open,
        Some(at) if reach.last_ms > at.0 => ErrorStatus::Returned,
        Some(_) => ErrorStatus::Resolved,
    }
}

impl Errors<'_> {
    async fn reach(&self, since: Option<Timestamp>) -> Result<Vec<Reach>> {
        let query = format!(
            "SELECT error_group, count(DISTINCT person) AS people, count(*) AS occurrences, min(ms) AS first_ms, max(ms) AS last_ms
             FROM errors GROUP BY error_group ORDER BY people DESC, occurrences DESC, error_group LIMIT {MOST_GROUPS}"
        );
        self.ask(&from(since), &query).await
    }

    async fn histories(&self, named: &str) -> Result<HashMap<String, History>> {
        const ORDER: &str = "ORDER BY ms, recording_id, seq";
        let latest = ["message", "location", "thread_id", "session_id", "recording_id", "seq", "at_ms"]
            .map(|column| format!("last_value({column} {ORDER}) AS {column}"))
            .join(", ");
        let query = format!(
            "SELECT error_group, min(ms) AS first_ms, max(ms) AS last_ms, {latest},
                first_value(release {ORDER}) FILTER (WHERE release IS NOT NULL) AS first_release,
                last_value(release {ORDER}) FILTER (WHERE release IS NOT NULL) AS last_release
             FROM errors GROUP BY error_group"
        );
        let rows: Vec<History> = self.ask(named, &query).await?;
        Ok(rows.into_iter().map(|row| (row.error_group.clone(), row)).collect())
    }

    async fn trends(&self, condition: &str, start: Timestamp, step_ms: i64) -> Result<HashMap<String, Vec<u64>>> {
        let query = format!(
            "SELECT error_group, least(greatest(ms - ({}), 0) / {step_ms}, {TREND_STEPS} - 1) AS step, count(*) AS occurrences
             FROM errors GROUP BY 1, 2",
            start.0
        );
        let mut trends = HashMap::new();
        for Step { error_group, step, occurrences } in self.ask(condition, &query).await? {
            trends.entry(error_group).or_insert_with(|| vec![0; TREND_STEPS as usize])[step] = occurrences;
        }
        Ok(trends)
    }

    /// The query reads `errors`, which has the occurrences that meet the condition. A visitor's clock may be wrong, so
    /// none is later than its recording's arrival.
    async fn ask<T: DeserializeOwned>(&self, condition: &str, query: &str) -> Result<Vec<T>> {
        let query = format!(
            "WITH errors AS (
                SELECT error_group, CAST(least(ts, r.created_at) AS BIGINT) / 1000 AS ms, c.recording_id, seq, at_ms, location, thread_id, session_id,
                    substr(message, 1, {LONGEST_MESSAGE}) AS message, json_get_str(tags, '{RELEASE_TAG}') AS release,
                    coalesce(subject_hash, session_id, c.recording_id) AS person
                FROM console c JOIN recordings r ON r.recording_id = c.recording_id
                WHERE {IS_ERROR} AND {condition})
             {query}"
        );
        self.service.ask(self.caller, Narrowing::to(Projects::Only(vec![self.project])), query, &[]).await
    }
}

fn from(since: Option<Timestamp>) -> String {
    let Some(start) = since else { return "true".into() };
    format!("ts >= TIMESTAMP '{start}' AND r.created_at >= TIMESTAMP '{start}'")
}

impl History {
    fn into_group(
        self,
        reach: &Reach,
        trend: Vec<u64>,
        status: ErrorStatus,
        resolved_at: Option<Timestamp>,
    ) -> ErrorGroup {
        let Self {
            error_group,
            first_release,
            last_release,
            message,
            location,
            thread_id,
            session_id,
            recording_id,
            seq,
            at_ms,
            ..
        } = self;
        ErrorGroup {
            error_group,
            status,
            resolved_at,
            people: reach.people,
            occurrences: reach.occurrences,
            trend,
            first_seen_at: Timestamp(self.first_ms),
            first_release,
            last_release,
            latest: Occurrence {
                at: Timestamp(self.last_ms),
                message,
                location,
                thread_id,
                session_id,
                recording_id,
                seq,
                at_ms,
            },
        }
    }
}
