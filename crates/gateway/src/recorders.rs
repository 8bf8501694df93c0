//! The calls of a site's pages, whose key is public and can do nothing else.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use playhead_contract::Code;
use playhead_formats::vendors::Placing;
use playhead_model::{Grant, ProjectId, Projects, Role, Timestamp, session::PageSettings};

use crate::{ApiError, Caller, Gate, Registry, Result, caller::Credential};

/// Who sends a page's request.
pub struct Visitor {
    pub caller: Caller,
    pub project: ProjectId,
    /// The `Origin` header. A client that is no browser has none.
    pub origin: Option<String>,
}

pub struct SegmentBody {
    pub json: Bytes,
    /// The body as it came, if that was compressed.
    pub compressed: Option<Bytes>,
    pub resent_at: Option<Timestamp>,
    /// For one that another vendor's SDK has sent.
    pub placing: Option<Placing>,
}

#[async_trait]
pub trait Recorders: Send + Sync {
    async fn settings(&self, visitor: &Visitor) -> Result<PageSettings>;
    /// Refuses what it can before the body is read.
    async fn admit(&self, visitor: &Visitor) -> Result<()>;
    /// Returns once the segment is durable. False if its session is erased, and it was dropped.
    async fn store(&self, visitor: &Visitor, body: SegmentBody) -> Result<bool>;
    fn note_refusal(&self, project: ProjectId, error: &ApiError);
    /// Counts what another vendor's SDK has sent, and Playhead has no use for.
    fn note_not_kept(&self, project: ProjectId, items: u64);
}

impl Registry {
    pub fn add_recorders(&mut self, handler: Arc<dyn Recorders>) {
        self.recorders = Some(handler);
    }
}

impl Gate {
    /// Any other key is refused, so that none that can read is ever put into a page.
    pub(crate) async fn visitor(&self, secret: &str, origin: Option<String>, of: &dyn Recorders) -> Result<Visitor> {
        let key = match self.recorder_keys.get(secret) {
            Some(key) => key,
            None => self
                .key_with(secret.as_bytes())
                .await
                .inspect(|key| self.recorder_keys.insert(secret.into(), key.clone()))?,
        };
        let project = match &key.projects {
            Projects::Only(projects) if projects.len() == 1 => Some(projects[0]),
            _ => None,
        };
        let Some(project) = project.filter(|_| key.grant == Grant::Role(Role::Recorder)) else {
            let message = "a page needs a key of the role recorder; revoke this one if it has been in a page";
            let error = ApiError::new(Code::Forbidden, message);
            project.into_iter().for_each(|project| of.note_refusal(project, &error));
            return Err(error);
        };
        Ok(Visitor { caller: self.caller(key, Credential::Key), project, origin })
    }
}
