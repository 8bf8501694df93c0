//! SQL whose answer is Arrow, and so is no JSON.

use arrow::{array::ArrayRef, datatypes::SchemaRef};
use playhead_model::ProjectId;

pub const SQL_CATALOG: &str = "datafusion";
pub const SQL_SCHEMA: &str = "public";
pub const READ_ONLY: &str = "SQL is read-only here: only queries, EXPLAIN, DESCRIBE and SHOW TABLES are run";

#[derive(Clone)]
pub struct Statement {
    pub query: String,
    pub project: Option<ProjectId>,
    /// Each holds one value.
    pub parameters: Vec<ArrayRef>,
}

pub struct Description {
    pub rows: SchemaRef,
    pub parameters: SchemaRef,
}

pub struct Table {
    pub name: &'static str,
    pub columns: SchemaRef,
}
