//! Sessions as readers see them. Their words come from their recordings, so redaction and erasure reach no second copy.

use std::collections::HashSet;

use playhead_keys::KeyedHash;
use playhead_model::{Json, ProjectId, Projects, Tags, ThreadId, Timestamp, json, session::Indexes};

use super::{ending::idle_before, has_key};
use crate::{
    Error, OutlineHead, RecordingRow, Refusal, Result, SessionCatalog, TabProgress,
    db::{Connection, Row, Statement, in_ids, in_projects, sql},
    erasure::{Kind, project_of_erased},
};

#[derive(Clone, PartialEq)]
pub struct SessionRow {
    pub thread_id: ThreadId,
    pub project_id: ProjectId,
    pub session_id: String,
    pub subject_hash: Option<String>,
    pub is_running: bool,
    pub is_listed: bool,
    pub created_at: Timestamp,
    /// From its first event to its last that has been cut.
    pub span: Option<(Timestamp, Timestamp)>,
    /// These three are of the recordings that can be read.
    pub url: Option<String>,
    pub tags: Tags,
    pub user_agent: Option<String>,
    pub tab_count: usize,
    pub recording_count: usize,
    pub event_count: u64,
}

pub struct SessionView {
    pub row: SessionRow,
    pub tabs: Vec<(String, Indexes)>,
    /// By their starts.
    pub parts: Vec<SessionPart>,
}

pub struct SessionPart {
    pub recording: RecordingRow,
    pub tab_id: String,
    pub indexes: [u32; 2],
    pub has_page: bool,
}

/// A page of sessions, newest first.
pub struct SessionFilter {
    pub projects: Projects,
    /// One person's hash in each of the projects.
    pub subject: Option<Vec<KeyedHash>>,
    /// When the last of the page before was created, and its thread.
    pub after: Option<(Timestamp, ThreadId)>,
    pub limit: usize,
}

/// A session whose rows are being read. Only two of its outlines are parsed.
struct Summing {
    row: SessionRow,
    tabs: HashSet<String>,
    first: Option<Json>,
    newest: Option<(Timestamp, Json)>,
}

/// A condition on the session `s` at the time `$1`: it still runs, or has something left to show.
pub(crate) fn is_shown() -> String {
    let current = Kind::Recording.is_current("$1");
    format!("({} OR EXISTS (SELECT 1 FROM recordings WHERE thread_id = s.id AND {current}))", has_key("s.id"))
}

/// Each session that `rest` leaves of `recorded_sessions s`, once for each of its recordings. `$1` is the time.
pub(crate) fn select(rest: &str, now: Timestamp) -> Statement {
    let current = Kind::Recording.is_current("$1");
    sql!(
        "SELECT s.id, s.project_id, s.created_at, s.heard_at, t.session_id, t.subject_hash, t.is_listed,
            recordings.tab_id, recordings.started_at, recordings.ended_at, recordings.event_count, recordings.user_agent,
            recordings.created_at AS cut_at,
            CASE WHEN recordings.state = 'indexed' AND recordings.knowledge_due = 0 THEN recordings.outline END AS outline
         FROM (SELECT * FROM recorded_sessions s WHERE {rest}) AS s JOIN threads t ON t.id = s.id
            LEFT JOIN recordings ON recordings.thread_id = s.id AND recordings.tab_id IS NOT NULL AND {current}
         ORDER BY s.created_at DESC, s.id DESC, recordings.started_at, recordings.first_index",
        now
    )
}

/// Stops if `take` gives false.
pub(crate) async fn each(
    query: Statement,
    connection: &mut Connection,
    now: Timestamp,
    mut take: impl FnMut(SessionRow) -> bool + Send,
) -> Result<()> {
    let mut open = None::<Summing>;
    let add = |row: &Row| {
        let id: ThreadId = row.get("id")?;
        if let Some(whole) = open.take_if(|it| it.row.thread_id != id)
            && !take(whole.finish()?)
        {
            return Ok(false);
        }
        match &mut open {
            Some(summing) => summing,
            none => none.insert(Summing::begin(row, now)?),
        }
        .add(row)
        .map(|()| true)
    };
    query.each(connection, add).await?;
    open.map(Summing::finish).transpose().map(|last| _ = last.map(take))
}

impl SessionCatalog {
    /// Also of one that is erased. One whose id had to be replaced goes by either.
    pub async fn find(&self, project: ProjectId, session_id: &str) -> Result<ThreadId> {
        let mut tx = self.catalog.db.read().await?;
        for id in std::iter::once(self.catalog.hashes.session(project, session_id)).chain(session_id.parse()) {
            let stored = sql!("SELECT project_id FROM recorded_sessions WHERE id = $1", id);
            let its = match stored.optional(&mut *tx, |row| row.get("project_id")).await? {
                Some(its) => Some(its),
                None => project_of_erased(&mut tx, Kind::Thread, &id.to_string()).await?,
            };
            if its == Some(project) {
                return Ok(id);
            }
        }
        Err(Refusal::NotFound("session").into())
    }

