//! Keeps the holder of a share link to its one thread.

use playhead_catalog::{AccessKey, Refusal, Share};
use playhead_contract::{About, Code, operations::shares::READS};
use playhead_model::{Grant, KeyId, Projects};

use crate::{ApiError, Caller, Gate, Result, caller::Credential};

impl Gate {
    pub(crate) fn holder_of(&self, share: Share) -> Caller {
        let key = AccessKey {
            id: KeyId::from_bytes(*share.id.as_bytes()),
            name: format!("link shared by {}", share.author.name),
            grant: Grant::Scopes(READS.map(|spec| spec.name.into()).into()),
            projects: Projects::Only(vec![share.project_id]),
            created_at: share.created_at,
            expires_at: Some(share.expires_at),
            revoked_at: None,
        };
        self.caller(key, Credential::Share(share.thread_id))
    }
}

impl Caller {
    /// An input that does not say what it is about is closed to a link, so a new operation is too.
    pub async fn check_reaches(&self, about: Option<About>) -> Result<()> {
        let Credential::Share(shared) = self.credential else { return Ok(()) };
        let records = self.records();
        let projects = self.projects();
        let (kind, thread) = match about {
            None => return Err(ApiError::new(Code::Forbidden, "a share link only reads its own thread")),
            Some(About::Thread(id)) => ("thread", id),
            Some(About::Recording(id)) => ("recording", records.recordings.get(id, projects).await?.thread_id),
            // A mark may hide what an earlier version shows.
            Some(About::Asset(id)) => match records.media.asset(id, projects).await? {
                asset if asset.superseded_by.is_some() => return Err(Refusal::NotFound("asset").into()),
                asset => ("asset", asset.thread_id),
            },
        };
        if thread == shared { Ok(()) } else { Err(Refusal::NotFound(kind).into()) }
    }
}
