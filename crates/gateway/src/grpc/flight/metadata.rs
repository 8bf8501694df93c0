//! The answers to the calls with which a driver learns about the server and its tables.

use std::sync::Arc;

use arrow::{
    array::RecordBatch,
    datatypes::{DataType, Field, Schema},
};
use arrow_flight::{
    error::FlightError,
    sql::{
        Command, Nullable, Searchable, SqlInfo, SqlSupportedCaseSensitivity, SqlSupportedTransaction, XdbcDataType,
        metadata::{SqlInfoData, SqlInfoDataBuilder, XdbcTypeInfo, XdbcTypeInfoData, XdbcTypeInfoDataBuilder},
    },
};
use playhead_contract::{SQL_CATALOG, SQL_SCHEMA};
use tonic::Status;

use crate::Queries;

const TABLE_TYPE: &str = "TABLE";

pub(super) fn answer(command: Command, queries: &dyn Queries) -> Result<RecordBatch, Status> {
    let batch = match command {
        Command::CommandGetCatalogs(command) => {
            let mut catalogs = command.into_builder();
            catalogs.append(SQL_CATALOG);
            catalogs.build()
        }
        Command::CommandGetDbSchemas(command) => {
            let mut schemas = command.into_builder();
            schemas.append(SQL_CATALOG, SQL_SCHEMA);
            schemas.build()
        }
        Command::CommandGetTables(command) => {
            let mut tables = command.into_builder();
            for table in queries.tables()? {
                tables.append(SQL_CATALOG, SQL_SCHEMA, table.name, TABLE_TYPE, &table.columns)?;
            }
            tables.build()
        }
        Command::CommandGetTableTypes(command) => {
            let mut types = command.into_builder();
            types.append(TABLE_TYPE);
            types.build()
        }
        Command::CommandGetSqlInfo(command) => command.into_builder(&about_the_server()?).build(),
        Command::CommandGetXdbcTypeInfo(command) => command.into_builder(&column_types()?).build(),
        Command::CommandGetPrimaryKeys(_) => {
            Ok(no_keys("catalog_name? db_schema_name? table_name column_name key_name? key_sequence"))
        }
        Command::CommandGetExportedKeys(_)
        | Command::CommandGetImportedKeys(_)
        | Command::CommandGetCrossReference(_) => Ok(no_keys(
            "pk_catalog_name? pk_db_schema_name? pk_table_name pk_column_name fk_catalog_name? fk_db_schema_name?
                 fk_table_name fk_column_name key_sequence fk_key_name? pk_key_name? update_rule delete_rule",
        )),
        _ => return Err(Status::unimplemented("only SQL text is run here, and no Substrait plan")),
    };
    Ok(batch?)
}

/// No table declares a key. The protocol fixes the columns; `?` marks one that can be null.
fn no_keys(columns: &str) -> RecordBatch {
    let field = |name: &str| match name {
        "key_sequence" => Field::new(name, DataType::Int32, false),
        "update_rule" | "delete_rule" => Field::new(name, DataType::UInt8, false),
        _ => Field::new(name.trim_end_matches('?'), DataType::Utf8, name.ends_with('?')),
    };
    RecordBatch::new_empty(Arc::new(Schema::new(columns.split_whitespace().map(field).collect::<Vec<_>>())))
}

fn about_the_server() -> Result<SqlInfoData, FlightError> {
    use SqlInfo::*;
    let mut info = SqlInfoDataBuilder::new();
    for (name, text) in [
        (FlightSqlServerName, "Playhead"),
        (FlightSqlServerVersion, env!("CARGO_PKG_VERSION")),
        (FlightSqlServerArrowVersion, arrow::ARROW_VERSION),
        (SqlIdentifierQuoteChar, "\""),
        (SqlSearchStringEscape, "\\"),
        (SqlExtraNameCharacters, ""),
        (SqlCatalogTerm, "catalog"),
        (SqlSchemaTerm, "schema"),
        (SqlProcedureTerm, "function"),
    ] {
        info.append(name, text);
    }
    for name in [
        FlightSqlServerReadOnly,
        FlightSqlServerSql,
        SqlAllTablesAreSelectable,
        SqlSupportsColumnAliasing,
        SqlCatalogAtStart,
    ] {
        info.append(name, true);
    }
    for name in [
        FlightSqlServerSubstrait,
        FlightSqlServerCancel,
        SqlDdlCatalog,
        SqlDdlSchema,
        SqlDdlTable,
        SqlTransactionsSupported,
        SqlBatchUpdatesSupported,
        SqlStoredProceduresSupported,
    ] {
        info.append(name, false);
    }
    for name in [SqlKeywords, SqlNumericFunctions, SqlStringFunctions, SqlSystemFunctions, SqlDatetimeFunctions] {
        info.append(name, &[] as &[&str]);
    }
    info.append(FlightSqlServerTransaction, SqlSupportedTransaction::None as i32);
    info.append(SqlIdentifierCase, SqlSupportedCaseSensitivity::SqlCaseSensitivityLowercase as i32);
    info.build()
}

fn column_types() -> Result<XdbcTypeInfoData, FlightError> {
    let mut types = XdbcTypeInfoDataBuilder::new();
    for (name, data_type, quote) in [
        ("BIGINT", XdbcDataType::XdbcBigint, None),
        ("BOOLEAN", XdbcDataType::XdbcBit, None),
        ("DOUBLE", XdbcDataType::XdbcDouble, None),
        ("TIMESTAMP", XdbcDataType::XdbcTimestamp, Some("'")),
        ("VARCHAR", XdbcDataType::XdbcVarchar, Some("'")),
    ] {
        types.append(XdbcTypeInfo {
            type_name: name.into(),
            data_type,
            sql_data_type: data_type,
            literal_prefix: quote.map(String::from),
            literal_suffix: quote.map(String::from),
            nullable: Nullable::NullabilityNullable,
            case_sensitive: data_type == XdbcDataType::XdbcVarchar,
            searchable: Searchable::Full,
            ..XdbcTypeInfo::default()
        });
    }
    types.build()
}
