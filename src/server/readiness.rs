//! Whether the back ends answer, the disk has room, and the stages of this process advance.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use playhead_gateway::Readiness;
use tokio::{sync::Mutex, time::timeout};

use super::{back_ends::BackEnds, data_folder, node::Shared};

const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// The probe needs no key, so it must not let anyone load the back ends.
const PROBE_LIFE: Duration = Duration::from_millis(500);

pub(super) fn of(shared: &Shared) -> Readiness {
    let shared = shared.clone();
    let latest = Arc::new(Mutex::new(None::<(Instant, Option<String>)>));
    Arc::new(move || {
        let shared = shared.clone();
        let latest = latest.clone();
        Box::pin(async move {
            let mut latest = latest.lock().await;
            if latest.as_ref().is_none_or(|(at, _)| at.elapsed() > PROBE_LIFE) {
                let (disk, part) = tokio::join!(disk_fault(&shared.data), unready_part(&shared.back_ends));
                // A cause comes before what follows from it.
                let fault = disk.or(part).map(String::from).or(stall(&shared));
                *latest = Some((Instant::now(), fault));
            }
            latest.as_ref().and_then(|(_, fault)| fault.clone())
        })
    })
}

async fn disk_fault(folder: &Path) -> Option<&'static str> {
    let folder = folder.to_owned();
    let probe = timeout(PROBE_TIMEOUT, tokio::task::spawn_blocking(move || data_folder::fault_of(&folder))).await;
    let fault = probe.ok().and_then(Result::ok).unwrap_or(Some("the data folder's disk does not answer"));
    metrics::gauge!("playhead_back_end_up", "part" => "disk").set(u8::from(fault.is_none()));
    fault
}

fn stall(shared: &Shared) -> Option<String> {
    let stalls = shared.health.iter().map(|(topic, health)| {
        let (stage, stall) = (topic.consumer(), health.stall());
        metrics::gauge!("playhead_stalled", "stage" => stage).set(u8::from(stall.is_some()));
        stall.map(|stall| format!("the {stage} is stalled: {stall}"))
    });
    stalls.flatten().reduce(|first, second| format!("{first}; {second}"))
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
