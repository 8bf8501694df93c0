//! The steps that make an upload durable.

use async_trait::async_trait;
use playhead_api::{
    ApiError, Caller, Code, Handler, Operation, Result,
    operations::{RecordingsUpload, uploads, uploads::Uploaded},
};
use playhead_catalog::{Accepted, Admission, Catalog, Digest, Error, Refusal, ThreadRow, Upload};
use playhead_formats::packed;
use playhead_log::Payload;
use playhead_model::{
    Attempt, DataKey, EventType, Json, Outline, ProjectId, Recording, State, Topic, limits::RecordingLimits,
};
use playhead_redact::Engine;
use playhead_runtime::{compute, fail_point};

use crate::{Ingest, current_engine};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    Upload,
    /// A repeat is answered, not refused, and a video may be missing.
    Import,
    /// As an import, of a run that was started.
    Run,
}

struct Prepared {
    upload: Upload,
    payload: Payload,
    /// For the uploader's own reply. The catalog gets less, until the events have been read.
    outline: Outline,
}

#[async_trait]
impl Handler<RecordingsUpload> for Ingest {
    async fn handle(&self, caller: &Caller, input: uploads::Upload) -> Result<Uploaded> {
        let thread = self.catalog.thread(input.thread_id, caller.projects()).await?;
        self.upload(caller, &thread, input, Way::Upload).await
    }
}

impl Ingest {
    pub(crate) async fn upload(
        &self,
        caller: &Caller,
        thread: &ThreadRow,
        input: uploads::Upload,
        way: Way,
    ) -> Result<Uploaded> {
        let (catalog, owner, project) = (self.catalog.clone(), caller.clone(), thread.project_id);
        let has_run_events = input.recording.events.iter().any(|event| event.kind == EventType::Run);
        if way != Way::Run && has_run_events && catalog.started_run(input.recording.id).await?.is_some() {
            return Err(Refusal::Conflict("this id is that of a run, which only runs.upload takes").into());
        }
        let engine = current_engine(&catalog, project).await?;
        tracing::debug!(recording = %input.recording.id, %project, "received a recording");
        let prepared = compute(move || prepare(&catalog, &engine, &owner, project, input, way)).await??;
        let accepted = match self.catalog.admit_upload(&prepared.upload).await {
            Ok(Admission::Retry(accepted)) => Ok(*accepted),
            Ok(Admission::New) => self.append_and_commit(project, &prepared).await?,
            Err(error) => Err(error),
        };
        let Accepted { mut recording, thread } = match accepted {
            Err(Error::Refused(Refusal::RecordingExists { twin_thread: Some(thread) })) if way != Way::Upload => {
                if let Some(subject) = &prepared.upload.subject {
                    self.catalog.add_subject(prepared.upload.recording, subject).await?;
                }
                Accepted {
                    recording: self.catalog.recording(prepared.upload.recording, caller.projects()).await?,
                    thread: self.catalog.thread(thread, caller.projects()).await?,
                }
            }
            accepted => accepted?,
        };
        if recording.state != State::Indexed {
            recording.outline = prepared.outline;
        }
        let thread = self.catalog.thread_view(thread.id, caller.projects()).await?;
        Ok(Uploaded { recording: recording.into(), has_subject: thread.has_subject, thread: thread.into() })
    }

    /// The inner result is the catalog's verdict.
    async fn append_and_commit(&self, project: ProjectId, prepared: &Prepared) -> Result<Result<Accepted, Error>> {
        let bytes = prepared.upload.payload_bytes;
        self.throttle.admit_recording(project, bytes).await?;
        let (attempt, key) = self.catalog.begin_attempt(Topic::Raw, project, prepared.upload.recording).await?;
        fail_point("ingest.attempt-begun");
        let outcome = self.try_attempt(attempt, key, prepared).await;
        let counts = matches!(&outcome, Ok(Ok(accepted)) if accepted.recording.attempt_id == attempt.id);
        if counts {
            metrics::counter!("playhead_accepted_recordings_total").increment(1);
            metrics::counter!("playhead_accepted_bytes_total").increment(bytes as u64);
        }
        // This spares a consumer the wait for the attempt's deadline. A committed attempt is not touched.
        if !counts && let Err(error) = self.catalog.abandon_attempt(&attempt).await {
            tracing::warn!(%error, "cannot abandon an attempt; it will lapse");
        }
        outcome
    }

    async fn try_attempt(
        &self,
        attempt: Attempt,
        key: DataKey,
        prepared: &Prepared,
    ) -> Result<Result<Accepted, Error>> {
        let appended = self.log.append(&prepared.payload.seal(attempt, key)).await;
        appended.map_err(|cause| ApiError::outage(Code::UploadFailed, "the log", cause))?;
        fail_point("ingest.frames-appended");
        let verdict = self.catalog.commit_upload(&prepared.upload, &attempt).await;
        fail_point("ingest.committed");
        Ok(verdict)
    }
}

fn prepare(
    catalog: &Catalog,
    engine: &Engine,
    caller: &Caller,
    project: ProjectId,
    mut input: uploads::Upload,
    way: Way,
) -> Result<Prepared> {
    // Here, so that the later stages know how much memory the recording needs. An import is unpacked already.
    packed::unpack_events(&mut input.recording, RecordingLimits::UPLOAD)
        .map_err(|invalid| invalid.within("recording"))?;
    let recording = &input.recording;
    let content = content_digest(catalog, recording).add(recording.id.as_bytes()).digest();
    let request = Json::of(&(input.thread_id, input.revision, &input.subject_id, &recording.outline.tags));
    let whole_input: Digest = catalog.hasher("upload").add(&content).add(request.as_bytes()).digest();
    let outline = engine.sanitize_outline(&recording.outline).map_err(ApiError::internal)?;
    let upload = Upload {
        thread: input.thread_id,
        revision: input.revision,
        idempotency: catalog.idempotency(
            caller.key.id,
            RecordingsUpload::SPEC.name,
            &input.idempotency_key,
            whole_input,
        ),
        actor: caller.actor(),
        recording: recording.id,
        origin: recording.outline.origin()?,
        outline: Engine::provisional(outline.clone()),
        event_count: recording.events.len(),
        payload_bytes: recording.payload_bytes(),
        content,
        is_import: way != Way::Upload,
        subject: input.subject_id.as_ref().map(|subject| catalog.subject(project, subject)),
    };
    Ok(Prepared { upload, payload: Payload::raw(recording), outline })
}

/// Over what was recorded, and not its id or its tags.
pub(crate) fn content_digest(catalog: &Catalog, recording: &Recording) -> playhead_catalog::Hasher {
    let mut hasher = catalog.hasher("recording");
    hasher.add(Json::of(&Outline { tags: Default::default(), ..recording.outline.clone() }).as_bytes());
    hasher.add(recording.environment.as_bytes());
    for event in &recording.events {
        hasher.add(event.at_ms.to_le_bytes()).add(event.kind.as_str()).add(event.data.as_bytes());
    }
    hasher
}
