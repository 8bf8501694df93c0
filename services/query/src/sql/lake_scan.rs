//! Plans to plain Parquet scans of the files that the catalog names, with a filter for hidden rows, or to their
//! columns in the cache. No query lists the store.

use std::sync::Arc;

use arrow::{
    array::{RecordBatch, RecordBatchOptions},
    datatypes::SchemaRef,
};
use async_trait::async_trait;
use datafusion::{
    catalog::{Session, TableProvider},
    common::{DFSchema, ScalarValue, internal_datafusion_err, tree_node::TreeNodeRecursion},
    datasource::{
        TableType,
        listing::PartitionedFile,
        memory::MemorySourceConfig,
        physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource, parquet::ParquetRowSelection},
        source::DataSourceExec,
    },
    error::Result,
    execution::object_store::ObjectStoreUrl,
    logical_expr::{Expr, LogicalPlan, TableProviderFilterPushDown, col, lit},
    physical_plan::{
        ExecutionPlan,
        expressions::Column,
        filter::FilterExecBuilder,
        projection::{ProjectionExec, ProjectionExpr},
        union::UnionExec,
    },
};
use playhead_catalog::{LakeTable, ScannedFile};
use playhead_lake::schema;
use playhead_model::limits::KIB;

use super::{
    QueryError, context::QueryContext, error::carried, lake_files::LakeFiles, lake_tables::LakeView, narrowing,
};

/// What a plan holds for each of its files.
const BYTES_PER_FILE: usize = KIB;
/// Payloads can be large, so batches are smaller than usual. Snapshots can have megabytes each.
pub(super) const BATCH_ROWS: usize = 2048;
pub(super) const SNAPSHOT_BATCH_ROWS: usize = 32;

#[derive(Debug)]
pub(super) struct LakeScan {
    pub(super) view: &'static LakeView,
}

pub(super) fn lake_url() -> Result<ObjectStoreUrl> {
    ObjectStoreUrl::parse("playhead://lake")
}

/// Whether snapshots may flow through the plan, whose operators would otherwise gather thousands in one batch.
pub(super) fn may_read_snapshots(plan: &LogicalPlan) -> Result<bool> {
    let visited = plan.apply_with_subqueries(|node| {
        let reads = matches!(node, LogicalPlan::TableScan(scan)
            if scan.source.schema() == *schema::EVENTS
                && scan.projected_schema.has_column_with_unqualified_name(schema::DATA)
                && narrowing::may_read(LakeTable::Snapshots, &scan.filters));
        Ok(if reads { TreeNodeRecursion::Stop } else { TreeNodeRecursion::Continue })
    })?;
    Ok(visited == TreeNodeRecursion::Stop)
}

#[async_trait]
impl TableProvider for LakeScan {
    fn schema(&self) -> SchemaRef {
        self.view.schema.clone()
    }

    fn table_type(&self) -> TableType {
        if self.view.is_typed() { TableType::View } else { TableType::Base }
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
        let columns = projection.cloned().unwrap_or_else(|| (0..self.schema().fields().len()).collect());
        let shown = Arc::new(self.schema().project(&columns)?);
        let stored: Vec<_> = columns.iter().map(|column| self.view.stored_at[*column]).collect();
        let context = QueryContext::of(state)?;
        let mut cached = Vec::new();
        let mut uncached = Vec::new();
        let files = self.files(&context, filters).await?;
        context.memory.try_grow(files.len() * BYTES_PER_FILE)?;
        context.note_scan(files.len(), files.iter().map(|it| it.file.bytes).sum()).await;
        for file in files {
            match self.cached(&context, &file, &stored, &shown)? {
                Some(batches) => cached.extend(batches),
                None => uncached.push(file),
            }
        }
        let from_files =
            (cached.is_empty() || !uncached.is_empty()).then(|| self.of_files(state, uncached, &stored, &shown));
        let from_cache = (!cached.is_empty()).then(|| of_batches(state, cached, shown));
        UnionExec::try_new(from_cache.into_iter().chain(from_files).collect::<Result<_>>()?)
    }
}

/// Each thread gets about as many rows.
fn of_batches(state: &dyn Session, batches: Vec<RecordBatch>, schema: SchemaRef) -> Result<Arc<dyn ExecutionPlan>> {
    let mut partitions = vec![Vec::<RecordBatch>::new(); state.config().target_partitions().min(batches.len())];
    let mut row_counts = vec![0; partitions.len()];
    for batch in batches {
        let least = (0..partitions.len()).min_by_key(|place| row_counts[*place]).unwrap_or_default();
        row_counts[least] += batch.num_rows();
        partitions[least].push(batch);
    }
    Ok(MemorySourceConfig::try_new_exec(&partitions, schema, None)?)
}

impl LakeScan {
    fn cached(
        &self,
        context: &QueryContext,
        file: &ScannedFile,
        stored: &[usize],
        shown: &SchemaRef,
    ) -> Result<Option<Vec<RecordBatch>>> {
        if stored.contains(&schema::EVENTS.index_of(schema::DATA)?) {
            return Ok(None);
        }
        // A scan of no column still has to count the rows.
        let read = if stored.is_empty() { &[schema::EVENTS.index_of(schema::SEQ)?] } else { stored };
        let Some(columns) = context.cached(file, self.view.rows, read) else { return Ok(None) };
        let batch = |part: usize| {
            let arrays = columns[..stored.len()].iter().map(|parts| parts[part].clone()).collect();
            let options = RecordBatchOptions::new().with_row_count(Some(columns[0][part].len()));
            Ok(RecordBatch::try_new_with_options(shown.clone(), arrays, &options)?)
        };
        (0..columns[0].len()).map(batch).collect::<Result<_>>().map(Some)
    }

