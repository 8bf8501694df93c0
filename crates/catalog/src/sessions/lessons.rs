//! What the redaction engine knows of a session. When that grows, the earlier recordings are withheld from every read
//! until they have passed it.

use playhead_model::{Json, Privacy, ThreadId};

use super::keys::SessionKey;
use crate::{
    Catalog, Result, SessionCatalog,
    db::{Connection, Row, sql},
};

pub struct SessionMemory {
    pub version: u64,
    pub privacy: Option<Privacy>,
    /// As JSON. It holds secrets.
    pub knowledge: Option<Vec<u8>>,
    thread: ThreadId,
    key: Option<SessionKey>,
}

/// What sanitizing one recording did to its session's knowledge.
pub struct Lesson {
    thread: ThreadId,
    based_on: u64,
    sealed: Option<String>,
    reaches_back: bool,
}

impl Lesson {
    pub(crate) fn reaches_back(&self) -> bool {
        self.reaches_back
    }
}

impl SessionMemory {
    /// `knowledge` is `None` if it has not changed.
    pub fn lesson(&self, knowledge: Option<&Json>, reaches_back: bool) -> Lesson {
        let sealed = self.key.as_ref().zip(knowledge).map(|(key, knowledge)| key.seal("knowledge", knowledge));
        Lesson { thread: self.thread, based_on: self.version, sealed, reaches_back }
    }
}

impl SessionCatalog {
    /// `None` for a thread that is no session's. One that has ended knows nothing any more.
    pub async fn memory(&self, thread: ThreadId) -> Result<Option<SessionMemory>> {
        let query = sql!(
            "SELECT s.knowledge_version, s.privacy, k.id AS key_id, k.master_key_id, k.wrapped_key, k.knowledge
             FROM recorded_sessions s LEFT JOIN session_keys k ON k.thread_id = s.id WHERE s.id = $1",
            thread
        );
        let read = |row: &Row| {
            let key = SessionKey::read(row, &self.catalog)?;
            let knowledge = key.as_ref().map(|key| key.open(row, "knowledge")).transpose()?.flatten();
            let (version, privacy) = (row.get("knowledge_version")?, row.optional_json("privacy")?);
            Ok(SessionMemory { version, privacy, knowledge, thread, key })
        };
        query.optional(self.catalog.db.reader(), read).await
    }

    /// For what a recording shows only when it is read again. Gives the version that it has so passed, or `None` if
    /// the knowledge has changed since it was read.
    pub async fn learn(&self, lesson: &Lesson) -> Result<Option<u64>> {
        if !lesson.reaches_back || lesson.sealed.is_none() {
            return Ok(Some(lesson.based_on));
        }
        let mut tx = self.catalog.db.write().await?;
        if !store(&self.catalog, &mut tx, lesson).await? {
            return Ok(None);
        }
        tx.commit().await.map(|()| Some(lesson.based_on + 1))
    }
}

/// It withholds the lesson's own recording too, unless that is still pending. False if the knowledge has changed since it was read.
pub(crate) async fn store(catalog: &Catalog, connection: &mut Connection, lesson: &Lesson) -> Result<bool> {
    let update = sql!(
        "UPDATE recorded_sessions SET knowledge_version = $2 + $3 WHERE id = $1 AND knowledge_version = $2",
        lesson.thread,
        lesson.based_on,
        u32::from(lesson.sealed.is_some())
    );
    if !catalog.sessions().lock(connection, lesson.thread).await? || update.execute(&mut *connection).await? == 0 {
        return Ok(false);
    }
    if let Some(sealed) = &lesson.sealed {
        sql!("UPDATE session_keys SET knowledge = $2 WHERE thread_id = $1", lesson.thread, sealed)
            .execute(&mut *connection)
            .await?;
        if lesson.reaches_back {
            withhold_sanitized(catalog, connection, lesson.thread).await?;
        }
    }
    Ok(true)
}

pub(super) async fn withhold_sanitized(catalog: &Catalog, connection: &mut Connection, thread: ThreadId) -> Result<()> {
    // One that the indexer rejected can be tried again as it is.
    const SANITIZED: &str = "thread_id = $1 AND session_id IS NOT NULL AND (state IN ('sanitized', 'indexed') OR rejection = 'INDEXER_FAILED')";
    let lock = catalog.db.lock("NO KEY UPDATE");
    // In the order in which the indexer locks them.
    sql!("SELECT id FROM recordings WHERE {SANITIZED} ORDER BY id {lock}", thread).execute(&mut *connection).await?;
    let update = sql!(
        "UPDATE recordings SET knowledge_due = (SELECT knowledge_version FROM recorded_sessions WHERE id = $1)
         WHERE {SANITIZED}",
        thread
    );
    update.execute(connection).await.map(drop)
}
