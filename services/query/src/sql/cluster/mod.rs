//! Large scans on Apache DataFusion Ballista.
//!
//! A query is planned here, over one snapshot of the catalog. What is sent names the permitted files and filters their
//! hidden rows, so Ballista knows nothing of keys, projects or erasures.

mod job;
mod processes;

use std::{fmt, str::FromStr};

use ballista_core::{
    extension::SessionConfigExt, optimizer::ballista_default_optimizer_rules, serde::BallistaPhysicalExtensionCodec,
};
use datafusion::{
    execution::{SessionState, SessionStateBuilder},
    logical_expr::LogicalPlan,
};
use datafusion_proto::{physical_plan::AsExecutionPlan, protobuf::PhysicalPlanNode};
use job::Job;
pub use processes::{Executor, Scheduler};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub scheduler: Address,
    /// A query whose files have less runs here, where it starts sooner.
    pub least_bytes: u64,
    /// Into how many tasks each stage is cut.
    pub partitions: usize,
}

/// It quotes neither the query nor a row, so it may be logged.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("its plan cannot be sent")]
    Unsendable,
    #[error("the scheduler does not answer: {0}")]
    Scheduler(String),
    #[error("the scheduler refused it; both must be of one version")]
    Refused,
    #[error("it failed there, or no executor is up")]
    Failed,
    #[error("an executor did not hand over its rows")]
    Executor,
}

impl Cluster {
    /// Succeeds if the scheduler answers.
    pub async fn check(&self) -> Result<(), String> {
        job::check(&self.scheduler).await.map_err(|failure| failure.to_string())
    }

    /// `plan` is not yet optimized: some of the usual shapes are wrong when they are cut into stages.
    pub(super) async fn plan(&self, local: &SessionState, plan: &LogicalPlan) -> Result<Job, Failure> {
        let config = local.config().clone().upgrade_for_ballista().with_target_partitions(self.partitions);
        let mut state = SessionStateBuilder::new_from_existing(local.clone())
            .with_config(config)
            .with_optimizer_rules(ballista_default_optimizer_rules())
            .build();
        state.mark_start_execution();
        let physical = state.create_physical_plan(plan).await;
        let mut bytes = Vec::new();
        physical
            .and_then(|plan| PhysicalPlanNode::try_from_physical_plan(plan, &BallistaPhysicalExtensionCodec::default()))
            .and_then(|message| message.try_encode(&mut bytes))
            .map_err(|_| Failure::Unsendable)?;
        Ok(Job::new(self.scheduler.clone(), bytes, state.config()))
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (host, port) = text.rsplit_once(':').unwrap_or_default();
        let port = port.parse().ok().filter(|_| !host.is_empty() && !host.contains('/'));
        Ok(Self { host: host.into(), port: port.ok_or("must be like ballista.internal:50050")? })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}
