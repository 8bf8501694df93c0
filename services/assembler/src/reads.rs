//! Lists of sessions, one session, and its flush.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use playhead_catalog::{ProjectCatalog, SessionCatalog, SessionFilter};
use playhead_contract::{
    Code,
    operations::{
        SessionsFlush, SessionsGet, SessionsList,
        recordings::{DEFAULT_PAGE, LONGEST_WAIT_MS},
        sessions::{self, Flushed, Place, SessionPage, WholeSession},
    },
};
use playhead_gateway::{ApiError, Caller, Handler, Present, Registry, Result};
use playhead_model::{Audited, Invalid, ProjectId, ThreadId};
use playhead_producer::Flusher;
use tokio::time::{Instant, timeout};

const READ_PATIENCE: Duration = Duration::from_secs(5);

pub struct SessionReads {
    pub projects: ProjectCatalog,
    pub sessions: SessionCatalog,
    pub flusher: Flusher,
}

impl SessionReads {
    pub fn register(self, registry: &mut Registry) {
        let reads = Arc::new(self);
        registry.add::<SessionsList>(&reads);
        registry.add::<SessionsGet>(&reads);
        registry.add::<SessionsFlush>(&reads);
    }

    async fn find(&self, caller: &Caller, project: ProjectId, session_id: &str) -> Result<ThreadId> {
        let project = self.projects.get(project, caller.projects()).await?.id;
        Ok(self.sessions.find(project, session_id).await?)
    }
}

#[async_trait]
impl Handler<SessionsList> for SessionReads {
    async fn handle(&self, caller: &Caller, input: sessions::List) -> Result<SessionPage> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let subject = self.projects.subject_in(&projects, input.subject_id.as_deref()).await?;
        let (limit, after) = (input.limit.unwrap_or(DEFAULT_PAGE), input.after.map(|Place(at, id)| (at, id)));
        let mut rows = self.sessions.list(&SessionFilter { projects, subject, after, limit: limit + 1 }).await?;
        let next_after = (rows.len() > limit).then(|| Place(rows[limit - 1].created_at, rows[limit - 1].thread_id));
        rows.truncate(limit);
        caller.note_projects_read::<SessionsList>(rows.iter().map(|row| row.project_id).collect()).await?;
        Ok(SessionPage { items: rows.present(), next_after })
    }
}

#[async_trait]
impl Handler<SessionsGet> for SessionReads {
    async fn handle(&self, caller: &Caller, input: sessions::Get) -> Result<WholeSession> {
        let thread = match input.project_id.zip(input.session_id) {
            Some((project, session_id)) => self.find(caller, project, &session_id).await?,
            None => input.thread_id.ok_or_else(|| Invalid::missing("threadId"))?,
        };
        if input.flush != Some(false) {
            self.sessions.check(thread, caller.projects()).await?;
            // What is stored can be read also while the log is down.
            let _ = timeout(READ_PATIENCE, self.flusher.flush(thread, Instant::now() + READ_PATIENCE)).await;
        }
        let view = self.sessions.view(thread, caller.projects()).await?;
        caller.note_read::<SessionsGet>(view.row.project_id, Audited::Thread, thread).await?;
        Ok(view.present())
    }
}

#[async_trait]
impl Handler<SessionsFlush> for SessionReads {
    async fn handle(&self, caller: &Caller, input: sessions::Named) -> Result<Flushed> {
        let thread = self.find(caller, input.project_id, &input.session_id).await?;
        match self.flusher.flush(thread, Instant::now() + Duration::from_millis(LONGEST_WAIT_MS)).await {
            Ok(Some(rejected_recordings)) => Ok(Flushed { rejected_recordings }),
            Ok(None) => {
                Err(ApiError::new(Code::UploadPending, "the segments are stored, and not yet readable; try again"))
            }
            Err(playhead_producer::Error::Catalog(error)) => Err(error.into()),
            Err(cause) => Err(ApiError::outage(Code::Unavailable, "the log", cause)),
        }
    }
}
