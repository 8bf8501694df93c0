//! Agent runs. One is read only through its recording, so it is hidden, held and erased with that.

use std::collections::BTreeMap;

use playhead_model::{
    Json, Projects, RecordingId, SeriesId, ThreadId,
    run::{ComparisonKey, Findings, Plan, RunSummary},
};
use serde::{Deserialize, Serialize};

use crate::{
    Listing, RecordingCatalog, RecordingRow, Refusal, Result,
    db::{Connection, Row, in_projects, sql},
    erasure::Kind,
};

/// What [`RunRow::read`] needs.
pub(crate) const RUN_SOURCE: &str = "recordings.*, series_id, hashes, run_ms, summary
    FROM recordings JOIN runs ON recording_id = id AND summary IS NOT NULL";

/// Of the plan as it was sent, which redaction may change. They are keyed, so a guess at a secret cannot be tested.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanHashes {
    pub goal: String,
    pub agent: String,
    pub keys: BTreeMap<ComparisonKey, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StartedRun {
    pub id: RecordingId,
    pub thread: ThreadId,
    pub series: Option<SeriesId>,
    pub hashes: PlanHashes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunRow {
    pub recording: RecordingRow,
    pub series: Option<SeriesId>,
    pub hashes: PlanHashes,
    pub run_ms: Option<u32>,
    pub summary: RunSummary,
}

impl PlanHashes {
    pub fn differences(&self, other: &Self) -> Vec<ComparisonKey> {
        ComparisonKey::ALL.iter().copied().filter(|key| self.keys.get(key) != other.keys.get(key)).collect()
    }
}

impl RunRow {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            recording: RecordingRow::read(row)?,
            series: row.optional("series_id")?,
            hashes: row.json("hashes")?,
            run_ms: row.optional("run_ms")?,
            summary: row.json("summary")?,
        })
    }
}

impl RecordingCatalog {
    pub fn hashes_of(&self, plan: &Plan) -> PlanHashes {
        let hash = |part: &str, text: &str| self.catalog.hashes.hasher("run").add(part).add(text).digest().to_string();
        PlanHashes {
            goal: hash("goal", &plan.scenario.goal.to_str()),
            agent: hash("agent", Json::of(&plan.agent).as_str()),
            keys: ComparisonKey::ALL.iter().map(|key| (*key, hash(key.as_str(), &plan.value_of(*key)))).collect(),
        }
    }

    /// Doing it again changes nothing.
    pub async fn start_run(&self, run: &StartedRun) -> Result<()> {
        let insert = sql!(
            "INSERT INTO runs (recording_id, on_thread, series_id, hashes)
             SELECT $1, id, $3, $4 FROM threads WHERE id = $2 ON CONFLICT DO NOTHING",
            run.id,
            run.thread,
            run.series,
            Json::of(&run.hashes)
        );
        insert.execute(self.catalog.db.writer()).await.map(drop)
    }

    pub async fn started_run(&self, id: RecordingId) -> Result<Option<StartedRun>> {
        let read = |row: &Row| {
            Ok(StartedRun {
                id,
                thread: row.get("on_thread")?,
                series: row.optional("series_id")?,
                hashes: row.json("hashes")?,
            })
        };
        let query = sql!("SELECT on_thread, series_id, hashes FROM runs WHERE recording_id = $1", id);
        query.optional(self.catalog.db.reader(), read).await
    }

    /// The first figure stands.
    pub async fn finish_run(&self, id: RecordingId, run_ms: u32) -> Result<()> {
        let update = sql!("UPDATE runs SET run_ms = coalesce(run_ms, $2) WHERE recording_id = $1", id, run_ms);
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    pub async fn run(&self, id: RecordingId, among: &Projects) -> Result<(RunRow, Findings)> {
        let permitted = in_projects("project_id", among);
        let current = Kind::Recording.is_current("$2");
        let query = sql!(
            "SELECT assertions, shifts, fingerprints, {RUN_SOURCE} WHERE id = $1 AND {permitted} AND {current}",
            id,
            self.catalog.clock.now()
        );
        let read = |row: &Row| {
            let run = RunRow::read(row)?;
            let fingerprints = row.json("fingerprints")?;
            let summary = run.summary.clone();
            let assertions = row.get("assertions")?;
            let shifts = row.get("shifts")?;
            Ok((run, Findings { summary, assertions, shifts, fingerprints }))
        };
        Ok(query.optional(self.catalog.db.reader(), read).await?.ok_or(Refusal::NotFound("run"))?)
    }

    pub async fn runs(&self, listing: &Listing, series: Option<SeriesId>) -> Result<Vec<RunRow>> {
        let (before_time, before_id) = self.place_after(listing).await?;
        let permitted = in_projects("project_id", &listing.projects);
        let current = Kind::Recording.is_current("$5");
        let of_series = if series.is_some() { "series_id = $1" } else { "$1 IS NULL" };
        let query = sql!(
            "SELECT {RUN_SOURCE} WHERE {permitted} AND {of_series} AND {current} AND (created_at, id) < ($2, $3)
             ORDER BY created_at DESC, id DESC LIMIT $4",
            series,
            before_time,
            before_id,
            listing.limit,
            self.catalog.clock.now()
        );
        query.all(self.catalog.db.reader(), RunRow::read).await
    }

    /// Those that were started, and have no verdict.
    pub async fn count_unfinished_runs(&self, series: SeriesId, among: &Projects) -> Result<usize> {
        let permitted = in_projects("project_id", among);
        let query = sql!(
            "SELECT count(*) AS n FROM runs JOIN threads ON id = on_thread
             WHERE series_id = $1 AND summary IS NULL AND {permitted}",
            series
        );
        query.count(self.catalog.db.reader()).await
    }
}

/// A recording that was not started as a run has no row, and gets none.
pub(crate) async fn store_findings(connection: &mut Connection, id: RecordingId, findings: &Findings) -> Result<()> {
    let update = sql!(
        "UPDATE runs SET summary = $2, assertions = $3, shifts = $4, fingerprints = $5 WHERE recording_id = $1",
        id,
        Json::of(&findings.summary),
        findings.assertions,
        findings.shifts,
        Json::of(&findings.fingerprints)
    );
    update.execute(connection).await.map(drop)
}
