//! Which operations a process serves, and in how much memory.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use axum::{Router, middleware};
use playhead_assembler::SessionReads;
use playhead_contract::operations::MetricsGet;
use playhead_exporter::{Bundler, Exporter, Runs};
use playhead_gateway::{Gate, Provider, Records, Registry};
use playhead_indexer::{Reads, Reindexer};
use playhead_ingest::{FileIngest, Ingest, ReleaseIngest, SegmentIngest, Throttle};
use playhead_notifier::{Courier, Notifier};
use playhead_query::{QueryService, Sql, SqlLimits};
use playhead_review::{FileReview, Review};
use tokio_util::sync::CancellationToken;

use super::{
    back_ends::BackEnds,
    node::{Host, Shared},
    prometheus::Prometheus,
    readiness,
    settings::{Role, Settings},
    sql_worker, telemetry,
};

/// Sixteenths of the memory. The two stages have the other half.
const REQUEST_SHARE: usize = 4;
const SQL_SHARE: usize = 4;
/// Like the other caches, these two come on top.
const SQL_CACHE_SHARE: usize = 1;
const SESSION_KEY_CACHE_SHARE: usize = 1;

pub(super) fn router(settings: &Settings, shared: &Shared, draining: CancellationToken) -> Result<Router> {
    let back_ends = &shared.back_ends;
    let mut registry = Registry::default();
    let readiness = readiness::of(shared);
    registry.add::<MetricsGet>(&Arc::new(Prometheus::install(back_ends.clone(), readiness.clone())));
    if settings.has(Role::Ingest) {
        add_ingest(&mut registry, settings, shared);
    }
    add_query(&mut registry, settings, shared)?;
    add_indexer(&mut registry, back_ends);
    let catalog = &back_ends.catalog;
    SessionReads { projects: catalog.projects(), sessions: catalog.sessions(), flusher: back_ends.flusher() }
        .register(&mut registry);
    add_review(&mut registry, back_ends);
    add_exporter(&mut registry, settings, back_ends);
    shared.notifier.register(&mut registry);

    let gate = gate(settings, shared, draining)?;
    let router =
        playhead_gateway::router(registry, gate, readiness, &back_ends.signing_key).merge(playhead_viewer::router()?);
    Ok(if settings.otlp_endpoint.is_some() { router.layer(middleware::from_fn(telemetry::trace)) } else { router })
}

fn gate(settings: &Settings, shared: &Shared, draining: CancellationToken) -> Result<Gate> {
    let catalog = &shared.back_ends.catalog;
    let records = Records {
        access: catalog.access(),
        audit: catalog.audit(),
        projects: catalog.projects(),
        recordings: catalog.recordings(),
        media: catalog.media(),
        hashes: catalog.hashes().clone(),
        clock: catalog.clock().clone(),
    };
    let session_life = Duration::from_hours(settings.session_hours.into());
    let mut gate = Gate::new(records, settings.memory_share(REQUEST_SHARE), &shared.overdraft, session_life);
    gate.proxy = settings.proxy()?.map(Arc::new);
    gate.provider = settings.provider()?.map(Provider::new).transpose()?.map(Arc::new);
    gate.draining = draining;
    Ok(gate)
}

fn add_ingest(registry: &mut Registry, settings: &Settings, Shared { back_ends, to_sanitizer, .. }: &Shared) {
    let BackEnds { catalog, vault, .. } = back_ends;
    let throttle = Throttle::new(catalog.projects(), settings.max_pending);
    registry.add_recorders(Arc::new(SegmentIngest::new(
        (catalog.projects(), catalog.sessions()),
        (catalog.hashes().clone(), catalog.clock().clone()),
        back_ends.log.clone(),
        throttle.clone(),
        settings.memory_share(SESSION_KEY_CACHE_SHARE),
    )));
    ReleaseIngest {
        projects: catalog.projects(),
        releases: catalog.releases(),
        shared: back_ends.lake.shared_files().clone(),
        throttle: throttle.clone(),
    }
    .register(registry);
    let file_ingest = FileIngest {
        projects: catalog.projects(),
        threads: catalog.threads(),
        media: catalog.media(),
        hashes: catalog.hashes().clone(),
        vault: vault.clone(),
        throttle: throttle.clone(),
    };
    file_ingest.clone().register(registry);
    Ingest {
        projects: catalog.projects(),
        threads: catalog.threads(),
        recordings: catalog.recordings(),
        hashes: catalog.hashes().clone(),
        producer: back_ends.producer(),
        to_sanitizer: to_sanitizer.clone(),
        file_ingest,
        throttle,
    }
    .register(registry);
}

