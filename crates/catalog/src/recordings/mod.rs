//! Reading what the catalog knows of recordings.

pub(crate) mod changes;
pub(crate) mod journal;
pub(crate) mod overviews;
pub(crate) mod query_view;
pub(crate) mod runs;
pub(crate) mod waking;

pub use journal::JournalEntry;
pub use overviews::{OutlineHead, Overview};
pub use query_view::{Narrowing, QueryView, ScannedFile};
pub use runs::{PlanHashes, RunRow, StartedRun};
pub use waking::Changes;

use playhead_keys::KeyedHash;
use playhead_model::{
    AttemptId, FileId, Json, Outline, ProjectId, Projects, RecordingId, Rejection, Report, State, ThreadId, Timestamp,
};

use crate::{
    Catalog, Refusal, Result,
    db::{Connection, Row, in_ids, in_projects, sql},
    erasure::Kind,
};

/// As [`RecordingRow::read`] gives it.
pub(crate) const SHOWN_STATE: &str =
    "CASE WHEN state = 'indexed' AND knowledge_due > 0 THEN 'sanitized' ELSE state END";

#[derive(Clone)]
pub struct RecordingCatalog {
    pub(crate) catalog: Catalog,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RecordingRow {
    pub id: RecordingId,
    pub project_id: ProjectId,
    pub thread_id: ThreadId,
    pub session_id: Option<String>,
    pub state: State,
    pub rejection: Option<Rejection>,
    /// The attempt that counts: a raw one while the recording is pending, a clean one afterwards.
    pub attempt_id: AttemptId,
    pub outline: Outline,
    pub user_agent: Option<String>,
    pub event_count: u32,
    pub payload_bytes: usize,
    pub created_at: Timestamp,
}

/// Known once a recording is indexed.
#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub environment: Json,
    pub report: Report,
}

/// A page of recordings, newest first.
pub struct Listing {
    pub projects: Projects,
    pub thread: Option<ThreadId>,
    /// The last recording of the page before.
    pub after: Option<RecordingId>,
    pub limit: usize,
}

/// What a search asks of the catalog.
#[derive(Default)]
pub struct Criteria {
    /// One subject has another hash in each project.
    pub subject: Option<Vec<KeyedHash>>,
    pub state: Option<State>,
    /// A recording whose start the catalog does not know passes these two.
    pub started_from: Option<Timestamp>,
    pub started_before: Option<Timestamp>,
    pub sieve: Option<Sieve>,
}

/// Passes the recordings that have rows in any other live file, and all those on these threads.
///
/// It names the files that are ruled out, so that no merge or upload since can hide a recording.
pub struct Sieve {
    pub except_files: Vec<FileId>,
    pub threads: Vec<ThreadId>,
}

impl Sieve {
    fn condition(&self, permitted: &str) -> String {
        let is_ruled_out = in_ids("id", self.except_files.iter().copied());
        let on_threads = in_ids("thread_id", self.threads.iter().copied());
        format!(
            "id IN (SELECT recording_id FROM file_rows
                    WHERE file_id IN (SELECT id FROM files WHERE {permitted} AND state = 'live' AND NOT ({is_ruled_out}))
                UNION SELECT id FROM recordings WHERE {on_threads})"
        )
    }
}

impl RecordingRow {
    /// One that has yet to pass what its session has shown since is on its way again, to every reader.
    pub(crate) fn read(row: &Row) -> Result<Self> {
        let mut recording = Self::as_stored(row)?;
        if row.get::<u64>("knowledge_due")? > 0 {
            playhead_redact::withhold(&mut recording.outline);
            recording.user_agent = None;
            recording.state = if recording.state == State::Indexed { State::Sanitized } else { recording.state };
        }
        Ok(recording)
    }

    pub(crate) fn as_stored(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            thread_id: row.get("thread_id")?,
            session_id: row.optional("session_id")?,
            state: row.get("state")?,
            rejection: row.optional("rejection")?,
            attempt_id: row.get("attempt_id")?,
            outline: row.json("outline")?,
            user_agent: row.optional("user_agent")?,
            event_count: row.get("event_count")?,
            payload_bytes: row.get("payload_bytes")?,
            created_at: row.get("created_at")?,
        })
    }

    pub(crate) async fn load(connection: &mut Connection, id: RecordingId) -> Result<Self> {
        let recording = sql!("SELECT * FROM recordings WHERE id = $1", id).optional(connection, Self::read).await?;
        Ok(recording.ok_or(Refusal::NotFound("recording"))?)
    }
}

impl RecordingCatalog {
    /// One that is past its period is missing here, and in every list, before it is swept.
    pub async fn get(&self, id: RecordingId, among: &Projects) -> Result<RecordingRow> {
        let current = Kind::Recording.is_current("$2");
        let query = sql!("SELECT * FROM recordings WHERE id = $1 AND {current}", id, self.catalog.clock.now());
        let recording = query.optional(self.catalog.db.reader(), RecordingRow::read).await?;
        Ok(recording.filter(|it| among.contains(it.project_id)).ok_or(Refusal::NotFound("recording"))?)
    }

