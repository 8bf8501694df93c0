//! Runs the engine over a recording with what its session has shown.

use playhead_catalog::{Lesson, SessionCatalog, SessionMemory, ThreadText};
use playhead_consumer::Failure;
use playhead_model::Recording;
use playhead_redact::{Error, Knowledge, News};

/// It is empty for a recording that is of no session.
pub(crate) struct Session {
    memory: Option<SessionMemory>,
    knowledge: Option<Knowledge>,
}

impl Session {
    pub(crate) async fn of(sessions: &SessionCatalog, thread: &ThreadText) -> Result<Self, Failure> {
        let memory = if thread.is_of_session { sessions.memory(thread.thread).await? } else { None };
        Ok(Self { memory, knowledge: None })
    }

    /// Also gives the recording its session's privacy, which a later segment may have made stricter.
    pub(crate) fn knowledge_for(&mut self, recording: &mut Recording) -> Result<Option<&mut Knowledge>, Failure> {
        let Some(memory) = &mut self.memory else { return Ok(None) };
        recording.outline.privacy =
            memory.privacy.into_iter().fold(recording.outline.privacy, |own, it| own.stricter(it));
        let stored = memory.knowledge.take().map(|text| Knowledge::parse(&text)).transpose();
        Ok(Some(self.knowledge.insert(stored.map_err(|_| Failure::NewerVersion)?.unwrap_or_default())))
    }

    pub(crate) fn lesson(&self) -> Result<Option<Lesson>, Error> {
        let Some((memory, knowledge)) = self.memory.as_ref().zip(self.knowledge.as_ref()) else { return Ok(None) };
        let changed = (knowledge.news() > News::None).then(|| knowledge.to_json()).transpose()?;
        Ok(Some(memory.lesson(changed.as_ref(), knowledge.news() == News::ForAll)))
    }
}
