//! Plans to plain Parquet scans of the files that the catalog names, with a filter for hidden rows. No query lists
//! the store.

use std::sync::Arc;

use arrow::datatypes::SchemaRef;
use async_trait::async_trait;
use datafusion::{
    catalog::{Session, TableProvider},
    common::{DFSchema, ScalarValue, tree_node::TreeNodeRecursion},
    datasource::{
        TableType,
        listing::PartitionedFile,
        physical_plan::{
            FileGroup, FileScanConfigBuilder, ParquetSource,
            parquet::{CachedParquetFileReaderFactory, ParquetRowSelection},
        },
        source::DataSourceExec,
    },
    error::Result,
    execution::object_store::ObjectStoreUrl,
    logical_expr::{Expr, LogicalPlan, TableProviderFilterPushDown, col, lit},
    physical_plan::{ExecutionPlan, filter::FilterExecBuilder, union::UnionExec},
};
use playhead_api::{ApiError, Code};
use playhead_catalog::{LakeTable, ScannedFile};
use playhead_lake::schema;
use playhead_model::limits::KIB;

use super::{errors::passing, narrowing, scope::Scope};

/// Usually holds the footer and the page index, so that one request gets both.
const TAIL_BYTES: usize = 64 * KIB;
/// What a plan holds for each of its files.
const BYTES_PER_FILE: usize = KIB;
/// Payloads can be large, so batches are smaller than usual. Snapshots can have megabytes each.
pub(super) const BATCH_ROWS: usize = 2048;
pub(super) const SNAPSHOT_BATCH_ROWS: usize = 32;

#[derive(Debug)]
pub(super) struct LakeScan {
    pub(super) scope: Arc<Scope>,
    /// Whether it has the typed columns, and so no replay events.
    pub(super) is_typed: bool,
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
        if self.is_typed { schema::DIAGNOSTICS.clone() } else { schema::EVENTS.clone() }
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
        let columns = projection.cloned().unwrap_or_else(|| (0..self.schema().fields().len()).collect());
        let (whole, partly): (Vec<_>, Vec<_>) =
            self.files(filters).await?.into_iter().partition(|it| it.hidden.is_empty());
        let (snapshots, others): (Vec<_>, Vec<_>) =
            whole.into_iter().partition(|it| it.file.table == LakeTable::Snapshots);
        let groups = [others].into_iter().chain((!snapshots.is_empty()).then_some(snapshots));
        // A file with hidden rows is scanned by itself, since the same recording may count in another.
        let filtered = partly.into_iter().map(|file| self.without_hidden(state, file, &columns));
        UnionExec::try_new(
            groups.map(|files| self.parquet(state, files, columns.clone())).chain(filtered).collect::<Result<_>>()?,
        )
    }
}

impl LakeScan {
    async fn files(&self, filters: &[Expr]) -> Result<Vec<ScannedFile>> {
        let narrowed = narrowing::narrow(&self.scope.narrowing, filters, "ts");
        let tables = if self.is_typed { &[LakeTable::Diagnostics] } else { LakeTable::ALL };
        let tables: Vec<_> = tables.iter().copied().filter(|table| narrowing::may_read(*table, filters)).collect();
        let files = self.scope.snapshot().await?.files(&narrowed, &tables).await.map_err(passing)?;
        files.iter().try_for_each(|it| schema::check_version(&it.file)).map_err(passing)?;
        let outdated = files.iter().filter(|it| self.is_typed && it.file.schema_version < schema::VERSION).count();
        if outdated > 0 {
            let message = format!(
                "an indexer has yet to upgrade {outdated} files from an earlier version; until then, query the events table"
            );
            return Err(passing(ApiError::new(Code::UploadPending, message)));
        }
        self.scope.memory.try_grow(files.len() * BYTES_PER_FILE)?;
        self.scope.note_scan(files.len(), files.iter().map(|it| it.file.bytes).sum()).await;
        Ok(files)
    }

    fn parquet(
        &self,
        state: &dyn Session,
        files: Vec<ScannedFile>,
        columns: Vec<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let has_snapshots = files.iter().any(|it| it.file.table == LakeTable::Snapshots);
        let has_payloads = columns.contains(&self.schema().index_of(schema::DATA)?);
        let listed = |ScannedFile { file, row_count, wanted, .. }| {
            let listed = PartitionedFile::new(file.path, file.bytes);
            let Some(rows) = wanted else { return Ok(listed) };
            let rows = playhead_lake::selection(rows, row_count).map_err(passing)?;
            Ok(listed.with_extension(ParquetRowSelection::new(rows)))
        };
        let files = FileGroup::new(files.into_iter().map(listed).collect::<Result<_>>()?);
        let mut groups = files.split_files(state.config().target_partitions());
        if groups.is_empty() {
            groups.push(FileGroup::default());
        }
        let (store, footers) = (state.runtime_env().object_store(lake_url()?)?, &state.runtime_env().cache_manager);
        let readers = CachedParquetFileReaderFactory::new(store, footers.get_file_metadata_cache());
        let source = ParquetSource::new(self.schema())
            .with_parquet_file_reader_factory(Arc::new(readers))
            .with_metadata_size_hint(TAIL_BYTES);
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
        let (id, mut read) = (self.schema().index_of("recording_id")?, columns.to_vec());
        read.extend((!columns.contains(&id)).then_some(id));
        let scan = self.parquet(state, vec![file], read)?;
        let counts = state.create_physical_expr(counts, &DFSchema::try_from(scan.schema())?)?;
        Ok(Arc::new(
            FilterExecBuilder::new(counts, scan).apply_projection(Some((0..columns.len()).collect()))?.build()?,
        ))
    }
}
