//! Why a query gave no answer.

use std::{fmt::Display, time::Duration};

use datafusion::error::DataFusionError;
use playhead_model::limits::MIB;
use serde::{Deserialize, Serialize};

pub(crate) type Result<T, E = QueryError> = std::result::Result<T, E>;

/// A line and a column, from 1.
pub(super) type Position = (u64, u64);

#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub(crate) enum QueryError {
    /// The query is not one that is run here.
    #[error("{0}")]
    Refused(String),
    /// Its message may quote rows, which the caller may read. It is not logged.
    #[error("{message}")]
    Mistake { message: String, position: Option<Position>, suggestion: Option<String> },
    #[error("the query needs more memory than SQL may use; narrow it, or raise --memory-mb")]
    OutOfMemory,
    /// Its worker was killed for its memory.
    #[error("{}", Self::OutOfMemory)]
    Killed,
    #[error("the query needs more disk than SQL may use; narrow it, or make room in the data folder")]
    OutOfDisk,
    #[error("the answer is over the limit of {} MiB; select less, or stream it with Flight SQL or --format jsonl", .0 / MIB)]
    AnswerTooLarge(usize),
    #[error("a row is over the limit of {} MiB; select less of it", .0 / MIB)]
    RowTooLarge(usize),
    #[error("the limit of {0} queries at once (--sql-queries) is reached; try again shortly")]
    NoTurn(usize),
    #[error("the query ran past the limit of {} seconds (--sql-seconds)", .0.as_secs())]
    TooSlow(Duration),
    #[error("the client has gone")]
    Abandoned,
    #[error("an indexer has yet to upgrade {0} files from an earlier version; until then, query the events table")]
    FilesOutdated(usize),
    /// A file may have been erased a moment ago, so a new plan may succeed.
    #[error("{part} cannot be read: {cause}")]
    Unreadable { part: String, cause: String },
    #[error("a file was erased or lost while its rows were sent; ask again")]
    Interrupted,
    /// Another try would repeat the rows that were sent before this failure.
    #[error(transparent)]
    AfterRows(Box<QueryError>),
    #[error("{0}")]
    CatalogDown(String),
    #[error("{0}")]
    CatalogDamaged(String),
    #[error("{0}")]
    WorkerLost(String),
    #[error("{0}")]
    Internal(String),
}

impl QueryError {
    pub(super) fn unreadable(part: &'static str, cause: impl Display) -> Self {
        Self::Unreadable { part: part.into(), cause: cause.to_string() }
    }

    pub(super) fn read_only() -> Self {
        Self::Refused(playhead_contract::READ_ONLY.into())
    }
}

impl From<playhead_catalog::Error> for QueryError {
    fn from(error: playhead_catalog::Error) -> Self {
        if error.is_damage() { Self::CatalogDamaged(error.to_string()) } else { Self::CatalogDown(error.to_string()) }
    }
}

impl From<playhead_lake::Error> for QueryError {
    fn from(error: playhead_lake::Error) -> Self {
        match error {
            playhead_lake::Error::Catalog(error) => error.into(),
            cause => Self::unreadable("the lake", cause),
        }
    }
}

/// Carries an error through DataFusion unchanged.
pub(super) fn carried(error: impl Into<QueryError>) -> DataFusionError {
    DataFusionError::External(Box::new(error.into()))
}
