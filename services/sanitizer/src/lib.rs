//! Takes each recording from the raw topic, through the redaction engine, to the clean topic. It does the same
//! for diagnostic archives and screenshots, on the object store.
//!
//! It never passes a recording through: if the engine fails, the recording is rejected.

mod archives;
mod imprints;
mod pixels;
mod reredaction;
mod session;

use std::collections::BTreeSet;

use async_trait::async_trait;
use playhead_catalog::{Lesson, ProjectCatalog, SessionCatalog, ThreadCatalog, ThreadText};
use playhead_consumer::{Failure, Stage, memory_of};
use playhead_log::{Payload, Sealed};
use playhead_model::{Attempt, AttemptId, DataKey, Discussion, ProjectId, Recording, RedactionCount, Rejection, Topic};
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
    pub from_assembler: Handover<AttemptId, Recording>,
    pub to_indexer: Handover<AttemptId, Sanitized>,
    pub imprints: Imprints,
    /// The recordings of one session take turns, since each adds to what the next must know.
    pub turns: Turnstiles,
}

#[async_trait]
impl Stage for Sanitizer {
    async fn process(&self, sealed: Sealed, key: DataKey) -> Result<(), Failure> {
        let raw = sealed.attempt;
        let engine = engine_of(&self.projects, raw.project, None).await?;
        let thread = self.threads.text_around(raw.recording).await?;
        let _turn = if thread.is_of_session { Some(self.turns.enter(*thread.thread.as_bytes()).await) } else { None };
        let (discussion, session) = (thread.discussion.clone(), Session::of(&self.sessions, &thread).await?);
        let handed = self.from_assembler.take(raw.id);
        let handed_bytes = handed.as_ref().map_or(0, |handed| handed.bytes);
        let work = compute(move || {
            let recording = handed.map_or_else(|| sealed.open_raw(&key), |handed| Ok(handed.item))?;
            drop(sealed);
            sanitize(&engine, recording, discussion, session)
        });
        let Outcome { payload, sanitized, discussion, names, lesson, imprint } = work.await.map_err(|_| FAILED)??;
        store_thread(&self.threads, &thread, &discussion).await?;

        let people = &self.threads.people(thread.thread, &names);
        let write = Write {
            writer: "sanitizer",
            topic: Topic::Clean,
            project: raw.project,
            recording: raw.recording,
            payload: &payload,
        };
        // The commit destroys the raw key.
        let (lesson, counts) = (lesson.as_ref(), sanitized.report().counts.clone());
        let commit = |clean: Attempt| async move {
            imprint.into_iter().for_each(|(passed, imprint)| self.imprints.keep(clean.id, passed, &imprint));
            let bytes = memory_of(sanitized.recording()).max(handed_bytes);
            self.to_indexer.offer(clean.id, Handed { item: sanitized, bytes });
            Ok(self.producer.pipeline.commit_sanitized(&raw, &clean, people, lesson).await?.into())
        };
        if self.producer.write::<(), _>(write, commit).await.map_err(of_producer)?.counts {
            for RedactionCount { rule, count, .. } in counts {
                metrics::counter!("playhead_redactions_total", "rule" => rule).increment(count.into());
            }
        }
        Ok(())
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
