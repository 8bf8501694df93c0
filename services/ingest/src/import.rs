//! A file becomes a recording, on a thread of its own unless one is named.

use async_trait::async_trait;
use playhead_api::{
    Caller, Handler, Operation, Result,
    operations::{
        RecordingsImport, ThreadsCreate,
        uploads::{Import, Target, Upload, Uploaded},
    },
};
use playhead_catalog::{Error, Project, Refusal, ThreadRow};
use playhead_formats::import::{self, Format, Imported};
use playhead_model::{Json, KeyId, Projects, Recording, RecordingId, ThreadContent, json::Tape};
use playhead_runtime::compute;
use serde_json::json;

use crate::{
    Ingest,
    screenshots::Screenshots,
    upload::{Way, content_digest},
};

/// For a file that does not say how large the window was.
const USUAL_VIEWPORT: (f64, f64) = (1280.0, 720.0);

#[async_trait]
impl Handler<RecordingsImport> for Ingest {
    async fn handle(&self, caller: &Caller, input: Import) -> Result<Uploaded> {
        let (project, thread) = match input.target {
            Target::Thread(id) => {
                self.catalog.thread(id, caller.projects()).await.map(|thread| (thread.project_id, Some(thread)))?
            }
            Target::Project(id) => caller.authorize(&ThreadsCreate::SPEC).map(|()| (id, None))?,
        };
        let project = self.catalog.project(project, caller.projects()).await?;
        let (catalog, project_id, file) = (self.catalog.clone(), project.id, input.file);
        let read = compute(move || {
            let mut imported = import::read(file)?;
            // The same file gets the same id within a project, which is what keeps a second import from counting.
            if imported.format != Format::Recording {
                let digest = content_digest(&catalog, &imported.recording).add(project_id.as_bytes()).digest();
                imported.recording.id = RecordingId::derived_from(digest.first_bytes());
            }
            Ok::<_, playhead_model::Invalid>(imported)
        });
        let mut imported = read.await??;
        let screenshots = Screenshots::take(caller, &mut imported).await?;
        let Imported { format, mut recording, .. } = imported;
        recording.outline.tags.0.extend(input.tags.0);
        recording.outline.tags.validate()?;
        recording.outline.check_video()?;
        let thread = match thread {
            Some(thread) => thread,
            None => self.thread_for(caller, &project, &recording, format).await?,
        };
        // The id tells a repeat, so this key only has to be new.
        let idempotency_key = KeyId::generate().to_string();
        let upload =
            Upload { thread_id: thread.id, revision: None, idempotency_key, subject_id: input.subject_id, recording };
        let uploaded = self.upload(caller, &thread, upload, Way::Import).await?;
        self.files.add_screenshots(caller, uploaded, screenshots).await
    }
}

impl Ingest {
    /// Refuses what it can first, so that a failed import leaves no empty thread.
    async fn thread_for(
        &self,
        caller: &Caller,
        project: &Project,
        recording: &Recording,
        format: Format,
    ) -> Result<ThreadRow> {
        match self.catalog.recording(recording.id, &Projects::All).await {
            Ok(earlier) if earlier.project_id == project.id => {
                return Ok(self.catalog.thread(earlier.thread_id, caller.projects()).await?);
            }
            Ok(_) => return Err(Refusal::RecordingExists { twin_thread: None }.into()),
            Err(Error::Refused(Refusal::NotFound(_))) => {
                self.catalog.check_not_erased(recording.id, project.id).await?
            }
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
        let key = format!("{} {} {origin}", project.id, recording.id);
        let idempotency = self.catalog.idempotency(
            caller.key.id,
            RecordingsImport::SPEC.name,
            &key,
            self.catalog.hasher("import").digest(),
        );
        Ok(self.catalog.create_thread(project, &origin, (&content, 0), &caller.actor(), &idempotency).await?)
    }
}

fn viewport(environment: &Json) -> Option<(f64, f64)> {
    let mut tape = Tape::default();
    let viewport = environment.read(&mut tape).get("viewport")?;
    let side = |name| Some(viewport.get(name)?.as_f64()?.clamp(100.0, 20_000.0));
    side("width").zip(side("height"))
}
