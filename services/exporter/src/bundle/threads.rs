//! The threads that bundles run on.
//!
//! The allocator keeps freed memory for each thread. Spread over the server's own pool, a large bundle's thousands of
//! reads would leave some on every thread there, and that would be most of what the bundle takes.

use std::sync::LazyLock;

use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};

static READS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    builder.thread_name("bundles").worker_threads(1).max_blocking_threads(2).enable_all();
    builder.build().expect("the process can start a thread")
});

/// `work` may block on the processor and the disk.
pub(super) fn on_own_thread<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    tokio::task::spawn_blocking(|| READS.block_on(work))
}
