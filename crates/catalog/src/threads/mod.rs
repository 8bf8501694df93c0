//! Threads, and the text on them.

mod mentions;
pub(crate) mod people;
pub(crate) mod points;
pub(crate) mod remarks;
pub(crate) mod view;

pub use people::People;
pub use remarks::{Remark, RemarkKind, ThreadText};
pub use view::{Awaited, ThreadView};

use std::ops::Range;

use playhead_keys::{Idempotency, KeyedHash};
use playhead_model::{
    Actor, DETECTOR_VERSION, Json, Origin, ProjectId, Projects, RemarkId, ThreadContent, ThreadId, Timestamp,
};
use playhead_redact::Clean;

use crate::{
    Catalog, Project, Refusal, Result,
    db::{Connection, Row, Transaction, in_ids, in_projects, sql},
    erasure::Kind,
    idempotency,
};

#[derive(Clone)]
pub struct ThreadCatalog {
    pub(crate) catalog: Catalog,
}

const NEWEST_FIRST: &str = "ORDER BY created_at DESC, id DESC";

#[derive(Clone, Debug, PartialEq)]
pub struct ThreadRow {
    pub id: ThreadId,
    pub project_id: ProjectId,
    pub revision: u32,
    pub origin: String,
    pub content: ThreadContent,
    pub author: Actor,
    pub last_actor: Actor,
    pub draft: bool,
    pub session_id: Option<String>,
    pub(crate) text_version: u32,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// What a new thread may come with.
#[derive(Default)]
pub struct ThreadExtras {
    pub draft: bool,
    pub subject: Option<KeyedHash>,
    pub packet: Option<Clean<Json>>,
}

/// What each addition to a thread states.
#[derive(Clone)]
pub struct ThreadWrite {
    pub thread: ThreadId,
    pub revision: Option<u32>,
    pub idempotency: Idempotency,
    pub actor: Actor,
    pub subject: Option<KeyedHash>,
}

impl ThreadRow {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            project_id: row.get("project_id")?,
            revision: row.get("revision")?,
            origin: row.get("origin")?,
            content: row.json("content")?,
            author: row.json("author")?,
            last_actor: row.json("last_actor")?,
            draft: row.get::<u32>("draft")? == 1,
            session_id: row.optional("session_id")?,
            text_version: row.get("text_version")?,
            created_at: row.get("created_at")?,
            updated_at: row.get("updated_at")?,
        })
    }

    pub(crate) async fn load(connection: &mut Connection, id: ThreadId) -> Result<Self> {
        let thread = sql!("SELECT * FROM threads WHERE id = $1", id).optional(connection, Self::read).await?;
        Ok(thread.ok_or(Refusal::NotFound("thread"))?)
    }
}

pub struct ThreadFilter {
    pub projects: Projects,
    pub draft: Option<bool>,
    /// One person's hash in each of the projects.
    pub subject: Option<Vec<KeyedHash>>,
    pub ids: Option<Vec<ThreadId>>,
}

impl ThreadFilter {
    /// What follows `FROM`. `$1` is `draft`.
    fn rows(&self) -> String {
        let permitted = in_projects("project_id", &self.projects);
        let mut rows = format!("threads WHERE {permitted} AND is_listed = 1 AND draft = coalesce($1, draft)");
        if let Some(hashes) = &self.subject {
            let named = in_ids("subject_hash", hashes.iter().cloned());
            rows += &format!(" AND id IN (SELECT thread_id FROM thread_subjects WHERE {named})");
        }
        if let Some(ids) = &self.ids {
            rows += &format!(" AND {}", in_ids("id", ids.iter().copied()));
        }
        rows
    }
}

impl ThreadCatalog {
    /// A retry gives the first thread, as it is now.
    pub async fn create(
        &self,
        project: &Project,
        origin: &Origin,
        content: &Clean<ThreadContent>,
        author: &Actor,
        idempotency: &Idempotency,
        extras: &ThreadExtras,
    ) -> Result<ThreadRow> {
        self.catalog
            .db
            .write_briefly(|tx| self.create_in(tx, (project, origin), content, author, idempotency, extras))
            .await
    }

