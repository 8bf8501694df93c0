//! Plans and runs read-only SQL over some projects.

mod answer;
mod catalog_rows;
mod catalog_tables;
pub(crate) mod cluster;
mod column_cache;
mod context;
mod date_trunc;
mod engine;
mod error;
mod functions;
mod growth;
mod lake_files;
mod lake_scan;
mod lake_tables;
mod merge_joins;
mod mistakes;
mod narrowing;
mod partitions;
mod plan_cache;
mod portable;
mod run_rows;
mod session;
mod spill;
mod statement;
mod tables;
mod tally;
mod templates;
mod turns;
pub(crate) mod workers;
mod wrapped;
mod wrong_types;

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use arrow::array::{ArrayRef, BooleanArray, Float64Array, Int64Array, NullArray, RecordBatch, StringArray};
use bytes::Bytes;
use datafusion::error::DataFusionError;
use engine::{Engine, Memory, Threads};
pub(crate) use error::{QueryError, Result};
use futures::{
    StreamExt, TryStreamExt,
    stream::{self, BoxStream},
};
use mistakes::of_arrow;
use playhead_catalog::{Narrowing, RecordingCatalog};
use playhead_contract::{Description, Statement, Table, operations::sql::Answer};
use playhead_lake::Lake;
use playhead_model::{Json, Projects};
use playhead_runtime::Party;
use serde_json::Value;
pub(crate) use session::Rows;
use tally::Tally;
use tokio::sync::mpsc;
use turns::Turns;
use workers::{
    WorkerSettings, Workers,
    wire::{self, Job, Wanted},
};

const OWN_TURNS: usize = 4;
const TALLY_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct SqlLimits {
    /// For one query's sorts, joins, aggregates and catalog rows.
    pub memory_bytes: usize,
    /// For decoded columns, which are kept between queries.
    pub cache_bytes: usize,
    pub time: Duration,
    pub queries: usize,
}

/// Users' queries go to the workers. Playhead's own, of search and of lists, are known to be harmless, and run in this
/// process with turns of their own, so that they never wait behind the others.
pub struct Sql {
    workers: Arc<Workers>,
    turns: Turns,
    own: Arc<(Engine, Threads)>,
    own_turns: Turns,
}

impl Sql {
    pub fn new(
        recordings: RecordingCatalog,
        lake: &Lake,
        limits: SqlLimits,
        workers: WorkerSettings,
    ) -> Result<Self, DataFusionError> {
        let memory = Memory { working_bytes: limits.memory_bytes, cache_bytes: limits.cache_bytes };
        let engine = Engine::new(recordings, lake, memory, None)?;
        tokio::spawn(keep_recording(Arc::downgrade(&engine.tally)));
        Ok(Self {
            workers: Workers::new(workers, limits).into(),
            turns: Turns::new(limits.queries, limits.time),
            own: Arc::new((engine, Threads::start()?)),
            own_turns: Turns::new(OWN_TURNS, limits.time),
        })
    }

    pub fn start_worker_ahead(&self) {
        tokio::spawn(Workers::start_first(Arc::downgrade(&self.workers)));
    }

    pub(crate) fn tables(&self) -> Result<Vec<Table>> {
        let tables = tables::listed().map_err(|error| QueryError::Internal(error.to_string()))?.into_iter();
        Ok(tables.map(|table| Table { columns: portable::schema(&table.columns), ..table }).collect())
    }

    /// Reads no rows. The parameters may still be missing.
    pub(crate) async fn describe(&self, party: Party, statement: Statement) -> Result<Description> {
        let [rows, parameters] =
            self.both_parts(party, Wanted::Description, Projects::Only(Vec::new()), statement).await?;
        Ok(Description { rows: batch_in(rows)?.schema(), parameters: batch_in(parameters)?.schema() })
    }

    /// All rows, as JSON.
    pub(crate) async fn answer(&self, party: Party, projects: Projects, statement: Statement) -> Result<Answer> {
        let [columns, rows] = self.both_parts(party, Wanted::Answer, projects, statement).await?;
        Ok(Answer { columns: serde_json::from_slice(&columns).map_err(|_| garbled())?, rows: Json::from_stored(rows) })
    }

    /// Dropping the rows cancels the query.
    pub(crate) async fn stream(&self, party: Party, projects: Projects, statement: Statement) -> Result<Rows> {
        let parts = self.parts(party, Wanted::Batches, projects, statement).await?;
        let mut batches = parts.map(|part| batch_in(part?)).boxed();
        let first = batches.try_next().await?.ok_or_else(garbled)?;
        Ok(Rows { schema: first.schema(), batches: stream::iter([Ok(first)]).chain(batches).boxed() })
    }

    /// All rows of a query that Playhead itself has written.
    pub(crate) async fn ask_own(
        &self,
        party: Party,
        within: Narrowing,
        statement: Statement,
    ) -> Result<Vec<RecordBatch>> {
        let (own, held) = (self.own.clone(), self.own.clone());
        let read = async move { own.0.session(within).read(&statement, |rows| rows.batches.try_collect()).await };
        let outcome = self.own_turns.run(party, async move { held.1.run(read).await }).await;
        self.own.0.tally.take().inspect(|counts| counts.record());
        outcome
    }

    async fn both_parts(
        &self,
        party: Party,
        wanted: Wanted,
        projects: Projects,
        statement: Statement,
    ) -> Result<[Bytes; 2]> {
        let parts: Vec<_> = self.parts(party, wanted, projects, statement).await?.try_collect().await?;
        parts.try_into().map_err(|_| garbled())
    }

    async fn parts(
        &self,
        party: Party,
        wanted: Wanted,
        projects: Projects,
        Statement { query, parameters, .. }: Statement,
    ) -> Result<BoxStream<'static, Result<Bytes>>> {
        let parameters = parameters.into_iter().map(|values| RecordBatch::try_from_iter([("value", values)]));
        let parameters = parameters.collect::<Result<Vec<_>, _>>().and_then(|it| wire::pack(&it)).map_err(of_arrow)?;
        let (workers, job) = (self.workers.clone(), Job { wanted, projects, query, is_large: false });
        let (sender, mut parts) = mpsc::channel(1);
        let running = self.turns.start(party, async move { workers.run(job, parameters, sender).await }).await?;
        let failure = stream::once(running).try_filter_map(async |()| Ok(None));
        Ok(stream::poll_fn(move |context| parts.poll_recv(context)).map(Ok).chain(failure).boxed())
    }
}

async fn keep_recording(tally: Weak<Tally>) {
    while let Some(counts) = tally.upgrade().map(|tally| tally.take()) {
        counts.unwrap_or_default().record();
        tokio::time::sleep(TALLY_INTERVAL).await;
    }
}

fn batch_in(part: Bytes) -> Result<RecordBatch> {
    wire::unpack(&part).ok().and_then(|mut batches| batches.pop()).ok_or_else(garbled)
}

fn garbled() -> QueryError {
    QueryError::Internal("a worker's answer cannot be read".into())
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
