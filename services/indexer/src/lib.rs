//! Takes sanitized recordings from the clean topic into the lake, and answers reads and SQL from there.
//!
//! It is the only user of DataFusion. It never sees raw content, and SQL reaches nothing but the files that the
//! catalog names for the caller's projects.

mod batches;
mod changes;
mod problems;
mod reads;
mod reindex;
mod search;
mod sql;

pub use batches::Indexer;
pub use reads::Reads;
pub use reindex::Reindexer;
pub use sql::{
    Sql, SqlLimits,
    cluster::{Address, Cluster, Executor, Scheduler},
};
