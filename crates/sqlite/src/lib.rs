//! SQLite connections for asynchronous callers.
//!
//! Handing a statement to another thread costs several times what a lookup by key does. So brief work runs on the
//! calling thread, and only what is long, waits for a lock or syncs goes to a blocking one.

mod lease;
mod pool;

pub use lease::Lease;
pub use pool::{CONNECTION_WAIT, Options, Pool};
pub use rusqlite;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("no connection became free in time")]
    NoneFree,
    #[error("the database is closed")]
    Closed,
    #[error("the work on this connection was cancelled, or panicked")]
    Cancelled,
}

impl Error {
    /// Whether the file is damaged, so that no retry can help.
    pub fn is_corruption(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        matches!(self, Self::Sqlite(error) if matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase)))
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[cfg(test)]
mod tests;
