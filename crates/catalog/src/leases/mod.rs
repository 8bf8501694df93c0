//! Lets one process at a time do a job.
//!
//! A lease only saves work. Each job is safe when two processes do it, since a paused holder may wake at any time.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use playhead_runtime::Progress;
use tokio::time::Instant;

use crate::{
    Catalog, Error, Result,
    db::{native_sql, sql},
};

#[derive(Clone)]
pub struct LeaseCatalog {
    pub(crate) catalog: Catalog,
}

const LIFE: Duration = Duration::from_secs(10);
const RENEWAL: Duration = Duration::from_secs(2);
/// A job that has not advanced for this long leaves its lease to lapse, and later is given up.
const RENEWED_IDLENESS: Duration = Duration::from_secs(10);
const LONGEST_IDLENESS: Duration = Duration::from_secs(15 * 60);

/// Whether each lease was this process's when it last asked, and when that was.
#[derive(Default)]
pub(crate) struct Answers(Mutex<HashMap<&'static str, (bool, Instant)>>);

impl LeaseCatalog {
    /// Runs `work`, or gives `None` if another process has the job. One whose work fails lets the others try.
    pub async fn with_lease<T, E: From<Error>>(
        &self,
        job: &'static str,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<Option<T>, E> {
        if !self.holds_lease(job).await? {
            return Ok(None);
        }
        let progress = Progress::default();
        let outcome = tokio::select! {
            biased;
            outcome = progress.follow(work) => outcome,
            () = self.renew_while_advancing(job, &progress) => Err(Error::JobStalled(LONGEST_IDLENESS).into()),
        };
        if outcome.is_err() {
            // If this fails too, the lease lapses.
            let _ = self.give_up_lease(job).await;
        }
        outcome.map(Some)
    }

    async fn renew_while_advancing(&self, job: &'static str, progress: &Progress) {
        while progress.idle_for() < LONGEST_IDLENESS {
            tokio::time::sleep(RENEWAL).await;
            if progress.idle_for() < RENEWED_IDLENESS {
                // The work meets the same outage, and reports it.
                let _ = self.holds_lease(job).await;
            }
        }
    }

    async fn give_up_lease(&self, job: &'static str) -> Result<()> {
        if self.catalog.leases.0.lock().unwrap_or_else(PoisonError::into_inner).remove(job).is_some() {
            let release = native_sql!("DELETE FROM leases WHERE job = $1 AND holder = $2", job, &*self.catalog.node);
            release.execute(self.catalog.db.writer()).await?;
        }
        Ok(())
    }

    /// For a process that stops, so that the others need not wait.
    pub async fn give_up_leases(&self) -> Result<()> {
        self.catalog.leases.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
        sql!("DELETE FROM leases WHERE holder = $1", &*self.catalog.node)
            .execute(self.catalog.db.writer())
            .await
            .map(drop)
    }

    async fn holds_lease(&self, job: &'static str) -> Result<bool> {
        // One server has an embedded catalog.
        if self.catalog.db.is_sqlite() {
            return Ok(true);
        }
        let answers = || self.catalog.leases.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((is_held, _)) = answers().get(job).filter(|(_, asked_at)| asked_at.elapsed() < RENEWAL) {
            return Ok(*is_held);
        }
        let asked_at = Instant::now();
        let now = self.catalog.clock.now();
        let claim = native_sql!(
            "INSERT INTO leases (job, holder, expires_at) VALUES ($1, $2, $3) ON CONFLICT (job)
             DO UPDATE SET holder = $2, expires_at = $3 WHERE leases.holder = $2 OR leases.expires_at <= $4",
            job,
            &*self.catalog.node,
            now.after(LIFE),
            now
        );
        let is_held = claim.execute(self.catalog.db.writer()).await? == 1;
        answers().insert(job, (is_held, asked_at));
        Ok(is_held)
    }
}
