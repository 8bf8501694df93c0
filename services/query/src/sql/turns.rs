//! How many queries run at once, whose they are, and for how long.

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use playhead_runtime::{Party, Turnstiles};
use tokio::{sync::Semaphore, time::timeout};
use tokio_util::task::AbortOnDropHandle;

use super::{QueryError, Result};

pub(super) struct Turns {
    count: usize,
    time: Duration,
    free: Arc<Semaphore>,
    queue: Turnstiles,
    /// A party leaves one turn to the others.
    shares: Turnstiles,
}

impl Turns {
    pub(super) fn new(count: usize, time: Duration) -> Self {
        let shares = Turnstiles::with_room((count - 1).max(1));
        Self { count, time, free: Semaphore::new(count).into(), queue: Turnstiles::default(), shares }
    }

    pub(super) async fn run<T: Send + 'static>(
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
        let time = self.time;
        let turn = async {
            (self.shares.enter(party).await, self.queue.queue(party, self.free.clone().acquire_owned()).await)
        };
        let turn = timeout(time, turn).await.map_err(|_| QueryError::NoTurn(self.count))?;
        let task = AbortOnDropHandle::new(tokio::spawn(async move {
            let _turn = turn;
            timeout(time, query).await.map_err(|_| QueryError::TooSlow(time))?
        }));
        Ok(task.map(|outcome| outcome.map_err(|_| QueryError::Internal("a query panicked".into()))?).boxed())
    }
}
