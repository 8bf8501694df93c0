//! Statements that run on either database, with the model's types as parameters and columns.

use playhead_keys::KeyedHash;
use playhead_model::{BlobId, FileId, ProjectId, Projects, RecordingId, ThreadId};

use super::{
    Connection, Parameter, Row,
    connection::{On, Work},
    values::Value,
};
use crate::{Error, Result};

/// `sql!("SELECT ... WHERE id = $1", id)`. The text may take in column lists and conditions by name;
/// users' values are always bound.
macro_rules! sql {
    ($text:literal $(, $parameter:expr)* $(,)?) => {
        $crate::db::Statement::new(format!($text))$(.bind(&$parameter))*
    };
}
pub(crate) use sql;

/// The same, for a statement that only one of the two databases understands.
pub(crate) use sql as native_sql;

pub(super) type Take<'a> = &'a mut (dyn FnMut(Row) -> Result<bool> + Send);

pub(crate) struct Statement {
    pub(crate) text: String,
    pub(crate) values: Vec<Value>,
    pub(crate) is_cached: bool,
    pub(crate) is_long: bool,
    #[cfg(test)]
    site: &'static std::panic::Location<'static>,
}

impl Statement {
    #[cfg_attr(test, track_caller)]
    pub(crate) fn new(text: String) -> Self {
        Self {
            text,
            values: Vec::new(),
            is_cached: true,
            is_long: false,
            #[cfg(test)]
            site: std::panic::Location::caller(),
        }
    }

    pub(crate) fn bind(mut self, parameter: &(impl Parameter + ?Sized)) -> Self {
        self.values.push(Parameter::value(Some(parameter)));
        self
    }

    /// For a text with ids in it, which would push the usual statements out of the connection's cache.
    pub(crate) fn uncached(self) -> Self {
        Self { is_cached: false, ..self }
    }

    /// For a read of many rows, which SQLite then does not first try on the calling thread.
    pub(crate) fn long(self) -> Self {
        Self { is_long: true, ..self }
    }

    /// Gives the number of rows changed.
    pub(crate) async fn execute(self, on: impl Into<On<'_>>) -> Result<u64> {
        self.run(on.into(), &mut |_| Ok(true)).await
    }

    pub(crate) async fn all<T>(self, on: impl Into<On<'_>>, read: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut keep = |row| {
            rows.push(row);
            Ok(true)
        };
        self.run(on.into(), &mut keep).await?;
        rows.iter().map(read).collect()
    }

    /// Holds few rows at a time, and stops early if `take` gives false.
    pub(crate) async fn each(
        self,
        on: impl Into<On<'_>>,
        mut take: impl FnMut(&Row) -> Result<bool> + Send,
    ) -> Result<()> {
        self.run(on.into(), &mut |row| take(&row)).await.map(drop)
    }

    async fn run(self, on: On<'_>, take: Take<'_>) -> Result<u64> {
        self.note_site();
        let mut acquired = None;
        let connection = match on {
            On::Pool(pool) => acquired.insert(pool.acquire().await?),
            On::Connection(connection) => connection,
        };
        let outcome = match connection {
            Connection::Sqlite(lease, work) => self.on_sqlite(lease, *work, |row| take(Row::Sqlite(row))).await,
            Connection::SqliteInGroup(member) => {
                self.on_sqlite(member.lease(), Work::BriefWrites, |row| take(Row::Sqlite(row))).await
            }
            Connection::Postgres(lent) => lent.run(self, take).await,
        };
        outcome.inspect(|_| playhead_runtime::note_progress())
    }

    pub(super) fn note_site(&self) {
        #[cfg(test)]
        super::sites::note(self.site);
    }

    /// For a query whose one column is `n`.
    pub(crate) async fn count(self, on: impl Into<On<'_>>) -> Result<usize> {
        self.one(on, |row| row.get("n")).await
    }

    pub(crate) async fn optional<T>(
        self,
        on: impl Into<On<'_>>,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(on, read).await?.pop())
    }

    pub(crate) async fn one<T>(self, on: impl Into<On<'_>>, read: impl Fn(&Row) -> Result<T>) -> Result<T> {
        self.optional(on, read).await?.ok_or(Error::Corrupt("a row that every catalog has is missing".into()))
    }
}

/// A condition on `column`.
pub(crate) fn in_projects(column: &str, projects: &Projects) -> String {
    match projects {
        Projects::All => "1 = 1".into(),
        Projects::Only(ids) => in_ids(column, ids.iter().copied()),
    }
}

/// A condition on `column`. The ids are written into it, which is safe because they are parsed UUIDs or
/// our own hashes.
pub(crate) fn in_ids(column: &str, ids: impl IntoIterator<Item = impl Id>) -> String {
    let quoted: Vec<_> = ids.into_iter().map(|id| format!("'{id}'")).collect();
    if quoted.is_empty() { "1 = 0".into() } else { format!("{column} IN ({})", quoted.join(", ")) }
}

pub(crate) trait Id: std::fmt::Display {}

impl Id for KeyedHash {}
impl Id for BlobId {}
impl Id for FileId {}
impl Id for ProjectId {}
impl Id for RecordingId {}
impl Id for ThreadId {}
