//! How long a project keeps what. Each period counts from when the server accepted the thing.

use std::time::Duration;

use playhead_model::{Action, AssetId, Audited, EvidenceId, Period, ProjectId};
use serde::{Deserialize, Serialize};

use crate::{
    Act, GovernanceCatalog, Result,
    db::{Connection, Row, sql},
    erasure::Kind,
    governance::decisions::Decision,
    media::{archives, pixels},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retention {
    /// Unsanitized content, which exists only sealed.
    pub raw: Period,
    /// Recordings, diagnostic archives and packets.
    pub events: Period,
    pub media: Period,
    /// Threads that hold no evidence. It counts from a thread's last change.
    #[serde(default = "forever")]
    pub threads: Period,
}

fn forever() -> Period {
    Period::FOREVER
}

impl Default for Retention {
    fn default() -> Self {
        Self { raw: Period::ZERO, events: Period::FOREVER, media: Period::FOREVER, threads: Period::FOREVER }
    }
}

/// How many things are past their period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Due {
    /// Recordings, archives and screenshots whose unsanitized copy goes.
    pub raw: usize,
    pub recordings: usize,
    pub assets: usize,
    pub archives: usize,
    pub packets: usize,
    pub threads: usize,
    /// These stay, under a legal hold, and are in none of the other counts.
    pub held: usize,
}

/// What follows `FROM` in a query of the raw keys that are past their time at `$1`, held or not.
const RAW_KEYS_PAST: &str = "attempts JOIN recordings ON recordings.id = attempts.recording_id
    WHERE attempts.expires_at <= $1 AND attempts.committed = 1";
const CHUNKS_PAST: &str = "archives WHERE raw_expires_at <= $1";
const ORIGINALS_PAST: &str = "assets WHERE raw_expires_at <= $1";

impl GovernanceCatalog {
    /// The periods apply to what is stored already too. Gives them, and what is past them. A dry run changes nothing.
    pub async fn set_retention(
        &self,
        project: ProjectId,
        change: impl FnOnce(Retention) -> Retention,
        act: &Act,
        dry_run: bool,
    ) -> Result<(Retention, Due)> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        let retention = change(load(&mut tx, project).await?);
        self.catalog.decide_and_enact(&mut tx, Some(project), Decision::Periods { retention }).await?;
        let due = self.count_due(&mut tx, project).await?;
        if !dry_run {
            self.catalog
                .audit_in(&mut tx, act, Action::Configured, project, (Audited::Project, project.to_string()))
                .await?;
            tx.commit().await?;
        }
        Ok((retention, due))
    }

    pub async fn due(&self, project: ProjectId) -> Result<Due> {
        self.count_due(&mut *self.catalog.db.read().await?, project).await
    }

    pub async fn projects_that_expire(&self) -> Result<Vec<ProjectId>> {
        sql!("SELECT project_id FROM retention WHERE coalesce(events_ms, media_ms, threads_ms) IS NOT NULL")
            .all(self.catalog.db.reader(), |row| row.get("project_id"))
            .await
    }

    /// Destroys the keys of raw content that is past its time, and not held.
    pub(super) async fn expire_raw(&self) -> Result<()> {
        if self.awaits_confirmation().await? {
            return Ok(());
        }
        let now = self.catalog.clock.now();
        let held = Kind::Recording.is_held();
        if sql!("SELECT count(*) AS n FROM {RAW_KEYS_PAST} AND NOT {held}", now).count(self.catalog.db.reader()).await?
            > 0
        {
            sql!("DELETE FROM attempts WHERE id IN (SELECT attempts.id FROM {RAW_KEYS_PAST} AND NOT {held})", now)
                .execute(self.catalog.db.writer())
                .await?;
            self.catalog.db.note_deleted_keys();
        }
        let held = Kind::Archive.is_held();
        let due = sql!("SELECT id FROM {CHUNKS_PAST} AND NOT {held} LIMIT 100", now);
        for archive in due.all(self.catalog.db.reader(), |row| row.get::<EvidenceId>("id")).await? {
            let mut tx = self.catalog.db.write().await?;
            archives::destroy_chunks(&mut tx, archive).await?;
            tx.commit().await?;
            self.catalog.db.note_deleted_keys();
        }
        let held = Kind::Asset.is_held();
        let due = sql!("SELECT id FROM {ORIGINALS_PAST} AND NOT {held} LIMIT 100", now);
        for asset in due.all(self.catalog.db.reader(), |row| row.get::<AssetId>("id")).await? {
            let mut tx = self.catalog.db.write().await?;
            pixels::destroy_original(&mut tx, asset).await?;
            tx.commit().await?;
            self.catalog.db.note_deleted_keys();
        }
        Ok(())
    }

    async fn count_due(&self, connection: &mut Connection, project: ProjectId) -> Result<Due> {
        let raw = [(Kind::Recording, RAW_KEYS_PAST), (Kind::Archive, CHUNKS_PAST), (Kind::Asset, ORIGINALS_PAST)]
            .map(|(kind, rows)| (kind, rows.to_owned()));
        let kinds: Vec<_> = raw.into_iter().chain(Kind::SWEPT.map(|kind| (kind, kind.all_past("$1")))).collect();
        let (mut counts, mut held) = ([0; 8], 0);
        for (place, (kind, rows)) in kinds.into_iter().enumerate() {
            let table = kind.table();
            let is_held = kind.is_held();
            let query = sql!(
                "SELECT count(*) AS n, count(CASE WHEN {is_held} THEN 1 END) AS held FROM {rows}
                 AND {table}.project_id = $2",
                self.catalog.clock.now(),
                project
            );
            let (all, kept) =
                query.one(&mut *connection, |row| Ok((row.get::<usize>("n")?, row.get::<usize>("held")?))).await?;
            (counts[place], held) = (all - kept, held + kept);
        }
        let [raw_keys, chunks, originals, recordings, assets, archives, packets, threads] = counts;
        Ok(Due { raw: raw_keys + chunks + originals, recordings, assets, archives, packets, threads, held })
    }
}

