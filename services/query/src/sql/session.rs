//! Plans and runs a statement over what one caller may see.

use std::sync::Arc;

use arrow::{
    array::{RecordBatch, StringArray},
    datatypes::{DataType, Field, Schema, SchemaRef},
};
use datafusion::{
    common::ScalarValue,
    error::DataFusionError,
    execution::{
        SessionState, SessionStateBuilder,
        context::SQLOptions,
        disk_manager::{DiskManagerBuilder, DiskManagerMode},
        object_store::ObjectStoreUrl,
        runtime_env::RuntimeEnvBuilder,
    },
    logical_expr::LogicalPlan,
    object_store::ObjectStore,
    physical_plan::execute_stream,
    prelude::SessionConfig,
};
use futures::{
    StreamExt,
    stream::{self, BoxStream},
};
use playhead_catalog::{Narrowing, RecordingCatalog};
use playhead_contract::{Description, SQL_CATALOG, SQL_SCHEMA, Statement};

use super::{
    QueryError, Result,
    cluster::Cluster,
    column_cache::ColumnCache,
    context::QueryContext,
    functions, lake_scan, mistakes,
    plan_cache::{PlanCache, Plans},
    statement, tables,
};

const PLANS: usize = 4;

pub(super) struct Session {
    pub(super) template: Arc<SessionState>,
    pub(super) recordings: RecordingCatalog,
    pub(super) cache: Arc<ColumnCache>,
    pub(super) plans: PlanCache,
    pub(super) narrowing: Narrowing,
    /// Only where no recordings are named: a plan that is sent loses its choice of rows within a file.
    pub(super) cluster: Option<Cluster>,
}

pub(crate) struct Rows {
    pub(crate) schema: SchemaRef,
    pub(crate) batches: BoxStream<'static, Result<RecordBatch>>,
}

pub(super) fn template(lake: Arc<dyn ObjectStore>, memory_bytes: usize) -> Result<SessionState, DataFusionError> {
    // Nothing spills to disk, where erasure would not find it.
    let environment = RuntimeEnvBuilder::new()
        .with_memory_limit(memory_bytes, 1.0)
        .with_disk_manager_builder(DiskManagerBuilder::default().with_mode(DiskManagerMode::Disabled))
        .build_arc()?;
    environment.deregister_object_store(ObjectStoreUrl::local_filesystem().as_ref())?;
    environment.register_object_store(lake_scan::lake_url()?.as_ref(), lake);
    let config = SessionConfig::new()
        .with_default_catalog_and_schema(SQL_CATALOG, SQL_SCHEMA)
        // A state that is built from this one, as Ballista's is, would put an empty catalog over the shared tables.
        .with_create_default_catalog_and_schema(false)
        .with_batch_size(lake_scan::BATCH_ROWS)
        // It would parse the JSON of rows that the filter then drops.
        .set_bool("datafusion.optimizer.enable_leaf_expression_pushdown", false)
        .set_bool("datafusion.sql_parser.collect_spans", true);
    let mut state =
        SessionStateBuilder::new().with_config(config).with_runtime_env(environment).with_default_features().build();
    state.register_catalog_list(tables::catalogs()?);
    functions::register(&mut state, memory_bytes)?;
    Ok(state)
}

impl Session {
    /// An erasure deletes a file at once, so a query that misses one is planned again, and `take` called again.
    pub(super) async fn read<T, F: Future<Output = Result<T>>>(
        &self,
        statement: &Statement,
        take: impl Fn(Rows) -> F,
    ) -> Result<T> {
        let mut plans_left = PLANS;
        loop {
            plans_left -= 1;
            match take(self.execute(statement).await?).await {
                Err(QueryError::Unreadable { .. }) if plans_left > 0 => {}
                outcome => return outcome,
            }
        }
    }

    pub(super) async fn describe(&self, statement: &Statement) -> Result<Description> {
        let explain = |error| mistakes::of_query(error, &statement.query);
        let (state, _) = self.begin();
        let plan = logical_plan(&state, &statement.query).await?;
        let parameters = parameters_of(&plan, &statement.query)?;
        let rows = if statement.parameters.is_empty() && !parameters.fields().is_empty() {
            // Some types are settled only by the values.
            state.optimize(&plan).unwrap_or(plan)
        } else {
            state.optimize(&bind(plan, statement)?).map_err(explain)?
        };
        Ok(Description { rows: rows.schema().inner().clone(), parameters: parameters.into() })
    }

    fn begin(&self) -> (SessionState, Arc<QueryContext>) {
        let context =
            QueryContext::new(self.recordings.clone(), self.cache.clone(), self.narrowing.clone(), &self.template);
        let mut state = SessionState::clone(&self.template);
        state.config_mut().set_extension(context.clone());
        // `now()` reads this.
        state.mark_start_execution();
        (state, context)
    }

