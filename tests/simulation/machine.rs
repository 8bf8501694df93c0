//! The simulated machine: its clock, its chance, the state of its disk, and which of its two threads runs.
//!
//! Tokio's one blocking thread is held at a gate while the main thread runs, and is let through only when that waits. So
//! the two never run at once, and their order depends on nothing but the seed.

use std::{
    hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    path::Path,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicU64, Ordering},
        mpsc::{SyncSender, sync_channel},
    },
    time::Duration,
};

use rand::{Rng, SeedableRng, rngs::StdRng};
use tokio::runtime::{Builder, Handle};

use crate::{
    disk::{Call, Disk},
    system_calls::{for_real, simulate_this_thread},
};

/// The start of 2027.
static NOW_MICROS: AtomicU64 = AtomicU64::new(1_798_761_600_000_000);
static NOISE: AtomicU64 = AtomicU64::new(0);
static MACHINE: Mutex<Option<Machine>> = Mutex::new(None);

/// So that time passes also while work never ends.
const STEP: Duration = Duration::from_micros(50);
const DEADLOCK: Duration = Duration::from_secs(120);

pub(crate) struct Machine {
    pub(crate) disk: Disk,
    /// The chance that blocking work has to wait a little longer.
    pub(crate) slowness: f64,
    random: StdRng,
    gate: Option<SyncSender<()>>,
    /// Of every disk call and every answer, with its time.
    trace: DefaultHasher,
}

pub(crate) fn install(disk: Disk, seed: u64) {
    let random = StdRng::seed_from_u64(seed);
    *locked() = Some(Machine { disk, slowness: 0.0, random, gate: None, trace: DefaultHasher::new() });
    NOISE.store(seed << 40, Ordering::Relaxed);
    playhead_runtime::compute_on_callers_runtime();
    simulate_this_thread();
}

pub(crate) fn with<T>(work: impl FnOnce(&mut Machine) -> T) -> T {
    for_real(|| work(locked().as_mut().unwrap()))
}

fn locked() -> MutexGuard<'static, Option<Machine>> {
    MACHINE.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub(crate) fn now() -> Duration {
    Duration::from_micros(NOW_MICROS.load(Ordering::Relaxed))
}

pub(crate) fn advance(by: Duration) {
    NOW_MICROS.fetch_add(by.as_micros() as u64, Ordering::Relaxed);
}

/// It takes no lock, since the allocator may ask.
pub(crate) fn random_byte() -> u8 {
    let mut hasher = DefaultHasher::new();
    NOISE.fetch_add(1, Ordering::Relaxed).hash(&mut hasher);
    hasher.finish() as u8
}

pub(crate) fn trace(event: impl Hash) {
    with(|machine| (now(), event).hash(&mut machine.trace));
}

pub(crate) fn digest() -> u64 {
    with(|machine| machine.trace.finish())
}

/// The error is an `errno`.
pub(crate) fn disk_call(call: Call, path: &Path) -> Result<(), i32> {
    let mut machine = locked();
    let Machine { disk, trace, random, .. } = machine.as_mut().unwrap();
    let Some(name) = disk.name_of(path) else { return Ok(()) };
    if !disk.is_process_dead() {
        tracing::trace!(?call, ?name);
        (now(), call, name).hash(trace);
    }
    disk.call(call, path, random)
}

/// One life of the server's process. What `life` leaves running is dropped, as a crash would drop it.
pub(crate) fn run<T>(life: impl Future<Output = T>) -> T {
    // These keys order every hash map and each `select!`, but seldom so that it shows.
    trace(RandomState::new().hash_one(0));
    let mut builder = Builder::new_current_thread();
    builder.max_blocking_threads(1).thread_stack_size(playhead_runtime::STACK_BYTES);
    let runtime = builder.on_thread_start(simulate_this_thread).enable_all().build().unwrap();
    let whole_life = async {
        pass_gate();
        let outcome = life.await;
        with(|machine| machine.disk.kill_process());
        pass_gate();
        outcome
    };
    // The runtime cannot end before the gate is open.
    let outcome = catch_unwind(AssertUnwindSafe(|| runtime.block_on(whole_life)));
    // Both threads run while the runtime ends, so nothing that they draw or wait for then may count.
    let (time, noise) = (NOW_MICROS.load(Ordering::Relaxed), NOISE.load(Ordering::Relaxed));
    with(|machine| machine.gate = None);
    drop(runtime);
    NOW_MICROS.store(time, Ordering::Relaxed);
    NOISE.store(noise + (1 << 20), Ordering::Relaxed);
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Gives for how long the work is put off, if it is.
pub(crate) fn run_blocking_work() -> Option<Duration> {
    advance(STEP);
    let stall = with(|Machine { random, slowness, .. }| {
        random.random_bool(*slowness).then(|| Duration::from_millis(random.random_range(1..40)))
    });
    if stall.is_none() {
        pass_gate();
    }
    stall
}

/// Puts a new gate behind all that waits, opens the old one, and returns once the thread stands at the new one.
fn pass_gate() {
    let ((arrive, arrived), (gate, opened)) = (sync_channel(1), sync_channel::<()>(0));
    Handle::current().spawn_blocking(move || for_real(|| arrive.send(()).map(|()| opened.recv())));
    with(|machine| machine.gate = Some(gate));
    for_real(|| arrived.recv_timeout(DEADLOCK)).expect("blocking work waits for a task");
}
