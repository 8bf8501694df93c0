//! Whether the back ends answer.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use playhead_gateway::Readiness;
use tokio::{sync::Mutex, time::timeout};

use super::back_ends::BackEnds;

const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// The probe needs no key, so it must not let anyone load the back ends.
const PROBE_LIFE: Duration = Duration::from_millis(500);

pub(super) fn of(back_ends: &BackEnds) -> Readiness {
    let back_ends = back_ends.clone();
    let latest = Arc::new(Mutex::new(None::<(Instant, _)>));
    Arc::new(move || {
        let back_ends = back_ends.clone();
        let latest = latest.clone();
        Box::pin(async move {
            let mut latest = latest.lock().await;
            if latest.is_none_or(|(at, _)| at.elapsed() > PROBE_LIFE) {
                let part = unready_part(&back_ends).await;
                *latest = Some((Instant::now(), part));
            }
            latest.and_then(|(_, part)| part)
        })
    })
}

async fn unready_part(BackEnds { catalog, log, lake, .. }: &BackEnds) -> Option<&'static str> {
    let deployment = catalog.deployment();
    let (catalog, log, store) =
        tokio::join!(is_up("catalog", deployment.check()), is_up("log", log.check()), is_up("store", lake.check()));
    let parts = [(catalog, "the catalog"), (log, "the log"), (store, "the object store")];
    parts.into_iter().find(|(is_up, _)| !is_up).map(|(_, name)| name)
}

async fn is_up<E>(part: &'static str, probe: impl Future<Output = Result<(), E>>) -> bool {
    let is_up = matches!(timeout(PROBE_TIMEOUT, probe).await, Ok(Ok(())));
    metrics::gauge!("playhead_back_end_up", "part" => part).set(u8::from(is_up));
    is_up
}
