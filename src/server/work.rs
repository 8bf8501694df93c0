//! Which work a process does in the background, and in how much memory.

use std::{fmt::Display, sync::Arc, time::Duration};

use anyhow::Result;
use futures::TryFutureExt;
use playhead_assembler::{Assembler, Ending};
use playhead_consumer::{Consumer, Stage};
use playhead_indexer::Indexer;
use playhead_model::{AttemptId, Topic};
use playhead_redact::Sanitized;
use playhead_runtime::{Backoff, Budget, Handover, Turnstiles, fail_point};
use playhead_sanitizer::{ArchiveSanitizer, Imprints, PixelSanitizer, Reredactor, Sanitizer};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{
    back_ends::BackEnds,
    node::Shared,
    settings::{Role, Settings},
};

const UPKEEP_INTERVAL: Duration = Duration::from_secs(1);
const FILE_INTERVAL: Duration = Duration::from_millis(200);
const POLICY_INTERVAL: Duration = Duration::from_millis(200);
const ENDING_INTERVAL: Duration = Duration::from_secs(30);
const UPGRADE_INTERVAL: Duration = Duration::from_secs(10);
const RAREST_UPGRADE_INTERVAL: Duration = Duration::from_secs(3600);
const RELAY_INTERVAL: Duration = Duration::from_millis(100);
const JOURNAL_INTERVAL: Duration = Duration::from_secs(600);
/// A catalog that is restored to a recent moment still finds the frames of what it has pending.
const LEAST_FRAME_LIFE: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(86_400);

/// Sixteenths of the memory. Each stage has a working share and a waiting one.
const WORKING_SHARE: usize = 3;
const WAITING_SHARE: usize = 1;
/// Like the other caches, these two come on top.
const IMPRINT_SHARE: usize = 1;
/// Of a waiting share, for the recordings that one stage passes to the next.
const HANDOVER_PART: usize = 2;

struct Work<'a> {
    settings: &'a Settings,
    shared: &'a Shared,
    back_ends: &'a BackEnds,
    stop: &'a CancellationToken,
    tasks: JoinSet<()>,
}

/// Each task runs until `stop`.
pub(super) fn start(settings: &Settings, shared: &Shared, stop: &CancellationToken) -> JoinSet<()> {
    let mut work = Work { settings, shared, back_ends: &shared.back_ends, stop, tasks: JoinSet::new() };
    work.of_every_process();
    let to_indexer = handover_to(Role::Indexer, settings);
    if settings.has(Role::Sanitizer) {
        work.of_a_sanitizer(to_indexer.clone());
    }
    if settings.has(Role::Indexer) {
        work.of_an_indexer(to_indexer);
    }
    if settings.has(Role::Exporter) {
        work.of_an_exporter();
    }
    work.tasks
}

/// It takes nothing unless this process has the role.
pub(super) fn handover_to<T: Send + 'static>(role: Role, settings: &Settings) -> Handover<AttemptId, T> {
    Handover::new(if settings.has(role) { settings.memory_share(WAITING_SHARE) / HANDOVER_PART } else { 0 })
}

