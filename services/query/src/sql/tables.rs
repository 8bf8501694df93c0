//! The tables that a query can name.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use datafusion::{
    catalog::{
        CatalogProvider, CatalogProviderList, MemoryCatalogProvider, MemoryCatalogProviderList, SchemaProvider,
        TableProvider, information_schema::InformationSchemaProvider,
    },
    datasource::{empty::EmptyTable, source_as_provider},
    error::Result,
    logical_expr::TableSource,
};
use playhead_contract::{SQL_CATALOG, SQL_SCHEMA, Table};

use super::{
    catalog_tables::{CatalogTable, Content},
    lake_scan::LakeScan,
    lake_tables::{self, LakeView},
};

const SETTINGS: &str = "df_settings";

#[derive(Clone, Copy)]
enum Source {
    Lake(&'static LazyLock<LakeView>),
    Catalog(Content),
}

static TABLES: &[(&str, Source)] = &[
    ("activity", Source::Lake(&lake_tables::ACTIVITY)),
    ("console", Source::Lake(&lake_tables::CONSOLE)),
    ("coverage", Source::Catalog(Content::Coverage)),
    ("events", Source::Lake(&lake_tables::EVENTS)),
    ("network", Source::Lake(&lake_tables::NETWORK)),
    ("performance", Source::Lake(&lake_tables::PERFORMANCE)),
    ("recordings", Source::Catalog(Content::Recordings)),
    ("redactions", Source::Catalog(Content::Redactions)),
    ("runs", Source::Catalog(Content::Runs)),
    ("sessions", Source::Catalog(Content::Sessions)),
    ("vitals", Source::Lake(&lake_tables::VITALS)),
];

/// Makes each table only when it is named.
#[derive(Debug)]
struct Public;

/// DataFusion's, with an empty table of settings.
#[derive(Debug)]
struct Information(InformationSchemaProvider);

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLES.iter().map(|(name, _)| *name)
}

pub(super) fn listed() -> Result<Vec<Table>> {
    TABLES.iter().map(|(name, source)| Ok(Table { name, columns: make(*source)?.schema() })).collect()
}

pub(super) fn is_own(source: &Arc<dyn TableSource>) -> bool {
    source_as_provider(source).is_ok_and(|table| table.is::<LakeScan>() || table.is::<CatalogTable>())
}

pub(super) fn catalogs() -> Result<Arc<dyn CatalogProviderList>> {
    let with = |information: Option<Information>| -> Result<Arc<dyn CatalogProviderList>> {
        let catalog = MemoryCatalogProvider::new();
        let list = MemoryCatalogProviderList::new();
        catalog.register_schema(SQL_SCHEMA, Arc::new(Public))?;
        information.map(|it| catalog.register_schema("information_schema", Arc::new(it))).transpose()?;
        list.register_catalog(SQL_CATALOG.into(), Arc::new(catalog));
        Ok(Arc::new(list))
    };
    with(Some(Information(InformationSchemaProvider::new(with(None)?))))
}

fn make(source: Source) -> Result<Arc<dyn TableProvider>> {
    Ok(match source {
        Source::Lake(view) => Arc::new(LakeScan { view }),
        Source::Catalog(content) => Arc::new(CatalogTable::new(content)?),
    })
}

#[async_trait]
impl SchemaProvider for Public {
    fn table_names(&self) -> Vec<String> {
        names().map(String::from).collect()
    }

    async fn table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
        TABLES.iter().find(|(it, _)| *it == name).map(|(_, source)| make(*source)).transpose()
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
