//! The tables of one query, made from one snapshot of the catalog.

use std::sync::Arc;

use arrow::{
    array::{ArrayRef, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray},
    datatypes::SchemaRef,
};
use async_trait::async_trait;
use datafusion::{
    catalog::{
        CatalogProvider, CatalogProviderList, MemoryCatalogProvider, MemoryCatalogProviderList, MemorySchemaProvider,
        SchemaProvider, Session, TableProvider,
    },
    common::TableReference,
    datasource::{
        MemTable, TableType,
        listing::PartitionedFile,
        physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource},
        source::DataSourceExec,
    },
    error::{DataFusionError, Result},
    execution::object_store::ObjectStoreUrl,
    logical_expr::Expr,
    physical_plan::ExecutionPlan,
};
use playhead_catalog::{RecordingRow, Snapshot, SnapshotParts, StoredFile};
use playhead_lake::schema;
use playhead_model::Json;

const EVENTS: &str = "events";
const RECORDINGS: &str = "recordings";

/// Edge and Opera also say "Chrome/", and Chrome also says "Safari/", so the order counts.
const BROWSERS: &[(&str, &str)] = &[
    ("Edg", "Edge"),
    ("OPR/", "Opera"),
    ("SamsungBrowser/", "Samsung Internet"),
    ("Firefox/", "Firefox"),
    ("FxiOS/", "Firefox"),
    ("Chrome/", "Chrome"),
    ("CriOS/", "Chrome"),
    ("Safari/", "Safari"),
];

pub(super) fn lake_url() -> Result<ObjectStoreUrl> {
    ObjectStoreUrl::parse("playhead://lake")
}

pub(super) fn parts_needed(references: &[TableReference]) -> SnapshotParts {
    let names = |table: &str| references.iter().any(|reference| reference.table() == table);
    SnapshotParts { files: names(EVENTS), recordings: names(RECORDINGS) }
}

pub(super) fn of(snapshot: Snapshot) -> Result<Arc<dyn CatalogProviderList>> {
    let tables = MemorySchemaProvider::new();
    tables.register_table(EVENTS.into(), Arc::new(Files(snapshot.files)))?;
    tables.register_table(RECORDINGS.into(), in_memory(recordings(&snapshot.recordings)?)?)?;
    let (catalog, list) = (MemoryCatalogProvider::new(), MemoryCatalogProviderList::new());
    catalog.register_schema("public", Arc::new(tables))?;
    list.register_catalog("datafusion".into(), Arc::new(catalog));
    Ok(Arc::new(list))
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

fn recordings(rows: &[RecordingRow]) -> Result<RecordBatch> {
    let text = |value: fn(&RecordingRow) -> Option<String>| {
        Arc::new(rows.iter().map(value).collect::<StringArray>()) as ArrayRef
    };
    let number = |value: fn(&RecordingRow) -> u32| {
        Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| value(row).into()))) as ArrayRef
    };
    let time = |value: fn(&RecordingRow) -> Option<i64>| {
        let micros: TimestampMicrosecondArray = rows.iter().map(|row| value(row).map(|ms| ms * 1000)).collect();
        Arc::new(micros.with_timezone(schema::UTC)) as ArrayRef
    };
    Ok(RecordBatch::try_from_iter_with_nullable([
        ("project_id", text(|row| Some(row.project_id.to_string())), false),
        ("recording_id", text(|row| Some(row.id.to_string())), false),
        ("thread_id", text(|row| Some(row.thread_id.to_string())), false),
        ("started_at", time(|row| row.outline.start().ok().map(|start| start.0)), false),
        ("duration_ms", number(|row| row.outline.duration_ms), false),
        ("url", text(|row| Some(row.outline.url.clone())), false),
        ("mode", text(|row| Some(row.outline.mode.to_string())), false),
        ("event_count", number(|row| row.event_count), false),
        ("user_agent", text(|row| row.user_agent.clone()), true),
        ("browser", text(|row| browser(row.user_agent.as_ref()?).map(String::from)), true),
        ("tags", text(|row| Some(Json::of(&row.outline.tags).as_str().into())), false),
        ("created_at", time(|row| Some(row.created_at.0)), false),
    ])?)
}

fn browser(user_agent: &str) -> Option<&'static str> {
    BROWSERS.iter().find(|(mark, _)| user_agent.contains(mark)).map(|(_, name)| *name)
}
