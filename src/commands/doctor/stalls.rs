//! Whether work advances.

use std::time::Duration;

use anyhow::Result;
use playhead_catalog::{Catalog, Stuck};
use playhead_model::Topic;

use super::{Finding, Report, failed, ok, warning};
use crate::{
    output,
    server::{Settings, data_folder},
};

const STALL: Duration = Duration::from_secs(30);
const SLOW_RECORDING: Duration = Duration::from_secs(5 * 60);
const SLOW_ERASURE: Duration = Duration::from_secs(15 * 60);
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) async fn check(settings: &Settings, catalog: Option<&Catalog>, report: &mut Report) {
    if settings.data.is_dir() {
        report.add("data folder", Ok(data_folder::fault_of(&settings.data).map_or_else(|| ok("it has room"), failed)));
    }
    if let Some(url) = data_folder::running_server(&settings.data) {
        let unasked = |error| warning(format!("{url}/readyz cannot be asked: {error:#}"));
        report.add("server", Ok(readiness(&url).await.unwrap_or_else(unasked)));
    }
    report.add_if(catalog, "pipeline", pipeline).await;
}

/// Only the server knows of its own connections and stages.
async fn readiness(url: &str) -> Result<Finding> {
    let client = reqwest::Client::builder().no_proxy().timeout(PROBE_TIMEOUT).build()?;
    let answer = client.get(format!("{url}/readyz")).send().await?;
    let is_ready = answer.status().is_success();
    let state = format!("the one at {url} is {}", answer.text().await?.trim());
    Ok(if is_ready { ok(state) } else { failed(state) })
}

async fn pipeline(catalog: &Catalog) -> Result<Finding> {
    for topic in Topic::OF_ATTEMPTS {
        if let Some(Stuck { recording, waited }) = catalog.deployment().stuck_in(topic, STALL).await? {
            let (stage, seconds) = (topic.consumer(), waited.as_secs());
            return Ok(failed(format!(
                "the {stage} is stalled or does not run: {recording} has waited {seconds} s, and nothing passes; see its \
                 /readyz and its log"
            )));
        }
    }
    let survey = catalog.deployment().survey().await?;
    let troubles = [
        (survey.oldest_in_flight > SLOW_RECORDING).then(|| {
            format!(
                "a recording has waited {} s; do a sanitizer and an indexer run?",
                survey.oldest_in_flight.as_secs()
            )
        }),
        (survey.oldest_erasure > SLOW_ERASURE).then(|| {
            format!("an erasure has waited {} s; see `playhead erasure list`", survey.oldest_erasure.as_secs())
        }),
        (survey.rejected > 0).then(|| format!("{} rejected; see `playhead list --state rejected`", survey.rejected)),
    ];
    let troubles: Vec<_> = troubles.into_iter().flatten().collect();
    Ok(match troubles.is_empty() {
        true => {
            ok(format!("{} on their way", output::counted((survey.pending + survey.sanitized).into(), "recording")))
        }
        false => warning(troubles.join("; ")),
    })
}