    async fn create_in(
        &self,
        mut tx: Transaction,
        (project, origin): (&Project, &Origin),
        content: &Clean<ThreadContent>,
        author: &Actor,
        idempotency: &Idempotency,
        extras: &ThreadExtras,
    ) -> Result<ThreadRow> {
        let id = ThreadId::generate();
        let now = self.catalog.clock.now();
        if let Some(earlier) = idempotency::claim(idempotency, &mut tx, id, now).await? {
            return ThreadRow::load(&mut tx, earlier).await;
        }
        if !project.records(origin) {
            return Err(Refusal::OriginNotAllowed.into());
        }
        let lock = self.catalog.db.lock("SHARE");
        let insert = sql!(
            "INSERT INTO threads (id, project_id, revision, origin, content, author, last_actor, created_at, updated_at,
                policy_version, draft, detector_version, subject_hash)
             SELECT $1, id, 1, $3, $4, $5, $5, $6, $6, $7, $8, {DETECTOR_VERSION}, $9 FROM projects WHERE id = $2
                 AND erased = 0 {lock} RETURNING *",
            id, project.id, origin, Json::of(&**content), Json::of(author), now, content.policy_version(),
            u32::from(extras.draft), extras.subject
        );
        let thread = insert.optional(&mut *tx, ThreadRow::read).await?.ok_or(Refusal::NotFound("project"))?;
        link_subject(&mut tx, id, extras.subject.as_ref()).await?;
        if let Some(packet) = &extras.packet {
            self.catalog
                .insert_remark(
                    &mut tx,
                    id,
                    (RemarkId::generate(), RemarkKind::Packet),
                    (packet, packet.policy_version()),
                    author,
                )
                .await?;
        }
        tx.commit().await?;
        Ok(thread)
    }

    pub async fn get(&self, id: ThreadId, among: &Projects) -> Result<ThreadRow> {
        let thread = ThreadRow::load(&mut self.catalog.db.reader().acquire().await?, id).await?;
        if among.contains(thread.project_id) { Ok(thread) } else { Err(Refusal::NotFound("thread").into()) }
    }

    /// The ids at these places, newest first, and how many there are in all.
    pub async fn list(&self, filter: &ThreadFilter, places: Range<usize>) -> Result<(Vec<ThreadId>, usize)> {
        let rows = filter.rows();
        let draft = filter.draft.map(u32::from);
        let mut tx = self.catalog.db.read().await?;
        let page = sql!("SELECT id FROM {rows} {NEWEST_FIRST} LIMIT $2 OFFSET $3", draft, places.len(), places.start);
        let page = page.all(&mut *tx, |row| row.get("id")).await?;
        Ok((page, sql!("SELECT count(*) AS n FROM {rows}", draft).count(&mut *tx).await?))
    }

    /// Ends a draft. Any other thread stays as it is.
    pub async fn publish(&self, id: ThreadId, actor: &Actor) -> Result<()> {
        let update = sql!(
            "UPDATE threads SET draft = 0, revision = revision + 1, last_actor = $2, updated_at = $3 WHERE id = $1
             AND draft = 1",
            id,
            Json::of(actor),
            self.catalog.clock.now()
        );
        update.execute(self.catalog.db.writer()).await.map(drop)
    }

    pub async fn is_held(&self, id: ThreadId) -> Result<bool> {
        let held = Kind::Thread.is_held();
        Ok(sql!("SELECT count(*) AS n FROM threads WHERE id = $1 AND {held}", id)
            .count(self.catalog.db.reader())
            .await?
            == 1)
    }
}

impl Catalog {
    /// Raises the revision. That also locks the thread, so its rules are checked for one write at a time.
    pub(crate) async fn advance_thread(&self, connection: &mut Connection, write: &ThreadWrite) -> Result<ThreadRow> {
        let update = sql!(
            "UPDATE threads SET revision = revision + 1, last_actor = $2, updated_at = $3, is_listed = 1 WHERE id = $1
             RETURNING *",
            write.thread,
            Json::of(&write.actor),
            self.clock.now()
        );
        let thread = update.optional(&mut *connection, ThreadRow::read).await?.ok_or(Refusal::NotFound("thread"))?;
        check_revision(write.revision, thread.revision - 1)?;
        link_subject(connection, thread.id, write.subject.as_ref()).await?;
        Ok(thread)
    }

    pub(crate) async fn lock_thread(&self, connection: &mut Connection, id: ThreadId) -> Result<ThreadRow> {
        let lock = self.db.lock("UPDATE");
        let thread = sql!("SELECT * FROM threads WHERE id = $1 {lock}", id).optional(connection, ThreadRow::read);
        Ok(thread.await?.ok_or(Refusal::NotFound("thread"))?)
    }
}

pub(crate) fn check_revision(stated: Option<u32>, current: u32) -> Result<(), Refusal> {
    if stated.is_none_or(|stated| stated == current) { Ok(()) } else { Err(Refusal::StaleRevision { current }) }
}

pub(crate) async fn link_subject(
    connection: &mut Connection,
    thread: ThreadId,
    subject: Option<&KeyedHash>,
) -> Result<()> {
    if let Some(subject) = subject {
        sql!(
            "INSERT INTO thread_subjects (subject_hash, thread_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            subject,
            thread
        )
        .execute(connection)
        .await?;
    }
    Ok(())
}