    fn of_files(
        &self,
        state: &dyn Session,
        files: Vec<ScannedFile>,
        stored: &[usize],
        shown: &SchemaRef,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let marker = self.view.rows.marker().map(|name| self.view.stored_schema().index_of(name)).transpose()?;
        let read = with_tested(stored, marker);
        let (whole, partly): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| it.hidden.is_empty());
        let (snapshots, others): (Vec<_>, Vec<_>) =
            whole.into_iter().partition(|it| it.file.table == LakeTable::Snapshots);
        let groups = [others].into_iter().chain((!snapshots.is_empty()).then_some(snapshots));
        // A file with hidden rows is scanned by itself, since the same recording may count in another.
        let filtered = partly.into_iter().map(|file| self.without_hidden(state, file, &read));
        let scans = groups.map(|files| self.parquet(state, files, read.clone())).chain(filtered);
        let all_rows = UnionExec::try_new(scans.collect::<Result<_>>()?)?;
        let Some(condition) = self.view.rows.condition() else { return Ok(all_rows) };
        let own_rows = first_columns_where(state, all_rows, condition, stored.len())?;
        let stored_names = own_rows.schema();
        let renamed = stored_names.fields().iter().zip(shown.fields()).enumerate().map(|(place, (stored, shown))| {
            ProjectionExpr::new(Arc::new(Column::new(stored.name(), place)), shown.name())
        });
        Ok(Arc::new(ProjectionExec::try_new(renamed, own_rows)?))
    }

    pub(super) async fn files(&self, context: &QueryContext, filters: &[Expr]) -> Result<Vec<ScannedFile>> {
        let narrowed = narrowing::narrow(&context.narrowing, filters, "ts");
        let tables = if self.view.is_typed() { &[LakeTable::Diagnostics] } else { LakeTable::ALL };
        let tables: Vec<_> = tables.iter().copied().filter(|table| narrowing::may_read(*table, filters)).collect();
        let files = context.files(narrowed, tables).await?;
        files.iter().try_for_each(|it| schema::check_version(&it.file)).map_err(carried)?;
        let outdated =
            files.iter().filter(|it| self.view.is_typed() && it.file.schema_version < schema::TYPED_VERSION).count();
        if outdated > 0 {
            return Err(carried(QueryError::FilesOutdated(outdated)));
        }
        Ok(files)
    }

    fn parquet(
        &self,
        state: &dyn Session,
        files: Vec<ScannedFile>,
        columns: Vec<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let has_snapshots = files.iter().any(|it| it.file.table == LakeTable::Snapshots);
        let has_payloads = columns.contains(&schema::EVENTS.index_of(schema::DATA)?);
        let listed = |ScannedFile { file, row_count, wanted, .. }| {
            let listed = PartitionedFile::new(file.path.clone(), file.bytes).with_extension(file);
            let Some(rows) = wanted else { return Ok(listed) };
            let rows = playhead_lake::selection(rows, row_count).map_err(carried)?;
            Ok(listed.with_extension(ParquetRowSelection::new(rows)))
        };
        let files = FileGroup::new(files.into_iter().map(listed).collect::<Result<_>>()?);
        let mut groups = files.split_files(state.config().target_partitions());
        if groups.is_empty() {
            groups.push(FileGroup::default());
        }
        let readers = state.config().get_extension::<LakeFiles>();
        let readers = readers.ok_or_else(|| internal_datafusion_err!("a scan has no lake"))?;
        let source = ParquetSource::new(self.view.stored_schema()).with_parquet_file_reader_factory(readers);
        let scan = FileScanConfigBuilder::new(lake_url()?, Arc::new(source))
            .with_file_groups(groups)
            .with_batch_size(Some(if has_snapshots && has_payloads { SNAPSHOT_BATCH_ROWS } else { BATCH_ROWS }))
            .with_projection_indices(Some(columns))?;
        Ok(DataSourceExec::from_data_source(scan.build()))
    }

    fn without_hidden(
        &self,
        state: &dyn Session,
        file: ScannedFile,
        columns: &[usize],
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let hidden = file.hidden.iter().map(|id| lit(ScalarValue::Utf8View(Some(id.to_string()))));
        let counts = col("recording_id").in_list(hidden.collect(), true);
        let read = with_tested(columns, Some(schema::EVENTS.index_of("recording_id")?));
        first_columns_where(state, self.parquet(state, vec![file], read)?, counts, columns.len())
    }
}

/// A column that only a filter needs comes last, where [`first_columns_where`] drops it.
fn with_tested(columns: &[usize], tested: Option<usize>) -> Vec<usize> {
    columns.iter().copied().chain(tested.filter(|it| !columns.contains(it))).collect()
}

fn first_columns_where(
    state: &dyn Session,
    input: Arc<dyn ExecutionPlan>,
    condition: Expr,
    columns: usize,
) -> Result<Arc<dyn ExecutionPlan>> {
    let condition = state.create_physical_expr(condition, &DFSchema::try_from(input.schema())?)?;
    let filter = FilterExecBuilder::new(condition, input).with_batch_size(state.config().batch_size());
    Ok(Arc::new(filter.apply_projection(Some((0..columns).collect()))?.build()?))
}
