//! How fast a project may upload, and how much it may store. The rates hold for all processes together.

use std::time::Duration;

use playhead_model::{Action, Audited, ProjectId};

use crate::{
    Act, ProjectCatalog, Result,
    db::{Connection, Row, sql},
};

const MINUTE_MICROS: u64 = 60_000_000;

/// Null is no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quotas {
    /// Of recordings, images, videos and chunks of archives. A minute's worth may come at once.
    pub uploads_per_minute: Option<u64>,
    /// Of their content, before compression.
    pub bytes_per_minute: Option<u64>,
    /// Of Parquet files, media and archives, as they are stored.
    pub storage_bytes: Option<u64>,
}

impl ProjectCatalog {
    pub async fn quotas(&self, project: ProjectId) -> Result<Quotas> {
        load(&mut self.catalog.db.reader().acquire().await?, project).await
    }

    pub async fn set_quotas(
        &self,
        project: ProjectId,
        change: impl FnOnce(Quotas) -> Quotas,
        act: &Act,
    ) -> Result<Quotas> {
        let mut tx = self.catalog.db.write().await?;
        self.catalog.lock_project(&mut tx, project).await?;
        let quotas = change(load(&mut tx, project).await?);
        sql!("DELETE FROM quotas WHERE project_id = $1", project).execute(&mut *tx).await?;
        let Quotas { uploads_per_minute, bytes_per_minute, storage_bytes } = quotas;
        sql!(
            "INSERT INTO quotas VALUES ($1, $2, $3, $4, 0, 0)",
            project,
            uploads_per_minute,
            bytes_per_minute,
            storage_bytes
        )
        .execute(&mut *tx)
        .await?;
        self.catalog
            .audit_in(&mut tx, act, Action::Configured, project, (Audited::Project, project.to_string()))
            .await?;
        tx.commit().await?;
        Ok(quotas)
    }

    /// Counts one upload against the rates, or gives the time until it would fit. One that is larger than a minute's
    /// bytes fits once nothing is owed, and is paid off afterwards.
    pub async fn take_rate(&self, project: ProjectId, quotas: &Quotas, bytes: usize) -> Result<Option<Duration>> {
        let cost = |amount: u64, rate: Option<u64>| rate.map_or(0, |rate| amount * MINUTE_MICROS / rate.max(1));
        let costs = [cost(1, quotas.uploads_per_minute), cost(bytes as u64, quotas.bytes_per_minute)];
        if costs == [0, 0] {
            return Ok(None);
        }
        let now = self.catalog.clock.now().0 as u64 * 1000;
        let latest = costs.map(|cost| now + MINUTE_MICROS.saturating_sub(cost));
        let take = sql!(
            "UPDATE quotas SET uploads_earned_at = $3 + CASE WHEN uploads_earned_at > $2 THEN uploads_earned_at ELSE $2 END,
                bytes_earned_at = $4 + CASE WHEN bytes_earned_at > $2 THEN bytes_earned_at ELSE $2 END
             WHERE project_id = $1 AND uploads_earned_at <= $5 AND bytes_earned_at <= $6",
            project, now, costs[0], costs[1], latest[0], latest[1]
        );
        if take.execute(self.catalog.db.writer()).await? == 1 {
            return Ok(None);
        }
        let wait = |row: &Row| {
            let (uploads, bytes): (u64, u64) = (row.get("uploads_earned_at")?, row.get("bytes_earned_at")?);
            Ok(Duration::from_micros(uploads.saturating_sub(latest[0]).max(bytes.saturating_sub(latest[1]))))
        };
        sql!("SELECT * FROM quotas WHERE project_id = $1", project).optional(self.catalog.db.reader(), wait).await
    }

    pub async fn stored_bytes(&self, project: ProjectId) -> Result<u64> {
        let sum =
            |table| format!("(SELECT coalesce(sum(bytes), 0) FROM {table} WHERE project_id = $1 AND state = 'live')");
        let files = sum("files");
        let blobs = sum("blobs");
        sql!("SELECT CAST({files} + {blobs} AS BIGINT) AS n", project)
            .one(self.catalog.db.reader(), |row| row.get("n"))
            .await
    }

    /// For each project, how many of its recordings are on their way, and how many MiB they have.
    pub async fn in_flight_by_project(&self) -> Result<Vec<(ProjectId, usize, usize)>> {
        let query = sql!(
            "SELECT project_id, count(*) AS n, CAST(sum(payload_bytes) AS BIGINT) / 1048576 AS mib FROM recordings
             WHERE state IN ('pending', 'sanitized') GROUP BY project_id"
        );
        query.all(self.catalog.db.reader(), |row| Ok((row.get("project_id")?, row.get("n")?, row.get("mib")?))).await
    }
}

async fn load(connection: &mut Connection, project: ProjectId) -> Result<Quotas> {
    let read = |row: &Row| {
        Ok(Quotas {
            uploads_per_minute: row.optional("uploads_per_minute")?,
            bytes_per_minute: row.optional("bytes_per_minute")?,
            storage_bytes: row.optional("storage_bytes")?,
        })
    };
    Ok(sql!("SELECT * FROM quotas WHERE project_id = $1", project)
        .optional(connection, read)
        .await?
        .unwrap_or_default())
}
