//! Runs an applied policy over the threads and recordings that have passed only an earlier one, or older detectors.
//! It does the same for the recordings of a session that has shown a new secret since.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, stream};
use playhead_catalog::{Lesson, ProjectCatalog, RecordingRow, SessionCatalog, ThreadCatalog, ThreadRow};
use playhead_consumer::{Failure, WORKING_COPIES};
use playhead_lake::Lake;
use playhead_log::Payload;
use playhead_model::{Attempt, Discussion, Recording, Report, Topic, limits::MIB};
use playhead_producer::{Producer, Write};
use playhead_redact::{Clean, Engine, Imprint, Screen, Surroundings};
use playhead_runtime::{Budget, compute};

use crate::{FAILED, Imprints, engine_of, imprints::Passed, of_lake, of_producer, session::Session, store_thread};

/// Also bounds how far this runs ahead of the indexer.
const ROUND: usize = 256;
/// Few, so that new uploads keep most of the processor.
const AT_ONCE: usize = 2;
/// More, since no read shows these meanwhile.
const WITHHELD_AT_ONCE: usize = 8;
/// Of the sessions that are checked together.
const KNOWLEDGE_BYTES: usize = 4 * MIB;

pub struct Reredactor {
    pub projects: ProjectCatalog,
    pub threads: ThreadCatalog,
    pub sessions: SessionCatalog,
    pub producer: Producer,
    pub lake: Lake,
    pub imprints: Imprints,
    pub memory: Budget,
}

struct Reading {
    outcome: Outcome,
    discussion: Clean<Discussion>,
    lesson: Option<Lesson>,
    imprint: Option<(Passed, Imprint)>,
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
        let withheld = self.release_the_unaffected(backlog.withheld).await?;
        let at_once = if withheld.is_empty() { AT_ONCE } else { WITHHELD_AT_ONCE };
        let withheld = withheld.into_iter().map(|row| (row, None));
        let all: Vec<_> = withheld.chain(backlog.recordings.into_iter().map(|(row, it)| (row, Some(it)))).collect();
        let mut recordings =
            stream::iter(all).map(|(row, version)| self.recording_or_note(row, version)).buffer_unordered(at_once);
        while let Some(one) = recordings.next().await {
            outcome = one.and(outcome);
        }
        outcome
    }

    /// Gives the others, which must be read again.
    async fn release_the_unaffected(&self, withheld: Vec<RecordingRow>) -> Result<Vec<RecordingRow>, Failure> {
        let mut by_session = BTreeMap::<_, Vec<_>>::new();
        withheld.into_iter().for_each(|row| by_session.entry((row.project_id, row.thread_id)).or_default().push(row));
        let (mut known, mut others, mut bytes) = (Vec::new(), Vec::new(), 0);
        for ((project, thread), rows) in by_session {
            // The rest come again in the next round.
            if bytes > KNOWLEDGE_BYTES {
                break;
            }
            match (engine_of(&self.projects, project, None).await, Session::of_thread(&self.sessions, thread).await) {
                (Ok(engine), Ok(session)) => {
                    bytes += session.bytes();
                    known.push((engine, session, rows));
                }
                // Reading them again meets the failure too, and knows what to do about it.
                _ => others.extend(rows),
            }
        }
        if known.is_empty() {
            return Ok(to_read_again(others));
        }
        // As one job, since each job waits its turn behind whole recordings.
        let imprints = self.imprints.clone();
        let sift = move || {
            let mut unaffected = Vec::new();
            for (engine, session, rows) in known {
                let now = session.into_knowledge(&engine).ok().flatten();
                for row in rows {
                    match &now {
                        Some((knowledge, version, now))
                            if imprints.passes(row.attempt_id, *now, &engine, knowledge) =>
                        {
                            unaffected.push((row, *version));
                        }
                        _ => others.push(row),
                    }
                }
            }
            (unaffected, others)
        };
        let (mut unaffected, others) = compute(sift).await.map_err(|_| FAILED)?;
        if !unaffected.is_empty() {
            self.producer.pipeline.release(&mut unaffected).await?;
        }
        metrics::counter!("playhead_rechecks_total", "by" => "imprint").increment(unaffected.len() as u64);
        Ok(to_read_again(others))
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
        // Its rows then hold names that its events do not, and only new rows have them pass the policy.
        let needs_new_rows = version.is_some() && self.producer.pipeline.has_mapped_stacks(row.id).await?;
        let work = compute(move || redact(&engine, (&recording, &earlier), discussion, session, needs_new_rows));
        let Reading { outcome, discussion, lesson, imprint } = work.await.map_err(|_| FAILED)??;
        // A field that is now known to be secret gives its values away. This comes before they are gone.
        let knowledge = match &lesson {
            Some(lesson) => self.sessions.learn(lesson).await?,
            None => Some(0),
        };
        // Another has taught the session something meanwhile, so this comes again in the next round.
        let Some(knowledge) = knowledge else { return Ok(()) };
        store_thread(&self.threads, &thread, &discussion).await?;
        let keep_imprint = |attempt| imprint.iter().for_each(|(passed, it)| self.imprints.keep(attempt, *passed, it));
        match outcome {
            Outcome::Unchanged(report) => {
                keep_imprint(row.attempt_id);
                Ok(self.producer.pipeline.commit_unchanged(row, &report, knowledge).await?)
            }
            Outcome::Changed { payload, names, shows_less } => {
                let people = &self.threads.people(thread.thread, &names);
                let write = Write {
                    writer: "reredaction",
                    topic: Topic::Clean,
                    project: row.project_id,
                    recording: row.id,
                    payload: &payload,
                };
                let commit = |next: Attempt| async move {
                    keep_imprint(next.id);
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
    (recording, earlier): (&Recording, &Report),
    discussion: Discussion,
    mut session: Session,
    needs_new_rows: bool,
) -> Result<Reading, Failure> {
    let (mut names, mut copy) = (BTreeSet::new(), recording.clone());
    let known = session.knowledge_for(&mut copy)?;
    let surroundings = Surroundings { earlier: Some(earlier), people: Some(&mut names), session: known };
    let (sanitized, discussion) = engine.sanitize_beside(copy, surroundings, discussion).map_err(|_| FAILED)?;
    let (lesson, imprint) = (session.lesson().map_err(|_| FAILED)?, session.take_imprint(engine));
    if sanitized.recording() == recording && !needs_new_rows {
        return Ok(Reading { outcome: Outcome::Unchanged(sanitized.report().clone()), discussion, lesson, imprint });
    }
    let shows_less =
        Screen::of(sanitized.recording(), sanitized.report()).shows_less_than(&Screen::of(recording, earlier));
    let outcome = Outcome::Changed { payload: Payload::clean(&sanitized), names, shows_less };
    Ok(Reading { outcome, discussion, lesson, imprint })
}

fn to_read_again(rows: Vec<RecordingRow>) -> Vec<RecordingRow> {
    metrics::counter!("playhead_rechecks_total", "by" => "reading").increment(rows.len() as u64);
    rows
}
