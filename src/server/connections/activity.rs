//! Whether a connection waits for the server, or the server for its client, and until when it will.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::Limits;

pub(super) struct Activity {
    pub(super) limits: Limits,
    opened_at: Instant,
    state: Mutex<State>,
    /// Whether it has carried a request with a key.
    pub(super) is_known: Arc<AtomicBool>,
    /// Cancelled when its place is needed.
    pub(super) evicted: CancellationToken,
}

#[derive(Default)]
struct State {
    /// How many of its requests the server is working on.
    working: usize,
    /// When the server last finished something. `None` until then.
    moved_at: Option<Instant>,
    /// By when the client must take each part of a reply that waits for it.
    due: HashMap<u64, Instant>,
    parts: u64,
}

/// The server works on a request for as long as this lives.
pub(super) struct Working(Arc<Activity>);

/// A part of a reply waits for the client for as long as this lives.
pub(super) struct Due(Arc<Activity>, u64);

impl Activity {
    pub(super) fn new(limits: Limits) -> Arc<Self> {
        let (state, is_known, evicted) = Default::default();
        Arc::new(Self { limits, opened_at: Instant::now(), state, is_known, evicted })
    }

    /// When to close it, unless something happens before.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let state = self.state();
        let idle = state.moved_at.map_or(self.opened_at + self.limits.first_request, |at| at + self.limits.idleness);
        state.due.values().copied().chain((state.working == 0).then_some(idle)).min()
    }

    /// Since when it has had no claim to its place. Requests without a key give none.
    pub(super) fn dispensable_since(&self) -> Option<Instant> {
        let state = self.state();
        if self.is_known.load(Ordering::Relaxed) {
            state.moved_at.filter(|_| state.working == 0)
        } else {
            Some(self.opened_at)
        }
    }

    pub(super) fn has_asked(&self) -> bool {
        let state = self.state();
        state.working > 0 || state.moved_at.is_some()
    }

    pub(super) fn work(self: &Arc<Self>) -> Working {
        self.state().working += 1;
        Working(self.clone())
    }

    pub(super) fn due_at(self: &Arc<Self>, deadline: Instant) -> Due {
        let mut state = self.state();
        state.parts += 1;
        let number = state.parts;
        state.due.insert(number, deadline);
        Due(self.clone(), number)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        let mut state = self.0.state();
        (state.working, state.moved_at) = (state.working - 1, Some(Instant::now()));
    }
}

impl Drop for Due {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.due.remove(&self.1);
        state.moved_at = Some(Instant::now());
    }
}
