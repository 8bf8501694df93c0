use std::{fmt, num::NonZero, sync::LazyLock};

use tokio::sync::Semaphore;

/// One more than the cores, so that a short job need not wait for a long one to end.
static WORKERS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get) + 1));

/// Holds no message, since a panic's may quote what was being worked on.
#[derive(Debug)]
pub struct Panicked;

impl fmt::Display for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a computation panicked")
    }
}

impl std::error::Error for Panicked {}

/// Runs work that needs the processor for long, away from the threads that serve requests.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Panicked> {
    let turn = WORKERS.acquire().await;
    let done = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work()
    });
    match done.await {
        Ok(result) => Ok(result),
        Err(error) if error.is_panic() => Err(Panicked),
        // The runtime is stopping. That is no fault of the input, so nothing may be reported about it.
        Err(_) => std::future::pending().await,
    }
}
