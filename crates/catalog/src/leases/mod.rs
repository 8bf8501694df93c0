//! Lets one process at a time do a job.
//!
//! A lease only saves work. Each job is safe when two processes do it, since a paused holder may wake at any time.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use crate::{
    Catalog, Result,
    db::{native_sql, sql},
};

#[derive(Clone)]
pub struct LeaseCatalog {
    pub(crate) catalog: Catalog,
}

const LIFE: Duration = Duration::from_secs(10);
const RENEWAL: Duration = Duration::from_secs(2);

/// Whether each lease was this process's when it last asked, and when that was.
#[derive(Default)]
pub(crate) struct Answers(Mutex<HashMap<&'static str, (bool, Instant)>>);

impl LeaseCatalog {
    /// Runs `work` to its end, or not at all if another process has the job.
    pub async fn with_lease<T>(&self, job: &'static str, work: impl Future<Output = T>) -> Result<Option<T>> {
        if !self.holds_lease(job).await? {
            return Ok(None);
        }
        let renew = async {
            loop {
                tokio::time::sleep(RENEWAL).await;
                // The work meets the same outage, and reports it.
                let _ = self.holds_lease(job).await;
            }
        };
        tokio::select! {
            outcome = work => Ok(Some(outcome)),
            () = renew => Ok(None),
        }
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
