//! Ballista's own scheduler and executor, given Playhead's functions and store, and with their clean-up turned on.

use std::{net::SocketAddr, path::PathBuf, sync::Arc};

use ballista_core::{error::Result, optimizer::ballista_default_optimizer_rules, registry::BallistaFunctionRegistry};
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};
use ballista_scheduler::{cluster::BallistaCluster, config::SchedulerConfig, scheduler_process::start_server};
use datafusion::{
    execution::{
        SessionStateBuilder,
        disk_manager::{DiskManagerBuilder, DiskManagerMode},
        runtime_env::RuntimeEnvBuilder,
    },
    object_store::{ObjectStore, memory::InMemory},
};
use playhead_model::limits::MIB;

use super::{Address, job::LARGEST_MESSAGE};
use crate::sql::{growth, templates};

/// Receipts state the sum of these two.
const SHUFFLE_LIFE_SECONDS: u64 = 300;
const CLEAN_UP_SECONDS: u64 = 30;
const HEARTBEAT_SECONDS: u64 = 3;
const MESSAGE_BYTES: u32 = LARGEST_MESSAGE as u32;

pub struct Scheduler {
    pub listen: SocketAddr,
    /// The host at which executors reach it.
    pub advertised: String,
}

pub struct Executor {
    /// It also takes the next port.
    pub listen: SocketAddr,
    /// Without it, the address that the scheduler sees.
    pub advertised: Option<String>,
    pub scheduler: Address,
    pub lake: Arc<dyn ObjectStore>,
    /// For shuffle files. It is emptied first.
    pub folder: PathBuf,
    pub memory_bytes: usize,
}

impl Scheduler {
    pub async fn run(self) -> Result<()> {
        // It only decodes plans, so it is given no way to the real store.
        let template = templates::usual(Arc::new(InMemory::new()), 64 * MIB)?;
        let config = SchedulerConfig {
            external_host: self.advertised,
            bind_host: self.listen.ip().to_string(),
            bind_port: self.listen.port(),
            finished_job_data_clean_up_interval_seconds: SHUFFLE_LIFE_SECONDS,
            // A job's plan quotes its query.
            finished_job_state_clean_up_interval_seconds: SHUFFLE_LIFE_SECONDS + CLEAN_UP_SECONDS,
            executor_timeout_seconds: 5 * HEARTBEAT_SECONDS,
            expire_dead_executor_interval_seconds: HEARTBEAT_SECONDS,
            no_executors_grace_period_seconds: HEARTBEAT_SECONDS,
            grpc_server_max_decoding_message_size: MESSAGE_BYTES,
            grpc_server_max_encoding_message_size: MESSAGE_BYTES,
            override_session_builder: Some(Arc::new(move |config| {
                let builder = SessionStateBuilder::new_from_existing(template.clone()).with_config(config);
                Ok(builder.with_optimizer_rules(ballista_default_optimizer_rules()).build())
            })),
            ..SchedulerConfig::default()
        };
        start_server(BallistaCluster::new_from_config(&config).await?, self.listen, Arc::new(config)).await
    }
}

impl Executor {
    /// Waits for the scheduler, and returns on a signal.
    pub async fn run(self) -> Result<()> {
        if self.folder.exists() {
            std::fs::remove_dir_all(&self.folder)?;
        }
        std::fs::create_dir_all(&self.folder)?;
        let mut template = templates::usual(self.lake, self.memory_bytes)?;
        growth::bound_all(&mut template, self.memory_bytes)?;
        let environment = template.runtime_env().clone();
        let spills = vec![self.folder.clone()];
        let config = ExecutorProcessConfig {
            bind_host: if self.listen.is_ipv6() {
                format!("[{}]", self.listen.ip())
            } else {
                self.listen.ip().to_string()
            },
            external_host: self.advertised,
            port: self.listen.port(),
            grpc_port: self.listen.port().wrapping_add(1),
            scheduler_host: self.scheduler.host,
            scheduler_port: self.scheduler.port,
            scheduler_connect_timeout_seconds: u16::MAX,
            work_dir: Some(self.folder.to_string_lossy().into()),
            job_data_ttl_seconds: SHUFFLE_LIFE_SECONDS,
            job_data_clean_up_interval_seconds: CLEAN_UP_SECONDS,
            executor_heartbeat_interval_seconds: HEARTBEAT_SECONDS,
            grpc_max_decoding_message_size: MESSAGE_BYTES,
            grpc_max_encoding_message_size: MESSAGE_BYTES,
            memory_pool_size: Some(self.memory_bytes as u64),
            override_function_registry: Some(Arc::new(BallistaFunctionRegistry::from(&template))),
            override_runtime_producer: Some(Arc::new(move |_| {
                let disk = DiskManagerBuilder::default().with_mode(DiskManagerMode::Directories(spills.clone()));
                let mut builder = RuntimeEnvBuilder::from_runtime_env(&environment);
                builder.disk_manager = None;
                builder.with_disk_manager_builder(disk).build_arc()
            })),
            ..ExecutorProcessConfig::default()
        };
        start_executor_process(Arc::new(config)).await
    }
}
