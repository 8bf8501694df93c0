//! A file becomes a recording, on a thread of its own unless one is named.

use async_trait::async_trait;
use playhead_catalog::{Error, Project, Refusal, ThreadExtras, ThreadRow};
use playhead_contract::{
    Operation,
    operations::{
        RecordingsImport, ThreadsCreate,
        uploads::{self, Import, Target, Upload, Uploaded},
    },
};
use playhead_formats::import::{Format, Imported};
use playhead_gateway::{ApiError, Caller, Handler, Result};
use playhead_model::{Json, KeyId, ProjectId, Projects, Recording, RecordingId, ThreadContent, json::Tape, limits};
use playhead_runtime::compute;
use serde_json::json;

use crate::{
    Ingest, current_engine, files,
    screenshots::Screenshots,
    upload::{Way, content_digest},
};

const FILE_TAG: &str = "file";
/// For a file that does not say how large the window was.
const USUAL_VIEWPORT: (f64, f64) = (1280.0, 720.0);

#[async_trait]
impl Handler<RecordingsImport> for Ingest {
    async fn handle(&self, caller: &Caller, input: Import) -> Result<uploads::Imported> {
        let (project, thread) = match input.target {
            Target::Thread(id) => {
                self.threads.get(id, caller.projects()).await.map(|thread| (thread.project_id, Some(thread)))?
            }
            Target::Project(id) => caller.authorize(&ThreadsCreate::SPEC).map(|()| (id, None))?,
        };
        let project = self.projects.get(project, caller.projects()).await?;
        let hashes = self.hashes.clone();
        let project_id = project.id;
        let mut imported = files::read(caller, input.file).await?;
        let named = compute(move || {
            // The same file gets the same id within a project, which is what keeps a second import from counting.
            if imported.format != Format::Recording {
                let digest = content_digest(&hashes, &imported.recording).add(project_id.as_bytes()).digest();
                imported.recording.id = RecordingId::derived_from(digest.first_bytes());
            }
            imported
        });
        let mut imported = named.await?;
        let screenshots = Screenshots::take(&mut imported);
        let Imported { format, mut recording, .. } = imported;
        recording.outline.tags.0.extend(input.tags.0);
        // As a tag it is redacted with the events, which may reveal a secret in it.
        if let Some(name) = input.file_name.filter(|_| recording.outline.tags.0.len() < limits::TAGS) {
            recording.outline.tags.0.entry(FILE_TAG.into()).or_insert(name);
        }
        recording.outline.tags.validate()?;
        recording.outline.check_video()?;
        recording.id = self.unerased_id(recording.id, project.id, input.again).await?;
        let events_read = recording.events.len() as u32;
        let is_already_here = self.has_recording(recording.id).await?;
        let thread = match thread {
            Some(thread) => thread,
            None => self.thread_for(caller, &project, &recording, format).await?,
        };
        // The id tells a repeat, so this key only has to be new.
        let idempotency_key = KeyId::generate().to_string();
        let upload =
            Upload { thread_id: thread.id, revision: None, idempotency_key, subject_id: input.subject_id, recording };
        let uploaded = self.upload(caller, &thread, upload, Way::Import).await?;
        let Uploaded { recording, thread, has_subject } =
            self.file_ingest.add_screenshots(caller, uploaded, screenshots).await?;
        Ok(uploads::Imported { recording, events_read, is_already_here, thread, has_subject })
    }
}

impl Ingest {
    /// Each import of an erased file `again` takes the next id of one chain, so a retry of it finds that one.
    async fn unerased_id(&self, mut id: RecordingId, project: ProjectId, again: bool) -> Result<RecordingId> {
        loop {
            match self.producer.pipeline.check_not_erased(id, project).await {
                Err(Error::Refused(Refusal::Erased(_))) if again => {
                    let next = self.hashes.hasher("import again").add(id.as_bytes()).digest();
                    id = RecordingId::derived_from(next.first_bytes());
                }
                checked => return Ok(checked.map(|()| id)?),
            }
        }
    }

    async fn has_recording(&self, id: RecordingId) -> Result<bool> {
        match self.recordings.get(id, &Projects::All).await {
            Err(Error::Refused(Refusal::NotFound(_))) => Ok(false),
            found => Ok(found.map(|_| true)?),
        }
    }

    /// Refuses what it can first, so that a failed import leaves no empty thread.
    async fn thread_for(
        &self,
        caller: &Caller,
        project: &Project,
        recording: &Recording,
        format: Format,
    ) -> Result<ThreadRow> {
        match self.recordings.get(recording.id, &Projects::All).await {
            Ok(earlier) if earlier.project_id == project.id => {
                return Ok(self.threads.get(earlier.thread_id, caller.projects()).await?);
            }
            Ok(_) => return Err(Refusal::RecordingExists { twin_thread: None }.into()),
            Err(Error::Refused(Refusal::NotFound(_))) => {}
            Err(error) => return Err(error.into()),
        }
        // Only the origin: the rest of the URL, or the file's name, may hold a secret that only the events reveal.
        let origin = recording.outline.origin()?;
        let (width, height) = viewport(&recording.environment).unwrap_or(USUAL_VIEWPORT);
        let content = ThreadContent {
            body: format!("Imported {} of {origin}", format.description()).as_str().into(),
            context: Json::of(
                &json!({"url": format!("{origin}/"), "viewport": {"width": width as u32, "height": height as u32}}),
            ),
        };
        let engine = current_engine(&self.projects, project.id).await?;
        let content = engine.sanitize_thread(&content).map_err(ApiError::internal)?;
        let key = format!("{} {} {origin}", project.id, recording.id);
        let idempotency = self.hashes.idempotency(
            caller.key.id,
            RecordingsImport::SPEC.name,
            &key,
            self.hashes.hasher("import").digest(),
        );
        Ok(self
            .threads
            .create(project, &origin, &content, &caller.actor(), &idempotency, &ThreadExtras::default())
            .await?)
    }
}

fn viewport(environment: &Json) -> Option<(f64, f64)> {
    let mut tape = Tape::default();
    let viewport = environment.read(&mut tape).get("viewport")?;
    let side = |name| Some(viewport.get(name)?.as_f64()?.clamp(100.0, 20_000.0));
    side("width").zip(side("height"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewport_needs_both_sides_and_is_kept_within_bounds() {
        let of = |environment| viewport(&Json::parse(environment).unwrap());
        assert_eq!(of(r#"{"viewport":{"width":1280,"height":720}}"#), Some((1280.0, 720.0)));
        assert_eq!(of(r#"{"viewport":{"width":0,"height":1e9}}"#), Some((100.0, 20_000.0)));
        assert_eq!(of(r#"{"viewport":{"width":1280,"height":"720"}}"#), None);
        assert_eq!(of("{}"), None);
    }
}
