//! Reads agent runs: their verdicts, artifacts, comparisons and reports.

mod comparison;
mod files;
mod manifest;
mod report;

use std::sync::Arc;

use async_trait::async_trait;
use playhead_catalog::{AuditCatalog, Listing, MediaCatalog, ProjectCatalog, RecordingCatalog, RunRow, ThreadCatalog};
use playhead_contract::{
    Code,
    operations::{DEFAULT_PAGE, RunsCompare, RunsFinish, RunsGet, RunsList, RunsReport, runs},
};
use playhead_gateway::{ApiError, Caller, Handler, PATIENCE, Present, Registry, Result, media_checked, readable};
use playhead_insights::digest::Problem;
use playhead_lake::Lake;
use playhead_media::Vault;
use playhead_model::{
    Audited, Clock, Json, Projects, RecordingId, json,
    run::{Findings, Outcome},
};
use serde::de::DeserializeOwned;

const DIGEST_COPIES: usize = 3;

pub struct Runs {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub recordings: RecordingCatalog,
    pub media: MediaCatalog,
    pub audit: AuditCatalog,
    pub clock: Clock,
    pub lake: Lake,
    pub vault: Vault,
}

impl Runs {
    pub fn register(self, registry: &mut Registry) {
        let runs = Arc::new(self);
        registry.add::<RunsFinish>(&runs);
        registry.add::<RunsList>(&runs);
        registry.add::<RunsGet>(&runs);
        registry.add::<RunsCompare>(&runs);
        registry.add::<RunsReport>(&runs);
        registry.add_run_files(runs);
    }

    /// Waits for one that is still being sanitized.
    async fn run(&self, caller: &Caller, id: RecordingId) -> Result<(RunRow, Findings)> {
        let thread = readable(&self.recordings, caller, id).await?.thread_id;
        media_checked(&self.media, thread, tokio::time::Instant::now() + PATIENCE).await?;
        Ok(self.recordings.run(id, caller.projects()).await?)
    }

    /// None for a run that passed.
    async fn problems(&self, caller: &Caller, run: &RunRow) -> Result<Vec<Problem>> {
        if run.summary.outcome == Outcome::Passed {
            return Ok(Vec::new());
        }
        caller.reserve(DIGEST_COPIES * run.recording.payload_bytes).await?;
        Ok(self.lake.digest(run.recording.clone()).await?.problems)
    }
}

#[async_trait]
impl Handler<RunsFinish> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Finish) -> Result<runs::Finished> {
        let (mut run, findings) = self.run(caller, input.run_id).await?;
        let thread = self.threads.get(run.recording.thread_id, caller.projects()).await?;
        if thread.author.id != caller.key.id {
            return Err(ApiError::new(Code::Forbidden, "only the key that started a run can finish it"));
        }
        self.recordings.finish_run(input.run_id, input.run_ms).await?;
        self.threads.publish(thread.id, &caller.actor()).await?;
        caller.note_read::<RunsFinish>(thread.project_id, Audited::Recording, input.run_id).await?;
        run.run_ms.get_or_insert(input.run_ms);

        let mut repeats = match run.series {
            Some(series) => self.series(series, &Projects::Only(vec![thread.project_id])).await?,
            None => vec![run.clone()],
        };
        repeats.retain(|other| other.hashes == run.hashes);
        let standing = comparison::standings(&repeats, None).pop().ok_or(playhead_catalog::Refusal::NotFound("run"))?;
        let problems = self.problems(caller, &run).await?;
        Ok(runs::Finished { run: run.present(), assertions: stored(&findings.assertions)?, problems, standing })
    }
}

#[async_trait]
impl Handler<RunsList> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::List) -> Result<runs::Listed> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let listing = Listing { projects, thread: None, after: input.after, limit: limit + 1 };
        let mut rows = self.recordings.runs(&listing, input.series_id).await?;
        let next_after = (rows.len() > limit).then(|| rows[limit - 1].recording.id);
        rows.truncate(limit);
        caller.note_projects_read::<RunsList>(rows.iter().map(|run| run.recording.project_id).collect()).await?;
        Ok(runs::Listed { items: rows.present(), next_after })
    }
}

#[async_trait]
impl Handler<RunsGet> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Get) -> Result<runs::Detail> {
        let (run, findings) = self.run(caller, input.run_id).await?;
        caller.note_read::<RunsGet>(run.recording.project_id, Audited::Recording, input.run_id).await?;
        let manifest = self.index(caller, &run, &findings).await?.into();
        let assertions = stored(&findings.assertions)?;
        let shifts = stored(&findings.shifts)?;
        Ok(runs::Detail { run: run.present(), assertions, shifts, manifest })
    }
}

fn stored<T: DeserializeOwned>(findings: &Json) -> Result<T> {
    json::parse(findings.as_bytes()).map_err(ApiError::internal)
}
