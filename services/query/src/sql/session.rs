//! Plans and runs a statement over what one caller may see.

use std::sync::Arc;

use arrow::{
    array::{RecordBatch, StringArray},
    datatypes::{DataType, Field, Schema, SchemaRef},
};
use datafusion::{
    common::ScalarValue,
    execution::{SessionState, context::SQLOptions},
    logical_expr::LogicalPlan,
    physical_plan::execute_stream,
    sql::parser::Statement as Parsed,
};
use futures::{
    StreamExt,
    stream::{self, BoxStream},
};
use playhead_catalog::Narrowing;
use playhead_contract::{Description, Statement};

use super::{
    QueryError, Result, context::QueryContext, engine::Engine, lake_scan, mistakes, partitions::partitions_for,
    plan_cache::Plans, statement, wrong_types,
};

const PLANS: usize = 4;

pub(super) struct Session<'a> {
    pub(super) engine: &'a Engine,
    pub(super) narrowing: Narrowing,
    /// Whether its query is known not to fit in memory.
    pub(super) is_large: bool,
}

pub(crate) struct Rows {
    pub(crate) schema: SchemaRef,
    pub(crate) batches: BoxStream<'static, Result<RecordBatch>>,
}

impl Session<'_> {
    /// An erasure deletes a file at once, so a query that misses one is planned again, and `take` called again. So is one
    /// that runs out of memory, now to spill.
    pub(super) async fn read<T, F: Future<Output = Result<T>>>(
        &self,
        statement: &Statement,
        take: impl Fn(Rows) -> F,
    ) -> Result<T> {
        let outcome = match self.is_large {
            true => Err(QueryError::OutOfMemory),
            false => self.read_with(&self.engine.usual, statement, &take).await,
        };
        let outcome = match (outcome, &self.engine.spilling) {
            (Err(QueryError::OutOfMemory), Some(spilling)) => {
                self.engine.tally.add(|counts| counts.spilled += 1);
                self.read_with(spilling, statement, &take).await
            }
            (outcome, _) => outcome,
        };
        outcome.map_err(|error| if let QueryError::AfterRows(cause) = error { *cause } else { error })
    }

    async fn read_with<T, F: Future<Output = Result<T>>>(
        &self,
        template: &SessionState,
        statement: &Statement,
        take: &impl Fn(Rows) -> F,
    ) -> Result<T> {
        let mut plans_left = PLANS;
        loop {
            plans_left -= 1;
            match take(self.execute(template, statement).await?).await {
                Err(QueryError::Unreadable { .. }) if plans_left > 0 => {}
                outcome => return outcome,
            }
        }
    }

    pub(super) async fn describe(&self, statement: &Statement) -> Result<Description> {
        let (state, _) = self.begin(&self.engine.usual);
        let describe = async {
            let plan = logical_plan(&state, statement::parse(&statement.query)?, &statement.query).await?;
            let parameters = parameters_of(&plan, &statement.query)?;
            if statement.parameters.is_empty() && !parameters.fields().is_empty() {
                // Some types are settled only by the values.
                return Ok((state.optimize(&plan).unwrap_or(plan), parameters));
            }
            Ok((optimized(&state, plan, statement)?.optimized, parameters))
        };
        let (rows, parameters) = match describe.await {
            Ok(described) => described,
            Err(error) => return Err(wrong_types::placed(error, &state, statement).await),
        };
        Ok(Description { rows: rows.schema().inner().clone(), parameters: parameters.into() })
    }

    fn begin(&self, template: &SessionState) -> (SessionState, Arc<QueryContext>) {
        let Engine { recordings, cache, .. } = self.engine;
        let context = QueryContext::new(recordings.clone(), cache.clone(), self.narrowing.clone(), template);
        let mut state = template.clone();
        state.config_mut().set_extension(context.clone());
        // `now()` reads this.
        state.mark_start_execution();
        (state, context)
    }

    async fn logical_plans(&self, state: &SessionState, statement: &Statement) -> Result<Arc<Plans>> {
        if let Some(plans) = self.engine.plans.get(&self.narrowing.projects, statement) {
            self.engine.tally.add(|counts| counts.plans_reused += 1);
            return Ok(plans);
        }
        let plans = match plan(state, statement::parse(&statement.query)?, statement).await {
            Ok(plans) => Arc::new(plans),
            Err(error) => return Err(wrong_types::placed(error, state, statement).await),
        };
        self.engine.plans.offer(&self.narrowing.projects, statement, &plans);
        Ok(plans)
    }

    async fn execute(&self, template: &SessionState, statement: &Statement) -> Result<Rows> {
        let query = statement.query.clone();
        let explain = move |error| mistakes::of_query(error, &query);
        let (mut state, context) = self.begin(template);
        let plans = self.logical_plans(&state, statement).await?;
        let Plans { bound, optimized: plan } = &*plans;
        if lake_scan::may_read_snapshots(plan).map_err(&explain)? {
            *state.config_mut() = state.config().clone().with_batch_size(lake_scan::SNAPSHOT_BATCH_ROWS);
        }
        let is_explained = matches!(plan, LogicalPlan::Explain(_) | LogicalPlan::Analyze(_));
        if is_explained {
            context.bypass_cache();
        }
        let most_partitions = state.config().target_partitions();
        let partitions = partitions_for(plan, &context, most_partitions).await.map_err(&explain)?;
        if partitions < most_partitions {
            state.config_mut().options_mut().execution.target_partitions = partitions;
        }
        let physical = state.query_planner().create_physical_plan(plan, &state).await.map_err(&explain)?;
        let scanned_bytes = context.scanned_bytes().await;
        let job =
            match self.engine.cluster.as_ref().filter(|it| !is_explained && scanned_bytes >= it.least_bytes.max(1)) {
                Some(cluster) => {
                    context.bypass_cache();
                    state.config_mut().options_mut().execution.target_partitions = most_partitions;
                    Some(cluster.plan(&state, bound).await)
                }
                None => None,
            };
        let pruning = context.end_planning(is_explained).await?.map(|text| {
            let columns = ["catalog", &text].map(|text| Arc::new(StringArray::from(vec![text])) as _);
            RecordBatch::try_new(physical.schema(), columns.into()).map_err(mistakes::of_arrow)
        });
        let schema = plan.schema().inner().clone();
        let tally = &self.engine.tally;
        if let Some(job) = job {
            // A query that fails there runs here, which also gives its own error in the usual words.
            match async { job?.run(schema.clone()).await }.await {
                Ok(batches) => {
                    tally.add(|counts| counts.run_on_cluster += 1);
                    return Ok(Rows { schema, batches });
                }
                Err(failure) => tracing::warn!(%failure, "Ballista did not run a query; running it here"),
            }
            tally.add(|counts| counts.run_as_fallback += 1);
        } else {
            tally.add(|counts| counts.run_locally += 1);
        }
        let batches = execute_stream(physical, state.task_ctx()).map_err(&explain)?.map(move |batch| {
            let _holds_memory = &context;
            batch.map_err(&explain)
        });
        Ok(Rows { schema, batches: batches.chain(stream::iter(pruning)).boxed() })
    }
}

/// `parsed` is the statement's query, or a variant of it.
pub(super) async fn plan(state: &SessionState, parsed: Parsed, statement: &Statement) -> Result<Plans> {
    optimized(state, logical_plan(state, parsed, &statement.query).await?, statement)
}

fn optimized(state: &SessionState, plan: LogicalPlan, statement: &Statement) -> Result<Plans> {
    let bound = bind(plan, statement)?;
    let optimized = state.optimize(&bound).map_err(|error| mistakes::of_query(error, &statement.query))?;
    Ok(Plans { bound, optimized })
}

async fn logical_plan(state: &SessionState, parsed: Parsed, query: &str) -> Result<LogicalPlan> {
    let plan = state.statement_to_plan(parsed).await.map_err(|error| mistakes::of_query(error, query))?;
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
