//! The little of each recording that SQL's `recordings` table shows. Reading a whole row costs several times as much.

use playhead_model::{Mode, Tags, Timestamp};
use serde::Deserialize;

use crate::{Result, db::Row};

pub struct Overview {
    pub project_id: String,
    pub id: String,
    pub thread_id: String,
    pub session_id: Option<String>,
    pub tab_id: Option<String>,
    /// Its own, or else that of its thread.
    pub subject_hash: Option<String>,
    pub user_agent: Option<String>,
    pub event_count: u32,
    pub created_at: Timestamp,
    pub outline: OutlineHead,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OutlineHead {
    pub started_at: Timestamp,
    pub duration_ms: u32,
    pub mode: Mode,
    pub url: String,
    #[serde(default)]
    pub tags: Tags,
}

impl Overview {
    pub(crate) const SOURCE: &str =
        "project_id, id, thread_id, session_id, tab_id, user_agent, event_count, created_at, outline,
         coalesce(subject_hash, (SELECT t.subject_hash FROM threads t WHERE t.id = thread_id)) AS subject FROM recordings";

    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            project_id: row.get("project_id")?,
            id: row.get("id")?,
            thread_id: row.get("thread_id")?,
            session_id: row.optional("session_id")?,
            tab_id: row.optional("tab_id")?,
            subject_hash: row.optional("subject")?,
            user_agent: row.optional("user_agent")?,
            event_count: row.get("event_count")?,
            created_at: row.get("created_at")?,
            outline: row.json("outline")?,
        })
    }
}
