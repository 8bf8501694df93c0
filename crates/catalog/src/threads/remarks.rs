//! A thread's text beyond its content. It is all in one table, so that redaction and erasure miss none.

use playhead_model::{
    Actor, DETECTOR_VERSION, Discussion, Json, RecordingId, RemarkId, ThreadContent, ThreadId, Timestamp, limits,
    named_enum,
};
use playhead_redact::Clean;

use crate::{
    Catalog, Refusal, Result, ThreadCatalog, ThreadRow, ThreadWrite,
    db::{Connection, Row, sql},
    idempotency,
};

named_enum! {
    pub enum RemarkKind {
        Reply = "reply",
        /// Private: no thread, export or agent shows it.
        Note = "note",
        Packet = "packet",
        Filename = "filename",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub id: RemarkId,
    pub kind: RemarkKind,
    pub body: Json,
    pub author: Actor,
    pub created_at: Timestamp,
}

/// All the text of a thread at one moment, for the redaction engine to change.
#[derive(Clone, Debug, PartialEq)]
pub struct ThreadText {
    pub thread: ThreadId,
    pub is_of_session: bool,
    pub discussion: Discussion,
    version: u32,
    /// Of the remarks.
    ids: Vec<RemarkId>,
}

impl Remark {
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            kind: row.get("kind")?,
            body: row.get("body")?,
            author: row.json("author")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl ThreadCatalog {
    /// Adds a reply or a note.
    /// A note leaves the thread's revision alone, which would give it away.
    pub async fn add_comment(&self, write: &ThreadWrite, kind: RemarkKind, body: &Clean<Json>) -> Result<Remark> {
        let id = RemarkId::generate();
        let mut tx = self.catalog.db.write().await?;
        let earlier = idempotency::claim(&write.idempotency, &mut tx, id, self.catalog.clock.now()).await?;
        if earlier.is_none() {
            if kind == RemarkKind::Reply {
                self.catalog.advance_thread(&mut tx, write).await?;
            }
            self.catalog
                .insert_remark(&mut tx, write.thread, (id, kind), (body, body.policy_version()), &write.actor)
                .await?;
            let count =
                sql!("SELECT count(*) AS n FROM remarks WHERE thread_id = $1 AND kind = $2", write.thread, kind);
            if count.count(&mut *tx).await? > limits::COMMENTS_PER_THREAD {
                let what = if kind == RemarkKind::Reply { "replies" } else { "notes" };
                return Err(Refusal::Full(what, limits::COMMENTS_PER_THREAD).into());
            }
        }
        let remark =
            sql!("SELECT * FROM remarks WHERE id = $1", earlier.unwrap_or(id)).optional(&mut *tx, Remark::read).await?;
        tx.commit().await?;
        Ok(remark.ok_or(Refusal::NotFound("comment"))?)
    }

    /// Oldest first.
    pub async fn notes(&self, thread: ThreadId) -> Result<Vec<Remark>> {
        sql!("SELECT * FROM remarks WHERE thread_id = $1 AND kind = 'note' ORDER BY place", thread)
            .all(self.catalog.db.reader(), Remark::read)
            .await
    }

    pub async fn text_around(&self, recording: RecordingId) -> Result<ThreadText> {
        let query =
            sql!("SELECT * FROM threads WHERE id = (SELECT thread_id FROM recordings WHERE id = $1)", recording);
        self.text_of(
            query.optional(self.catalog.db.reader(), ThreadRow::read).await?.ok_or(Refusal::NotFound("recording"))?,
        )
        .await
    }

    pub async fn text_of(&self, thread: ThreadRow) -> Result<ThreadText> {
        let query = sql!("SELECT id, body FROM remarks WHERE thread_id = $1 ORDER BY place", thread.id);
        let remarks = match thread.text_version {
            0 => Vec::new(),
            _ => {
                query
                    .all(self.catalog.db.reader(), |row| Ok((row.get::<RemarkId>("id")?, row.get::<Json>("body")?)))
                    .await?
            }
        };
        let (ids, remarks) = remarks.into_iter().unzip();
        let discussion = Discussion { content: thread.content, remarks };
        Ok(ThreadText {
            thread: thread.id,
            is_of_session: thread.session_id.is_some(),
            discussion,
            version: thread.text_version,
            ids,
        })
    }

    /// False if the thread's text is no longer `old`. With a version, the thread counts as stored under it.
    pub async fn replace_thread_text(
        &self,
        old: &ThreadText,
        new: &Clean<Discussion>,
        version: Option<u32>,
    ) -> Result<bool> {
        let mut tx = self.catalog.db.write().await?;
        let update = sql!(
            "UPDATE threads SET content = $3, policy_version = coalesce($4, policy_version), text_version = $2 + 1,
                detector_version = {DETECTOR_VERSION}
             WHERE id = $1 AND text_version = $2",
            old.thread,
            old.version,
            Json::of(&new.content),
            version
        );
        if update.execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        for ((id, was), body) in old.ids.iter().zip(&old.discussion.remarks).zip(&new.remarks) {
            if body != was {
                sql!("UPDATE remarks SET body = $2 WHERE id = $1", id, body).execute(&mut *tx).await?;
            }
        }
        tx.commit().await?;
        self.catalog.db.note_deleted_keys();
        Ok(true)
    }
}

impl Catalog {
    pub(crate) async fn insert_remark(
        &self,
        connection: &mut Connection,
        thread: ThreadId,
        (id, kind): (RemarkId, RemarkKind),
        (body, policy_version): (&Json, u32),
        author: &Actor,
    ) -> Result<()> {
        note_new_text(connection, thread, None, policy_version).await?;
        sql!("UPDATE threads SET remarked_at = $2, is_listed = 1 WHERE id = $1", thread, self.clock.now())
            .execute(&mut *connection)
            .await?;
        let insert = sql!(
            "INSERT INTO remarks (id, project_id, thread_id, kind, place, body, author, created_at)
             SELECT $1, project_id, id, $3, text_version, $4, $5, $6 FROM threads WHERE id = $2",
            id,
            thread,
            kind,
            body,
            Json::of(author),
            self.clock.now()
        );
        insert.execute(connection).await.map(drop)
    }
}

/// A thread counts as stored under the earliest policy that any of its text passed.
pub(crate) async fn note_new_text(
    connection: &mut Connection,
    thread: ThreadId,
    content: Option<&ThreadContent>,
    policy_version: u32,
) -> Result<()> {
    let update = sql!(
        "UPDATE threads SET text_version = text_version + 1, content = coalesce($2, content),
            policy_version = CASE WHEN $3 < policy_version THEN $3 ELSE policy_version END WHERE id = $1",
        thread,
        content.map(Json::of),
        policy_version
    );
    if update.execute(connection).await? == 1 { Ok(()) } else { Err(Refusal::NotFound("thread").into()) }
}
