//! Tells a connection that one of its requests has shown who sends it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

tokio::task_local! {
    static IS_KNOWN: Arc<AtomicBool>;
}

/// Sets the flag as soon as the request proves to have a key, a link or a sign-in.
pub fn noting_known_callers<F: Future>(is_known: Arc<AtomicBool>, request: F) -> impl Future<Output = F::Output> {
    IS_KNOWN.scope(is_known, request)
}

pub(crate) fn note() {
    let _ = IS_KNOWN.try_with(|is_known| is_known.store(true, Ordering::Relaxed));
}
