//! SQL and search over the lake, here or on Ballista. It is the only user of DataFusion.
//!
//! SQL reaches nothing but the files that the catalog names for the caller's projects. `sql` runs queries and knows no
//! caller and no status code; `operations` checks access, and says what each failure is to a caller.

// An optimised build works out the layout of DataFusion's deeply nested futures.
#![recursion_limit = "256"]

mod operations;
mod sql;

pub use operations::QueryService;
pub use sql::{
    Sql, SqlLimits,
    cluster::{Address, Cluster, Executor, Scheduler},
    workers::{WorkerSettings, serve_queries},
};
