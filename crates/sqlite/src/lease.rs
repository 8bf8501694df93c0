//! Where to run work on a connection.

use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode};
use tokio::task::{coop::consume_budget, spawn_blocking};

use crate::{Error, Result, pool::Lent};

/// How long a statement may hold up the other tasks of its thread.
const BRIEF: Duration = Duration::from_millis(1);
const STEPS_BETWEEN_LOOKS: i32 = 2000;

/// Dropping it rolls back a transaction that is still open.
pub struct Lease(Option<Lent>);

impl Lease {
    pub(crate) fn new(lent: Lent) -> Self {
        Self(Some(lent))
    }

    /// On a blocking thread. If the call is cancelled, the work still runs to its end, and so does the lease.
    pub async fn apart<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut lent = self.0.take().ok_or(Error::Cancelled)?;
        let (outcome, lent) =
            spawn_blocking(move || (work(lent.connection()), lent)).await.map_err(|_| Error::Cancelled)?;
        self.0 = Some(lent);
        Ok(outcome?)
    }

    /// On this thread, for work that is known to be brief and to wait for nothing.
    pub async fn here<T>(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        consume_budget().await;
        Ok(work(self.0.as_mut().ok_or(Error::Cancelled)?.connection())?)
    }

    /// On this thread, but `None` if it proves long or meets a lock. Only for reads: SQLite also looks at the time once
    /// a statement has had its effect, and would report a committed write as interrupted.
    pub async fn read_if_brief<T>(
        &mut self,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let timed = |connection: &mut Connection| {
            let deadline = Instant::now() + BRIEF;
            connection.progress_handler(STEPS_BETWEEN_LOOKS, Some(move || Instant::now() > deadline))?;
            let outcome = read(connection);
            connection.progress_handler(0, None::<fn() -> bool>).and(outcome)
        };
        self.without_waiting(timed).await
    }

    /// Begins [`read_if_brief`](Self::read_if_brief), and otherwise again [`apart`](Self::apart).
    pub async fn read<T: Send + 'static>(
        &mut self,
        read: impl Fn(&Connection) -> rusqlite::Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        match self.read_if_brief(&read).await? {
            Some(outcome) => Ok(outcome),
            None => self.apart(read).await,
        }
    }

    /// For one brief statement, which has no effect if it meets a lock. It then waits [`apart`](Self::apart).
    pub async fn here_unless_locked<T: Send + 'static>(
        &mut self,
        work: impl Fn(&Connection) -> rusqlite::Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        match self.without_waiting(|it| work(it)).await? {
            Some(outcome) => Ok(outcome),
            None => self.apart(work).await,
        }
    }

    /// If the statements fail, so does all later work on this lease, and its transaction is rolled back.
    pub(crate) fn run_or_end(&mut self, statements: &str) {
        self.0.take_if(|lent| lent.connection().execute_batch(statements).is_err());
    }

    async fn without_waiting<T>(
        &mut self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        consume_budget().await;
        let lent = self.0.as_mut().ok_or(Error::Cancelled)?;
        let lock_wait = lent.lock_wait;
        let connection = lent.connection();
        connection.busy_timeout(Duration::ZERO)?;
        let outcome = work(connection);
        connection.busy_timeout(lock_wait)?;
        match outcome.as_ref().err().and_then(rusqlite::Error::sqlite_error_code) {
            Some(ErrorCode::OperationInterrupted | ErrorCode::DatabaseBusy) => Ok(None),
            _ => Ok(Some(outcome?)),
        }
    }
}
