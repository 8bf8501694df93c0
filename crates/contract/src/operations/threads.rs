use playhead_model::{
    Actor, Invalid, Json, ProjectId, RecordingId, RemarkId, Text, ThreadContent, ThreadId, Timestamp,
    diagnostics::Packet, limits,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Addition, Fields, assets::Asset, check_idempotency_key, check_page, check_subject};
use crate::About;

const EXPORTED_COMMENTS: usize = 500;
const EXPORTED_FRAMES: usize = 100;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Create {
    pub project_id: ProjectId,
    pub body: Text,
    /// An object with `url` and `viewport{width, height}`. Other fields are kept.
    pub context: Json,
    pub idempotency_key: String,
    /// Its evidence is still to come. `threads.publish` ends that.
    pub draft: Option<bool>,
    /// The person whom it is about. Only a keyed hash is stored.
    pub subject_id: Option<String>,
    pub diagnostics: Option<Packet>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub thread_id: ThreadId,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct List {
    /// Without it, all the caller's projects.
    pub project_id: Option<ProjectId>,
    /// Only drafts, or none of them.
    pub draft: Option<bool>,
    /// In the thread's text or its page's URL, in upper or lower case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Only those on which anything names this person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject_id: Option<String>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    pub thread_id: ThreadId,
    /// The thread's, as it was last read. Without it, any will do.
    pub revision: Option<u32>,
    pub idempotency_key: String,
    pub body: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Note {
    pub thread_id: ThreadId,
    pub idempotency_key: String,
    pub body: Text,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: ThreadId,
    pub project_id: ProjectId,
    pub revision: u32,
    pub body: Text,
    pub context: Json,
    pub author: Actor,
    pub last_actor: Actor,
    pub replies: Vec<Comment>,
    /// The latest version of each.
    pub assets: Vec<Asset>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnostics: Option<Json>,
    #[serde(default)]
    pub draft: bool,
    #[serde(default)]
    pub recording_count: usize,
    /// Set if it is of a visitor's session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(default)]
    pub pending_evidence: Awaited,
    pub response: Progress,
    /// This and the next three never change: Playhead has no work queue.
    pub work: Progress,
    pub external_issues: Vec<Json>,
    pub fix_evidence: Vec<Json>,
    pub pins: Pins,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comment {
    pub id: RemarkId,
    #[schemars(with = "String")]
    pub body: Json,
    pub author: Actor,
    pub created_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub state: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pins {
    pub default_visible: bool,
}

/// A thread as it goes into the export of one recording.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExportedThread {
    pub id: ThreadId,
    pub revision: u32,
    pub project_id: ProjectId,
    pub body: Text,
    pub context: Json,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub discussion: Vec<Comment>,
    pub discussion_truncated: bool,
    /// The latest version of each frame that was saved from the recording.
    pub frames: Vec<Asset>,
    pub frames_truncated: bool,
}

/// How much of a thread's evidence cannot be read yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Awaited {
    pub recordings: usize,
    pub diagnostics: usize,
    /// Those that wait for a reviewer or for the sanitizer.
    pub media: usize,
}

impl Create {
    pub fn content(&self) -> ThreadContent {
        ThreadContent { body: self.body.clone(), context: self.context.clone() }
    }

    pub fn packet(&self) -> Result<Option<Json>, Invalid> {
        self.diagnostics.as_ref().map(Packet::with_origins_only).transpose().map_err(|it| it.within("diagnostics"))
    }
}

impl Reply {
    pub fn addition(&self) -> Addition<'_> {
        Addition { revision: self.revision, idempotency_key: &self.idempotency_key, subject_id: None }
    }
}

impl Note {
    pub fn addition(&self) -> Addition<'_> {
        Addition { revision: None, idempotency_key: &self.idempotency_key, subject_id: None }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RemovePoint {
    pub thread_id: ThreadId,
    pub point_id: RemarkId,
}

impl Fields for RemovePoint {}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        self.content().validate()?;
        self.packet()?;
        check_subject(self.subject_id.as_deref())?;
        check_idempotency_key(&self.idempotency_key)
    }
}

impl Fields for Get {
    fn reads(&self) -> Option<About> {
        Some(About::Thread(self.thread_id))
    }
}

impl Fields for List {
    fn check(&self) -> Result<(), Invalid> {
        self.text.iter().try_for_each(|text| Invalid::check_length("text", text.trim(), 1..=2000))?;
        check_subject(self.subject_id.as_deref())?;
        check_page(self.offset, self.limit)
    }
}

impl Fields for Reply {
    fn check(&self) -> Result<(), Invalid> {
        check_comment(&self.body).and(self.addition().check())
    }
}

impl Fields for Note {
    fn check(&self) -> Result<(), Invalid> {
        check_comment(&self.body).and(self.addition().check())
    }
}

fn check_comment(body: &Text) -> Result<(), Invalid> {
    Invalid::check_length("body", &body.to_str(), 1..=limits::THREAD_BODY_LENGTH)
}

impl ExportedThread {
    pub fn of(thread: Thread, recording: RecordingId) -> Self {
        let Thread { id, revision, project_id, body, context, created_at, updated_at, .. } = thread;
        let (mut discussion, mut frames) = (thread.replies, thread.assets);
        frames.retain(|asset| asset.recording_frame.as_ref().is_some_and(|it| it.recording_id == recording));
        let discussion_truncated = discussion.len() > EXPORTED_COMMENTS;
        let frames_truncated = frames.len() > EXPORTED_FRAMES;
        discussion.truncate(EXPORTED_COMMENTS);
        frames.truncate(EXPORTED_FRAMES);
        Self {
            id,
            revision,
            project_id,
            body,
            context,
            created_at,
            updated_at,
            discussion,
            discussion_truncated,
            frames,
            frames_truncated,
        }
    }
}
