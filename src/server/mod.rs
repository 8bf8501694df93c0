//! `playhead serve`: starts, serves, and drains on a signal.

mod back_ends;
mod connections;
pub(crate) mod data_folder;
mod node;
mod prometheus;
mod readiness;
mod restores;
mod routes;
mod settings;
pub(crate) mod sql_worker;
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
use data_folder::DataFolder;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

pub(crate) use back_ends::{existing_catalog, read_master_keys};
pub use node::Node;
pub(crate) use settings::{DEFAULT_DATA, DEFAULT_LISTEN, Role};
pub use settings::{Options, Settings};
pub(crate) use telemetry::Telemetry;
pub(crate) use tls::Certificate;

const REQUESTS_DRAIN: Duration = Duration::from_secs(15);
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
    let telemetry = Telemetry::of(&settings)?;
    let outcome = run(settings, when_started).await;
    telemetry.finish().await;
    outcome
}

async fn run(settings: Settings, when_started: impl AsyncFnOnce(Started) -> Result<()>) -> Result<()> {
    let certificate = Certificate::of(&settings)?;
    let signalled = on_signal()?;
    crate::allocator::return_freed_memory_above(settings.memory_share(SPARE_MEMORY_SHARE))?;
    let limits = connections::Limits::of(&settings)?;
    let folder = DataFolder::hold(&settings.data).await?;
    let listener = listen(settings.listen.as_deref().unwrap_or(DEFAULT_LISTEN)).await?;
    let url = local_url(if certificate.is_some() { "https" } else { "http" }, listener.local_addr()?);
    let starting = Node::start_in(node::Host::Playhead, folder, &settings, signalled.clone());
    let Some(mut node) = signalled.run_until_cancelled(starting).await.transpose()? else { return Ok(()) };

    let tls = certificate.map(Certificate::into_acceptor);
    let requests = tokio::spawn(connections::serve(listener, tls, node.router.clone(), limits, signalled.clone()));
    node.folder.announce(&url)?;
    tracing::info!(url, data = %settings.data.display(), "serving");

    let started = when_started(Started { url, data: settings.data.clone(), admin_key: node.admin_key.take() });
    signalled.run_until_cancelled(started).await.transpose()?;
    tokio::select! {
        () = signalled.cancelled() => tracing::info!("draining"),
        // Serving on would accept uploads that nothing processes.
        () = node.failure() => bail!("a stage of the pipeline has stopped; start the server again"),
    }
    let _ = timeout(REQUESTS_DRAIN, requests).await;
    node.stop().await;
    Ok(())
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
