//! How many queries run at once, for how long, and on which threads.

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use playhead_model::limits::MIB;
use playhead_runtime::{Party, Turnstiles, give_way};
use tokio::{runtime::Runtime, sync::Semaphore, time::timeout};
use tokio_util::task::AbortOnDropHandle;

use super::{QueryError, Result};

/// Planning recurses over a query's expressions. Untouched stack costs no memory.
const STACK_BYTES: usize = 256 * MIB;

#[derive(Clone, Copy)]
pub struct SqlLimits {
    /// For sorts, joins, aggregates and catalog rows of all running queries together.
    pub memory_bytes: usize,
    /// For decoded columns, which are kept between queries.
    pub cache_bytes: usize,
    pub time: Duration,
    pub queries: usize,
}

pub(crate) struct Runner {
    limits: SqlLimits,
    turns: Arc<Semaphore>,
    turnstiles: Turnstiles,
    /// Its own threads, so that a heavy query cannot hold up an upload.
    runtime: Option<Runtime>,
}

impl Runner {
    pub(super) fn new(limits: SqlLimits) -> std::io::Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            builder.thread_name("sql").thread_stack_size(STACK_BYTES).on_thread_start(give_way).enable_all().build()?;
        Ok(Self {
            limits,
            turns: Semaphore::new(limits.queries).into(),
            turnstiles: Turnstiles::default(),
            runtime: Some(runtime),
        })
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        party: Party,
        query: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.start(party, query).await?.await
    }

    /// Waits for a turn. The query then runs, and meets its time limit, whether or not its outcome is awaited.
    /// Dropping that outcome cancels it.
    pub(super) async fn start<T: Send + 'static>(
        &self,
        party: Party,
        query: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<BoxFuture<'static, Result<T>>> {
        let SqlLimits { time, queries, .. } = self.limits;
        let turn = timeout(time, self.turnstiles.queue(party, self.turns.clone().acquire_owned())).await;
        let turn = turn.map_err(|_| QueryError::NoTurn(queries))?;
        let runtime = self.runtime.as_ref().ok_or_else(|| QueryError::Internal("SQL has stopped".into()))?;
        let task = AbortOnDropHandle::new(runtime.spawn(async move {
            let _turn = turn;
            query.await
        }));
        // Timed from outside, since a query can keep all its own threads busy.
        let timed = AbortOnDropHandle::new(tokio::spawn(timeout(time, task)));
        let outcome = timed.map(move |outcome| match outcome {
            Ok(Ok(Ok(outcome))) => outcome,
            Ok(Err(_)) => Err(QueryError::TooSlow(time)),
            _ => Err(QueryError::Internal("a query panicked".into())),
        });
        Ok(outcome.boxed())
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
