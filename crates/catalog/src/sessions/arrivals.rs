//! What ingest writes of a session: its start, its subject, and that it still runs. Many share one transaction.

use std::time::Duration;

use playhead_keys::{KeyedHash, Purpose, random_bytes};
use playhead_model::{
    Actor, DETECTOR_VERSION, DataKey, Json, Origin, ProjectId, SessionKeyId, ThreadContent, ThreadId, Timestamp,
    session::{RECORDINGS_PER_SESSION, SUBJECTS_PER_SESSION},
};
use playhead_redact::Clean;

use super::keys::SessionKey;
use crate::{
    Refusal, Result, SessionCatalog,
    db::{Connection, in_ids, sql},
    deployment::rotation,
    threads::link_subject,
};

/// How long a process may seal under a session's key before it asks again.
pub const KEY_LEASE: Duration = Duration::from_mins(5);

pub struct Arrival {
    pub project: ProjectId,
    pub thread: ThreadId,
    pub session_id: Clean<String>,
    pub origin: Origin,
    pub content: Clean<ThreadContent>,
    pub author: Actor,
    pub subject: Option<Named>,
}

/// Erasing it erases the session.
#[derive(Clone, PartialEq)]
pub struct Named {
    pub hash: KeyedHash,
    /// A device's id, which does not count as the person whose session it is.
    pub is_anonymous: bool,
}

#[derive(Clone, Debug)]
pub enum Welcome {
    Open(Permit),
    /// The session or its project.
    Erased,
    /// It has its limit of recordings, or of subjects.
    Full,
}

#[derive(Clone, Debug)]
pub struct Permit {
    pub key_id: SessionKeyId,
    pub key: DataKey,
    pub until: Timestamp,
    pub begun_at: Timestamp,
}

impl SessionCatalog {
    /// Gives one answer for each, in their order. A session that has ended gets a new key.
    pub async fn welcome(&self, arrivals: &[Arrival]) -> Result<Vec<Welcome>> {
        let mut tx = self.catalog.db.write().await?;
        // Projects and then threads, each by id, as an erasure locks them.
        let (named, lock) = (in_ids("id", arrivals.iter().map(|it| it.project)), self.catalog.db.lock("SHARE"));
        let projects = sql!("SELECT id FROM projects WHERE {named} AND erased = 0 ORDER BY id {lock}").uncached();
        let projects: Vec<ProjectId> = projects.all(&mut *tx, |row| row.get("id")).await?;
        let mut order: Vec<_> = (0..arrivals.len()).filter(|it| projects.contains(&arrivals[*it].project)).collect();
        order.sort_by_key(|place| arrivals[*place].thread);
        let mut answers = vec![Welcome::Erased; arrivals.len()];
        for place in order {
            answers[place] = self.welcome_one(&mut tx, &arrivals[place]).await?;
        }
        tx.commit().await.map(|()| answers)
    }

    async fn welcome_one(&self, connection: &mut Connection, arrival: &Arrival) -> Result<Welcome> {
        let (id, now) = (arrival.thread, self.catalog.clock.now());
        if !self.lock(connection, id).await? {
            begin_thread(connection, arrival, now).await?;
            if !self.lock(connection, id).await? {
                return Ok(Welcome::Erased);
            }
        }
        let upsert = sql!(
            "INSERT INTO recorded_sessions (id, project_id, created_at, heard_at) VALUES ($1, $2, $3, $3)
             ON CONFLICT (id) DO UPDATE SET heard_at =
                CASE WHEN recorded_sessions.heard_at > $3 THEN recorded_sessions.heard_at ELSE $3 END
             RETURNING created_at, cuts",
            id,
            arrival.project,
            now
        );
        let (begun_at, cuts): (_, usize) =
            upsert.one(&mut *connection, |row| Ok((row.get("created_at")?, row.get("cuts")?))).await?;
        // A full session still gets its subject, whose erasure must reach it.
        if !name_subject(connection, arrival).await? || cuts >= RECORDINGS_PER_SESSION {
            return Ok(Welcome::Full);
        }
        let SessionKey { id: key_id, key } = self.key_or_new(connection, id).await?;
        Ok(Welcome::Open(Permit { key_id, key, until: now.after(KEY_LEASE), begun_at }))
    }

    /// False if there is no such thread.
    pub(super) async fn lock(&self, connection: &mut Connection, id: ThreadId) -> Result<bool> {
        let lock = self.catalog.db.lock("NO KEY UPDATE");
        Ok(sql!("SELECT id FROM threads WHERE id = $1 {lock}", id).optional(connection, |_| Ok(())).await?.is_some())
    }

    async fn key_or_new(&self, connection: &mut Connection, thread: ThreadId) -> Result<SessionKey> {
        let query =
            sql!("SELECT id AS key_id, master_key_id, wrapped_key FROM session_keys WHERE thread_id = $1", thread);
        if let Some(Some(key)) = query.optional(&mut *connection, |row| SessionKey::read(row, &self.catalog)).await? {
            return Ok(key);
        }
        let new = SessionKey { id: SessionKeyId::generate(), key: DataKey(random_bytes()) };
        let wrapped = self.catalog.master_keys.wrap(Purpose::Raw, new.id.as_bytes(), &new.key)?;
        let in_use = rotation::in_use("$3");
        let insert = sql!(
            "INSERT INTO session_keys (id, thread_id, master_key_id, wrapped_key) SELECT $1, $2, $3, $4 WHERE {in_use}",
            new.id,
            thread,
            wrapped.master_key_id,
            wrapped.hex
        );
        match insert.execute(connection).await? {
            0 => self.catalog.deployment().check_wrapping_keys().await.and(Err(Refusal::AttemptAbandoned.into())),
            _ => Ok(new),
        }
    }
}

async fn begin_thread(connection: &mut Connection, arrival: &Arrival, now: Timestamp) -> Result<()> {
    let insert = sql!(
        "INSERT INTO threads (id, project_id, revision, origin, content, author, last_actor, created_at, updated_at,
            policy_version, detector_version, session_id, is_listed)
         SELECT $1, $2, 1, $3, $4, $5, $5, $6, $6, $7, {DETECTOR_VERSION}, $8, 0
            WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE id = $1 AND kind = 'thread') ON CONFLICT DO NOTHING",
        arrival.thread,
        arrival.project,
        arrival.origin,
        Json::of(&*arrival.content),
        Json::of(&arrival.author),
        now,
        arrival.content.policy_version(),
        *arrival.session_id
    );
    insert.execute(connection).await.map(drop)
}

/// The first subject that is not anonymous is the session's own. False if it has too many others.
async fn name_subject(connection: &mut Connection, Arrival { thread, subject, .. }: &Arrival) -> Result<bool> {
    let Some(Named { hash: subject, is_anonymous }) = subject else { return Ok(true) };
    let others =
        sql!("SELECT count(*) AS n FROM thread_subjects WHERE thread_id = $1 AND subject_hash <> $2", thread, subject);
    if others.count(&mut *connection).await? >= SUBJECTS_PER_SESSION {
        return Ok(false);
    }
    if !is_anonymous {
        sql!("UPDATE threads SET subject_hash = $2 WHERE id = $1 AND subject_hash IS NULL", thread, subject)
            .execute(&mut *connection)
            .await?;
    }
    link_subject(connection, *thread, Some(subject)).await.map(|()| true)
}
