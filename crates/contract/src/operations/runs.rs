use bytes::Bytes;
use playhead_insights::{digest::Problem, run::comparison::Standing};
use playhead_model::{
    Invalid, Origin, Period, ProjectId, RecordingId, SeriesId, Tags, ThreadId, Timestamp, limits,
    media::Redaction,
    named_enum,
    run::{AssertionResult, Measure, Plan, RunSummary, Shift},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fields, check_idempotency_key, check_page, check_subject};
use crate::{About, Input};

named_enum! {
    pub enum ArtifactKind {
        Events = "events",
        Steps = "steps",
        Screenshot = "screenshot",
        Video = "video",
        Dom = "dom",
        Accessibility = "accessibility",
        Console = "console",
        Network = "network",
        PerformanceTrace = "performanceTrace",
        Shifts = "shifts",
        Assertions = "assertions",
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    pub project_id: ProjectId,
    pub plan: Plan,
    /// A UUID of the caller's choice, the same for the repeats of a scenario.
    pub series_id: Option<SeriesId>,
    pub subject_id: Option<String>,
    pub idempotency_key: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    /// The `id` of the recording that is to be uploaded.
    pub run_id: RecordingId,
    pub thread_id: ThreadId,
    pub goal_hash: String,
    pub required_runs: usize,
}

/// The body is the file, and the query may have `subjectId`.
pub struct Upload {
    pub subject_id: Option<String>,
    pub file: Bytes,
}

playhead_model::inline_schema!(Upload, {"type": "string", "contentMediaType": "application/octet-stream"});

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finish {
    pub run_id: RecordingId,
    /// By the executor's monotonic clock, from before `runs.start` until the last file was sent.
    pub run_ms: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct Finished {
    pub run: Run,
    pub assertions: Vec<AssertionResult>,
    /// The exceptions and failed requests of a run that did not pass, as its digest has them.
    pub problems: Vec<Problem>,
    /// Of its series so far.
    pub standing: Standing,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub run_id: RecordingId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    /// Without it, all the caller's projects.
    pub project_id: Option<ProjectId>,
    pub series_id: Option<SeriesId>,
    /// The `nextAfter` of the page before.
    pub after: Option<RecordingId>,
    pub limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub items: Vec<Run>,
    pub next_after: Option<RecordingId>,
}

named_enum! {
    /// What gets a row of its own in a comparison, beside each agent. With either, the releases may differ.
    pub enum Rows {
        Series = "series",
        Release = "release",
    }
}

/// Up to 100 runs in all.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Compare {
    #[serde(default)]
    pub run_ids: Vec<RecordingId>,
    #[serde(default)]
    pub series_ids: Vec<SeriesId>,
    pub by: Option<Rows>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub agents: Vec<Standing>,
    /// What differs between the rows: any of `agent`, `release` and `series`.
    pub differences: Vec<&'static str>,
    /// Oldest first.
    pub runs: Vec<Run>,
    /// Runs of these series that were started and never uploaded. They are in no rate.
    pub unfinished_runs: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(default)]
    pub run_ids: Vec<RecordingId>,
    #[serde(default)]
    pub series_ids: Vec<SeriesId>,
    pub by: Option<Rows>,
    /// The address at which its readers reach this server.
    pub base_url: Origin,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Reported {
    pub html: String,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    /// Also that of its recording.
    pub id: RecordingId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub series_id: Option<SeriesId>,
    pub started_at: String,
    /// When it was uploaded. Lists are sorted by this.
    pub created_at: Timestamp,
    pub tags: Tags,
    /// Keyed, so it compares only on this server.
    pub goal_hash: String,
    /// The whole run, with queueing, uploads and cleanup.
    pub run_ms: Measure,
    #[serde(flatten)]
    pub summary: RunSummary,
}

#[derive(Serialize, JsonSchema)]
pub struct Detail {
    pub run: Run,
    pub assertions: Vec<AssertionResult>,
    /// Up to 200: those in an action's window, and then the largest.
    pub shifts: Vec<Shift>,
    pub manifest: Manifest,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub schema_version: u32,
    pub artifacts: Vec<Artifact>,
    /// The kinds of which the run has no artifact, and the files that it has lost.
    pub missing: Vec<Missing>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    /// Unique within the run, and never changed.
    pub id: String,
    pub kind: ArtifactKind,
    /// Where it begins.
    pub timestamp: Timestamp,
    pub at_ms: f64,
    /// `executor`, `browser`, or `server` for what is computed.
    pub source: String,
    pub content_type: String,
    pub bytes: usize,
    pub sha256: String,
    pub redaction: Redaction,
    pub retention: RetentionRule,
    /// A path on this server.
    pub url: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RetentionRule {
    /// Which of the project's periods applies: `events` or `media`.
    pub rule: String,
    pub period: Period,
    /// A legal hold outlasts it.
    pub expires_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Missing {
    pub kind: ArtifactKind,
    pub id: Option<String>,
    pub reason: String,
}

impl Fields for Start {
    fn check(&self) -> Result<(), Invalid> {
        self.plan.validate().map_err(|invalid| invalid.within("plan"))?;
        check_subject(self.subject_id.as_deref())?;
        check_idempotency_key(&self.idempotency_key)
    }
}

impl Input for Upload {
    fn parse(_: &crate::Spec, body: &Bytes, query: &str) -> Result<Self, Invalid> {
        let mut subject_id = None;
        for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
            Invalid::unless(name == "subjectId", "", || "the query takes only subjectId".into())?;
            subject_id = Some(value.into_owned());
        }
        Ok(Self { subject_id, file: body.clone() })
    }

    fn validate(&self) -> Result<(), Invalid> {
        check_subject(self.subject_id.as_deref())
    }
}

impl Fields for Finish {}

impl Fields for Get {
    fn reads(&self) -> Option<About> {
        Some(About::Recording(self.run_id))
    }
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        check_page(None, self.limit)
    }
}

impl Fields for Compare {
    fn check(&self) -> Result<(), Invalid> {
        check_choice(self.run_ids.len() + self.series_ids.len())
    }
}

impl Fields for Report {
    fn check(&self) -> Result<(), Invalid> {
        check_choice(self.run_ids.len() + self.series_ids.len())
    }
}

fn check_choice(ids: usize) -> Result<(), Invalid> {
    Invalid::unless((1..=limits::RUNS_COMPARED).contains(&ids), "runIds", || {
        format!("must have 1 to {} ids, together with seriesIds", limits::RUNS_COMPARED)
    })
}
