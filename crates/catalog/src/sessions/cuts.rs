//! The transaction that turns some of a tab's segments into a recording.
//!
//! It also notes which segments those were, so a segment that the log delivers again is passed over.

use playhead_model::{
    Attempt, BlobId, DataKey, Json, Outline, Privacy, ProjectId, TabKey, ThreadId, Topic, json,
    session::{Attributes, Indexes, Unnumbered},
};
use playhead_redact::Clean;
use serde::{Deserialize, Serialize};

use super::{keys::SessionKey, lessons};
use crate::{
    Blob, Error, Lesson, People, Result, SessionCatalog,
    db::{Connection, Row, Transaction, sql},
    media::blobs::{self, DEAD},
    pipeline::attempts,
    threads::people,
};

/// Starts the owner of a tab's page, which is a blob.
pub const PAGE_OF: &str = "page of ";

/// It holds no content.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TabProgress {
    pub taken: Indexes,
    /// What is added to the client's times, in milliseconds.
    pub clock_correction: i64,
    /// The corrected time of the latest event.
    pub reached_at: i64,
    /// The index or the order of the segment with the latest snapshot.
    pub snapshot_place: Option<i64>,
    /// A segment has been missed since then, and may have loaded another page.
    pub is_unsure: bool,
    /// For a tab whose segments get their indexes only as they are cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unnumbered: Option<Unnumbered>,
}

/// A tab and its session, as the last cut left them.
pub struct OpenTab {
    pub project: ProjectId,
    pub thread: ThreadId,
    pub tab: TabKey,
    pub attributes: Attributes,
    pub progress: TabProgress,
    pub page: Option<BlobId>,
    /// The project keeps recordings as they came, for a time.
    pub retains_raw: bool,
    key: SessionKey,
    privacy: Option<Privacy>,
    cuts: u64,
}

pub struct Cut {
    pub tab_id: Clean<String>,
    pub progress: TabProgress,
    pub attributes: Attributes,
    pub privacy: Privacy,
    pub page: NewPage,
}

pub enum NewPage {
    Same,
    Gone,
    Written(Blob),
}

pub struct CutRecording {
    pub outline: Clean<Outline>,
    pub event_count: usize,
    pub payload_bytes: usize,
    pub indexes: [u32; 2],
    pub has_page: bool,
}

/// The attempt that holds a cut's recording.
#[derive(Clone, Copy)]
pub enum CutAttempt<'a> {
    Raw(&'a Attempt),
    /// It was sanitized as it was cut.
    Clean {
        attempt: &'a Attempt,
        people: &'a People,
        lesson: Option<&'a Lesson>,
        policy_version: u32,
    },
}

impl CutAttempt<'_> {
    fn attempt(&self) -> &Attempt {
        let (Self::Raw(attempt) | Self::Clean { attempt, .. }) = self;
        attempt
    }
}

impl OpenTab {
    pub fn key(&self) -> &DataKey {
        &self.key.key
    }
}

impl SessionCatalog {
    /// `None` if the session has no key, which is so once it is erased.
    pub async fn open_tab(&self, thread: ThreadId, tab: TabKey) -> Result<Option<OpenTab>> {
        let query = sql!(
            "SELECT s.project_id, s.cuts, s.privacy, k.id AS key_id, k.master_key_id, k.wrapped_key, k.attributes,
                t.progress, t.page_id, (SELECT raw_ms FROM retention p WHERE p.project_id = s.project_id) AS raw_ms
             FROM recorded_sessions s JOIN session_keys k ON k.thread_id = s.id LEFT JOIN session_tabs t ON t.id = $2
             WHERE s.id = $1",
            thread,
            tab
        );
        let read = |row: &Row| {
            let key = SessionKey::read(row, &self.catalog)?.ok_or(Error::Unreadable("key_id"))?;
            let attributes = key.open(row, "attributes")?.map(|text| json::parse(&text)).transpose();
            Ok(OpenTab {
                project: row.get("project_id")?,
                thread,
                tab,
                attributes: attributes.map_err(|_| Error::Unreadable("attributes"))?.unwrap_or_default(),
                progress: row.optional_json("progress")?.unwrap_or_default(),
                page: row.optional("page_id")?,
                retains_raw: row.optional::<i64>("raw_ms")? > Some(0),
                key,
                privacy: row.optional_json("privacy")?,
                cuts: row.get("cuts")?,
            })
        };
        query.optional(self.catalog.db.reader(), read).await
    }