fn add_query(registry: &mut Registry, settings: &Settings, shared: &Shared) -> Result<()> {
    let BackEnds { catalog, lake, .. } = &shared.back_ends;
    let limits = SqlLimits {
        memory_bytes: settings.memory_share(SQL_SHARE),
        cache_bytes: settings.memory_share(SQL_CACHE_SHARE),
        time: Duration::from_secs(settings.sql_seconds.into()),
        queries: settings.sql_queries.into(),
    };
    let sql = Sql::new(catalog.recordings(), lake, limits, sql_worker::settings(settings)?)?;
    // Every role serves SQL, but readers are sent to this one.
    if shared.host == Host::Playhead && settings.has(Role::Indexer) {
        sql.start_worker_ahead();
    }
    QueryService {
        sql,
        projects: catalog.projects(),
        recordings: catalog.recordings(),
        threads: catalog.threads(),
        clock: catalog.clock().clone(),
        lake: lake.clone(),
    }
    .register(registry);
    Ok(())
}

fn add_indexer(registry: &mut Registry, BackEnds { catalog, log, lake, .. }: &BackEnds) {
    Reindexer {
        projects: catalog.projects(),
        files: catalog.files(),
        clock: catalog.clock().clone(),
        log: log.clone(),
        lake: lake.clone(),
    }
    .register(registry);
    Reads {
        projects: catalog.projects(),
        threads: catalog.threads(),
        recordings: catalog.recordings(),
        media: catalog.media(),
        releases: catalog.releases(),
        lake: lake.clone(),
    }
    .register(registry);
}

pub(super) fn review(BackEnds { catalog, ledger, .. }: &BackEnds) -> Review {
    Review {
        access: catalog.access(),
        projects: catalog.projects(),
        threads: catalog.threads(),
        releases: catalog.releases(),
        governance: catalog.governance(),
        audit: catalog.audit(),
        hashes: catalog.hashes().clone(),
        clock: catalog.clock().clone(),
        ledger: ledger.clone(),
    }
}

pub(super) fn notifier(settings: &Settings, BackEnds { catalog, ledger, .. }: &BackEnds) -> Result<Notifier> {
    Ok(Notifier {
        projects: catalog.projects(),
        webhooks: catalog.webhooks(),
        ledger: ledger.clone(),
        clock: catalog.clock().clone(),
        courier: Courier::new(settings.webhook_ranges()?)?,
        public_url: settings.public_url()?,
    })
}

fn add_review(registry: &mut Registry, back_ends: &BackEnds) {
    let BackEnds { catalog, vault, ledger, .. } = back_ends;
    review(back_ends).register(registry);
    FileReview {
        projects: catalog.projects(),
        threads: catalog.threads(),
        media: catalog.media(),
        vault: vault.clone(),
        ledger: ledger.clone(),
    }
    .register(registry);
}

fn add_exporter(registry: &mut Registry, settings: &Settings, back_ends: &BackEnds) {
    let BackEnds { catalog, lake, vault, eraser, signing_key, .. } = back_ends;
    eraser.clone().register(registry);
    Exporter {
        threads: catalog.threads(),
        recordings: catalog.recordings(),
        media: catalog.media(),
        audit: catalog.audit(),
        lake: lake.clone(),
    }
    .register(registry);
    Runs {
        projects: catalog.projects(),
        threads: catalog.threads(),
        recordings: catalog.recordings(),
        media: catalog.media(),
        audit: catalog.audit(),
        clock: catalog.clock().clone(),
        lake: lake.clone(),
        vault: vault.clone(),
    }
    .register(registry);
    Bundler {
        projects: catalog.projects(),
        threads: catalog.threads(),
        recordings: catalog.recordings(),
        media: catalog.media(),
        erasures: catalog.erasures(),
        flusher: back_ends.flusher(),
        audit: catalog.audit(),
        hashes: catalog.hashes().clone(),
        clock: catalog.clock().clone(),
        lake: lake.clone(),
        vault: vault.clone(),
        signing_key: signing_key.clone(),
        scratch_folder: settings.data.clone(),
    }
    .register(registry);
}