pub(crate) async fn store(connection: &mut Connection, project: ProjectId, retention: Retention) -> Result<()> {
    let ms = |period: Period| period.0.map(|length| length.as_millis() as u64);
    let raw_ms = ms(retention.raw).unwrap_or_default();
    let upsert = sql!(
        "INSERT INTO retention (project_id, raw_ms, events_ms, media_ms, threads_ms) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (project_id) DO UPDATE SET raw_ms = $2, events_ms = $3, media_ms = $4, threads_ms = $5",
        project,
        raw_ms,
        ms(retention.events),
        ms(retention.media),
        ms(retention.threads)
    );
    let keys = sql!(
        "UPDATE attempts SET expires_at = $2 + (SELECT created_at FROM recordings WHERE recordings.id = recording_id)
         WHERE project_id = $1 AND committed = 1 AND expires_at IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM recordings WHERE recordings.id = recording_id AND attempt_id = attempts.id)",
        project,
        raw_ms
    );
    const ANEW: &str = "raw_expires_at = created_at + $2 WHERE project_id = $1 AND raw_expires_at IS NOT NULL";
    let chunks = sql!("UPDATE archives SET {ANEW} AND status = 'complete'", project, raw_ms);
    for statement in [upsert, keys, chunks, sql!("UPDATE assets SET {ANEW}", project, raw_ms)] {
        statement.execute(&mut *connection).await?;
    }
    Ok(())
}

pub(crate) async fn load(connection: &mut Connection, project: ProjectId) -> Result<Retention> {
    let read = |row: &Row| {
        let period = |column| Ok::<_, crate::Error>(Period(row.optional(column)?.map(Duration::from_millis)));
        Ok(Retention {
            raw: period("raw_ms")?,
            events: period("events_ms")?,
            media: period("media_ms")?,
            threads: period("threads_ms")?,
        })
    };
    Ok(sql!("SELECT * FROM retention WHERE project_id = $1", project)
        .optional(connection, read)
        .await?
        .unwrap_or_default())
}
