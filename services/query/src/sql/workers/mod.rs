//! Users' queries run in processes of their own, since nothing else can stop one that plans or allocates without end.
//!
//! A worker stays, with its caches, until a query of its is cancelled, late or too large. The first has the most memory,
//! and takes every query that finds it free. It may start ahead of need, and the others start when they are needed.

mod memory;
mod process;
mod serve;
pub(super) mod wire;

use std::{
    io,
    path::PathBuf,
    process::Command,
    sync::{
        Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use memory::Watch;
use process::Process;
pub use serve::serve_queries;
use tokio::sync::{Mutex, mpsc};
use wire::Job;

use super::{QueryError, Result, SqlLimits, cluster::Cluster, engine::Memory};

/// The server's own start comes first.
const START_DELAY: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct WorkerSettings {
    /// Of a program that calls [`serve_queries`].
    pub command: fn() -> io::Result<Command>,
    pub back_ends: serde_json::Value,
    pub spill_folder: PathBuf,
    pub cluster: Option<Cluster>,
}

pub(super) struct Workers {
    settings: WorkerSettings,
    limits: SqlLimits,
    /// One for each turn, so whoever has a turn finds one free.
    places: Vec<Mutex<Option<Process>>>,
    watch: Watch,
    was_asked: AtomicBool,
}

impl Workers {
    pub(super) fn new(settings: WorkerSettings, limits: SqlLimits) -> Self {
        let places = (0..limits.queries).map(|_| Mutex::default()).collect();
        // The other half is for the caches, and for the rows that flow through a query.
        Self { settings, limits, places, watch: Watch::start(2 * limits.memory_bytes), was_asked: false.into() }
    }

    /// So that the first query need not wait for it. If it cannot start, that query tries again and says why.
    pub(super) async fn start_first(workers: Weak<Self>) {
        tokio::time::sleep(START_DELAY).await;
        let Some(workers) = workers.upgrade().filter(|it| !it.was_asked.load(Ordering::Relaxed)) else { return };
        let mut place = workers.places[0].lock().await;
        if place.is_none() {
            *place = Process::start(&workers.settings, workers.memory_of(0), &workers.watch).await.ok();
        }
    }

    /// Call it with a turn. A query that is too large for another worker waits for the first.
    ///
    /// A worker can be killed before it has seen that it must spill, so its successor is told to.
    pub(super) async fn run(&self, mut job: Job, parameters: Bytes, parts: mpsc::Sender<Bytes>) -> Result<()> {
        // The very first query takes the first place, even if its worker is being started.
        let places = if self.was_asked.swap(true, Ordering::Relaxed) { &self.places[..] } else { &[] };
        let free = places.iter().enumerate().find_map(|(number, place)| Some((number, place.try_lock().ok()?)));
        let mut first = match free {
            Some((0, first)) => first,
            Some((number, mut place)) => match self.run_at(number, &mut place, (&job, &parameters), &parts).await {
                Err(QueryError::OutOfMemory | QueryError::Killed) => {
                    drop(place);
                    self.places[0].lock().await
                }
                outcome => return outcome,
            },
            None => self.places[0].lock().await,
        };
        loop {
            match self.run_at(0, &mut first, (&job, &parameters), &parts).await {
                Err(QueryError::Killed) if !job.is_large => job.is_large = true,
                outcome => return outcome,
            }
        }
    }

    /// The process is put back only once it is idle again, so cancelling this kills it.
    async fn run_at(
        &self,
        number: usize,
        place: &mut Option<Process>,
        (job, parameters): (&Job, &Bytes),
        parts: &mpsc::Sender<Bytes>,
    ) -> Result<()> {
        let mut process = match place.take().filter(Process::is_alive) {
            Some(process) => process,
            None => (Process::start(&self.settings, self.memory_of(number), &self.watch).await)
                .map_err(|cause| QueryError::WorkerLost(format!("it cannot be started: {cause}")))?,
        };
        process.begin(job, parameters.clone()).await;
        let mut has_begun = false;
        let outcome = loop {
            match process.next_part().await {
                Ok(Some(part)) => parts.send(part).await.map_err(|_| QueryError::Abandoned)?,
                end => break end.map(drop),
            }
            has_begun = true;
        };
        if outcome.as_ref().err().is_none_or(leaves_it_idle) {
            *place = Some(process);
        }
        outcome.map_err(|error| if has_begun { QueryError::AfterRows(error.into()) } else { error })
    }

    fn memory_of(&self, number: usize) -> Memory {
        let SqlLimits { memory_bytes, cache_bytes, queries, .. } = self.limits;
        let parts = if number == 0 { 1 } else { queries };
        Memory { working_bytes: memory_bytes / parts, cache_bytes: cache_bytes / parts }
    }
}

/// After any other failure, the worker may be damaged, or still hold much.
fn leaves_it_idle(error: &QueryError) -> bool {
    !matches!(error, QueryError::OutOfMemory | QueryError::Killed | QueryError::WorkerLost(_) | QueryError::Internal(_))
}
