//! Runs the engine over a recording with what its session has shown.

use playhead_catalog::{Lesson, SessionCatalog, SessionMemory, ThreadText};
use playhead_consumer::Failure;
use playhead_model::{Privacy, Recording, ThreadId};
use playhead_redact::{Engine, Error, Imprint, Knowledge, News};

use crate::imprints::Passed;

/// It is empty for a recording that is of no session.
#[derive(Default)]
pub(crate) struct Session {
    memory: Option<SessionMemory>,
    knowledge: Option<Knowledge>,
}

impl Session {
    pub(crate) async fn of(sessions: &SessionCatalog, thread: &ThreadText) -> Result<Self, Failure> {
        if thread.is_of_session { Self::of_thread(sessions, thread.thread).await } else { Ok(Self::default()) }
    }

    pub(crate) async fn of_thread(sessions: &SessionCatalog, thread: ThreadId) -> Result<Self, Failure> {
        Ok(Self { memory: sessions.memory(thread).await?, knowledge: None })
    }

    /// For a cut, whose commit will store this as the session's.
    pub(crate) fn expect_privacy(&mut self, privacy: Privacy) {
        self.memory.iter_mut().for_each(|memory| memory.privacy = Some(privacy));
    }

    /// Of its knowledge as it is stored.
    pub(crate) fn bytes(&self) -> usize {
        self.memory.as_ref().and_then(|memory| memory.knowledge.as_ref()).map_or(0, Vec::len)
    }

    /// Also gives the recording its session's privacy, which a later segment may have made stricter.
    pub(crate) fn knowledge_for(&mut self, recording: &mut Recording) -> Result<Option<&mut Knowledge>, Failure> {
        let stated = self.memory.iter().filter_map(|memory| memory.privacy);
        recording.outline.privacy = stated.fold(recording.outline.privacy, |own, it| own.stricter(it));
        self.parse()
    }

    /// With its version, and what a recording has passed that the engine reads with it.
    pub(crate) fn into_knowledge(mut self, engine: &Engine) -> Result<Option<(Knowledge, u64, Passed)>, Failure> {
        self.parse()?;
        let Some((passed, memory)) = self.passed(engine).zip(self.memory) else { return Ok(None) };
        Ok(self.knowledge.map(|knowledge| (knowledge, memory.version, passed)))
    }

    /// Of the recording that the engine has read.
    pub(crate) fn take_imprint(&mut self, engine: &Engine) -> Option<(Passed, Imprint)> {
        self.passed(engine).zip(self.knowledge.as_mut()?.take_imprint())
    }

    fn passed(&self, engine: &Engine) -> Option<Passed> {
        let (privacy, stage) = (self.memory.as_ref()?.privacy, self.knowledge.as_ref()?.stage());
        Some(Passed { policy_version: engine.policy_version(), privacy, stage })
    }

    fn parse(&mut self) -> Result<Option<&mut Knowledge>, Failure> {
        let Some(memory) = &mut self.memory else { return Ok(None) };
        let stored = memory.knowledge.take().map(|text| Knowledge::parse(&text)).transpose();
        Ok(Some(self.knowledge.insert(stored.map_err(|_| Failure::NewerVersion)?.unwrap_or_default())))
    }

    pub(crate) fn lesson(&self) -> Result<Option<Lesson>, Error> {
        let Some((memory, knowledge)) = self.memory.as_ref().zip(self.knowledge.as_ref()) else { return Ok(None) };
        let changed = (knowledge.news() > News::None).then(|| knowledge.to_json()).transpose()?;
        Ok(Some(memory.lesson(changed.as_ref(), knowledge.news() == News::ForAll)))
    }
}
