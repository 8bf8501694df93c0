use playhead_catalog::{Actor, ThreadRow};
use playhead_model::{Invalid, Json, ProjectId, Text, ThreadContent, ThreadId, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Fields, check_idempotency_key};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Create {
    pub project_id: ProjectId,
    pub body: Text,
    pub context: Json,
    pub idempotency_key: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Get {
    pub thread_id: ThreadId,
}

/// The lists and states are those that the contract's clients expect of a new thread.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    pub id: ThreadId,
    pub project_id: ProjectId,
    pub revision: u32,
    pub body: Text,
    pub context: Json,
    pub author: Actor,
    pub last_actor: Actor,
    pub replies: Vec<Json>,
    pub assets: Vec<Json>,
    pub response: Progress,
    pub work: Progress,
    pub external_issues: Vec<Json>,
    pub fix_evidence: Vec<Json>,
    pub pins: Pins,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub state: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pins {
    pub default_visible: bool,
}

/// A thread as it goes into an export.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub id: ThreadId,
    pub revision: u32,
    pub project_id: ProjectId,
    pub body: Text,
    pub context: Json,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub discussion: Vec<Json>,
    pub discussion_truncated: bool,
    pub frames: Vec<Json>,
    pub frames_truncated: bool,
}

impl Create {
    pub fn content(&self) -> ThreadContent {
        ThreadContent { body: self.body.clone(), context: self.context.clone() }
    }
}

impl Fields for Create {
    fn check(&self) -> Result<(), Invalid> {
        self.content().validate()?;
        check_idempotency_key(&self.idempotency_key)
    }
}

impl Fields for Get {}

impl From<ThreadRow> for Thread {
    fn from(row: ThreadRow) -> Self {
        Self {
            id: row.id,
            project_id: row.project_id,
            revision: row.revision,
            body: row.content.body,
            context: row.content.context,
            author: row.author,
            last_actor: row.last_actor,
            replies: Vec::new(),
            assets: Vec::new(),
            response: Progress { state: "unanswered".into() },
            work: Progress { state: "open".into() },
            external_issues: Vec::new(),
            fix_evidence: Vec::new(),
            pins: Pins { default_visible: true },
            created_at: row.created_at,
            updated_at: row.updated_at,
        }
    }
}

impl From<ThreadRow> for Snapshot {
    fn from(row: ThreadRow) -> Self {
        Self {
            id: row.id,
            revision: row.revision,
            project_id: row.project_id,
            body: row.content.body,
            context: row.content.context,
            created_at: row.created_at,
            updated_at: row.updated_at,
            discussion: Vec::new(),
            discussion_truncated: false,
            frames: Vec::new(),
            frames_truncated: false,
        }
    }
}
