//! Statements that run on either database, with the model's types as parameters and columns.

use futures::TryStreamExt;
use playhead_model::{FileId, ProjectId, Projects, RecordingId, ThreadId};
use sqlx::{AnyConnection, AssertSqlSafe, Either, Executor};

pub(crate) use crate::values::{Column, Parameter, Row, Value};
use crate::{
    Error, Result,
    connection::{Connection, On},
};

/// `sql!("SELECT ... WHERE id = $1", id)`. The text may take in column lists and conditions by name;
/// users' values are always bound.
macro_rules! sql {
    ($text:literal $(, $parameter:expr)* $(,)?) => {
        $crate::statement::Statement::new(format!($text))$(.bind(&$parameter))*
    };
}
pub(crate) use sql;

type Take<'a> = &'a mut (dyn FnMut(Row) -> Result<bool> + Send);

pub(crate) struct Statement {
    pub(crate) text: String,
    pub(crate) values: Vec<Value>,
    pub(crate) is_cached: bool,
    pub(crate) is_long: bool,
}

impl Statement {
    pub(crate) fn new(text: String) -> Self {
        Self { text, values: Vec::new(), is_cached: true, is_long: false }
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
        let mut acquired = None;
        let connection = match on {
            On::Pool(pool) => acquired.insert(pool.acquire().await?),
            On::Connection(connection) => connection,
        };
        match connection {
            Connection::Sqlite(lease, writes) => self.on_sqlite(lease, *writes, |row| take(Row::Sqlite(row))).await,
            Connection::Postgres(connection) => self.on_postgres(connection, take).await,
            Connection::PostgresTransaction(transaction) => self.on_postgres(transaction, take).await,
        }
    }

    async fn on_postgres(self, connection: &mut AnyConnection, take: Take<'_>) -> Result<u64> {
        let query = sqlx::query(AssertSqlSafe(self.text)).persistent(self.is_cached);
        let query = self.values.into_iter().fold(query, |query, value| match value {
            Value::Text(text) => query.bind(text),
            Value::Integer(number) => query.bind(number),
        });
        let (mut answers, mut changed) = (connection.fetch_many(query), 0);
        while let Some(answer) = answers.try_next().await? {
            let goes_on = match answer {
                Either::Left(done) => {
                    changed += done.rows_affected();
                    true
                }
                Either::Right(row) => take(Row::Postgres(row))?,
            };
            if !goes_on {
                break;
            }
        }
        Ok(changed)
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
        self.optional(on, read).await?.ok_or(Error::Unavailable(sqlx::Error::RowNotFound))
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

impl Id for crate::Digest {}
impl Id for FileId {}
impl Id for ProjectId {}
impl Id for RecordingId {}
impl Id for ThreadId {}
