//! Read-only SQL over the caller's projects.

mod answer;
mod catalog_tables;
mod depth;
mod tables;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use datafusion::{
    error::DataFusionError,
    execution::{
        SessionState, SessionStateBuilder,
        context::SQLOptions,
        disk_manager::{DiskManagerBuilder, DiskManagerMode},
        object_store::ObjectStoreUrl,
        runtime_env::RuntimeEnvBuilder,
    },
    prelude::{SessionConfig, SessionContext},
};
use playhead_api::{
    ApiError, Caller, Code, Handler, Registry, Result,
    operations::{
        SqlQuery,
        sql::{Answer, Query},
    },
};
use playhead_catalog::Catalog;
use playhead_lake::Lake;
use playhead_model::{Projects, limits::MIB};
use tokio::{runtime::Runtime, sync::Semaphore};
use tokio_util::task::AbortOnDropHandle;

const QUERIES_AT_ONCE: usize = 4;
const PLANS: usize = 4;
/// Planning recurses over a query's expressions. Untouched stack costs no memory.
const STACK_BYTES: usize = 256 * MIB;

#[derive(Clone, Copy)]
pub struct SqlLimits {
    /// For sorts, joins and aggregates of all running queries together.
    pub memory_bytes: usize,
    pub time: Duration,
}

pub struct Sql {
    catalog: Catalog,
    /// Has the functions and the lake's store, and no tables.
    template: SessionState,
    limits: SqlLimits,
    turns: Semaphore,
    /// Its own threads, so that a heavy query cannot hold up an upload.
    runtime: Option<Runtime>,
}

impl Sql {
    pub fn new(catalog: Catalog, lake: &Lake, limits: SqlLimits) -> Result<Self, DataFusionError> {
        // Nothing spills to disk, where erasure would not find it.
        let environment = RuntimeEnvBuilder::new()
            .with_memory_limit(limits.memory_bytes, 1.0)
            .with_disk_manager_builder(DiskManagerBuilder::default().with_mode(DiskManagerMode::Disabled))
            .build_arc()?;
        environment.deregister_object_store(ObjectStoreUrl::local_filesystem().as_ref())?;
        environment.register_object_store(tables::lake_url()?.as_ref(), lake.object_store());
        // Payloads can be megabytes each, so batches are smaller than usual.
        let config = SessionConfig::new().with_information_schema(true).with_batch_size(2048);
        let mut template = SessionStateBuilder::new()
            .with_config(config)
            .with_runtime_env(environment)
            .with_default_features()
            .build();
        datafusion_functions_json::register_all(&mut template)?;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .thread_name("sql")
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()?;
        Ok(Self { catalog, template, limits, turns: Semaphore::new(QUERIES_AT_ONCE), runtime: Some(runtime) })
    }

    pub fn register(self, registry: &mut Registry) {
        registry.add::<SqlQuery>(&Arc::new(self));
    }
}

impl Drop for Sql {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

#[async_trait]
impl Handler<SqlQuery> for Sql {
    async fn handle(&self, caller: &Caller, input: Query) -> Result<Answer> {
        let projects = self.catalog.narrow(caller.projects(), input.project_id).await?;
        let permitted = self.catalog.projects(&projects).await?;
        caller.note_projects_read::<SqlQuery>(permitted.iter().map(|project| project.id).collect()).await?;
        let busy = |_| ApiError::new(Code::RateLimited, "other queries are running; try again shortly");
        let _turn = tokio::time::timeout(self.limits.time, self.turns.acquire()).await.map_err(busy)?;
        let runtime = self.runtime.as_ref().ok_or_else(|| ApiError::internal("SQL has stopped"))?;
        let task = AbortOnDropHandle::new(runtime.spawn(run_on_live_files(
            self.template.clone(),
            self.catalog.clone(),
            projects,
            input.query,
        )));
        let seconds = self.limits.time.as_secs();
        let too_slow = |_| {
            ApiError::new(Code::Timeout, format!("the query ran past the limit of {seconds} seconds (--sql-seconds)"))
        };
        let answer = tokio::time::timeout(self.limits.time, task).await.map_err(too_slow)?;
        let answer = answer.map_err(|_| ApiError::internal("a query panicked"))??;
        caller.reserve(2 * answer.rows.as_bytes().len()).await?;
        Ok(answer)
    }
}

/// A replaced file is deleted at once, so a query that misses one is planned again.
async fn run_on_live_files(
    template: SessionState,
    catalog: Catalog,
    projects: Projects,
    query: String,
) -> Result<Answer> {
    let mut plans_left = PLANS;
    loop {
        plans_left -= 1;
        match run(template.clone(), &catalog, &projects, &query).await {
            Err(error) if error.code == Code::EvidenceUnavailable && plans_left > 0 => {}
            outcome => return outcome,
        }
    }
}

async fn run(template: SessionState, catalog: &Catalog, projects: &Projects, query: &str) -> Result<Answer> {
    let statement = template.sql_to_statement(query, &template.config_options().sql_parser.dialect).map_err(explain)?;
    depth::check(&statement)?;
    let parts = tables::parts_needed(&template.resolve_table_references(&statement).map_err(explain)?);
    let snapshot = catalog.snapshot(projects, parts).await?;
    let state = SessionStateBuilder::new_from_existing(template)
        .with_catalog_list(tables::of(snapshot).map_err(explain)?)
        .build();
    let plan = state.statement_to_plan(statement).await.map_err(explain)?;
    let queries_only = SQLOptions::new().with_allow_ddl(false).with_allow_dml(false).with_allow_statements(false);
    queries_only.verify_plan(&plan).map_err(|_| read_only())?;
    let frame = SessionContext::new_with_state(state).execute_logical_plan(plan).await.map_err(explain)?;
    answer::collect(frame.execute_stream().await.map_err(explain)?).await
}

fn read_only() -> ApiError {
    ApiError::new(Code::InvalidQuery, "SQL is read-only here: only queries and EXPLAIN are run")
}

/// A message may quote rows, which the caller may read. It is not logged.
fn explain(error: DataFusionError) -> ApiError {
    match error.find_root() {
        DataFusionError::ObjectStore(_) | DataFusionError::ParquetError(_) | DataFusionError::IoError(_) => {
            ApiError::outage(Code::EvidenceUnavailable, "the lake", error)
        }
        DataFusionError::ResourcesExhausted(_) => ApiError::new(
            Code::LimitReached,
            "the query needs more memory than SQL may use; narrow it, or raise --memory-mb",
        ),
        root => ApiError::new(Code::InvalidQuery, root.strip_backtrace()),
    }
}
