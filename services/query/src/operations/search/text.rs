//! Looks for a text in recordings' events, in what was written on their threads, and on their pages.

use std::collections::{BTreeMap, BTreeSet};

use playhead_catalog::{RecordingRow, Sieve, ThreadFilter};
use playhead_contract::{
    Code, Operation,
    operations::{
        ThreadsGet,
        search::{Hit, HitPlace},
    },
};
use playhead_gateway::{ApiError, Caller, Result};
use playhead_insights::facts::{self, Sighted, snippet};
use playhead_lake::Likely;
use playhead_model::{Event, FileId, Projects, RecordingId, Text, ThreadContent, ThreadId, Window, json::Tape};
use playhead_runtime::compute;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{Candidate, Hits, conditions};
use crate::operations::QueryService;

const MOST_SIEVED_THREADS: usize = 1000;

/// A thread, and for a comment on a frame, that frame's recording.
type Written = (ThreadId, Option<RecordingId>);

/// What a recording's replay events tell of the text, each by itself.
#[derive(Deserialize)]
struct Sighting {
    recording_id: RecordingId,
    /// The first that shows it whole.
    seq: Option<usize>,
    /// The highest [`Sighted`].
    sight: i8,
}

impl QueryService {
    /// Keeps those that have the text. Once it has more than it `needs`, or no more time, it drops the rest, and gives
    /// the last that it has looked at.
    pub(super) async fn keep_with_text(
        &self,
        caller: &Caller,
        group: &mut Vec<Candidate>,
        text: &str,
        (needs, deadline): (usize, Instant),
    ) -> Result<Option<RecordingId>> {
        let rows: Vec<_> = group.drain(..).map(|(row, _)| row).collect();
        let mut hits = self.written_about(caller, &rows, text).await?;
        let all: Vec<_> = rows.iter().map(|row| row.id).collect();
        let Likely { in_diagnostics, mut on_pages, never_joined } = self.lake.likely_to_have(text, &all).await?;
        hits.extend(self.matching(caller, in_diagnostics, &conditions::by_text(text)).await?);
        on_pages.retain(|id| !hits.contains_key(id));
        let sightings = self.sightings(caller, on_pages, &never_joined, text).await?;
        let mut rows = rows.into_iter().peekable();
        while let Some(row) = rows.next() {
            let (id, sighting) = (row.id, sightings.get(&row.id));
            let hit = match sighting {
                Some(seq) => self.hit_on_page(caller, &row, *seq, text).await?,
                None => hits.remove(&id).flatten(),
            };
            group.extend(hit.map(|hit| (row, Some(hit))));
            if rows.peek().is_some() && (group.len() > needs || sighting.is_some() && Instant::now() >= deadline) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Rules out the recordings whose rows lie in `files_without` the text. `None` if that would spare little.
    pub(super) async fn sieve(
        &self,
        caller: &Caller,
        projects: &Projects,
        text: &str,
        files_without: Vec<FileId>,
    ) -> Result<Option<Sieve>> {
        if files_without.is_empty() {
            return Ok(None);
        }
        let mut threads = BTreeSet::new();
        let filter = ThreadFilter { projects: projects.clone(), draft: None, subject: None, ids: None };
        let note = |(thread, _): Written, _: Hit| {
            if threads.len() <= MOST_SIEVED_THREADS {
                threads.insert(thread);
            }
        };
        self.each_written(caller, &filter, text, note).await?;
        let sieve = Sieve { except_files: files_without, threads: Vec::from_iter(threads) };
        Ok(Some(sieve).filter(|it| it.threads.len() <= MOST_SIEVED_THREADS))
    }

    /// Shows each comment and reply that has the text, if the caller may read those.
    async fn each_written(
        &self,
        caller: &Caller,
        filter: &ThreadFilter,
        text: &str,
        mut visit: impl FnMut(Written, Hit) + Send,
    ) -> Result<()> {
        if !caller.holds(ThreadsGet::SPEC.name) {
            return Ok(());
        }
        let mut look = |on, place, words: &str, at_ms| {
            snippet(words, text).into_iter().for_each(|snippet| visit(on, Hit { place, snippet, at_ms, seq: None }));
        };
        let in_points = |thread, content: ThreadContent| {
            for point in content.points() {
                let (recording, at_ms) = point.frame.map(|frame| (frame.recording_id, frame.at_ms)).unzip();
                look((thread, recording), HitPlace::Comment, &point.body, at_ms);
            }
        };
        self.threads.each_content(filter, text, in_points).await?;
        let in_reply = |thread, reply: Text| look((thread, None), HitPlace::Reply, &reply.to_str(), None);
        Ok(self.threads.each_reply(filter, text, in_reply).await?)
    }

    /// A comment on a frame counts for that frame's recording, and all else for each recording of its thread.
    async fn written_about(&self, caller: &Caller, rows: &[RecordingRow], text: &str) -> Result<Hits> {
        let ids = Some(rows.iter().map(|row| row.thread_id).collect());
        let filter = ThreadFilter { projects: caller.projects().clone(), draft: None, subject: None, ids };
        let mut found = BTreeMap::<Written, Hit>::new();
        self.each_written(caller, &filter, text, |on, hit| _ = found.entry(on).or_insert(hit)).await?;
        let hit_of =
            |row: &RecordingRow| found.get(&(row.thread_id, Some(row.id))).or(found.get(&(row.thread_id, None)));
        Ok(rows.iter().filter_map(|row| Some((row.id, Some(hit_of(row)?.clone())))).collect())
    }

    /// Those whose pages may have shown the text.
    async fn sightings(
        &self,
        caller: &Caller,
        ids: BTreeSet<RecordingId>,
        never_joined: &BTreeSet<RecordingId>,
        text: &str,
    ) -> Result<BTreeMap<RecordingId, Option<usize>>> {
        let query = format!(
            "SELECT recording_id, min(seq) FILTER (WHERE sighted = {}) AS seq, max(sighted) AS sight
             FROM (SELECT recording_id, seq, page_sight(data, $1) AS sighted FROM events WHERE type = 'replay')
             GROUP BY recording_id HAVING max(sighted) > {}",
            Sighted::Yes as i8,
            Sighted::No as i8
        );
        let rows: Vec<Sighting> = self.ask_about(caller, ids, query, &[json!(text)]).await?;
        let is_open = |row: &Sighting| row.sight > Sighted::IfJoined as i8 || !never_joined.contains(&row.recording_id);
        Ok(rows.into_iter().filter(is_open).map(|row| (row.recording_id, row.seq)).collect())
    }

    /// Without the `seq` of an event that shows the text whole, it takes the whole page to tell.
    async fn hit_on_page(
        &self,
        caller: &Caller,
        row: &RecordingRow,
        seq: Option<usize>,
        text: &str,
    ) -> Result<Option<Hit>> {
        // The events, and the page that is made of them.
        caller.reserve(3 * row.payload_bytes).await?;
        let wanted = text.to_owned();
        let hit = move |event: &Event, words: &str| {
            let snippet = snippet(words, &wanted).unwrap_or(wanted);
            Hit { place: HitPlace::Page, snippet, at_ms: Some(event.at_ms), seq: Some(event.seq) }
        };
        let found = async {
            let Some(seq) = seq else {
                let (recording, text) = (self.lake.recording(row).await?.0, text.to_owned());
                return Ok(compute(move || {
                    facts::first_shown(&recording, &text).map(|(event, words)| hit(event, &words))
                })
                .await?);
            };
            let event = self.lake.events(row, Window::default(), seq..seq + 1).await?.events.pop();
            let words = |event: &Event| facts::page_text(event.data.as_str(), &mut Tape::default()).unwrap_or_default();
            Ok::<_, ApiError>(compute(move || event.map(|event| hit(&event, &words(&event)))).await?)
        };
        match found.await {
            // It was erased a moment ago.
            Err(error) if error.code == Code::NotFound => Ok(None),
            found => found,
        }
    }
}
