use std::{
    fmt,
    num::NonZero,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::{
    runtime::{Builder, Handle, Runtime},
    sync::Semaphore,
};

/// The walk over a recording's JSON recurses once for each level, in each layer of encoding.
pub const STACK_BYTES: usize = 64 << 20;

const LOOKS: usize = 20;
const LOOK_INTERVAL: Duration = Duration::from_millis(10);

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
/// One more than the cores, so that a short job need not wait for a long one to end.
static WORKERS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(*CORES + 1));

/// Only the blocking threads of these two are used. They are few, since the allocator keeps up to tens of MiB for each.
static THREADS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_current_thread();
    builder.thread_name("compute").max_blocking_threads(*CORES + 1).thread_stack_size(STACK_BYTES);
    builder.on_thread_start(give_way).build().expect("it opens nothing")
});
static READERS_THREADS: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_current_thread();
    builder.thread_name("read").max_blocking_threads(*CORES + 2).build().expect("it opens nothing")
});

static IS_ON_CALLERS_RUNTIME: AtomicBool = AtomicBool::new(false);

/// For a simulation, which must decide when each thread runs.
pub fn compute_on_callers_runtime() {
    IS_ON_CALLERS_RUNTIME.store(true, Ordering::Relaxed);
}

/// Lowers the calling thread's priority, so that a short request is served at once beside its long work.
pub fn give_way() {
    // Elsewhere the whole process would be lowered.
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code, reason = "the call takes a number, and touches no memory")]
    unsafe {
        libc::nice(10);
    }
}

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
    let done = handle_of(&THREADS).spawn_blocking(move || {
        let _turn = turn;
        work()
    });
    done.await.inspect(|_| crate::note_progress()).map_err(|_| Panicked)
}

/// For the decoding or encoding that a reader waits for, which must not queue behind the pipeline's work.
pub async fn compute_for_reader<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Panicked> {
    handle_of(&READERS_THREADS).spawn_blocking(work).await.map_err(|_| Panicked)
}

fn handle_of(threads: &LazyLock<Runtime>) -> Handle {
    if IS_ON_CALLERS_RUNTIME.load(Ordering::Relaxed) { Handle::current() } else { threads.handle().clone() }
}

/// Whether no such work runs or waits now.
pub fn is_idle() -> bool {
    WORKERS.available_permits() > *CORES
}

/// Watches for a moment whether such work takes half of the cores.
pub async fn is_busy() -> bool {
    let mut working = 0;
    for _ in 0..LOOKS {
        tokio::time::sleep(LOOK_INTERVAL).await;
        working += *CORES + 1 - WORKERS.available_permits();
    }
    2 * working >= LOOKS * *CORES
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn niceness() -> i32 {
        let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        stat.rsplit_once(')').unwrap().1.split_whitespace().nth(16).unwrap().parse().unwrap()
    }

    #[tokio::test]
    async fn long_work_runs_below_its_caller() {
        let before = niceness();
        assert_eq!((compute(niceness).await.unwrap(), niceness()), ((before + 10).min(19), before));
    }
}
