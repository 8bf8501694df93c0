//! Plans and runs read-only SQL over some projects.

mod answer;
mod catalog_rows;
mod catalog_tables;
pub(crate) mod cluster;
mod column_cache;
mod context;
mod date_trunc;
mod error;
mod functions;
mod growth;
mod lake_files;
mod lake_scan;
mod lake_tables;
mod limits;
mod mistakes;
mod narrowing;
mod plan_cache;
mod portable;
mod run_rows;
mod session;
mod statement;
mod tables;
mod wrapped;

use std::sync::Arc;

use arrow::array::{ArrayRef, BooleanArray, Float64Array, Int64Array, NullArray, RecordBatch, StringArray};
use cluster::Cluster;
use column_cache::ColumnCache;
use datafusion::{error::DataFusionError, execution::SessionState};
pub(crate) use error::{QueryError, Result};
use futures::{StreamExt, TryStreamExt, stream};
use limits::Runner;
pub use limits::SqlLimits;
use plan_cache::PlanCache;
use playhead_catalog::{Narrowing, RecordingCatalog};
use playhead_contract::{Description, Statement, Table, operations::sql::Answer};
use playhead_lake::Lake;
use playhead_model::Projects;
use playhead_runtime::Party;
use serde_json::Value;
pub(crate) use session::Rows;
use session::Session;
use tokio::sync::mpsc;

pub struct Sql {
    recordings: RecordingCatalog,
    runner: Runner,
    /// Has the functions, the tables and the lake, and nothing of any one query.
    template: Arc<SessionState>,
    cache: Arc<ColumnCache>,
    plans: PlanCache,
    cluster: Option<Cluster>,
}

impl Sql {
    pub fn new(
        recordings: RecordingCatalog,
        lake: &Lake,
        limits: SqlLimits,
        cluster: Option<Cluster>,
    ) -> Result<Self, DataFusionError> {
        let mut template = session::template(lake.object_store(), limits.memory_bytes)?;
        template.config_mut().set_extension(Arc::new(lake_files::LakeFiles(lake.clone())));
        Ok(Self {
            cache: ColumnCache::start(recordings.clone(), lake.clone(), limits.cache_bytes),
            plans: PlanCache::new(),
            recordings,
            cluster,
            template: template.into(),
            runner: Runner::new(limits)?,
        })
    }

    pub(crate) fn tables(&self) -> Result<Vec<Table>> {
        let tables = tables::listed().map_err(|error| QueryError::Internal(error.to_string()))?.into_iter();
        Ok(tables.map(|table| Table { columns: portable::schema(&table.columns), ..table }).collect())
    }

    /// Reads no rows. The parameters may still be missing.
    pub(crate) async fn describe(&self, party: Party, statement: Statement) -> Result<Description> {
        let session = self.session(Narrowing::to(Projects::Only(Vec::new())), None);
        let Description { rows, parameters } =
            self.runner.run(party, async move { session.describe(&statement).await }).await?;
        Ok(Description { rows: portable::schema(&rows), parameters: portable::schema(&parameters) })
    }

    /// All rows, as JSON.
    pub(crate) async fn answer(&self, party: Party, projects: Projects, statement: Statement) -> Result<Answer> {
        let session = self.session(Narrowing::to(projects), self.cluster.clone());
        self.runner.run(party, async move { session.read(&statement, answer::collect).await }).await
    }

    /// All rows, as Arrow. It runs here, whatever its size.
    pub(crate) async fn collect(
        &self,
        party: Party,
        within: Narrowing,
        statement: Statement,
    ) -> Result<Vec<RecordBatch>> {
        let session = self.session(within, None);
        self.runner.run(party, async move { session.read(&statement, |rows| rows.batches.try_collect()).await }).await
    }

    /// Dropping the rows cancels the query.
    pub(crate) async fn stream(&self, party: Party, projects: Projects, statement: Statement) -> Result<Rows> {
        let session = self.session(Narrowing::to(projects), self.cluster.clone());
        let (sender, mut batches) = mpsc::channel(1);
        let send_all = move |rows| send(rows, sender.clone());
        let running = self.runner.start(party, async move { session.read(&statement, send_all).await }).await?;
        let failure = stream::once(running).try_filter_map(async |()| Ok(None));
        let mut batches = stream::poll_fn(move |context| batches.poll_recv(context)).map(Ok).chain(failure).boxed();
        let first = batches.try_next().await?.ok_or_else(|| QueryError::Internal("a query gave no columns".into()))?;
        Ok(Rows { schema: first.schema(), batches: stream::iter([Ok(first)]).chain(batches).boxed() })
    }

    fn session(&self, narrowing: Narrowing, cluster: Option<Cluster>) -> Session {
        Session {
            template: self.template.clone(),
            recordings: self.recordings.clone(),
            cache: self.cache.clone(),
            plans: self.plans.clone(),
            narrowing,
            cluster,
        }
    }
}

/// Sends at least one batch, from which the columns are known.
async fn send(mut rows: Rows, to: mpsc::Sender<RecordBatch>) -> Result<()> {
    let schema = portable::schema(&rows.schema);
    let mut has_begun = false;
    let unwanted = |_| QueryError::Abandoned;
    loop {
        let batch = rows.batches.try_next().await.map_err(|error| match error {
            // This keeps it from being planned again, which would repeat rows.
            QueryError::Unreadable { .. } if has_begun => QueryError::Interrupted,
            error => error,
        });
        let Some(batch) = batch? else { break };
        for portion in portable::portions(&batch) {
            to.send(portable::batch(&portion, &schema).map_err(mistakes::of_arrow)?).await.map_err(unwanted)?;
            has_begun = true;
        }
    }
    if has_begun { Ok(()) } else { to.send(RecordBatch::new_empty(schema)).await.map_err(unwanted) }
}

pub(crate) fn parameter(value: &Value) -> ArrayRef {
    match value {
        Value::Bool(flag) => Arc::new(BooleanArray::from(vec![*flag])),
        Value::Number(number) if number.is_i64() => Arc::new(Int64Array::from(vec![number.as_i64()])),
        Value::Number(number) => Arc::new(Float64Array::from(vec![number.as_f64()])),
        Value::String(text) => Arc::new(StringArray::from(vec![text.as_str()])),
        _ => Arc::new(NullArray::new(1)),
    }
}
