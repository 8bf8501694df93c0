//! Takes each recording from the raw topic or the assembler, through the redaction engine, to the clean topic. It does
//! the same for diagnostic archives and screenshots, on the object store.
//!
//! It never passes a recording through: if the engine fails, the recording is rejected.

mod archives;
mod imprints;
mod pixels;
mod reredaction;
mod session;

use std::collections::BTreeSet;

use async_trait::async_trait;
use playhead_catalog::{CutAttempt, Lesson, People, ProjectCatalog, SessionCatalog, ThreadCatalog, ThreadText};
use playhead_consumer::{CutSanitizer, Failure, NewCut, Stage, memory_of};
use playhead_log::{Payload, Sealed};
use playhead_model::{
    Attempt, AttemptId, DataKey, Discussion, ProjectId, Projects, Recording, RedactionCount, Rejection, Topic,
};
use playhead_producer::{Producer, Write};
use playhead_redact::{Clean, Engine, Error, Imprint, Sanitized, Surroundings};
use playhead_runtime::{Handed, Handover, Turnstiles, compute, fail_point};

pub use archives::ArchiveSanitizer;
pub use imprints::Imprints;
use imprints::Passed;
pub use pixels::PixelSanitizer;
pub use reredaction::Reredactor;
use session::Session;

const FAILED: Failure = Failure::Recording(Rejection::SanitizerFailed);
const UNREADABLE: Failure = Failure::Recording(Rejection::Unreadable);

pub struct Sanitizer {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub sessions: SessionCatalog,
    pub producer: Producer,
    pub from_ingest: Handover<AttemptId, Recording>,
    pub to_indexer: Handover<AttemptId, Sanitized>,
    pub imprints: Imprints,
    /// The recordings of one session take turns, since each adds to what the next must know.
    pub turns: Turnstiles,
}

/// Where a recording comes from, which decides what its clean attempt is committed with.
#[derive(Clone, Copy)]
enum Source<'a> {
    Raw(Attempt),
    Cut(NewCut<'a>),
}

#[async_trait]
impl Stage for Sanitizer {
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure> {
        let (source, thread) = (Source::Raw(sealed.attempt), self.threads.text_around(sealed.attempt.recording).await?);
        let handed = self.from_ingest.take(sealed.attempt.id);
        let open = move || handed.map_or_else(|| Ok(Handed { item: sealed.open_raw(&key)?, bytes: 0 }), Ok);
        self.pass(source, thread, open).await.map(drop)
    }
}

#[async_trait]
impl CutSanitizer for Sanitizer {
    async fn sanitize_cut(&self, new: NewCut<'_>, recording: Handed<Recording>) -> Result<bool, Failure> {
        let thread = self.threads.text_of(self.threads.get(new.tab.thread, &Projects::All).await?).await?;
        self.pass(Source::Cut(new), thread, move || Ok(recording)).await
    }
}

impl Sanitizer {
    /// False if another writer came first.
    async fn pass(
        &self,
        source: Source<'_>,
        thread: ThreadText,
        open: impl FnOnce() -> Result<Handed<Recording>, Failure> + Send + 'static,
    ) -> Result<bool, Failure> {
        let project = source.project();
        let engine = engine_of(&self.projects, project, None).await?;
        let policy_version = engine.policy_version();
        let _turn = if thread.is_of_session { Some(self.turns.enter(*thread.thread.as_bytes()).await) } else { None };
        let (discussion, mut session) = (thread.discussion.clone(), Session::of(&self.sessions, &thread).await?);
        if let Source::Cut(new) = source {
            session.expect_privacy(new.cut.privacy);
        }
        let work = compute(move || {
            let Handed { item, bytes } = open()?;
            sanitize(&engine, item, discussion, session).map(|outcome| (outcome, bytes))
        });
        let (Outcome { payload, sanitized, discussion, names, lesson, imprint }, held_bytes) =
            work.await.map_err(|_| FAILED)??;
        store_thread(&self.threads, &thread, &discussion).await?;

        let people = &self.threads.people(thread.thread, &names);
        let recording = sanitized.recording().id;
        let write = Write { writer: "sanitizer", topic: Topic::Clean, project, recording, payload: &payload };
        let (lesson, counts) = (lesson.as_ref(), sanitized.report().counts.clone());
        let commit = |clean: Attempt| async move {
            imprint.into_iter().for_each(|(passed, imprint)| self.imprints.keep(clean.id, passed, &imprint));
            let bytes = memory_of(sanitized.recording()).max(held_bytes);
            self.to_indexer.offer(clean.id, Handed { item: sanitized, bytes });
            Ok(self.commit(source, &clean, people, lesson, policy_version).await?.into())
        };
        let is_first = match (self.producer.write::<(), _>(write, commit).await, source) {
            // A catalog that was restored has forgotten the cut, and not the erasure. The raw topic's way drops it.
            (Err(error), Source::Cut(_)) if error.is_of_something_erased() => return Err(FAILED),
            (written, _) => written.map_err(of_producer)?.counts,
        };
        for RedactionCount { rule, count, .. } in counts.into_iter().filter(|_| is_first) {
            metrics::counter!("playhead_redactions_total", "rule" => rule).increment(count.into());
        }
        Ok(is_first)
    }

