//! The tables whose rows come from the catalog.

use std::sync::Arc;

use arrow::{array::RecordBatch, datatypes::SchemaRef};
use async_trait::async_trait;
use datafusion::{
    catalog::{Session, TableProvider},
    datasource::{TableType, memory::MemorySourceConfig},
    error::Result,
    logical_expr::{Expr, TableProviderFilterPushDown},
    physical_plan::ExecutionPlan,
};

use super::{
    catalog_rows::{coverage, recordings, redactions, sessions},
    context::QueryContext,
    error::carried,
    narrowing,
    run_rows::runs,
};

const RECORDINGS_PER_BATCH: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) enum Content {
    Recordings,
    Coverage,
    Redactions,
    Runs,
    Sessions,
}

#[derive(Debug)]
pub(super) struct CatalogTable {
    content: Content,
    schema: SchemaRef,
}

/// Turns rows into batches as they come, within the memory of the query.
struct Batches<'a, T> {
    context: &'a QueryContext,
    convert: fn(&[T]) -> Result<RecordBatch>,
    columns: &'a [usize],
    waiting: Vec<T>,
    done: Result<Vec<RecordBatch>>,
}

impl CatalogTable {
    pub(super) fn new(content: Content) -> Result<Self> {
        let empty = match content {
            Content::Recordings => recordings(&[]),
            Content::Coverage => coverage(&[]),
            Content::Redactions => redactions(&[]),
            Content::Runs => runs(&[]),
            Content::Sessions => sessions(&[]),
        };
        Ok(Self { content, schema: empty?.schema() })
    }
}

#[async_trait]
impl TableProvider for CatalogTable {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    fn supports_filters_pushdown(&self, filters: &[&Expr]) -> Result<Vec<TableProviderFilterPushDown>> {
        Ok(vec![TableProviderFilterPushDown::Inexact; filters.len()])
    }

    async fn scan(
        &self,
        state: &dyn Session,
        projection: Option<&Vec<usize>>,
        filters: &[Expr],
        _: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let columns = projection.cloned().unwrap_or_else(|| (0..self.schema.fields().len()).collect());
        let context = QueryContext::of(state)?;
        let narrowed = narrowing::narrow(&context.narrowing, filters, "started_at");
        let mut view = context.view().await?;
        let batches = match self.content {
            Content::Recordings => {
                let mut batches = Batches::new(&context, recordings, &columns);
                view.overviews(&narrowed, |row| batches.add(row)).await.map(|()| batches.finish())
            }
            Content::Coverage => {
                let mut batches = Batches::new(&context, coverage, &columns);
                view.recordings(&narrowed, |row| batches.add(row)).await.map(|()| batches.finish())
            }
            Content::Redactions => {
                let mut batches = Batches::new(&context, redactions, &columns);
                view.reports(&narrowed, |row| batches.add(row)).await.map(|()| batches.finish())
            }
            Content::Runs => {
                let mut batches = Batches::new(&context, runs, &columns);
                view.runs(&narrowed, |row| batches.add(row)).await.map(|()| batches.finish())
            }
            Content::Sessions => {
                let mut batches = Batches::new(&context, sessions, &columns);
                view.sessions(&narrowed.projects, |row| batches.add(row)).await.map(|()| batches.finish())
            }
        };
        Ok(MemorySourceConfig::try_new_exec(
            &[batches.map_err(carried)??],
            self.schema.project(&columns)?.into(),
            None,
        )?)
    }
}

impl<'a, T> Batches<'a, T> {
    fn new(context: &'a QueryContext, convert: fn(&[T]) -> Result<RecordBatch>, columns: &'a [usize]) -> Self {
        Self { context, convert, columns, waiting: Vec::new(), done: Ok(Vec::new()) }
    }

    /// False after an error.
    fn add(&mut self, row: T) -> bool {
        self.waiting.push(row);
        if self.waiting.len() == RECORDINGS_PER_BATCH
            && let Err(error) = self.flush()
        {
            self.done = Err(error);
        }
        self.done.is_ok()
    }

    fn finish(mut self) -> Result<Vec<RecordBatch>> {
        self.flush().and(self.done)
    }

    fn flush(&mut self) -> Result<()> {
        let batch = (self.convert)(&std::mem::take(&mut self.waiting))?.project(self.columns)?;
        self.context.memory.try_grow(batch.get_array_memory_size())?;
        self.done.iter_mut().for_each(|done| done.push(batch.clone()));
        Ok(())
    }
}
