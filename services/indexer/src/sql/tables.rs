//! The tables of one query, made from one snapshot of the catalog.

use std::{collections::BTreeMap, sync::Arc};

use arrow::{array::RecordBatch, datatypes::SchemaRef};
use async_trait::async_trait;
use datafusion::{
    catalog::{
        CatalogProvider, CatalogProviderList, MemoryCatalogProvider, MemoryCatalogProviderList, MemorySchemaProvider,
        SchemaProvider, Session, TableProvider,
    },
    common::TableReference,
    datasource::{
        MemTable, TableType, ViewTable,
        listing::PartitionedFile,
        physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource},
        provider_as_source,
        source::DataSourceExec,
    },
    error::{DataFusionError, Result},
    execution::object_store::ObjectStoreUrl,
    logical_expr::{Expr, LogicalPlan, LogicalPlanBuilder, Union, col, lit},
    physical_plan::ExecutionPlan,
};
use playhead_catalog::{Snapshot, SnapshotParts, StoredFile};
use playhead_lake::schema;
use playhead_model::{FileId, RecordingId};

use super::catalog_tables::{recordings, redactions};

const EVENTS: &str = "events";
const RECORDINGS: &str = "recordings";
const REDACTIONS: &str = "redactions";

pub(super) fn lake_url() -> Result<ObjectStoreUrl> {
    ObjectStoreUrl::parse("playhead://lake")
}

pub(super) fn parts_needed(references: &[TableReference]) -> SnapshotParts {
    let names = |table: &str| references.iter().any(|reference| reference.table() == table);
    SnapshotParts { files: names(EVENTS), recordings: names(RECORDINGS), reports: names(REDACTIONS) }
}

pub(super) fn of(snapshot: Snapshot) -> Result<Arc<dyn CatalogProviderList>> {
    let tables = MemorySchemaProvider::new();
    tables.register_table(EVENTS.into(), events(snapshot.files, &snapshot.stale)?)?;
    tables.register_table(REDACTIONS.into(), in_memory(redactions(&snapshot.reports)?)?)?;
    tables.register_table(RECORDINGS.into(), in_memory(recordings(&snapshot.recordings)?)?)?;
    let (catalog, list) = (MemoryCatalogProvider::new(), MemoryCatalogProviderList::new());
    catalog.register_schema("public", Arc::new(tables))?;
    list.register_catalog("datafusion".into(), Arc::new(catalog));
    Ok(Arc::new(list))
}

/// A file with stale rows is scanned by itself, since the same recording counts in another.
fn events(files: Vec<StoredFile>, stale: &BTreeMap<FileId, Vec<RecordingId>>) -> Result<Arc<dyn TableProvider>> {
    let (with_stale, whole): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| stale.contains_key(&file.id));
    if with_stale.is_empty() {
        return Ok(Arc::new(Files(whole)));
    }
    let scan = |files| LogicalPlanBuilder::scan(EVENTS, provider_as_source(Arc::new(Files(files))), None);
    let mut scans = vec![Arc::new(scan(whole)?.build()?)];
    for file in with_stale {
        let counts = col("recording_id").in_list(stale[&file.id].iter().map(|id| lit(id.to_string())).collect(), true);
        scans.push(Arc::new(scan(vec![file])?.filter(counts)?.build()?));
    }
    Ok(Arc::new(ViewTable::new(LogicalPlan::Union(Union::try_new(scans)?), None)))
}

/// Plans to a plain Parquet scan of these files. No query lists the store.
#[derive(Debug)]
struct Files(Vec<StoredFile>);

#[async_trait]
impl TableProvider for Files {
    fn schema(&self) -> SchemaRef {
        schema::EVENTS.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    async fn scan(
        &self,
        state: &dyn Session,
        projection: Option<&Vec<usize>>,
        _: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        self.0.iter().try_for_each(schema::check_version).map_err(|error| DataFusionError::External(error.into()))?;
        let files =
            FileGroup::new(self.0.iter().map(|file| PartitionedFile::new(file.path.clone(), file.bytes)).collect());
        let mut groups = files.split_files(state.config().target_partitions());
        if groups.is_empty() {
            groups.push(FileGroup::default());
        }
        let scan = FileScanConfigBuilder::new(lake_url()?, Arc::new(ParquetSource::new(self.schema())))
            .with_file_groups(groups)
            .with_projection_indices(projection.cloned())?
            .with_limit(limit);
        Ok(DataSourceExec::from_data_source(scan.build()))
    }
}

fn in_memory(rows: RecordBatch) -> Result<Arc<dyn TableProvider>> {
    Ok(Arc::new(MemTable::try_new(rows.schema(), vec![vec![rows]])?))
}
