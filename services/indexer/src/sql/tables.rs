//! The tables of one query.

use std::sync::Arc;

use async_trait::async_trait;
use datafusion::{
    catalog::{
        CatalogProvider, CatalogProviderList, MemoryCatalogProvider, MemoryCatalogProviderList, SchemaProvider,
        TableProvider, information_schema::InformationSchemaProvider,
    },
    datasource::{ViewTable, empty::EmptyTable, provider_as_source},
    error::Result,
    logical_expr::{LogicalPlanBuilder, col, lit},
};
use playhead_api::{SQL_CATALOG, SQL_SCHEMA, Table};

use super::{
    catalog_tables::{CatalogTable, Content},
    lake_scan::LakeScan,
    scope::Scope,
};

const SETTINGS: &str = "df_settings";

#[derive(Clone, Copy)]
enum Source {
    Events,
    /// The rows of a type, and their own columns.
    Channel(&'static str),
    /// The rows in which the first of the columns is set. `a:b` shows the stored column `a` as `b`.
    Marked(&'static str),
    Catalog(Content),
}

const TABLES: &[(&str, Source)] = &[
    ("activity", Source::Channel("action target tag label url url_template message rage_click dead_click error_click")),
    ("console", Source::Channel("level message source location error_group is_duplicate")),
    ("coverage", Source::Catalog(Content::Coverage)),
    ("events", Source::Events),
    (
        "network",
        Source::Marked(
            "request_id method url host path url_template status duration_ms failed error resource_type mime_type
             transfer_bytes",
        ),
    ),
    ("performance", Source::Channel("name value entry_type")),
    ("recordings", Source::Catalog(Content::Recordings)),
    ("redactions", Source::Catalog(Content::Redactions)),
    ("runs", Source::Catalog(Content::Runs)),
    ("vitals", Source::Marked("vital:name vital_value:value rating")),
];

/// Makes each table only when it is named.
#[derive(Debug)]
struct Public(Arc<Scope>);

/// DataFusion's, with an empty table of settings.
#[derive(Debug)]
struct Information(InformationSchemaProvider);

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLES.iter().map(|(name, _)| *name)
}

pub(super) fn listed(scope: &Arc<Scope>) -> Result<Vec<Table>> {
    TABLES.iter().map(|(name, source)| Ok(Table { name, columns: make(scope, name, *source)?.schema() })).collect()
}

pub(super) fn catalogs(scope: &Arc<Scope>) -> Result<Arc<dyn CatalogProviderList>> {
    let with = |information: Option<Information>| -> Result<Arc<dyn CatalogProviderList>> {
        let (catalog, list) = (MemoryCatalogProvider::new(), MemoryCatalogProviderList::new());
        catalog.register_schema(SQL_SCHEMA, Arc::new(Public(scope.clone())))?;
        information.map(|it| catalog.register_schema("information_schema", Arc::new(it))).transpose()?;
        list.register_catalog(SQL_CATALOG.into(), Arc::new(catalog));
        Ok(Arc::new(list))
    };
    with(Some(Information(InformationSchemaProvider::new(with(None)?))))
}

fn make(scope: &Arc<Scope>, name: &str, source: Source) -> Result<Arc<dyn TableProvider>> {
    let stored = |column: &'static str| col(column.split(':').next().unwrap_or(column));
    let (own, filter) = match source {
        Source::Events => return Ok(Arc::new(LakeScan { scope: scope.clone(), is_typed: false })),
        Source::Catalog(content) => return Ok(Arc::new(CatalogTable::new(scope.clone(), content)?)),
        Source::Channel(own) => (own, col("type").eq(lit(name))),
        Source::Marked(own) => (own, stored(own.split(' ').next().unwrap_or(own)).is_not_null()),
    };
    let names = ["project_id recording_id seq at_ms ts", own, "page_url page_template data"];
    let columns = names.into_iter().flat_map(str::split_whitespace).map(|column| match column.split_once(':') {
        Some((_, shown)) => stored(column).alias(shown),
        None => stored(column),
    });
    let scan = provider_as_source(Arc::new(LakeScan { scope: scope.clone(), is_typed: true }));
    let plan = LogicalPlanBuilder::scan("diagnostics", scan, None)?.filter(filter)?.project(columns)?.build()?;
    Ok(Arc::new(ViewTable::new(plan, None)))
}

#[async_trait]
impl SchemaProvider for Public {
    fn table_names(&self) -> Vec<String> {
        names().map(String::from).collect()
    }

    async fn table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
        TABLES.iter().find(|(it, _)| *it == name).map(|(_, source)| make(&self.0, name, *source)).transpose()
    }

    fn table_exist(&self, name: &str) -> bool {
        names().any(|it| it == name)
    }
}

#[async_trait]
impl SchemaProvider for Information {
    fn table_names(&self) -> Vec<String> {
        self.0.table_names()
    }

    async fn table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
        let is_hidden = name.eq_ignore_ascii_case(SETTINGS);
        Ok(self.0.table(name).await?.map(|it| if is_hidden { Arc::new(EmptyTable::new(it.schema())) } else { it }))
    }

    fn table_exist(&self, name: &str) -> bool {
        self.0.table_exist(name)
    }
}
