use std::net::{SocketAddr, TcpListener};

use anyhow::{Context, Result, ensure};
use clap::{Arg, Args, Subcommand};
use playhead_query::{Executor, Scheduler};
use playhead_store::Store;

use crate::server::{self, Options, Settings, Telemetry, data_folder::DataFolder};

/// Sixteenths of the memory. The rest is for the batches between operators, which are not counted.
const OPERATOR_SHARE: usize = 12;

#[derive(Args)]
#[command(after_help = "Their ports have no authentication: keep them on a private network.")]
pub(crate) struct Ballista {
    #[command(subcommand)]
    process: Process,
}

#[derive(Subcommand)]
enum Process {
    /// Run the scheduler; a cluster has one
    #[command(mut_args(|it| only(it, "The address to listen on [default: 127.0.0.1:50050]", &[])))]
    Scheduler(Options),
    /// Run an executor; it needs the object store, and neither the catalog nor any key
    #[command(mut_args(|it| only(
        it,
        "The address to listen on; the next port is taken too [default: 127.0.0.1:50051]",
        &["data", "store_url", "s3_", "memory_mb", "ballista_scheduler"],
    )))]
    Executor(Options),
}

impl Ballista {
    pub(crate) async fn run(self) -> Result<()> {
        match self.process {
            Process::Scheduler(options) => scheduler(options.resolve()?).await,
            Process::Executor(options) => executor(options.resolve()?).await,
        }
    }
}

/// They take the server's settings, so that one file serves all. The help shows those that count.
fn only(setting: Arg, listen_help: &'static str, own: &[&str]) -> Arg {
    let name = setting.get_id().to_string();
    let counts = ["config", "log", "ballista_advertise"].iter().chain(own).any(|start| name.starts_with(start));
    if name == "listen" { setting.help(listen_help) } else { setting.hide(!counts) }
}

async fn scheduler(settings: Settings) -> Result<()> {
    let _telemetry = Telemetry::of(&settings)?;
    let listen = free_address(&settings, "127.0.0.1:50050", 1)?;
    ensure!(
        settings.ballista_advertise.is_some() || !listen.ip().is_unspecified(),
        "--ballista-advertise must name the host at which executors reach this scheduler"
    );
    let advertised = settings.ballista_advertise.unwrap_or_else(|| listen.ip().to_string());
    tracing::info!(%listen, "scheduling");
    let signalled = server::on_signal()?;
    Ok(signalled.run_until_cancelled(Scheduler { listen, advertised }.run()).await.unwrap_or(Ok(()))?)
}

async fn executor(settings: Settings) -> Result<()> {
    let _telemetry = Telemetry::of(&settings)?;
    let listen = free_address(&settings, "127.0.0.1:50051", 2)?;
    let scheduler = settings.cluster()?.context("an executor needs --ballista-scheduler")?.scheduler;
    ensure!(settings.store_url.is_some(), "an executor needs the servers' PLAYHEAD_STORE_URL");
    let lake = Store::open(&settings.store()?)?.objects;
    let folder = DataFolder::hold(&settings.data).await?;
    let own_address = (!listen.ip().is_unspecified()).then(|| listen.ip().to_string());
    let advertised = settings.ballista_advertise.clone().or(own_address);
    let memory_bytes = settings.memory_share(OPERATOR_SHARE);
    tracing::info!(%listen, %scheduler, "executing, once the scheduler answers");
    Ok(Executor { listen, advertised, scheduler, lake, folder: folder.path("shuffle"), memory_bytes }.run().await?)
}

/// Ballista binds its ports in the background, where a failure would not name its cause.
fn free_address(settings: &Settings, default: &str, ports: u16) -> Result<SocketAddr> {
    let address = settings.listen.as_deref().unwrap_or(default).parse::<SocketAddr>().ok();
    let address = address.filter(|it| (1..=u16::MAX - ports).contains(&it.port()));
    let address = address.with_context(|| format!("--listen takes an address like {default}"))?;
    for port in address.port()..address.port() + ports {
        TcpListener::bind((address.ip(), port))
            .with_context(|| format!("cannot listen on port {port}; see --listen"))?;
    }
    Ok(address)
}
