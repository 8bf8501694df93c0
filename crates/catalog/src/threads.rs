use std::ops::Range;

use playhead_model::{
    DETECTOR_VERSION, Json, KeyId, Origin, ProjectId, Projects, RemarkId, ThreadContent, ThreadId, Timestamp,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Catalog, Digest, Idempotency, Project, Refusal, RemarkKind, Result,
    connection::Connection,
    statement::{Row, in_ids, in_projects, sql},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Actor {
    pub id: KeyId,
    pub name: String,
}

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
    pub(crate) text_version: u32,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// What a new thread may come with.
#[derive(Default)]
pub struct ThreadExtras {
    pub draft: bool,
    pub subject: Option<Digest>,
    /// Must have passed the redaction engine.
    pub packet: Option<Json>,
}

/// What each addition to a thread states.
#[derive(Clone)]
pub struct ThreadWrite {
    pub thread: ThreadId,
    pub revision: Option<u32>,
    pub idempotency: Idempotency,
    pub actor: Actor,
    pub subject: Option<Digest>,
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
    /// In the thread's text or its page's URL, in any case.
    pub text: Option<String>,
    /// One person's hash in each of the projects.
    pub subject: Option<Vec<Digest>>,
}

impl Catalog {
    pub async fn create_thread(
        &self,
        project: &Project,
        origin: &Origin,
        content: (&ThreadContent, u32),
        author: &Actor,
        idempotency: &Idempotency,
    ) -> Result<ThreadRow> {
        self.create_thread_with(project, origin, content, author, idempotency, &ThreadExtras::default()).await
    }

    /// `content` must have passed the redaction engine, under that version of the policy. A retry gives the first
    /// thread, as it is now.
    pub async fn create_thread_with(
        &self,
        project: &Project,
        origin: &Origin,
        (content, policy_version): (&ThreadContent, u32),
        author: &Actor,
        idempotency: &Idempotency,
        extras: &ThreadExtras,
    ) -> Result<ThreadRow> {
        let (id, now) = (ThreadId::generate(), self.clock.now());
        let mut tx = self.db.write().await?;
        if let Some(earlier) = idempotency.claim(&mut tx, id, now).await? {
            return ThreadRow::load(&mut tx, earlier).await;
        }
        if !project.records(origin) {
            return Err(Refusal::OriginNotAllowed.into());
        }
        let lock = self.db.lock("SHARE");
        let insert = sql!(
            "INSERT INTO threads (id, project_id, revision, origin, content, author, last_actor, created_at, updated_at,
                policy_version, draft, detector_version, subject_hash)
             SELECT $1, id, 1, $3, $4, $5, $5, $6, $6, $7, $8, {DETECTOR_VERSION}, $9 FROM projects WHERE id = $2
                 AND erased = 0 {lock} RETURNING *",
            id, project.id, origin, Json::of(content), Json::of(author), now, policy_version, u32::from(extras.draft),
            extras.subject
        );
        let thread = insert.optional(&mut *tx, ThreadRow::read).await?.ok_or(Refusal::NotFound("project"))?;
        link_subject(&mut tx, id, extras.subject.as_ref()).await?;
        if let Some(packet) = &extras.packet {
            self.insert_remark(
                &mut tx,
                id,
                (RemarkId::generate(), RemarkKind::Packet),
                (packet, policy_version),
                author,
            )
            .await?;
        }
        tx.commit().await?;
        Ok(thread)
    }

    pub async fn thread(&self, id: ThreadId, among: &Projects) -> Result<ThreadRow> {
        let thread = ThreadRow::load(&mut self.db.reader().acquire().await?, id).await?;
        if among.contains(thread.project_id) { Ok(thread) } else { Err(Refusal::NotFound("thread").into()) }
    }

    /// The ids at these places, newest first, and how many there are in all.
    pub async fn threads(&self, filter: &ThreadFilter, places: Range<usize>) -> Result<(Vec<ThreadId>, usize)> {
        let mut rows =
            format!("threads WHERE {} AND draft = coalesce($1, draft)", in_projects("project_id", &filter.projects));
        if let Some(hashes) = &filter.subject {
            let named = in_ids("subject_hash", hashes.iter().cloned());
            rows += &format!(" AND id IN (SELECT thread_id FROM thread_subjects WHERE {named})");
        }
        const ORDER: &str = "ORDER BY created_at DESC, id DESC";
        let draft = filter.draft.map(u32::from);
        let Some(text) = filter.text.as_ref().map(|text| text.trim().to_lowercase()) else {
            let mut tx = self.db.snapshot().await?;
            let page = sql!("SELECT id FROM {rows} {ORDER} LIMIT $2 OFFSET $3", draft, places.len(), places.start);
            let page = page.all(&mut *tx, |row| row.get("id")).await?;
            return Ok((page, sql!("SELECT count(*) AS n FROM {rows}", draft).count(&mut *tx).await?));
        };
        // Every thread is read, since stored text keeps its JSON spelling, which SQL cannot match.
        let (mut page, mut total) = (Vec::new(), 0);
        let take = |row: &Row| {
            if row.json::<ThreadContent>("content")?.mentions(&text) {
                page.extend(places.contains(&total).then(|| row.get::<ThreadId>("id")).transpose()?);
                total += 1;
            }
            Ok(true)
        };
        sql!("SELECT id, content FROM {rows} {ORDER}", draft).each(self.db.reader(), take).await?;
        Ok((page, total))
    }

    /// Ends a draft. Any other thread stays as it is.
    pub async fn publish_thread(&self, id: ThreadId, actor: &Actor) -> Result<()> {
        let update = sql!(
            "UPDATE threads SET draft = 0, revision = revision + 1, last_actor = $2, updated_at = $3 WHERE id = $1
             AND draft = 1",
            id,
            Json::of(actor),
            self.clock.now()
        );
        update.execute(self.db.writer()).await.map(drop)
    }

    /// Raises the revision. That also locks the thread, so its rules are checked for one write at a time.
    pub(crate) async fn advance_thread(&self, connection: &mut Connection, write: &ThreadWrite) -> Result<ThreadRow> {
        let update = sql!(
            "UPDATE threads SET revision = revision + 1, last_actor = $2, updated_at = $3 WHERE id = $1 RETURNING *",
            write.thread,
            Json::of(&write.actor),
            self.clock.now()
        );
        let thread = update.optional(&mut *connection, ThreadRow::read).await?.ok_or(Refusal::NotFound("thread"))?;
        check_revision(write.revision, thread.revision - 1)?;
        link_subject(connection, thread.id, write.subject.as_ref()).await?;
        Ok(thread)
    }
}

pub(crate) fn check_revision(stated: Option<u32>, current: u32) -> Result<(), Refusal> {
    if stated.is_none_or(|stated| stated == current) { Ok(()) } else { Err(Refusal::StaleRevision { current }) }
}

pub(crate) async fn link_subject(
    connection: &mut Connection,
    thread: ThreadId,
    subject: Option<&Digest>,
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