    /// Call it once the log holds the attempt's frames. False, and nothing changes, if another cut or lesson came first,
    /// or a later policy was applied.
    pub async fn commit_cut(
        &self,
        of: &OpenTab,
        cut: &Cut,
        made: Option<(&CutRecording, CutAttempt<'_>)>,
    ) -> Result<bool> {
        let is_stricter = of.privacy.is_some_and(|before| before.stricter(cut.privacy) != before);
        let reaches_back =
            matches!(made, Some((_, CutAttempt::Clean { lesson: Some(lesson), .. })) if lesson.reaches_back());
        let commit = |tx| self.commit_cut_in(tx, of, cut, made, is_stricter);
        self.catalog.db.write_briefly_unless(is_stricter || reaches_back, commit).await
    }

    async fn commit_cut_in(
        &self,
        mut tx: Transaction,
        of: &OpenTab,
        cut: &Cut,
        made: Option<(&CutRecording, CutAttempt<'_>)>,
        is_stricter: bool,
    ) -> Result<bool> {
        let (lesson, policy_version) = match made {
            Some((_, CutAttempt::Clean { lesson, policy_version, .. })) => (lesson, policy_version),
            _ => (None, u32::MAX),
        };
        let update = sql!(
            "UPDATE recorded_sessions SET cuts = $2 + 1, privacy = $3 WHERE id = $1 AND cuts = $2
                AND EXISTS (SELECT 1 FROM session_keys WHERE id = $4)
                AND NOT EXISTS (SELECT 1 FROM applied_policies WHERE project_id = $5 AND version > $6)",
            of.thread,
            of.cuts,
            Json::of(&cut.privacy),
            of.key.id,
            of.project,
            policy_version
        );
        if !self.lock(&mut tx, of.thread).await? || update.execute(&mut *tx).await? == 0 {
            return Ok(false);
        }
        // Before the recording is there, which has passed its own lesson and must not be withheld.
        if let Some(lesson) = lesson
            && !lessons::store(&self.catalog, &mut tx, lesson).await?
        {
            return Ok(false);
        }
        if is_stricter {
            sql!("UPDATE recorded_sessions SET knowledge_version = knowledge_version + 1 WHERE id = $1", of.thread)
                .execute(&mut *tx)
                .await?;
            lessons::withhold_sanitized(&self.catalog, &mut tx, of.thread).await?;
        }
        if cut.attributes != of.attributes {
            let sealed = of.key.seal("attributes", &Json::of(&cut.attributes));
            sql!("UPDATE session_keys SET attributes = $2 WHERE id = $1", of.key.id, sealed).execute(&mut *tx).await?;
        }
        store_tab(&mut tx, of, cut).await?;
        if let Some((recording, held_by)) = made {
            self.insert_recording(&mut tx, of, recording, held_by.attempt()).await?;
            if !attempts::commit(&mut tx, held_by.attempt()).await? {
                return Ok(false);
            }
            if let CutAttempt::Clean { attempt, people, .. } = held_by {
                self.note_sanitized(&mut tx, attempt, people).await?;
            }
        }
        tx.commit().await?;
        made.into_iter().for_each(|(_, held_by)| self.catalog.announce(held_by.attempt().recording));
        Ok(true)
    }

    /// The journal shows the same states as for any other recording.
    async fn note_sanitized(&self, connection: &mut Connection, attempt: &Attempt, people: &People) -> Result<()> {
        sql!("UPDATE recordings SET state = 'sanitized' WHERE id = $1", attempt.recording)
            .execute(&mut *connection)
            .await?;
        people::store(connection, attempt.recording, people).await?;
        self.catalog.journal(connection, attempt.recording, Topic::Raw.consumer()).await
    }

    async fn insert_recording(
        &self,
        connection: &mut Connection,
        of: &OpenTab,
        recording: &CutRecording,
        attempt: &Attempt,
    ) -> Result<()> {
        let start = recording.outline.start()?;
        let insert = sql!(
            "INSERT INTO recordings (id, project_id, thread_id, state, attempt_id, outline, event_count, payload_bytes,
                content_hash, created_at, session_id, tab_id, first_index, last_index, has_page, started_at, ended_at)
             SELECT $1, t.project_id, t.id, 'pending', $3, $4, $5, $6, '', $7, t.session_id, b.tab_id, $8, $9, $10, $11, $12
             FROM session_tabs b JOIN threads t ON t.id = b.thread_id WHERE b.id = $2",
            attempt.recording,
            of.tab,
            attempt.id,
            Json::of(&*recording.outline),
            recording.event_count,
            recording.payload_bytes,
            self.catalog.clock.now(),
            recording.indexes[0],
            recording.indexes[1],
            u32::from(recording.has_page),
            start,
            start.0 + i64::from(recording.outline.duration_ms)
        );
        insert.execute(&mut *connection).await?;
        self.catalog.journal(connection, attempt.recording, Topic::Segments.consumer()).await
    }
}

async fn store_tab(connection: &mut Connection, of: &OpenTab, cut: &Cut) -> Result<()> {
    let page = match &cut.page {
        NewPage::Same => of.page,
        NewPage::Gone => None,
        NewPage::Written(blob) => blobs::make_live(connection, blob).await.map(|()| Some(blob.id))?,
    };
    if of.page.is_some() && of.page != page {
        sql!("UPDATE blobs SET {DEAD} WHERE id = $1", of.page).execute(&mut *connection).await?;
    }
    let upsert = sql!(
        "INSERT INTO session_tabs (id, thread_id, tab_id, progress, page_id) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (id) DO UPDATE SET progress = $4, page_id = $5",
        of.tab,
        of.thread,
        *cut.tab_id,
        Json::of(&cut.progress),
        page
    );
    upsert.execute(connection).await.map(drop)
}
