//! The steps that make an upload durable.

use async_trait::async_trait;
use playhead_catalog::{Accepted, Admission, Error, Refusal, ThreadRow, Upload};
use playhead_contract::{
    Code, Operation,
    operations::{
        RecordingsUpload,
        uploads::{self, Uploaded},
    },
};
use playhead_formats::{packed, rrweb::assets};
use playhead_gateway::{ApiError, Caller, Handler, Present, Result};
use playhead_keys::{Hashes, KeyedHash};
use playhead_log::Payload;
use playhead_model::{
    Attempt, EventType, Json, Outline, ProjectId, Recording, State, Topic,
    limits::{REPEATED_STYLE_BYTES, RecordingLimits},
};
use playhead_producer::{Committed, Write};
use playhead_redact::Engine;
use playhead_runtime::{Handed, compute};

use crate::{Ingest, current_engine};

/// The events and their Avro.
pub(crate) const COPIES: usize = 2;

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
        let thread = self.threads.get(input.thread_id, caller.projects()).await?;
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
        let hashes = self.hashes.clone();
        let owner = caller.clone();
        let project = thread.project_id;
        let has_run_events = input.recording.events.iter().any(|event| event.kind == EventType::Run);
        if way != Way::Run && has_run_events && self.recordings.started_run(input.recording.id).await?.is_some() {
            return Err(Refusal::Conflict("this id is that of a run, which only runs.upload takes").into());
        }
        let engine = current_engine(&self.projects, project).await?;
        tracing::debug!(recording = %input.recording.id, %project, "received a recording");
        let (prepared, recording) = compute(move || prepare(&hashes, &engine, &owner, project, input, way)).await??;
        let bytes = held_bytes(&recording, caller.input_bytes());
        let handed = (way == Way::Upload).then_some(Handed { item: recording, bytes });
        let accepted = match self.producer.pipeline.admit_upload(&prepared.upload).await {
            Ok(Admission::Retry(accepted)) => Ok(*accepted),
            Ok(Admission::New) => self.append_and_commit(project, &prepared, handed).await?,
            Err(error) => Err(error),
        };
        let Accepted { mut recording, thread } = match accepted {
            Err(Error::Refused(Refusal::RecordingExists { twin_thread: Some(thread) })) if way != Way::Upload => {
                if let Some(subject) = &prepared.upload.subject {
                    self.producer.pipeline.add_subject(prepared.upload.recording, subject).await?;
                }
                Accepted {
                    recording: self.recordings.get(prepared.upload.recording, caller.projects()).await?,
                    thread: self.threads.get(thread, caller.projects()).await?,
                }
            }
            accepted => accepted?,
        };
        if recording.state != State::Indexed {
            recording.outline = prepared.outline;
        }
        let thread = self.threads.view(thread.id, caller.projects()).await?;
        Ok(Uploaded { recording: recording.present(), has_subject: thread.has_subject, thread: thread.present() })
    }

    /// The inner result is the catalog's verdict.
    async fn append_and_commit(
        &self,
        project: ProjectId,
        prepared: &Prepared,
        handed: Option<Handed<Recording>>,
    ) -> Result<Result<Accepted, Error>> {
        let Prepared { upload, payload, .. } = prepared;
        self.throttle.admit_recording(project, upload.payload_bytes).await?;
        let write = Write { writer: "ingest", topic: Topic::Raw, project, recording: upload.recording, payload };
        let commit = |attempt: Attempt| async move {
            handed.into_iter().for_each(|handed| self.to_sanitizer.offer(attempt.id, handed));
            let accepted = self.producer.pipeline.commit_upload(upload, &attempt).await?;
            Ok(Committed { counts: accepted.recording.attempt_id == attempt.id, answer: accepted })
        };
        match self.producer.write(write, commit).await {
            Ok(Committed { counts, answer }) => {
                if counts {
                    metrics::counter!("playhead_accepted_recordings_total").increment(1);
                    metrics::counter!("playhead_accepted_bytes_total").increment(upload.payload_bytes as u64);
                }
                Ok(Ok(answer))
            }
            Err(playhead_producer::Error::Catalog(verdict)) => Ok(Err(verdict)),
            Err(playhead_producer::Error::Log(cause)) => Err(ApiError::outage(Code::UploadFailed, "the log", cause)),
        }
    }
}

fn prepare(
    hashes: &Hashes,
    engine: &Engine,
    caller: &Caller,
    project: ProjectId,
    mut input: uploads::Upload,
    way: Way,
) -> Result<(Prepared, Recording)> {
    // Here, so that the later stages know how much memory the recording needs. An import is unpacked already.
    let repeats = assets::Repeats::find(&input.recording, REPEATED_STYLE_BYTES).map_err(|it| it.within("recording"))?;
    caller.grow_to(COPIES * (input.recording.payload_bytes() + repeats.added_bytes))?;
    repeats.spell_out(&mut input.recording);
    packed::unpack_events(&mut input.recording, RecordingLimits::UPLOAD).map_err(|it| it.within("recording"))?;
    let recording = &input.recording;
    caller.grow_to(COPIES * recording.payload_bytes())?;
    let content = content_digest(hashes, recording).add(recording.id.as_bytes()).digest();
    let request = Json::of(&(input.thread_id, input.revision, &input.subject_id, &recording.outline.tags));
    let whole_input: KeyedHash = hashes.hasher("upload").add(&content).add(request.as_bytes()).digest();
    let outline = engine.sanitize_outline(&recording.outline).map_err(ApiError::internal)?;
    let upload = Upload {
        thread: input.thread_id,
        revision: input.revision,
        idempotency: hashes.idempotency(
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
        subject: input.subject_id.as_ref().map(|subject| hashes.subject(project, subject)),
    };
    Ok((Prepared { upload, payload: Payload::raw(recording), outline: outline.into_inner() }, input.recording))
}

/// Its events keep the whole request's body in memory. Once spelled out or unpacked, they can be far larger than that.
fn held_bytes(recording: &Recording, body: usize) -> usize {
    let events = recording.payload_bytes();
    size_of_val(&*recording.events) + if events > body { body + events } else { body }
}

/// Over what was recorded, and not its id or its tags.
pub(crate) fn content_digest(hashes: &Hashes, recording: &Recording) -> playhead_keys::Hasher {
    let mut hasher = hashes.hasher("recording");
    hasher.add(Json::of(&Outline { tags: Default::default(), ..recording.outline.clone() }).as_bytes());
    hasher.add(recording.environment.as_bytes());
    for event in &recording.events {
        hasher.add(event.at_ms.to_le_bytes()).add(event.kind.as_str()).add(event.data.as_bytes());
    }
    hasher
}

#[cfg(test)]
#[test]
fn a_recording_holds_its_body_and_whatever_has_outgrown_that() {
    let upload = serde_json::json!({"schemaVersion": 1, "id": "0193a000-0000-7000-8000-000000000000", "durationMs": 0,
        "startedAt": "2026-12-01T10:00:00Z", "mode": "session", "url": "https://shop.test/", "environment": {},
        "coverage": [], "privacy": {"maskText": false, "maskInputs": true, "networkBodies": false},
        "events": [{"seq": 0, "atMs": 0, "type": "console", "data": {"args": ["x".repeat(10_000)]}}]});
    let recording = Recording::parse(&upload.to_string().into(), RecordingLimits::UPLOAD).unwrap();
    assert_eq!([50_000, 2000].map(|body| held_bytes(&recording, body) / 1000), [50, 12]);
}
