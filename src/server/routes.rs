//! Which operations a process serves, and in how much memory.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use axum::{Router, middleware};
use playhead_api::{Gate, Registry, operations::MetricsGet};
use playhead_exporter::{Bundler, Exporter, Runs};
use playhead_indexer::{Reads, Reindexer, Sql, SqlLimits};
use playhead_ingest::{FileIngest, Ingest, Throttle};
use playhead_review::{FileReview, Review};
use tokio_util::sync::CancellationToken;

use super::{
    back_ends::BackEnds,
    prometheus::Prometheus,
    readiness,
    settings::{Role, Settings},
    telemetry,
};

/// Sixteenths of the memory. The two stages have the other half.
const REQUEST_SHARE: usize = 4;
const SQL_SHARE: usize = 4;
/// Like the other caches, it comes on top.
const SQL_CACHE_SHARE: usize = 1;

pub(super) fn router(settings: &Settings, back_ends: &BackEnds, draining: CancellationToken) -> Result<Router> {
    let BackEnds { catalog, log, lake, vault, ledger, eraser, .. } = back_ends.clone();
    let (mut registry, readiness) = (Registry::default(), readiness::of(back_ends));
    registry.add::<MetricsGet>(&Arc::new(Prometheus::install(back_ends.clone(), readiness.clone())?));
    if settings.has(Role::Ingest) {
        let throttle = Throttle::new(catalog.clone(), settings.max_pending);
        let files = FileIngest { catalog: catalog.clone(), vault: vault.clone(), throttle: throttle.clone() };
        Ingest { catalog: catalog.clone(), log: log.clone(), files: files.clone(), throttle }.register(&mut registry);
        files.register(&mut registry);
    }
    let time = Duration::from_secs(settings.sql_seconds.into());
    let limits = SqlLimits {
        memory_bytes: settings.memory_share(SQL_SHARE),
        cache_bytes: settings.memory_share(SQL_CACHE_SHARE),
        time,
        queries: settings.sql_queries.into(),
    };
    Sql::new(catalog.clone(), &lake, limits, settings.cluster()?)?.register(&mut registry);
    Reindexer { catalog: catalog.clone(), log, lake: lake.clone() }.register(&mut registry);
    Review { catalog: catalog.clone(), ledger: ledger.clone() }.register(&mut registry);
    Reads { catalog: catalog.clone(), lake: lake.clone() }.register(&mut registry);
    FileReview { catalog: catalog.clone(), vault: vault.clone(), ledger }.register(&mut registry);
    Runs { catalog: catalog.clone(), lake: lake.clone(), vault: vault.clone() }.register(&mut registry);
    Bundler::new(lake.clone(), vault, settings.data.clone()).register(&mut registry);
    eraser.register(&mut registry);
    Exporter { catalog: catalog.clone(), lake }.register(&mut registry);
    let session_life = Duration::from_hours(settings.session_hours.into());
    let mut gate = Gate::new(catalog, settings.memory_share(REQUEST_SHARE), session_life);
    gate.proxy = settings.proxy()?.map(Arc::new);
    gate.draining = draining;
    let router = playhead_api::router(registry, gate, readiness).merge(playhead_viewer::router()?);
    Ok(if settings.otlp_endpoint.is_some() { router.layer(middleware::from_fn(telemetry::trace)) } else { router })
}
