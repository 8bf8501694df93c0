//! Takes each erasure from hidden to gone. All its progress is in the catalog, so any process can resume it.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use playhead_gateway::Result;
use playhead_model::{ErasureId, Projects};
use playhead_runtime::{Backoff, fail_point};

use super::{Eraser, inspection::Findings, receipt, tombstones};

const JOB: &str = "finish erasures";
/// For erasures that other processes began.
const IDLE_WAIT: Duration = Duration::from_secs(1);
/// So many of a project share one search of the lake, and one purge of the catalog.
const PER_ROUND: usize = 256;

/// The erasures whose tombstones this process has seen on the store, and what it last said that they wait for.
type Noted = HashMap<ErasureId, String>;

impl Eraser {
    /// Never returns, and is safe to cancel.
    pub async fn run(self) {
        let mut retries = Backoff::default();
        let mut noted = Noted::new();
        loop {
            let is_done = self.round_if_ours(&mut noted).await.unwrap_or_else(|error| {
                metrics::counter!("playhead_job_failures_total", "task" => JOB).increment(1);
                tracing::warn!(%error, "cannot finish an erasure; trying again");
                false
            });
            let pause = if is_done { IDLE_WAIT } else { retries.next_pause() };
            let was_woken = tokio::time::timeout(pause, self.has_work.notified()).await.is_ok();
            if was_woken || is_done {
                retries = Backoff::default();
            }
        }
    }

    async fn round_if_ours(&self, noted: &mut Noted) -> Result<bool> {
        Ok(self.leases.with_lease(JOB, self.round(noted)).await?.unwrap_or(true))
    }

    /// Says whether no erasure is left.
    async fn round(&self, noted: &mut Noted) -> Result<bool> {
        let under_way = self.erasures.under_way().await?;
        *noted = under_way.iter().filter_map(|(_, id)| noted.remove_entry(id)).collect();
        if under_way.is_empty() {
            return Ok(true);
        }
        // What a sweep leaves, the inspection finds.
        if let Err(error) = self.lake.sweep().await {
            tracing::warn!(%error, "cannot sweep the lake");
        }
        if let Err(error) = self.vault.sweep().await {
            tracing::warn!(%error, "cannot sweep the sealed files");
        }
        fail_point("erasure.swept");

        let mut by_project = BTreeMap::<_, Vec<_>>::new();
        under_way.iter().for_each(|(project, id)| by_project.entry(project).or_default().push(*id));
        let mut clean = Vec::new();
        for queue in by_project.values() {
            for id in queue.iter().filter(|id| !noted.contains_key(id)) {
                self.keep_tombstone(*id).await?;
            }
            let findings = self.inspect(&queue[..queue.len().min(PER_ROUND)]).await;
            let Findings { clean: done, mut left } =
                findings.unwrap_or_else(|error| Findings { clean: Vec::new(), left: Some(error.message) });
            for id in &queue[done.len()..] {
                let reason = left.take().unwrap_or_else(|| "an earlier erasure in the project".into());
                if noted.get(id) != Some(&reason) {
                    self.erasures.note_erasure_waits(*id, &reason).await?;
                    noted.insert(*id, reason);
                }
            }
            clean.extend(done);
        }
        if clean.is_empty() || !self.governance.purge().await? {
            return Ok(false);
        }
        fail_point("erasure.purged");
        let not_reached = self.not_reached().await?;
        for (tombstone, stores) in &clean {
            let receipt = receipt::signed(tombstone, stores, &not_reached, self.clock.now(), &self.signing_key);
            self.erasures.close_erasure(tombstone.id, &receipt).await?;
        }
        Ok(clean.len() == under_way.len())
    }

    /// The process that began the erasure may have failed to write it.
    async fn keep_tombstone(&self, id: ErasureId) -> Result<()> {
        let erasure = self.erasures.get(id, &Projects::All).await?;
        Ok(tombstones::keep(&self.vault.store, &erasure.tombstone).await.map_err(playhead_media::Error::from)?)
    }
}