impl Work<'_> {
    /// So that changes flow, and keys expire, for as long as one process runs.
    fn of_every_process(&mut self) {
        let life = DAY * self.settings.journal_days.into();
        let is_published = self.back_ends.kafka.is_some();
        self.repeat_alone("trim the journal", JOURNAL_INTERVAL, move |it| async move {
            it.catalog.recordings().trim_journal(life, is_published).await
        });
        self.repeat(
            "number changes",
            RELAY_INTERVAL,
            |it| async move { it.catalog.recordings().number_changes().await },
        );
        if is_published {
            self.repeat("write the lifecycle topic", RELAY_INTERVAL, publish);
        }
        self.repeat_alone("delete sealed files", UPKEEP_INTERVAL, |it| async move { it.vault.sweep().await });
        self.repeat_alone("copy decisions", UPKEEP_INTERVAL, |it| async move { it.ledger.copy_new().await });
        self.repeat_alone("destroy expired keys", UPKEEP_INTERVAL, |it| async move {
            it.catalog.governance().sweep_keys().await
        });
    }

    fn of_a_sanitizer(&mut self, to_indexer: Handover<AttemptId, Sanitized>) {
        let back_ends = self.back_ends;
        let BackEnds { catalog, lake, vault, .. } = back_ends;
        let imprints = Imprints::new(self.settings.data.clone(), self.settings.memory_share(IMPRINT_SHARE));
        let sanitizer = Arc::new(Sanitizer {
            projects: catalog.projects(),
            threads: catalog.threads(),
            sessions: catalog.sessions(),
            producer: back_ends.producer(),
            from_ingest: self.shared.to_sanitizer.clone(),
            to_indexer,
            imprints: imprints.clone(),
            turns: Turnstiles::default(),
        });
        // The assembler has the rest.
        let waiting_bytes = self.settings.memory_share(WAITING_SHARE) / 4;
        let memory = self.consume(Topic::Raw, sanitizer.clone(), waiting_bytes);
        self.assemble(sanitizer, memory.clone(), 3 * waiting_bytes);
        let pixels = PixelSanitizer {
            projects: catalog.projects(),
            recordings: catalog.recordings(),
            media: catalog.media(),
            lake: lake.clone(),
            vault: vault.clone(),
            memory: memory.clone(),
        };
        let pixels = Arc::new(pixels);
        self.repeat_alone("sanitize screenshots", FILE_INTERVAL, move |_| {
            let pixels = pixels.clone();
            async move { pixels.catch_up().await }
        });
        let archives = Arc::new(ArchiveSanitizer {
            projects: catalog.projects(),
            media: catalog.media(),
            vault: vault.clone(),
            memory: memory.clone(),
        });
        self.repeat_alone("sanitize archives", FILE_INTERVAL, move |_| {
            let archives = archives.clone();
            async move { archives.round().await }
        });
        let reredactor = Arc::new(Reredactor {
            projects: catalog.projects(),
            threads: catalog.threads(),
            sessions: catalog.sessions(),
            producer: back_ends.producer(),
            lake: lake.clone(),
            imprints,
            memory,
        });
        self.repeat_alone("apply a policy", POLICY_INTERVAL, move |_| {
            let reredactor = reredactor.clone();
            async move { reredactor.catch_up().await }
        });
    }

    fn assemble(&mut self, sanitizer: Arc<Sanitizer>, working_memory: Budget, waiting_bytes: usize) {
        let BackEnds { catalog, log, vault, .. } = self.back_ends;
        let assembler = Assembler {
            projects: catalog.projects(),
            sessions: catalog.sessions(),
            producer: self.back_ends.producer(),
            sanitizer,
            vault: vault.clone(),
            hashes: catalog.hashes().clone(),
            clock: catalog.clock().clone(),
            working_memory,
            waiting_bytes,
            spool_folder: self.settings.data.clone(),
            health: self.shared.health[&Topic::Segments].clone(),
        };
        self.tasks.spawn(assembler.run(self.stop.clone()));
        let interval = ENDING_INTERVAL.min(Duration::from_secs(self.settings.sweep_seconds.into()));
        let ending = Arc::new(Ending::new(catalog.sessions(), log.clone(), catalog.clock().clone()));
        self.repeat_alone("end idle sessions", interval, move |_| {
            let ending = ending.clone();
            async move { ending.round().await }
        });
    }

    fn of_an_indexer(&mut self, from_sanitizer: Handover<AttemptId, Sanitized>) {
        let BackEnds { lake, catalog, .. } = self.back_ends;
        let working_bytes = self.settings.memory_share(WORKING_SHARE);
        let indexer = Indexer::start(lake.clone(), catalog.sessions(), from_sanitizer, working_bytes);
        let memory = self.consume(Topic::Clean, Arc::new(indexer), self.settings.memory_share(WAITING_SHARE));
        self.repeat_alone("sweep the lake", UPKEEP_INTERVAL, |it| async move { it.lake.sweep().await });
        self.spawn(upgrade_files(self.back_ends.clone(), memory.clone()));
        let for_maps = memory.clone();
        self.repeat_alone("apply new source maps", UPKEEP_INTERVAL, move |it| {
            let memory = for_maps.clone();
            async move { it.lake.apply_new_maps(&memory).await }
        });
        let interval = Duration::from_secs(self.settings.compact_seconds.into());
        self.repeat_alone("compact the lake", interval, move |it| {
            let memory = memory.clone();
            async move { it.lake.compact(interval, &memory).await }
        });
    }

    fn of_an_exporter(&mut self) {
        let interval = Duration::from_secs(self.settings.sweep_seconds.into());
        self.repeat_alone("apply retention", interval, |it| async move { it.eraser.sweep().await });
        // A catalog can also go back in time under a running server, when a replica that was behind takes over.
        self.repeat_alone(
            "apply tombstones",
            interval,
            |it| async move { it.eraser.apply_tombstones().await.map(drop) },
        );
        let reindex_window = DAY * self.settings.reindex_days.into();
        self.repeat_alone("trim the log", interval, move |it| trim_log(it, reindex_window));
        self.repeat_alone("carry failed recordings forward", interval, move |it| async move {
            it.producer().carry_failed_forward(LEAST_FRAME_LIFE.max(reindex_window)).await
        });
        if let Some(life) = self.settings.audit_days.map(|days| DAY * days.into()) {
            self.repeat_alone("trim the audit trail", interval, move |it| async move {
                // A catalog can go back in time under a running server, and lose a hold.
                it.ledger.reconcile().await?;
                anyhow::Ok(it.catalog.governance().trim_audit(life).await?)
            });
        }
        if let Some(life) = self.settings.idempotency_days.map(|days| DAY * days.into()) {
            self.repeat_alone("forget idempotency keys", interval, move |it| async move {
                it.catalog.governance().trim_idempotency(life).await
            });
        }
        self.spawn(self.back_ends.eraser.clone().run());
        let notifier = self.shared.notifier.clone();
        self.repeat("send to webhooks", UPKEEP_INTERVAL, move |_| notifier.clone().deliver());
        let notifier = self.shared.notifier.clone();
        self.repeat_alone("trim the webhooks' queues", interval, move |_| {
            let notifier = notifier.clone();
            async move { notifier.trim().await }
        });
    }

    /// Gives the stage's working memory, which its role's other jobs share.
    fn consume(&mut self, topic: Topic, stage: Arc<dyn Stage>, waiting_bytes: usize) -> Budget {
        let working_memory = Budget::new(self.settings.memory_share(WORKING_SHARE)).sharing(&self.shared.overdraft);
        let consumer = Consumer {
            topic,
            log: self.back_ends.log.clone(),
            pipeline: self.back_ends.catalog.pipeline(),
            recordings: self.back_ends.catalog.recordings(),
            working_memory: working_memory.clone(),
            waiting_memory: Budget::new(waiting_bytes),
            spill_folder: self.settings.data.clone(),
            health: self.shared.health[&topic].clone(),
        };
        self.tasks.spawn(consumer.run(stage, self.stop.clone()));
        working_memory
    }

    /// One process at a time does the job, under a lease.
    fn repeat_alone<F, E>(
        &mut self,
        what: &'static str,
        interval: Duration,
        job: impl Fn(BackEnds) -> F + Send + 'static,
    ) where
        F: Future<Output = Result<(), E>> + Send + 'static,
        E: Into<anyhow::Error> + Send,
    {
        self.repeat(what, interval, move |back_ends| {
            let catalog = back_ends.catalog.clone();
            let job = job(back_ends);
            async move { catalog.leases().with_lease(what, job.map_err(Into::<anyhow::Error>::into)).await.map(drop) }
        });
    }

    fn repeat<F, E>(&mut self, what: &'static str, interval: Duration, job: impl Fn(BackEnds) -> F + Send + 'static)
    where
        F: Future<Output = Result<(), E>> + Send + 'static,
        E: Display,
    {
        let back_ends = self.back_ends.clone();
        let mut backoff = Backoff::default();
        self.spawn(async move {
            loop {
                let outcome = job(back_ends.clone()).await.map_err(|error| note_failure(what, error));
                match outcome {
                    Ok(()) => backoff = Backoff::default(),
                    Err(()) => backoff.wait().await,
                }
                tokio::time::sleep(interval).await;
            }
        });
    }

    fn spawn(&mut self, task: impl Future<Output = ()> + Send + 'static) {
        let stop = self.stop.clone();
        self.tasks.spawn(async move { stop.run_until_cancelled(task).await.unwrap_or_default() });
    }
}

