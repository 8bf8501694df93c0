//! SQL whose answer is streamed as Arrow, and so is no JSON. It needs the scope of `sql.query`.

use std::sync::Arc;

use arrow::{array::RecordBatch, datatypes::SchemaRef};
use async_trait::async_trait;
use futures::stream::BoxStream;
use playhead_contract::{Description, Operation, Statement, Table, operations::SqlQuery};

use crate::{Caller, Registry, Result, registry::elsewhere};

/// Dropping it cancels the query.
pub struct Rows {
    pub schema: SchemaRef,
    /// Each fits a message that clients take by default, unless one row is larger.
    pub batches: BoxStream<'static, Result<RecordBatch>>,
}

/// All its schemas have only types that every Arrow client reads.
#[async_trait]
pub trait Queries: Send + Sync {
    fn tables(&self) -> Result<Vec<Table>>;

    /// Reads no rows. The parameters may still be missing.
    async fn describe(&self, caller: &Caller, statement: Statement) -> Result<Description>;

    async fn stream(&self, caller: &Caller, statement: Statement) -> Result<Rows>;
}

impl Registry {
    pub fn add_queries(&mut self, handler: Arc<dyn Queries>) {
        self.queries = Some(handler);
    }

    pub(crate) fn queries(&self, caller: &Caller) -> Result<&dyn Queries> {
        caller.authorize(&SqlQuery::SPEC)?;
        self.queries.as_deref().ok_or_else(|| elsewhere(&SqlQuery::SPEC))
    }
}
