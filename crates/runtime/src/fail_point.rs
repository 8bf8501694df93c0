use std::sync::{
    LazyLock,
    atomic::{AtomicBool, Ordering},
};

static ARMED: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("PLAYHEAD_FAIL_POINT").ok());
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

/// Marks a place between two durable steps, for tests. Release builds ignore it.
///
/// With `PLAYHEAD_FAIL_POINT=<name>` the process exits there with status 86, and runs no clean-up.
/// With `panic:<name>`, the first task to come by panics.
pub fn fail_point(name: &str) {
    let Some(armed) = cfg!(debug_assertions).then(|| ARMED.as_deref()).flatten() else { return };
    if armed == name {
        tracing::error!(name, "stopping at a fail point");
        crate::exit_now(86);
    }
    if armed.strip_prefix("panic:") == Some(name) && !HAS_PANICKED.swap(true, Ordering::Relaxed) {
        panic!("fail point {name}");
    }
}

/// With `PLAYHEAD_FAIL_POINT=bug:<name>` a debug build does a step wrongly, to show that a test notices.
pub fn has_planted_bug(name: &str) -> bool {
    is_armed("bug:", name)
}

/// With `PLAYHEAD_FAIL_POINT=next:<format>` a debug build writes that format as a later version might.
pub fn plays_next_version(format: &str) -> bool {
    is_armed("next:", format)
}

fn is_armed(kind: &str, name: &str) -> bool {
    cfg!(debug_assertions) && ARMED.as_deref().and_then(|armed| armed.strip_prefix(kind)) == Some(name)
}
