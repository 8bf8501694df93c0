//! One worker, as its server sees it. Dropping it kills the process.

use std::{
    io,
    os::unix::process::ExitStatusExt,
    process::{ExitStatus, Stdio},
    sync::Arc,
};

use bytes::Bytes;
use tokio::{
    process::{Child, ChildStdin, ChildStdout, Command},
    sync::mpsc,
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    WorkerSettings,
    memory::{Watch, Watched},
    wire::{Job, Receiver, Reply, Sender, Setup},
};
use crate::sql::{QueryError, Result, engine::Memory, tally::Counts};

/// SIGABRT from an allocation that failed or a stack that ran over, SIGKILL from the kernel, and SIGSEGV.
const SIGNALS_OF_MEMORY: [i32; 3] = [6, 9, 11];

pub(super) struct Process {
    requests: Sender<ChildStdin>,
    /// The parts of a job, and then `None` for its end.
    parts: mpsc::Receiver<Result<Option<Bytes>>>,
    watched: Arc<Watched>,
    is_busy: bool,
    _attendant: AbortOnDropHandle<()>,
}

/// What the worker has added to the gauge of the caches.
#[derive(Default)]
struct CachedBytes(i64);

impl Process {
    pub(super) async fn start(settings: &WorkerSettings, memory: Memory, watch: &Watch) -> io::Result<Self> {
        let mut child = Command::from((settings.command)()?)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // So that Ctrl-C reaches only the server, which lets its queries finish.
            .process_group(0)
            .kill_on_drop(true)
            .spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let watched = watch.add(child.id().unwrap_or_default(), memory.working_bytes);
        let (sender, parts) = mpsc::channel(1);
        let attendant = tokio::spawn(attend(child, Receiver::new(output), sender, watched.clone()));
        let mut process = Self {
            requests: Sender::new(input),
            parts,
            watched,
            is_busy: false,
            _attendant: AbortOnDropHandle::new(attendant),
        };
        let WorkerSettings { back_ends, spill_folder, cluster, .. } = settings.clone();
        process.requests.send(&Setup { back_ends, memory, spill_folder, cluster }, Bytes::new()).await?;
        Ok(process)
    }

    /// An idle worker says nothing unless it has ended.
    pub(super) fn is_alive(&self) -> bool {
        self.parts.is_empty() && !self.parts.is_closed()
    }

    pub(super) async fn begin(&mut self, job: &Job, parameters: Bytes) {
        self.is_busy = true;
        self.watched.set_busy(true);
        // If it has ended, its next part says why.
        let _ = self.requests.send(job, parameters).await;
    }

    pub(super) async fn next_part(&mut self) -> Result<Option<Bytes>> {
        let part = self.parts.recv().await.unwrap_or_else(|| Err(QueryError::WorkerLost("it has ended".into())));
        if !matches!(part, Ok(Some(_))) {
            self.is_busy = false;
            self.watched.set_busy(false);
        }
        part
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.is_busy {
            count_kill("stopped");
        }
    }
}

impl Drop for CachedBytes {
    fn drop(&mut self) {
        Counts { cache_growth_bytes: -self.0, ..Counts::default() }.record();
    }
}

async fn attend(
    mut child: Child,
    mut replies: Receiver<ChildStdout>,
    parts: mpsc::Sender<Result<Option<Bytes>>>,
    watched: Arc<Watched>,
) {
    let relay = async {
        let mut cached = CachedBytes::default();
        while let Some((reply, attachment)) = replies.receive().await {
            let part = match reply {
                Reply::Counts(counts) => {
                    cached.0 += counts.cache_growth_bytes;
                    counts.record();
                    continue;
                }
                Reply::Part => Ok(Some(attachment)),
                Reply::End(outcome) => outcome.map(|()| None),
            };
            let _ = parts.send(part).await;
        }
    };
    watched.too_large.run_until_cancelled(relay).await;
    // One that has ended already keeps its own status.
    let _ = child.start_kill();
    let _ = parts.send(Err(cause_of(child.wait().await))).await;
}

fn cause_of(end: io::Result<ExitStatus>) -> QueryError {
    match end {
        Ok(status) if status.signal().is_some_and(|signal| SIGNALS_OF_MEMORY.contains(&signal)) => {
            count_kill("memory");
            QueryError::Killed
        }
        Ok(status) => QueryError::WorkerLost(format!("it ended with {status}")),
        Err(cause) => QueryError::WorkerLost(cause.to_string()),
    }
}

fn count_kill(reason: &'static str) {
    metrics::counter!("playhead_sql_workers_killed_total", "reason" => reason).increment(1);
}
