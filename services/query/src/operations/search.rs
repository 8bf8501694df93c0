//! Walks the catalog's recordings, newest first, and asks the lake about a group of them at a time. So the first page
//! of a common match costs the same in a store of any size.

use std::{collections::BTreeSet, time::Duration};

use arrow::{
    array::{AsArray, RecordBatch},
    compute::cast,
    datatypes::{DataType, Int8Type},
};
use async_trait::async_trait;
use playhead_catalog::{Criteria, Listing, Narrowing, RecordingRow};
use playhead_contract::{
    Code, Statement,
    operations::{
        RecordingsSearch,
        recordings::DEFAULT_PAGE,
        search::{Found, Search, Signal},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_insights::facts::{self, Sighted};
use playhead_model::{Projects, RecordingId};
use playhead_runtime::{Party, compute};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{QueryService, problems::IS_FAILED};
use crate::sql::parameter;

const SMALLEST_GROUP: usize = 100;
const LARGEST_GROUP: usize = 2000;
/// After this, a page is given as it is.
const PATIENCE: Duration = Duration::from_secs(10);

/// Tables, each with a condition. A recording passes if any of its rows meets one.
type Test = (&'static [(&'static str, &'static str)], Vec<Value>);

const BY_URL: &[(&str, &str)] = &[
    ("recordings", "contains(url, $1) OR url_template(url) = $1"),
    ("activity", "contains(url, $1) OR url_template = $1"),
    ("network", "contains(url, $1) OR url_template = $1"),
];
const BY_TEXT: &[(&str, &str)] = &[
    // A message of this length was cut.
    (
        "console",
        "contains(lower(message), lower($1)) OR octet_length(message) > 8188 AND contains(lower(data), lower($1))",
    ),
    ("activity", "contains(lower(target), lower($1)) OR contains(lower(message), lower($1))"),
];

#[async_trait]
impl Handler<RecordingsSearch> for QueryService {
    async fn handle(&self, caller: &Caller, input: Search) -> Result<Found> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let permitted: Vec<_> = self.projects.list(&projects).await?.iter().map(|project| project.id).collect();
        let subject = self.projects.subject_in(&projects, input.subject_id.as_deref()).await?;
        let criteria = Criteria { subject, state: input.state, started_from: input.from, started_before: input.to };
        caller.note_projects_read::<RecordingsSearch>(permitted).await?;

        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let tests = tests(&input)?;
        let mut listing = Listing { projects, thread: None, after: input.after, limit: SMALLEST_GROUP.max(limit + 1) };
        let mut found = Vec::new();
        let deadline = Instant::now() + PATIENCE;
        loop {
            let mut group = self.recordings.list(&listing, &criteria).await?;
            listing.after = group.get(listing.limit - 1).map(|last| last.id);
            group.retain(|row| fits_outline(row, &input));
            for test in &tests {
                let passed = self
                    .matching(caller.party(), &listing.projects, group.iter().map(|row| row.id).collect(), test)
                    .await?;
                group.retain(|row| passed.contains(&row.id));
            }
            if let Some(text) = &input.text {
                let bounds = (limit - found.len(), deadline);
                let stopped_after = self.keep_with_text(caller, &listing.projects, &mut group, text, bounds).await?;
                listing.after = stopped_after.or(listing.after);
            }
            found.extend(group);
            if found.len() >= limit || listing.after.is_none() || Instant::now() >= deadline {
                let next_after = if found.len() > limit { Some(found[limit - 1].id) } else { listing.after };
                return Ok(Found { items: found.into_iter().take(limit).map(Present::present).collect(), next_after });
            }
            listing.limit = LARGEST_GROUP.min(listing.limit * 4);
        }
    }
}

impl QueryService {
    /// Keeps those whose console, actions or page have the text. Once it has more than it `needs`, or no more time, it
    /// drops the rest, and gives the last that it has looked at.
    async fn keep_with_text(
        &self,
        caller: &Caller,
        projects: &Projects,
        group: &mut Vec<RecordingRow>,
        text: &str,
        (needs, deadline): (usize, Instant),
    ) -> Result<Option<RecordingId>> {
        let (all, test): (BTreeSet<_>, _) = (group.iter().map(|row| row.id).collect(), (BY_TEXT, vec![json!(text)]));
        let mut passed = self.matching(caller.party(), projects, all.clone(), &test).await?;
        let query =
            "SELECT recording_id, max(page_sight(data, $1)) FROM events WHERE type = 'replay' GROUP BY recording_id";
        let mut unsure = BTreeSet::new();
        for batch in self.ask_about(caller.party(), projects, &(&all - &passed), query.into(), &test.1).await? {
            for (id, sighted) in recording_ids(&batch)?.into_iter().zip(batch.column(1).as_primitive::<Int8Type>()) {
                passed.extend((sighted == Some(Sighted::Yes as i8)).then_some(id));
                unsure.extend((sighted == Some(Sighted::Perhaps as i8)).then_some(id));
            }
        }
        let mut rows = std::mem::take(group).into_iter().peekable();
        while let Some(row) = rows.next() {
            let id = row.id;
            let is_unsure = unsure.contains(&row.id);
            if passed.contains(&id) || is_unsure && self.has_shown(caller, &row, text).await? {
                group.push(row);
            }
            if rows.peek().is_some() && (group.len() > needs || is_unsure && Instant::now() >= deadline) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    async fn has_shown(&self, caller: &Caller, row: &RecordingRow, text: &str) -> Result<bool> {
        // The events, and the page that is made of them.
        caller.reserve(3 * row.payload_bytes).await?;
        let (recording, text) = match self.lake.recording(row).await.map_err(ApiError::from) {
            // It was erased a moment ago.
            Err(error) if error.code == Code::NotFound => return Ok(false),
            read => (read?.0, text.to_owned()),
        };
        Ok(compute(move || facts::has_shown(&recording, &text)).await?)
    }

    async fn matching(
        &self,
        party: Party,
        projects: &Projects,
        mut untold: BTreeSet<RecordingId>,
        test: &Test,
    ) -> Result<BTreeSet<RecordingId>> {
        let mut passed = BTreeSet::new();
        for (table, condition) in test.0 {
            let query = format!("SELECT DISTINCT recording_id FROM {table} WHERE {condition}");
            for batch in self.ask_about(party, projects, &untold, query, &test.1).await? {
                passed.extend(recording_ids(&batch)?.iter().filter_map(|id| untold.take(id)));
            }
        }
        Ok(passed)
    }

    /// Runs a query over the rows of these recordings alone.
    pub(super) async fn ask_about(
        &self,
        party: Party,
        projects: &Projects,
        recordings: &BTreeSet<RecordingId>,
        query: String,
        parameters: &[Value],
    ) -> Result<Vec<RecordBatch>> {
        if recordings.is_empty() {
            return Ok(Vec::new());
        }
        let within = Narrowing { recordings: Some(recordings.clone()), ..Narrowing::to(projects.clone()) };
        let statement = Statement { query, project: None, parameters: parameters.iter().map(parameter).collect() };
        Ok(self.sql.ask_own(party, within, statement).await?)
    }
}

/// From the first column.
pub(super) fn recording_ids(batch: &RecordBatch) -> Result<Vec<RecordingId>> {
    let ids = cast(batch.column(0), &DataType::Utf8).map_err(ApiError::internal)?;
    ids.as_string::<i32>().iter().map(|id| id.unwrap_or_default().parse().map_err(ApiError::internal)).collect()
}

fn fits_outline(row: &RecordingRow, search: &Search) -> bool {
    let mut tags = search.tags.iter().flat_map(|tags| &tags.0);
    let is_in_time = |start| search.from.is_none_or(|from| start >= from) && search.to.is_none_or(|to| start < to);
    tags.all(|(name, value)| row.outline.tags.0.get(name) == Some(value)) && row.outline.start().is_ok_and(is_in_time)
}

/// The cheapest first.
fn tests(search: &Search) -> Result<Vec<Test>> {
    let signals: BTreeSet<_> = search.signals.iter().flatten().collect();
    let mut tests: Vec<Test> = signals.into_iter().map(|signal| (by_signal(*signal), Vec::new())).collect();
    if let Some(group) = &search.error_group {
        tests.push((&[("console", "error_group = $1")], vec![json!(group)]));
    }
    if let Some(status) = search.status.as_ref().map(|status| status.range()).transpose()? {
        tests.push((&[("network", "status BETWEEN $1 AND $2")], vec![json!(status.start()), json!(status.end())]));
    }
    tests.extend(search.url.as_ref().map(|url| (BY_URL, vec![json!(url)])));
    Ok(tests)
}

fn by_signal(signal: Signal) -> &'static [(&'static str, &'static str)] {
    match signal {
        Signal::RageClick => &[("activity", "rage_click")],
        Signal::DeadClick => &[("activity", "dead_click")],
        Signal::ErrorClick => &[("activity", "error_click")],
        Signal::Error => &[("console", "error_group IS NOT NULL")],
        Signal::FailedRequest => &[("network", "failed")],
        Signal::RequestError => &[("network", IS_FAILED)],
        Signal::PoorVital => &[("vitals", "rating = 'poor'")],
    }
}