    pub async fn list(&self, filter: &SessionFilter) -> Result<Vec<SessionRow>> {
        let now = self.catalog.clock.now();
        let mut tx = self.catalog.db.read().await?;
        let permitted = in_projects("s.project_id", &filter.projects);
        let of_subject = filter.subject.as_ref().map_or("1 = 1".into(), |hashes| {
            let named = in_ids("subject_hash", hashes.iter().cloned());
            format!("s.id IN (SELECT thread_id FROM thread_subjects WHERE {named})")
        });
        let rest = format!(
            "{permitted} AND {of_subject} AND (s.created_at, s.id) < ($2, $3) AND {}
             ORDER BY s.created_at DESC, s.id DESC LIMIT $4",
            is_shown()
        );
        let (before, after) =
            filter.after.map_or((Timestamp(i64::MAX), String::new()), |(at, id)| (at, id.to_string()));
        all(select(&rest, now).bind(&before).bind(&after).bind(&filter.limit), &mut tx, now).await
    }

    /// Fails unless it is a session of these projects.
    pub async fn check(&self, thread: ThreadId, among: &Projects) -> Result<()> {
        let permitted = in_projects("project_id", among);
        let query = sql!("SELECT id FROM recorded_sessions WHERE id = $1 AND {permitted}", thread);
        Ok(query.optional(self.catalog.db.reader(), |_| Ok(())).await?.ok_or(Refusal::NotFound("session"))?)
    }

    pub async fn view(&self, thread: ThreadId, among: &Projects) -> Result<SessionView> {
        let now = self.catalog.clock.now();
        let mut tx = self.catalog.db.read().await?;
        let row = all(select("s.id = $2", now).bind(&thread), &mut tx, now).await?.pop();
        let row = row.filter(|it| among.contains(it.project_id)).ok_or(Refusal::NotFound("session"))?;
        let tabs = sql!("SELECT tab_id, progress FROM session_tabs WHERE thread_id = $1 ORDER BY tab_id", thread);
        let tabs =
            tabs.all(&mut *tx, |row| Ok((row.get("tab_id")?, row.json::<TabProgress>("progress")?.taken))).await?;
        let current = Kind::Recording.is_current("$2");
        let parts = sql!(
            "SELECT * FROM recordings WHERE thread_id = $1 AND tab_id IS NOT NULL AND {current}
             ORDER BY started_at, first_index",
            thread,
            now
        );
        let read = |row: &Row| {
            Ok(SessionPart {
                recording: RecordingRow::read(row)?,
                tab_id: row.get("tab_id")?,
                indexes: [row.get("first_index")?, row.get("last_index")?],
                has_page: row.get::<u32>("has_page")? == 1,
            })
        };
        Ok(SessionView { row, tabs, parts: parts.all(&mut *tx, read).await? })
    }
}

async fn all(query: Statement, connection: &mut Connection, now: Timestamp) -> Result<Vec<SessionRow>> {
    let mut rows = Vec::new();
    let keep = |row| {
        rows.push(row);
        true
    };
    each(query, connection, now, keep).await.map(|()| rows)
}

impl Summing {
    fn begin(row: &Row, now: Timestamp) -> Result<Self> {
        let row = SessionRow {
            thread_id: row.get("id")?,
            project_id: row.get("project_id")?,
            session_id: row.get("session_id")?,
            subject_hash: row.optional("subject_hash")?,
            is_running: row.get::<Timestamp>("heard_at")? >= idle_before(now),
            is_listed: row.get::<u32>("is_listed")? == 1,
            created_at: row.get("created_at")?,
            span: None,
            url: None,
            tags: Tags::default(),
            user_agent: None,
            tab_count: 0,
            recording_count: 0,
            event_count: 0,
        };
        Ok(Self { row, tabs: HashSet::new(), first: None, newest: None })
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        let Some(tab) = row.optional("tab_id")? else { return Ok(()) };
        self.tabs.insert(tab);
        let (start, end): (Timestamp, Timestamp) = (row.get("started_at")?, row.get("ended_at")?);
        self.row.span = Some(self.row.span.map_or((start, end), |(first, last)| (first, last.max(end))));
        self.row.recording_count += 1;
        self.row.event_count += row.get::<u64>("event_count")?;
        if let Some(outline) = row.optional::<Json>("outline")? {
            self.row.user_agent = self.row.user_agent.take().or(row.optional("user_agent")?);
            self.first.get_or_insert_with(|| outline.clone());
            // Each cut has all the tags that were known by then.
            let cut_at = row.get("cut_at")?;
            if self.newest.as_ref().is_none_or(|(newest, _)| *newest <= cut_at) {
                self.newest = Some((cut_at, outline));
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<SessionRow> {
        let head = |it: Json| json::parse::<OutlineHead>(it.as_bytes()).map_err(|_| Error::Unreadable("outline"));
        let url = self.first.map(head).transpose()?.map(|it| it.url);
        let tags = self.newest.map(|(_, outline)| head(outline)).transpose()?.map(|it| it.tags).unwrap_or_default();
        Ok(SessionRow { url, tags, tab_count: self.tabs.len(), ..self.row })
    }
}
