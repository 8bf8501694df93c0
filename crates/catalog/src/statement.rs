//! Statements that run on either database, with the model's types as parameters and columns.

use futures::TryStreamExt;
use playhead_model::{
    AssetId, AttemptId, BlobId, ChangeKind, ErasureId, EvidenceId, ExportId, FileId, HoldId, Json, KeyId, Origin,
    ProjectId, Projects, RecordingId, Rejection, RemarkId, SeriesId, ShareId, State, ThreadId, Timestamp, Topic,
    diagnostics::ArchiveStatus, json, media::Redaction,
};
use serde::de::DeserializeOwned;
use sqlx::{
    Any, AssertSqlSafe, Executor, Row as _,
    any::{AnyArguments, AnyRow},
    query::Query,
};

use crate::{Action, Audited, CaptureMode, Digest, Error, LakeTable, Purpose, RemarkKind, Result, Scope, items::Item};

/// `sql!("SELECT ... WHERE id = $1", id)`. The text may take in column lists and conditions by name;
/// users' values are always bound.
macro_rules! sql {
    ($text:literal $(, $parameter:expr)* $(,)?) => {
        $crate::statement::Statement::new(format!($text))$(.bind(&$parameter))*
    };
}
pub(crate) use sql;

type AnyQuery = Query<'static, Any, AnyArguments>;

pub(crate) struct Statement(AnyQuery);

impl Statement {
    pub(crate) fn new(text: String) -> Self {
        Self(sqlx::query(AssertSqlSafe(text)))
    }

    pub(crate) fn bind(self, parameter: &(impl Parameter + ?Sized)) -> Self {
        Self(Parameter::bind(Some(parameter), self.0))
    }

    /// For a text with ids in it, which would push the usual statements out of the connection's cache.
    pub(crate) fn uncached(self) -> Self {
        Self(self.0.persistent(false))
    }

    /// Gives the number of rows changed.
    pub(crate) async fn execute(self, on: impl Executor<'_, Database = Any>) -> Result<u64> {
        Ok(self.0.execute(on).await?.rows_affected())
    }

    pub(crate) async fn all<T>(
        self,
        on: impl Executor<'_, Database = Any>,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.0.fetch_all(on).await?.into_iter().map(|row| read(&Row(row))).collect()
    }

    /// Holds one row at a time, and stops early if `take` gives false.
    pub(crate) async fn each<'c>(
        self,
        on: impl Executor<'c, Database = Any> + 'c,
        mut take: impl FnMut(&Row) -> Result<bool>,
    ) -> Result<()> {
        let mut rows = self.0.fetch(on);
        while let Some(row) = rows.try_next().await?
            && take(&Row(row))?
        {}
        Ok(())
    }

    /// For a query whose one column is `n`.
    pub(crate) async fn count(self, on: impl Executor<'_, Database = Any>) -> Result<usize> {
        self.one(on, |row| row.get("n")).await
    }

    /// Runs the statement to its end, since SQLite holds its locks until then.
    pub(crate) async fn optional<T>(
        self,
        on: impl Executor<'_, Database = Any>,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(on, read).await?.pop())
    }

    pub(crate) async fn one<T>(
        self,
        on: impl Executor<'_, Database = Any>,
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<T> {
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

/// A condition on `column`. The ids are written into it, which is safe because they are parsed UUIDs.
pub(crate) fn in_ids(column: &str, ids: impl IntoIterator<Item = impl Id>) -> String {
    let quoted: Vec<_> = ids.into_iter().map(|id| format!("'{id}'")).collect();
    if quoted.is_empty() { "1 = 0".into() } else { format!("{column} IN ({})", quoted.join(", ")) }
}

pub(crate) trait Id: std::fmt::Display {}

impl Id for FileId {}
impl Id for ProjectId {}
impl Id for RecordingId {}
impl Id for ThreadId {}

pub(crate) struct Row(AnyRow);

impl Row {
    pub(crate) fn get<T: Column>(&self, name: &'static str) -> Result<T> {
        self.optional(name)?.ok_or(Error::Unreadable(name))
    }

    pub(crate) fn optional<T: Column>(&self, name: &'static str) -> Result<Option<T>> {
        T::read(&self.0, name)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, name: &'static str) -> Result<T> {
        json::parse(self.get::<String>(name)?.as_bytes()).map_err(|_| Error::Unreadable(name))
    }
}

pub(crate) trait Parameter {
    /// PostgreSQL needs the type of a null too, so an absent value comes this way as well.
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery;
}

pub(crate) trait Column: Sized {
    fn read(row: &AnyRow, name: &'static str) -> Result<Option<Self>>;
}

impl<T: Parameter> Parameter for Option<T> {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        T::bind(value.and_then(Option::as_ref), query)
    }
}

impl<T: Parameter + ?Sized> Parameter for &T {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        T::bind(value.copied(), query)
    }
}

impl Parameter for str {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        query.bind(value.map(str::to_owned))
    }
}

impl Parameter for Json {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        Parameter::bind(value.map(Json::as_str), query)
    }
}

impl Column for Json {
    fn read(row: &AnyRow, name: &'static str) -> Result<Option<Self>> {
        Ok(String::read(row, name)?.map(|text| Json::from_stored(text.into())))
    }
}

impl Parameter for Digest {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        Parameter::bind(value.map(|digest| &digest.0), query)
    }
}

impl Parameter for Origin {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        Parameter::bind(value.map(Origin::as_str), query)
    }
}

impl Parameter for Timestamp {
    fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
        query.bind(value.map(|time| time.0))
    }
}

impl Column for Timestamp {
    fn read(row: &AnyRow, name: &'static str) -> Result<Option<Self>> {
        Ok(i64::read(row, name)?.map(Timestamp))
    }
}

macro_rules! stored_as_text {
    ($($type:ty),+) => {$(
        impl Parameter for $type {
            fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
                query.bind(value.map(ToString::to_string))
            }
        }

        impl Column for $type {
            fn read(row: &AnyRow, name: &'static str) -> Result<Option<Self>> {
                let text: Option<&str> = row.try_get(name)?;
                text.map(|text| text.parse().map_err(|_| Error::Unreadable(name))).transpose()
            }
        }
    )+};
}

macro_rules! stored_as_integer {
    ($($type:ty),+) => {$(
        impl Parameter for $type {
            fn bind(value: Option<&Self>, query: AnyQuery) -> AnyQuery {
                query.bind(value.map(|number| i64::try_from(*number).unwrap_or(i64::MAX)))
            }
        }

        impl Column for $type {
            fn read(row: &AnyRow, name: &'static str) -> Result<Option<Self>> {
                let number: Option<i64> = row.try_get(name)?;
                number.map(|number| number.try_into().map_err(|_| Error::Unreadable(name))).transpose()
            }
        }
    )+};
}

stored_as_text!(String, AttemptId, FileId, KeyId, ProjectId, RecordingId, ThreadId);
stored_as_text!(AssetId, BlobId, ErasureId, EvidenceId, ExportId, HoldId, RemarkId, SeriesId, ShareId);
stored_as_text!(CaptureMode, ChangeKind, LakeTable, Rejection, State, Topic);
stored_as_text!(Action, ArchiveStatus, Audited, Item, Purpose, Redaction, RemarkKind, Scope);
stored_as_integer!(i64, u32, u64, usize);