    async fn logical_plans(&self, state: &SessionState, statement: &Statement) -> Result<Arc<Plans>> {
        if let Some(plans) = self.plans.get(&self.narrowing.projects, statement) {
            return Ok(plans);
        }
        let bound = bind(logical_plan(state, &statement.query).await?, statement)?;
        let optimized = state.optimize(&bound).map_err(|error| mistakes::of_query(error, &statement.query))?;
        let plans = Arc::new(Plans { bound, optimized });
        self.plans.offer(&self.narrowing.projects, statement, &plans);
        Ok(plans)
    }

    async fn execute(&self, statement: &Statement) -> Result<Rows> {
        let query = statement.query.clone();
        let explain = move |error| mistakes::of_query(error, &query);
        let (mut state, context) = self.begin();
        let plans = self.logical_plans(&state, statement).await?;
        let Plans { bound, optimized: plan } = &*plans;
        if lake_scan::may_read_snapshots(plan).map_err(&explain)? {
            *state.config_mut() = state.config().clone().with_batch_size(lake_scan::SNAPSHOT_BATCH_ROWS);
        }
        let is_explained = matches!(plan, LogicalPlan::Explain(_) | LogicalPlan::Analyze(_));
        if is_explained {
            context.bypass_cache();
        }
        let physical = state.query_planner().create_physical_plan(plan, &state).await.map_err(&explain)?;
        let scanned_bytes = context.scanned_bytes().await;
        let job = match self.cluster.as_ref().filter(|it| !is_explained && scanned_bytes >= it.least_bytes.max(1)) {
            Some(cluster) => {
                context.bypass_cache();
                Some(cluster.plan(&state, bound).await)
            }
            None => None,
        };
        let pruning = context.end_planning(is_explained).await?.map(|text| {
            let columns = ["catalog", &text].map(|text| Arc::new(StringArray::from(vec![text])) as _);
            RecordBatch::try_new(physical.schema(), columns.into()).map_err(mistakes::of_arrow)
        });
        let schema = plan.schema().inner().clone();
        let mut place = "local";
        if let Some(job) = job {
            // A query that fails there runs here, which also gives its own error in the usual words.
            match async { job?.run(schema.clone()).await }.await {
                Ok(batches) => {
                    count_query("cluster");
                    return Ok(Rows { schema, batches });
                }
                Err(failure) => tracing::warn!(%failure, "Ballista did not run a query; running it here"),
            }
            place = "fallback";
        }
        count_query(place);
        let batches = execute_stream(physical, state.task_ctx()).map_err(&explain)?.map(move |batch| {
            let _holds_memory = &context;
            batch.map_err(&explain)
        });
        Ok(Rows { schema, batches: batches.chain(stream::iter(pruning)).boxed() })
    }
}

fn count_query(place: &'static str) {
    metrics::counter!("playhead_sql_queries_total", "place" => place).increment(1);
}

async fn logical_plan(state: &SessionState, query: &str) -> Result<LogicalPlan> {
    let plan =
        state.statement_to_plan(statement::parse(query)?).await.map_err(|error| mistakes::of_query(error, query))?;
    let queries_only = SQLOptions::new().with_allow_ddl(false).with_allow_dml(false).with_allow_statements(false);
    queries_only.verify_plan(&plan).map_err(|_| QueryError::read_only())?;
    Ok(plan)
}

/// A parameter whose type nothing tells is taken for text.
fn parameters_of(plan: &LogicalPlan, query: &str) -> Result<Schema> {
    let mut types = plan.get_parameter_types().map_err(|error| mistakes::of_query(error, query))?;
    let field = |name: String| {
        let message = "parameters are written $1, $2 and so on without a gap, or each as ?";
        let data_type = types.remove(&name).ok_or_else(|| QueryError::Refused(message.into()))?;
        Ok(Field::new(name, data_type.unwrap_or(DataType::Utf8), true))
    };
    let names = (1..=plan.get_parameter_names().map_or(0, |names| names.len())).map(|number| format!("${number}"));
    Ok(Schema::new(names.map(field).collect::<Result<Vec<_>>>()?))
}

fn bind(plan: LogicalPlan, Statement { query, parameters, .. }: &Statement) -> Result<LogicalPlan> {
    let wanted = parameters_of(&plan, query)?.fields().len();
    let given = parameters.len();
    if wanted != given {
        return Err(QueryError::Refused(format!("parameters: the query has {wanted}, and {given} came")));
    }
    if given == 0 {
        return Ok(plan);
    }
    let values = parameters.iter().map(|array| ScalarValue::try_from_array(array, 0)).collect::<Result<Vec<_>, _>>();
    values.and_then(|values| plan.with_param_values(values)).map_err(|error| mistakes::of_query(error, query))
}
