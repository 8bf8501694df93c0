//! SQLite connections for asynchronous callers.
//!
//! Handing a statement to another thread costs several times what a lookup by key does. So brief work runs on the
//! calling thread, and only what is long, waits for a lock or syncs goes to a blocking one.

mod blanking;
mod groups;
mod lease;
mod pages;
mod pool;

pub use blanking::is_unused_space_blank;
pub use groups::{Commit, Member, SharedCommits};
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
    /// Of all the transactions that shared a commit.
    #[error(transparent)]
    OfGroup(std::sync::Arc<Error>),
}

impl Error {
    /// Whether the file is damaged, so that no retry can help.
    pub fn is_corruption(&self) -> bool {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        match self {
            Self::Sqlite(error) => matches!(error.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase)),
            Self::OfGroup(error) => error.is_corruption(),
            _ => false,
        }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[cfg(test)]
mod tests;