    async fn commit(
        &self,
        source: Source<'_>,
        attempt: &Attempt,
        people: &People,
        lesson: Option<&Lesson>,
        policy_version: u32,
    ) -> playhead_catalog::Result<bool> {
        match source {
            // This destroys the raw key.
            Source::Raw(raw) => self.producer.pipeline.commit_sanitized(&raw, attempt, people, lesson).await,
            Source::Cut(NewCut { tab, cut, made }) => {
                let clean = CutAttempt::Clean { attempt, people, lesson, policy_version };
                self.sessions.commit_cut(tab, cut, Some((made, clean))).await
            }
        }
    }
}

impl Source<'_> {
    fn project(&self) -> ProjectId {
        match self {
            Self::Raw(attempt) => attempt.project,
            Self::Cut(new) => new.tab.project,
        }
    }
}

struct Outcome {
    payload: Payload,
    sanitized: Sanitized,
    discussion: Clean<Discussion>,
    /// Of the people whom the recording showed. These are secrets.
    names: BTreeSet<String>,
    lesson: Option<Lesson>,
    imprint: Option<(Passed, Imprint)>,
}

fn sanitize(
    engine: &Engine,
    mut recording: Recording,
    discussion: Discussion,
    mut session: Session,
) -> Result<Outcome, Failure> {
    let id = recording.id;
    fail_point("sanitizer.opened");
    let mut names = BTreeSet::new();
    let surroundings =
        Surroundings { earlier: None, people: Some(&mut names), session: session.knowledge_for(&mut recording)? };
    let rejection = |cause| {
        tracing::warn!(recording = %id, %cause, "cannot sanitize");
        match cause {
            Error::TooManySecrets | Error::TooManyChanges => Failure::Recording(Rejection::TooManySecrets),
            Error::Invalid(_) => FAILED,
        }
    };
    let (sanitized, discussion) = engine.sanitize_beside(recording, surroundings, discussion).map_err(rejection)?;
    let (lesson, imprint) = (session.lesson().map_err(rejection)?, session.take_imprint(engine));
    Ok(Outcome { payload: Payload::clean(&sanitized), sanitized, discussion, names, lesson, imprint })
}

/// A thread often has its recording's URL, with a secret in it that only the events reveal. This comes before the
/// recording's commit, after which the secret is known no more.
async fn store_thread(threads: &ThreadCatalog, old: &ThreadText, new: &Clean<Discussion>) -> Result<(), Failure> {
    let is_stored = **new == old.discussion || threads.replace_thread_text(old, new, None).await?;
    if is_stored { Ok(()) } else { Err(Failure::outage("the thread changed meanwhile")) }
}

/// A policy that this version cannot read is an outage: no recording may pass under a weaker one.
async fn engine_of(projects: &ProjectCatalog, project: ProjectId, version: Option<u32>) -> Result<Engine, Failure> {
    Engine::of(&projects.policy(project, version).await?.policy).map_err(Failure::outage)
}

fn of_producer(error: playhead_producer::Error) -> Failure {
    match error {
        playhead_producer::Error::Catalog(error) => error.into(),
        playhead_producer::Error::Log(error @ playhead_log::Error::Corrupt(_)) => {
            Failure::Corruption(error.to_string())
        }
        playhead_producer::Error::Log(error) => Failure::outage(error),
    }
}

fn of_vault(error: playhead_media::Error) -> Failure {
    match error {
        playhead_media::Error::Damaged(_) => UNREADABLE,
        playhead_media::Error::Catalog(error) => error.into(),
        error => Failure::outage(error),
    }
}

fn of_lake(error: playhead_lake::Error) -> Failure {
    match error {
        playhead_lake::Error::Catalog(error) => error.into(),
        error if error.is_outage() => Failure::outage(error),
        _ => UNREADABLE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fault_of_the_recording_itself_rejects_it() {
        let corrupt = || playhead_catalog::Error::Corrupt("a page".into());
        assert!(matches!(of_lake(playhead_lake::Error::RowsMissing), Failure::Recording(_)));
        assert!(matches!(of_lake(playhead_catalog::Error::UnknownMasterKeys.into()), Failure::Outage(_)));
        assert!(matches!(playhead_catalog::Error::Unreadable("author").into(), Failure::Outage(_)));
        for failure in [of_lake(corrupt().into()), of_vault(corrupt().into()), of_producer(corrupt().into())] {
            assert!(matches!(failure, Failure::Corruption(_)));
        }
    }
}
