//! Keeps the workers together within their memory.
//!
//! DataFusion counts only some of what a query takes, so this goes by what the kernel says that each process holds.

use std::{
    sync::{
        Arc, Mutex, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use playhead_model::limits::MIB;
use playhead_runtime::resident_bytes;
use tokio::{sync::Notify, time::timeout};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// What a worker may take before it runs anything.
const OWN_BYTES: usize = 48 * MIB;
/// A core fills some 20 MiB in this time.
const BUSY_INTERVAL: Duration = Duration::from_millis(10);
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

type All = Arc<Mutex<Vec<Weak<Watched>>>>;

pub(super) struct Watch {
    all: All,
    has_work: Arc<Notify>,
    _task: AbortOnDropHandle<()>,
}

pub(super) struct Watched {
    process_id: u32,
    working_bytes: usize,
    is_busy: AtomicBool,
    has_work: Arc<Notify>,
    pub(super) too_large: CancellationToken,
}

impl Watch {
    pub(super) fn start(limit_bytes: usize) -> Self {
        let (all, has_work) = (All::default(), Arc::<Notify>::default());
        let task = tokio::spawn(keep_watching(all.clone(), has_work.clone(), limit_bytes));
        Self { all, has_work, _task: AbortOnDropHandle::new(task) }
    }

    pub(super) fn add(&self, process_id: u32, working_bytes: usize) -> Arc<Watched> {
        let (has_work, too_large) = (self.has_work.clone(), CancellationToken::new());
        let watched = Arc::new(Watched { process_id, working_bytes, is_busy: false.into(), has_work, too_large });
        let mut all = self.all.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&watched));
        watched
    }
}

impl Watched {
    pub(super) fn set_busy(&self, is_busy: bool) {
        self.is_busy.store(is_busy, Ordering::Relaxed);
        if is_busy {
            self.has_work.notify_one();
        }
    }
}

async fn keep_watching(all: All, has_work: Arc<Notify>, limit_bytes: usize) {
    loop {
        let _ = timeout(IDLE_INTERVAL, has_work.notified()).await;
        loop {
            tokio::time::sleep(BUSY_INTERVAL).await;
            let living: Vec<_> =
                all.lock().unwrap_or_else(PoisonError::into_inner).iter().flat_map(Weak::upgrade).collect();
            end_the_greediest(&living, limit_bytes);
            if !living.iter().any(|it| it.is_busy.load(Ordering::Relaxed)) {
                break;
            }
        }
    }
}

/// If they hold too much, the one goes that has most outgrown its share.
fn end_the_greediest(living: &[Arc<Watched>], limit_bytes: usize) {
    let held = |it: &Watched| resident_bytes(it.process_id).unwrap_or_default().saturating_sub(OWN_BYTES);
    let sizes: Vec<_> = living.iter().filter(|it| !it.too_large.is_cancelled()).map(|it| (it, held(it))).collect();
    if sizes.iter().map(|(_, bytes)| bytes).sum::<usize>() > limit_bytes {
        let greediest = sizes.iter().max_by_key(|(it, bytes)| bytes / it.working_bytes.div_ceil(1000));
        greediest.inspect(|(it, _)| it.too_large.cancel());
    }
}
