//! `playhead serve`: starts, serves, and drains on a signal.

mod back_ends;
pub(crate) mod data_folder;
mod prometheus;
mod readiness;
mod restores;
mod routes;
mod settings;
mod telemetry;
mod tls;
mod work;

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Result, anyhow, bail};
use axum::{
    Router,
    serve::{Listener, ListenerExt},
};
use back_ends::BackEnds;
use data_folder::{ADMIN_KEY, DataFolder};
use futures::FutureExt;
use playhead_catalog::Catalog;
use playhead_model::Projects;
use tls::TlsListener;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    task::JoinHandle,
    time::timeout,
};
use tokio_util::sync::CancellationToken;

pub(crate) use back_ends::{existing_catalog, read_master_keys};
pub(crate) use settings::{DEFAULT_DATA, DEFAULT_LISTEN, Options, Role, Settings};
pub(crate) use telemetry::Telemetry;
pub(crate) use tls::Certificate;

/// Together they stay within the 30 seconds that supervisors usually allow. What is cut short is delivered again.
const REQUESTS_DRAIN: Duration = Duration::from_secs(15);
const PIPELINE_DRAIN: Duration = Duration::from_secs(7);
const LAST_STEP: Duration = Duration::from_secs(3);
/// Sixteenths of the memory, below which what is freed may stay with the process for a moment.
const SPARE_MEMORY_SHARE: usize = 5;

pub(crate) struct Started {
    pub(crate) url: String,
    pub(crate) data: PathBuf,
    /// Unless it is known only to whoever set it at an earlier start.
    pub(crate) admin_key: Option<String>,
}

/// Calls `when_started` once requests are being served.
pub(crate) async fn serve(options: Options, when_started: impl AsyncFnOnce(Started) -> Result<()>) -> Result<()> {
    let settings = options.resolve()?;
    let telemetry = Telemetry::start(&settings)?;
    let outcome = run(settings, when_started).await;
    telemetry.finish().await;
    outcome
}

async fn run(settings: Settings, when_started: impl AsyncFnOnce(Started) -> Result<()>) -> Result<()> {
    let certificate = Certificate::of(&settings)?;
    let signalled = on_signal()?;
    crate::allocator::return_freed_memory_above(settings.memory_share(SPARE_MEMORY_SHARE))?;
    let folder = DataFolder::hold(&settings.data).await?;
    let listener = listen(settings.listen.as_deref().unwrap_or(DEFAULT_LISTEN)).await?;
    let url = local_url(if certificate.is_some() { "https" } else { "http" }, listener.local_addr()?);
    let Some(back_ends) = signalled.run_until_cancelled(BackEnds::open(&settings, &folder)).await.transpose()? else {
        return Ok(());
    };
    let admin_key = prepare_first_use(&settings, &folder, &back_ends).await?;

    warn_of_outdated(&back_ends.catalog).await?;
    warn_if_locked_out(&back_ends.catalog).await?;

    let router = routes::router(&settings, &back_ends, signalled.clone())?;
    let stop_work = CancellationToken::new();
    let mut work = work::start(&settings, &back_ends, &stop_work);
    let requests = match certificate {
        Some(certificate) => answer(TlsListener::new(listener, certificate), router, &signalled),
        None => answer(listener.tap_io(|connection| _ = connection.set_nodelay(true)), router, &signalled),
    };
    folder.announce(&url)?;
    tracing::info!(url, data = %settings.data.display(), "serving");

    let started = when_started(Started { url, data: settings.data.clone(), admin_key });
    signalled.run_until_cancelled(started).await.transpose()?;
    tokio::select! {
        () = signalled.cancelled() => tracing::info!("draining"),
        // Serving on would accept uploads that nothing processes.
        _ = work.join_next() => bail!("a stage of the pipeline has stopped; start the server again"),
    }

    let _ = timeout(REQUESTS_DRAIN, requests).await;
    if settings.has(Role::Sanitizer) && settings.has(Role::Indexer) {
        let _ = timeout(PIPELINE_DRAIN, finish_accepted(&back_ends.catalog)).await;
    }
    stop_work.cancel();
    let _ = timeout(LAST_STEP, async { while work.join_next().await.is_some() {} }).await;
    let _ = timeout(LAST_STEP, back_ends.catalog.leases().give_up_leases().then(|_| back_ends.catalog.close())).await;
    Ok(())
}

async fn warn_of_outdated(catalog: &Catalog) -> Result<()> {
    let recordings = catalog.projects().count_outdated(None).await?;
    if recordings > 0 {
        tracing::warn!(recordings, "only older detectors have read these; run `playhead policy apply` in each project");
    }
    Ok(())
}

async fn warn_if_locked_out(catalog: &Catalog) -> Result<()> {
    let now = catalog.clock().now();
    if !catalog.access().keys(&Projects::All).await?.iter().any(|key| key.administers_all() && key.works_at(now)) {
        tracing::warn!("no administrator's key works; to get one, start with a new secret in PLAYHEAD_ADMIN_KEY");
    }
    Ok(())
}

fn answer(listener: impl Listener<Addr = SocketAddr>, router: Router, until: &CancellationToken) -> JoinHandle<()> {
    // Only a tapped listener tells a request its peer's address.
    let serving = axum::serve(listener.tap_io(|_| {}), router.into_make_service_with_connect_info::<SocketAddr>())
        .with_graceful_shutdown(until.clone().cancelled_owned());
    tokio::spawn(serving.into_future().map(drop))
}

/// A second signal exits at once, which loses nothing that was acknowledged.
pub(crate) fn on_signal() -> Result<CancellationToken> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let signalled = CancellationToken::new();
    let token = signalled.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
            if token.is_cancelled() {
                playhead_runtime::exit_now(0);
            }
            token.cancel();
        }
    });
    Ok(signalled)
}

async fn listen(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("the port of {address} is in use; stop the program that has it, or choose another with --listen")
        }
        _ => anyhow!("cannot listen on {address}: {error}; --listen takes an address like {DEFAULT_LISTEN}"),
    })
}

fn local_url(scheme: &str, address: SocketAddr) -> String {
    let host = if address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address.ip() };
    format!("{scheme}://{}", SocketAddr::new(host, address.port()))
}

/// Makes the default project and the administrator's key, and gives that key.
async fn prepare_first_use(settings: &Settings, folder: &DataFolder, back_ends: &BackEnds) -> Result<Option<String>> {
    let BackEnds { catalog, ledger, .. } = back_ends;
    let review = routes::review(back_ends);
    review.ensure_default_project().await?;
    let key = match &settings.admin_key {
        Some(key) => key.clone(),
        None if folder.path(ADMIN_KEY).exists() || catalog.access().keys(&Projects::All).await?.is_empty() => {
            folder.read_or_make(ADMIN_KEY, || playhead_keys::generate_secret() + "\n")?
        }
        None => return Ok(None),
    };
    settings::check_admin_key(&key)?;
    let is_set = settings.admin_key.is_some();
    if review.add_administrator(&key, is_set).await? && !is_set {
        tracing::info!(file = %folder.path(ADMIN_KEY).display(), "made the administrator's key");
    }
    ledger.copy_new().await?;
    Ok(Some(key))
}

async fn finish_accepted(catalog: &Catalog) {
    let until = catalog.clock().now();
    while catalog.recordings().count_in_flight(until).await.is_ok_and(|count| count > 0) {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
