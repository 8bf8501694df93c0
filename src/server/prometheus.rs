//! The metrics: this process's own, and gauges of the whole deployment, which are read at each scrape.

use std::{sync::LazyLock, time::Duration};

use async_trait::async_trait;
use metrics::gauge;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use playhead_catalog::Survey;
use playhead_contract::operations::{Metrics, MetricsGet, Nothing};
use playhead_gateway::{Caller, Handler, Readiness, Result};
use playhead_model::Topic;
use tokio::time::timeout;

use super::back_ends::BackEnds;

const BUCKET_SECONDS: [f64; 14] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0];
/// Samples pile up until they are sorted into their buckets.
const UPKEEP_INTERVAL: Duration = Duration::from_secs(5);
const READ_TIMEOUT: Duration = Duration::from_secs(3);

/// A process has one recorder.
static OWN: LazyLock<PrometheusHandle> = LazyLock::new(|| {
    let builder = PrometheusBuilder::new().set_buckets(&BUCKET_SECONDS).expect("there are buckets");
    builder.install_recorder().expect("nothing else installs a recorder")
});

pub(super) struct Prometheus {
    own: PrometheusHandle,
    back_ends: BackEnds,
    probe: Readiness,
}

impl Prometheus {
    pub(super) fn install(back_ends: BackEnds, probe: Readiness) -> Self {
        let own = OWN.clone();
        for name in ["playhead_accepted_recordings_total", "playhead_accepted_bytes_total"] {
            metrics::counter!(name).absolute(0);
        }
        let handle = own.clone();
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(UPKEEP_INTERVAL).await;
                handle.run_upkeep();
            }
        });
        Self { own, back_ends, probe }
    }

    async fn lag(&self, topic: Topic) -> Option<(Topic, i64)> {
        let progress = timeout(READ_TIMEOUT, self.back_ends.log.progress(topic)).await.ok()?.ok()?;
        Some((topic, progress.values().map(|it| it.end - it.committed).sum()))
    }
}

#[async_trait]
impl Handler<MetricsGet> for Prometheus {
    async fn handle(&self, caller: &Caller, _: Nothing) -> Result<Metrics> {
        caller.check_has_all_projects("read the metrics")?;
        let survey = timeout(READ_TIMEOUT, async { self.back_ends.catalog.deployment().survey().await });
        // The probe notes which back ends are up.
        let (survey, segments, raw, clean, _) = tokio::join!(
            survey,
            self.lag(Topic::Segments),
            self.lag(Topic::Raw),
            self.lag(Topic::Clean),
            (self.probe)()
        );
        // A new recorder, so that what could not be read is absent, and not as it last was.
        let deployment = PrometheusBuilder::new().build_recorder();
        metrics::with_local_recorder(&deployment, || {
            survey.iter().flatten().for_each(record);
            for (topic, frames) in [segments, raw, clean].into_iter().flatten() {
                gauge!("playhead_consumer_lag_frames", "stage" => topic.consumer()).set(frames as f64);
            }
        });
        Ok(Metrics { text: self.own.render() + &deployment.handle().render() })
    }
}

fn record(survey: &Survey) {
    gauge!("playhead_pending_recordings", "stage" => Topic::Raw.consumer()).set(survey.pending);
    gauge!("playhead_pending_recordings", "stage" => Topic::Clean.consumer()).set(survey.sanitized);
    gauge!("playhead_oldest_pending_seconds").set(survey.oldest_in_flight);
    gauge!("playhead_rejected_recordings").set(survey.rejected);
    gauge!("playhead_withheld_recordings").set(survey.withheld);
    gauge!("playhead_erasures_under_way").set(survey.erasures_under_way);
    gauge!("playhead_oldest_erasure_seconds").set(survey.oldest_erasure);
}