fn note_failure(what: &'static str, error: impl Display) {
    metrics::counter!("playhead_job_failures_total", "task" => what).increment(1);
    tracing::warn!(%error, "cannot {what}; trying again");
}

/// Once the lake has no file of an earlier version, it looks ever more rarely. It never stops, since a process of that
/// version may still be writing in a slow rollout.
async fn upgrade_files(BackEnds { catalog, lake, .. }: BackEnds, memory: Budget) {
    const JOB: &str = "upgrade the lake's files";
    let mut idle = Backoff::between(UPGRADE_INTERVAL, RAREST_UPGRADE_INTERVAL);
    loop {
        let round = async {
            let has_work = lake.has_outdated_files().await?;
            if has_work {
                catalog.leases().with_lease(JOB, lake.upgrade(&memory)).await?;
            }
            Ok::<_, playhead_lake::Error>(has_work)
        };
        match round.await {
            Ok(false) => idle.wait().await,
            Ok(true) => {}
            Err(error) => note_failure(JOB, error),
        }
        tokio::time::sleep(UPGRADE_INTERVAL).await;
    }
}

async fn publish(BackEnds { catalog, kafka, .. }: BackEnds) -> Result<()> {
    loop {
        let changes = catalog.recordings().changes_to_publish().await?;
        let Some((last, kafka)) = changes.last().zip(kafka.as_ref()) else { return Ok(()) };
        kafka.publish(&changes).await?;
        fail_point("relay.published");
        catalog.recordings().note_published(last.cursor).await?;
    }
}

async fn trim_log(BackEnds { catalog, log, .. }: BackEnds, reindex_window: Duration) -> Result<()> {
    for &topic in Topic::ALL {
        let window = if topic == Topic::Clean { LEAST_FRAME_LIFE.max(reindex_window) } else { LEAST_FRAME_LIFE };
        let committed = log.progress(topic).await?.into_iter().map(|(partition, it)| (partition, it.committed));
        log.trim(topic, &catalog.pipeline().mark_log(topic, &committed.collect(), window).await?).await?;
    }
    Ok(())
}
