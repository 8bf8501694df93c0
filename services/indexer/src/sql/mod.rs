//! Read-only SQL over the caller's projects.

mod answer;
mod catalog_rows;
mod catalog_tables;
pub(crate) mod cluster;
mod column_cache;
mod date_trunc;
mod errors;
mod functions;
mod growth;
mod lake_scan;
mod lake_tables;
mod limits;
mod narrowing;
mod plan_cache;
mod portable;
mod run_rows;
mod scope;
mod session;
mod statement;
mod tables;
mod wrapped;

use std::sync::Arc;

use arrow::{
    array::{ArrayRef, BooleanArray, Float64Array, Int64Array, NullArray, RecordBatch, StringArray},
    datatypes::SchemaRef,
};
use async_trait::async_trait;
use cluster::Cluster;
use column_cache::ColumnCache;
use datafusion::{error::DataFusionError, execution::SessionState};
use futures::{StreamExt, TryStreamExt, stream};
use limits::Runner;
pub use limits::SqlLimits;
use plan_cache::PlanCache;
use playhead_api::{
    ApiError, Caller, Code, Description, Handler, Queries, Registry, Result, Rows, Statement, Table,
    operations::{
        RecordingsProblems, RecordingsSearch, SqlQuery,
        sql::{Answer, Query},
    },
};
use playhead_catalog::{Catalog, Narrowing};
use playhead_lake::Lake;
use playhead_model::{ProjectId, Projects};
use serde_json::Value;
pub(crate) use session::Session;
use tokio::sync::mpsc;

pub struct Sql {
    pub(crate) catalog: Catalog,
    pub(crate) lake: Lake,
    pub(crate) runner: Runner,
    /// Has the functions, the tables and the lake's store, and no scope.
    template: Arc<SessionState>,
    cache: Arc<ColumnCache>,
    plans: PlanCache,
    cluster: Option<Cluster>,
}

impl Sql {
    pub fn new(
        catalog: Catalog,
        lake: &Lake,
        limits: SqlLimits,
        cluster: Option<Cluster>,
    ) -> Result<Self, DataFusionError> {
        Ok(Self {
            cache: ColumnCache::start(catalog.clone(), lake.clone(), limits.cache_bytes),
            plans: PlanCache::new(),
            catalog,
            lake: lake.clone(),
            cluster,
            template: session::template(lake.object_store(), limits.memory_bytes)?.into(),
            runner: Runner::new(limits)?,
        })
    }

    pub fn register(self, registry: &mut Registry) {
        let sql = Arc::new(self);
        registry.add::<SqlQuery>(&sql);
        registry.add::<RecordingsProblems>(&sql);
        registry.add::<RecordingsSearch>(&sql);
        registry.add_queries(sql);
    }

    pub(crate) fn session(&self, narrowing: Narrowing) -> Session {
        let (template, cache, plans) = (self.template.clone(), self.cache.clone(), self.plans.clone());
        Session { template, catalog: self.catalog.clone(), cache, plans, narrowing, cluster: None }
    }

    async fn audited_session(&self, caller: &Caller, project: Option<ProjectId>) -> Result<Session> {
        let projects = self.catalog.narrow(caller.projects(), project).await?;
        let permitted = self.catalog.projects(&projects).await?;
        caller.note_projects_read::<SqlQuery>(permitted.iter().map(|project| project.id).collect()).await?;
        Ok(Session { cluster: self.cluster.clone(), ..self.session(Narrowing::to(projects)) })
    }
}

#[async_trait]
impl Handler<SqlQuery> for Sql {
    async fn handle(&self, caller: &Caller, input: Query) -> Result<Answer> {
        let session = self.audited_session(caller, input.project_id).await?;
        let parameters = input.parameters.iter().flatten().map(parameter).collect();
        let statement = Statement { query: input.query, project: input.project_id, parameters };
        let answer =
            self.runner.run(caller.party(), async move { session.read(&statement, answer::collect).await }).await?;
        caller.reserve(2 * answer.rows.as_bytes().len()).await?;
        Ok(answer)
    }
}

#[async_trait]
impl Queries for Sql {
    fn tables(&self) -> Result<Vec<Table>> {
        let tables = tables::listed().map_err(ApiError::internal)?.into_iter();
        Ok(tables.map(|table| Table { columns: portable::schema(&table.columns), ..table }).collect())
    }

    async fn describe(&self, caller: &Caller, statement: Statement) -> Result<Description> {
        self.catalog.narrow(caller.projects(), statement.project).await?;
        let session = self.session(Narrowing::to(Projects::Only(Vec::new())));
        let Description { rows, parameters } =
            self.runner.run(caller.party(), async move { session.describe(&statement).await }).await?;
        Ok(Description { rows: portable::schema(&rows), parameters: portable::schema(&parameters) })
    }

    async fn stream(&self, caller: &Caller, statement: Statement) -> Result<Rows> {
        let session = self.audited_session(caller, statement.project).await?;
        let (sender, mut batches) = mpsc::channel(1);
        let send_all = move |rows| send(rows, sender.clone());
        let running =
            self.runner.start(caller.party(), async move { session.read(&statement, send_all).await }).await?;
        let failure = stream::once(running).try_filter_map(async |()| Ok(None));
        let mut batches = stream::poll_fn(move |context| batches.poll_recv(context)).map(Ok).chain(failure).boxed();
        let first = batches.try_next().await?.ok_or_else(|| ApiError::internal("a query gave no columns"))?;
        Ok(Rows { schema: first.schema(), batches: stream::iter([Ok(first)]).chain(batches).boxed() })
    }
}

/// Sends at least one batch, from which the columns are known.
async fn send(mut rows: session::Rows, to: mpsc::Sender<RecordBatch>) -> Result<()> {
    let schema: SchemaRef = portable::schema(&rows.schema);
    let mut has_begun = false;
    let unwanted = |_| ApiError::new(Code::Timeout, "the client has gone");
    loop {
        let batch = rows.batches.try_next().await.map_err(|error| match error.code {
            // This keeps it from being planned again, which would repeat rows.
            Code::EvidenceUnavailable if has_begun => {
                ApiError::new(Code::Unavailable, "a file was erased or lost while its rows were sent; ask again")
            }
            _ => error,
        });
        let Some(batch) = batch? else { break };
        for portion in portable::portions(&batch) {
            to.send(portable::batch(&portion, &schema).map_err(errors::of_arrow)?).await.map_err(unwanted)?;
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
