//! A run is started with its plan, and its recording is taken only with that same plan in it.

use async_trait::async_trait;
use playhead_catalog::{PlanHashes, Project, Refusal, StartedRun, ThreadExtras};
use playhead_contract::{
    Code, Operation,
    operations::{
        RunsStart, RunsUpload, runs,
        uploads::{Upload, Uploaded},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Result};
use playhead_insights::run::plan_of;
use playhead_model::{Json, KeyId, Period, RecordingId, Role, ThreadContent, run::Plan};
use playhead_runtime::compute;
use serde_json::json;

use crate::{Ingest, current_engine, files, screenshots::Screenshots, upload::Way};

#[async_trait]
impl Handler<RunsStart> for Ingest {
    async fn handle(&self, caller: &Caller, input: runs::Start) -> Result<runs::Started> {
        let project = self.projects.get(input.project_id, caller.projects()).await?;
        self.check_ready(&project).await?;
        let origin = input.plan.validate()?;
        let hashes = self.recordings.hashes_of(&input.plan);
        let whole = Json::of(&(project.id, &origin, &hashes, input.series_id, &input.subject_id));
        let digest = self.hashes.hasher("run start").add(whole.as_bytes()).digest();
        let idempotency = self.hashes.idempotency(caller.key.id, RunsStart::SPEC.name, &input.idempotency_key, digest);

        // The goal may hold a password that only the run's events reveal, so the thread does not repeat it.
        let Plan { scenario, agent, .. } = &input.plan;
        let content = ThreadContent {
            body: format!("Run of {} by {}", scenario.name, agent.id).as_str().into(),
            context: Json::of(&json!({"url": format!("{origin}/"), "viewport": scenario.viewport})),
        };
        let engine = current_engine(&self.projects, project.id).await?;
        let content = engine.sanitize_thread(&content).map_err(ApiError::internal)?;
        let subject = input.subject_id.as_ref().map(|id| self.hashes.subject(project.id, id));
        let extras = ThreadExtras { draft: true, packet: None, subject };
        let thread = self.threads.create(&project, &origin, &content, &caller.actor(), &idempotency, &extras).await?;

        let id =
            RecordingId::derived_from(self.hashes.hasher("run id").add(thread.id.as_bytes()).digest().first_bytes());
        self.producer.pipeline.check_not_erased(id, project.id).await?;
        let run = StartedRun { id, thread: thread.id, series: input.series_id, hashes };
        self.recordings.start_run(&run).await?;
        let required_runs = scenario.criticality.repeats();
        Ok(runs::Started { run_id: id, thread_id: thread.id, goal_hash: run.hashes.goal, required_runs })
    }
}

#[async_trait]
impl Handler<RunsUpload> for Ingest {
    async fn handle(&self, caller: &Caller, runs::Upload { subject_id, file }: runs::Upload) -> Result<Uploaded> {
        let imported = files::read(caller, file).await?;
        let (plan, mut imported) = compute(move || (plan_of(&imported.recording), imported)).await?;
        let plan = plan?;
        let screenshots = Screenshots::take(&mut imported);
        let recording = imported.recording;
        let run = self.recordings.started_run(recording.id).await?.ok_or(Refusal::NotFound("run"))?;
        let thread = self.threads.get(run.thread, caller.projects()).await?;
        if thread.author.id != caller.key.id {
            return Err(ApiError::new(Code::Forbidden, "only the key that started a run can upload it"));
        }
        check_unchanged(&run.hashes, &self.recordings.hashes_of(&plan))?;
        recording.outline.check_video()?;

        let idempotency_key = KeyId::generate().to_string();
        let upload = Upload { thread_id: thread.id, revision: None, idempotency_key, subject_id, recording };
        let uploaded = self.upload(caller, &thread, upload, Way::Run).await?;
        self.file_ingest.add_screenshots(caller, uploaded, screenshots).await
    }
}

impl Ingest {
    /// Who may see the evidence, and when it goes, is settled before there is any.
    async fn check_ready(&self, project: &Project) -> Result<()> {
        let retention = self.projects.retention(project.id).await?;
        let needs = [
            (
                retention.events == Period::FOREVER || retention.media == Period::FOREVER,
                "retention periods",
                "retention set --events 90d --media 30d",
            ),
            (
                !self.projects.has_own_key(project.id, Role::Viewer).await?,
                "a viewer key of its own",
                "key create --role viewer --name run-viewers",
            ),
        ];
        let (lacks, commands): (Vec<_>, Vec<_>) = (needs.into_iter().filter(|need| need.0))
            .map(|(_, lack, command)| (lack, format!("playhead {command} --project {}", project.id)))
            .unzip();
        if lacks.is_empty() {
            return Ok(());
        }
        let message =
            format!("a project needs {} before its first run: {}", lacks.join(" and "), commands.join(" && "));
        Err(ApiError::new(Code::ProjectNotReady, message).with_details(json!({"commands": commands})))
    }
}

fn check_unchanged(started: &PlanHashes, sent: &PlanHashes) -> Result<()> {
    let changed = [(started.goal != sent.goal, "goal"), (started.agent != sent.agent, "agent")];
    let mut parts = changed.into_iter().filter(|part| part.0).map(|part| part.1);
    match parts.next().or_else(|| started.differences(sent).first().map(|key| key.description())) {
        Some(part) => {
            Err(ApiError::new(Code::Conflict, format!("the {part} is not the one that the run was started with")))
        }
        None => Ok(()),
    }
}
