//! Runs an applied policy over the threads and recordings that have passed only an earlier one, or older detectors.
//! It does the same for the recordings of a session that has shown a new secret since.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use playhead_catalog::{Lesson, ProjectCatalog, RecordingRow, SessionCatalog, ThreadCatalog, ThreadRow};
use playhead_consumer::{Failure, WORKING_COPIES};
use playhead_lake::Lake;
use playhead_log::Payload;
use playhead_model::{Discussion, Recording, Report, Topic};
use playhead_producer::{Producer, Write};
use playhead_redact::{Clean, Engine, Screen, Surroundings};
use playhead_runtime::{Budget, compute};

use crate::{FAILED, engine_of, of_lake, of_producer, session::Session, store_thread};

/// Also bounds how far this runs ahead of the indexer.
const ROUND: usize = 64;
/// Few, so that new uploads keep most of the processor.
const AT_ONCE: usize = 2;
/// As many as the assembler cuts at once, since no read shows these meanwhile.
const WITHHELD_AT_ONCE: usize = 16;

pub struct Reredactor {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub sessions: SessionCatalog,
    pub producer: Producer,
    pub lake: Lake,
    pub memory: Budget,
}

enum Outcome {
    Unchanged(Report),
    Changed { payload: Payload, names: BTreeSet<String>, shows_less: bool },
}

impl Reredactor {
    /// Returns once nothing waits. It is safe to cancel.
    pub async fn catch_up(&self) -> Result<(), Failure> {
        while self.round().await? {}
        Ok(())
    }

    /// Says whether there was work.
    async fn round(&self) -> Result<bool, Failure> {
        let backlog = self.producer.pipeline.backlog(ROUND).await?;
        let has_work = !backlog.threads.is_empty() || !backlog.recordings.is_empty() || !backlog.withheld.is_empty();
        let mut outcome = Ok(has_work);
        for (thread, version) in backlog.threads {
            outcome = self.thread(thread, version).await.and(outcome);
        }
        // What a session knows goes by the rules of the current policy.
        let at_once = if backlog.withheld.is_empty() { AT_ONCE } else { WITHHELD_AT_ONCE };
        let withheld = backlog.withheld.into_iter().map(|row| (row, None));
        let all: Vec<_> = withheld.chain(backlog.recordings.into_iter().map(|(row, it)| (row, Some(it)))).collect();
        let mut recordings =
            stream::iter(all).map(|(row, version)| self.recording_or_note(row, version)).buffer_unordered(at_once);
        while let Some(one) = recordings.next().await {
            outcome = one.and(outcome);
        }
        outcome
    }

    /// A thread that has changed meanwhile comes again in the next round.
    async fn thread(&self, thread: ThreadRow, version: u32) -> Result<(), Failure> {
        let engine = engine_of(&self.projects, thread.project_id, Some(version)).await?;
        let old = self.threads.text_of(thread).await?;
        let discussion = old.discussion.clone();
        let new = compute(move || engine.sanitize_discussion(discussion, &[]))
            .await
            .map_err(|_| FAILED)?
            .map_err(|_| FAILED)?;
        Ok(self.threads.replace_thread_text(&old, &new, Some(version)).await.map(drop)?)
    }

    async fn recording_or_note(&self, row: RecordingRow, version: Option<u32>) -> Result<(), Failure> {
        match self.recording(&row, version).await {
            Err(Failure::Recording(reason)) => {
                tracing::warn!(recording = %row.id, %reason, "cannot redact a recording again");
                Ok(self.producer.pipeline.note_apply_failed(&row).await?)
            }
            outcome => outcome,
        }
    }

    async fn recording(&self, row: &RecordingRow, version: Option<u32>) -> Result<(), Failure> {
        let _memory = self.memory.reserve(row.payload_bytes * WORKING_COPIES).await;
        let engine = engine_of(&self.projects, row.project_id, version).await?;
        let (recording, earlier) = self.lake.recording(row).await.map_err(of_lake)?;
        let thread = self.threads.text_around(row.id).await?;
        let (discussion, session) = (thread.discussion.clone(), Session::of(&self.sessions, &thread).await?);
        let work = compute(move || redact(&engine, &recording, &earlier, discussion, session));
        let (outcome, discussion, lesson) = work.await.map_err(|_| FAILED)??;
        // A field that is now known to be secret gives its values away. This comes before they are gone.
        let knowledge = match &lesson {
            Some(lesson) => self.sessions.learn(lesson).await?,
            None => Some(0),
        };
        // Another has taught the session something meanwhile, so this comes again in the next round.
        let Some(knowledge) = knowledge else { return Ok(()) };
        store_thread(&self.threads, &thread, &discussion).await?;
        match outcome {
            Outcome::Unchanged(report) => Ok(self.producer.pipeline.commit_unchanged(row, &report, knowledge).await?),
            Outcome::Changed { payload, names, shows_less } => {
                let people = &self.threads.people(thread.thread, &names);
                let write = Write {
                    writer: "reredaction",
                    topic: Topic::Clean,
                    project: row.project_id,
                    recording: row.id,
                    payload: &payload,
                };
                let commit = |next| async move {
                    Ok(self
                        .producer
                        .pipeline
                        .commit_replacement(row, &next, people, shows_less, knowledge)
                        .await?
                        .into())
                };
                self.producer.write::<(), _>(write, commit).await.map(drop).map_err(of_producer)
            }
        }
    }
}

fn redact(
    engine: &Engine,
    recording: &Recording,
    earlier: &Report,
    discussion: Discussion,
    mut session: Session,
) -> Result<(Outcome, Clean<Discussion>, Option<Lesson>), Failure> {
    let (mut names, mut copy) = (BTreeSet::new(), recording.clone());
    let known = session.knowledge_for(&mut copy)?;
    let surroundings = Surroundings { earlier: Some(earlier), people: Some(&mut names), session: known };
    let (sanitized, discussion) = engine.sanitize_beside(copy, surroundings, discussion).map_err(|_| FAILED)?;
    let lesson = session.lesson().map_err(|_| FAILED)?;
    if sanitized.recording() == recording {
        return Ok((Outcome::Unchanged(sanitized.report().clone()), discussion, lesson));
    }
    let shows_less =
        Screen::of(sanitized.recording(), sanitized.report()).shows_less_than(&Screen::of(recording, earlier));
    Ok((Outcome::Changed { payload: Payload::clean(&sanitized), names, shows_less }, discussion, lesson))
}
