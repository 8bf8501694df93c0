//! Playhead's operations, each declared once, with their inputs, outputs and errors.
//!
//! It does no I/O, and knows neither a transport nor the catalog.

mod error;
mod field_names;
pub mod operations;
mod queries;
mod spec;

pub use error::{Code, ErrorBody};
pub use queries::{Description, READ_ONLY, SQL_CATALOG, SQL_SCHEMA, Statement, Table};
pub use spec::{About, Input, Operation, Scopes, Spec, whole};

/// Marks what came from a recorded page, which can say anything.
pub const UNTRUSTED: &str = "untrusted_recorded_evidence";
