//! Reads agent runs: their verdicts, artifacts, comparisons and reports.

mod comparison;
mod files;
mod manifest;
mod report;

use std::sync::Arc;

use async_trait::async_trait;
use playhead_api::{
    ApiError, Caller, Code, Handler, PATIENCE, Registry, Result, media_checked,
    operations::{DEFAULT_PAGE, RunsCompare, RunsFinish, RunsGet, RunsList, RunsReport, runs},
    readable,
};
use playhead_catalog::{Audited, Catalog, Listing, RunRow};
use playhead_lake::Lake;
use playhead_media::Vault;
use playhead_model::{Json, Projects, RecordingId, json, run::Findings};
use serde::de::DeserializeOwned;

pub struct Runs {
    pub catalog: Catalog,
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
        let thread = readable(&self.catalog, caller, id).await?.thread_id;
        media_checked(&self.catalog, thread, tokio::time::Instant::now() + PATIENCE).await?;
        Ok(self.catalog.run(id, caller.projects()).await?)
    }
}

#[async_trait]
impl Handler<RunsFinish> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Finish) -> Result<runs::Finished> {
        let (mut run, findings) = self.run(caller, input.run_id).await?;
        let thread = self.catalog.thread(run.recording.thread_id, caller.projects()).await?;
        if thread.author.id != caller.key.id {
            return Err(ApiError::new(Code::Forbidden, "only the key that started a run can finish it"));
        }
        self.catalog.finish_run(input.run_id, input.run_ms).await?;
        self.catalog.publish_thread(thread.id, &caller.actor()).await?;
        caller.note_read::<RunsFinish>(thread.project_id, Audited::Recording, input.run_id).await?;
        run.run_ms.get_or_insert(input.run_ms);

        let mut repeats = match run.series {
            Some(series) => self.series(series, &Projects::Only(vec![thread.project_id])).await?,
            None => vec![run.clone()],
        };
        repeats.retain(|other| other.hashes == run.hashes);
        let standing = comparison::standings(&repeats).pop().ok_or(playhead_catalog::Refusal::NotFound("run"))?;
        Ok(runs::Finished { run: run.into(), assertions: stored(&findings.assertions)?, standing })
    }
}

#[async_trait]
impl Handler<RunsList> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::List) -> Result<runs::Listed> {
        let projects = self.catalog.narrow(caller.projects(), input.project_id).await?;
        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let listing = Listing { projects, thread: None, after: input.after, limit: limit + 1 };
        let mut rows = self.catalog.runs(&listing, input.series_id).await?;
        let next_after = (rows.len() > limit).then(|| rows[limit - 1].recording.id);
        rows.truncate(limit);
        caller.note_projects_read::<RunsList>(rows.iter().map(|run| run.recording.project_id).collect()).await?;
        Ok(runs::Listed { items: rows.into_iter().map(Into::into).collect(), next_after })
    }
}

#[async_trait]
impl Handler<RunsGet> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Get) -> Result<runs::Detail> {
        let (run, findings) = self.run(caller, input.run_id).await?;
        caller.note_read::<RunsGet>(run.recording.project_id, Audited::Recording, input.run_id).await?;
        let manifest = self.index(caller, &run, &findings).await?.into();
        let (assertions, shifts) = (stored(&findings.assertions)?, stored(&findings.shifts)?);
        Ok(runs::Detail { run: run.into(), assertions, shifts, manifest })
    }
}

fn stored<T: DeserializeOwned>(findings: &Json) -> Result<T> {
    json::parse(findings.as_bytes()).map_err(ApiError::internal)
}