    pub async fn list(&self, listing: &Listing, criteria: &Criteria) -> Result<Vec<RecordingRow>> {
        let (before_time, before_id) = self.place_after(listing).await?;
        let permitted = in_projects("project_id", &listing.projects);
        let of_thread = if listing.thread.is_some() { "thread_id = $1" } else { "$1 IS NULL" };
        let current = Kind::Recording.is_current("$5");
        let hashes = criteria.subject.as_deref().unwrap_or_default();
        let places: String = (9..).zip(hashes).map(|(place, _)| format!("${place}, ")).collect();
        let is_theirs = Kind::Recording.is_of(&format!("({places}'')"));
        let of_subject = match criteria.subject {
            Some(_) => &format!(
                "thread_id IN (SELECT thread_id FROM thread_subjects WHERE subject_hash IN ({places}'')) AND {is_theirs}"
            ),
            None => "1 = 1",
        };
        // Spelt out, so that the index of the few rejected ones is used.
        let if_rejected = if criteria.state == Some(State::Rejected) { "AND state = 'rejected'" } else { "" };
        let is_sifted = criteria.sieve.as_ref().map_or_else(|| "1 = 1".into(), |sieve| sieve.condition(&permitted));
        let query = sql!(
            "SELECT * FROM recordings WHERE {permitted} AND {of_thread} AND {current} AND (created_at, id) < ($2, $3)
             {if_rejected} AND coalesce($6, {SHOWN_STATE}) = {SHOWN_STATE}
             AND (started_at IS NULL OR started_at >= $7 AND started_at < $8)
             AND {of_subject} AND {is_sifted} ORDER BY created_at DESC, id DESC LIMIT $4",
            listing.thread,
            before_time,
            before_id,
            listing.limit,
            self.catalog.clock.now(),
            criteria.state,
            criteria.started_from.unwrap_or(Timestamp(i64::MIN)),
            criteria.started_before.unwrap_or(Timestamp(i64::MAX))
        );
        let query = if criteria.sieve.is_some() { query.uncached() } else { query };
        hashes
            .iter()
            .fold(query, |query, hash| query.bind(hash))
            .all(self.catalog.db.reader(), RecordingRow::read)
            .await
    }

    /// The indexed ones that have one of these ids, or are on one of these threads.
    pub async fn indexed_among(
        &self,
        projects: &Projects,
        ids: Vec<RecordingId>,
        threads: Vec<ThreadId>,
    ) -> Result<Vec<RecordingRow>> {
        let permitted = in_projects("project_id", projects);
        let current = Kind::Recording.is_current("$1");
        let named = in_ids("id", ids);
        let on_threads = in_ids("thread_id", threads);
        let query = sql!(
            "SELECT * FROM recordings WHERE ({named} OR {on_threads}) AND {permitted} AND {current}
             AND state = 'indexed' AND knowledge_due = 0 ORDER BY created_at DESC, id DESC",
            self.catalog.clock.now()
        );
        query.uncached().all(self.catalog.db.reader(), RecordingRow::read).await
    }

    /// The time and the id that a page's recordings come before.
    pub(super) async fn place_after(&self, listing: &Listing) -> Result<(Timestamp, String)> {
        Ok(match listing.after {
            Some(id) => (self.accepted_at(id, &listing.projects).await?, id.to_string()),
            None => (Timestamp(i64::MAX), String::new()),
        })
    }

    /// From the journal, so that a list can go on after a recording that has been erased since.
    async fn accepted_at(&self, id: RecordingId, among: &Projects) -> Result<Timestamp> {
        let permitted = in_projects("project_id", among);
        let query = sql!(
            "SELECT coalesce((SELECT created_at FROM recordings WHERE id = $1 AND {permitted}),
                (SELECT min(created_at) FROM journal WHERE recording_id = $1 AND {permitted})) AS accepted_at",
            id
        );
        Ok(query
            .one(self.catalog.db.reader(), |row| row.optional("accepted_at"))
            .await?
            .ok_or(Refusal::NotFound("recording"))?)
    }

    pub async fn details(&self, id: RecordingId) -> Result<Details> {
        let details = sql!("SELECT environment, report FROM recording_details WHERE recording_id = $1", id)
            .optional(self.catalog.db.reader(), |row| {
                Ok(Details { environment: row.get("environment")?, report: row.json("report")? })
            })
            .await?;
        Ok(details.ok_or(Refusal::NotFound("recording"))?)
    }

    /// How many recordings, of those accepted by `until`, are not yet indexed or rejected.
    pub async fn count_in_flight(&self, until: Timestamp) -> Result<u64> {
        sql!("SELECT count(*) AS n FROM recordings WHERE state IN ('pending', 'sanitized') AND created_at <= $1", until)
            .one(self.catalog.db.reader(), |row| row.get("n"))
            .await
    }
}
