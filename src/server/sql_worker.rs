//! How a server starts a process for users' SQL, and what that process opens.

use std::{io, os::unix::process::CommandExt, process::Command};

use anyhow::Result;
use playhead_catalog::{Catalog, Location, RecordingCatalog};
use playhead_lake::Lake;
use playhead_query::{WorkerSettings, serve_queries};
use playhead_store::{Place, Store};
use serde::{Deserialize, Serialize};

use super::{
    back_ends::clock,
    settings::{LogFormat, Settings},
    telemetry::Telemetry,
};
use crate::allocator;

/// It goes through a pipe, since other users can list a process's arguments. It has no master key.
#[derive(Serialize, Deserialize)]
struct BackEnds {
    catalog: Location,
    store: Place,
    log: String,
    log_format: LogFormat,
}

pub(super) fn settings(server: &Settings) -> Result<WorkerSettings> {
    let (log, log_format) = (server.log.clone(), server.log_format);
    let back_ends = BackEnds { catalog: server.catalog()?, store: server.store()?, log, log_format };
    Ok(WorkerSettings {
        command,
        back_ends: serde_json::to_value(back_ends)?,
        spill_folder: server.data.clone(),
        cluster: server.cluster()?,
    })
}

fn command() -> io::Result<Command> {
    // This is the running build even after an upgrade has replaced its file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    command.arg0("playhead").arg("sql-worker").env_remove("RUST_BACKTRACE");
    Ok(command)
}

pub(crate) async fn run() -> Result<()> {
    // A core dump would put rows where no erasure reaches.
    rlimit::Resource::CORE.set(0, 0)?;
    // If the machine runs out of memory, Linux then ends this process and not the server.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let open = async |back_ends, working_bytes| open(back_ends, working_bytes).await.map_err(|error| error.to_string());
    Ok(serve_queries(open).await?)
}

async fn open(back_ends: BackEnds, working_bytes: usize) -> Result<(RecordingCatalog, Lake)> {
    Telemetry::start(&back_ends.log, back_ends.log_format, None)?;
    allocator::return_freed_memory_above(working_bytes)?;
    let (recordings, files) = Catalog::open_for_queries(&back_ends.catalog, clock()).await?;
    Ok((recordings.clone(), Lake::unchecked(Store::open(&back_ends.store)?, files, recordings, clock())))
}
