//! How values go into statements, and come out of rows. Each is stored as text or as an integer.

use playhead_model::{
    AssetId, AttemptId, BlobId, ChangeKind, ErasureId, EvidenceId, ExportId, FileId, HoldId, Json, KeyId, Origin,
    ProjectId, RecordingId, Rejection, RemarkId, SeriesId, ShareId, State, ThreadId, Timestamp, Topic,
    diagnostics::ArchiveStatus, json, media::Redaction,
};
use playhead_sqlite::rusqlite::types;
use serde::de::DeserializeOwned;
use sqlx::{Row as _, any::AnyRow};

use crate::{
    Action, Audited, CaptureMode, Digest, Error, LakeTable, Purpose, RemarkKind, Result, Scope, items::Item,
    on_sqlite::SqliteRow,
};

/// PostgreSQL needs the type of a null too.
pub(crate) enum Value {
    Text(Option<String>),
    Integer(Option<i64>),
}

pub(crate) enum Row {
    Sqlite(SqliteRow),
    Postgres(AnyRow),
}

impl Row {
    pub(crate) fn get<T: Column>(&self, name: &'static str) -> Result<T> {
        self.optional(name)?.ok_or(Error::Unreadable(name))
    }

    pub(crate) fn optional<T: Column>(&self, name: &'static str) -> Result<Option<T>> {
        T::read(self, name)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, name: &'static str) -> Result<T> {
        self.text(name)?.and_then(|text| json::parse(text.as_bytes()).ok()).ok_or(Error::Unreadable(name))
    }

    fn text(&self, name: &'static str) -> Result<Option<&str>> {
        match self {
            Self::Postgres(row) => Ok(row.try_get(name)?),
            Self::Sqlite(row) => match row.value(name) {
                Some(types::Value::Text(text)) => Ok(Some(text)),
                Some(types::Value::Null) => Ok(None),
                _ => Err(Error::Unreadable(name)),
            },
        }
    }

    fn integer(&self, name: &'static str) -> Result<Option<i64>> {
        match self {
            Self::Postgres(row) => Ok(row.try_get(name)?),
            Self::Sqlite(row) => match row.value(name) {
                Some(types::Value::Integer(number)) => Ok(Some(*number)),
                Some(types::Value::Null) => Ok(None),
                _ => Err(Error::Unreadable(name)),
            },
        }
    }
}

pub(crate) trait Parameter {
    fn value(value: Option<&Self>) -> Value;
}

pub(crate) trait Column: Sized {
    fn read(row: &Row, name: &'static str) -> Result<Option<Self>>;
}

impl<T: Parameter> Parameter for Option<T> {
    fn value(value: Option<&Self>) -> Value {
        T::value(value.and_then(Option::as_ref))
    }
}

impl<T: Parameter + ?Sized> Parameter for &T {
    fn value(value: Option<&Self>) -> Value {
        T::value(value.copied())
    }
}

impl Parameter for str {
    fn value(value: Option<&Self>) -> Value {
        Value::Text(value.map(str::to_owned))
    }
}

impl Parameter for Json {
    fn value(value: Option<&Self>) -> Value {
        Parameter::value(value.map(Json::as_str))
    }
}

impl Column for Json {
    fn read(row: &Row, name: &'static str) -> Result<Option<Self>> {
        Ok(String::read(row, name)?.map(|text| Json::from_stored(text.into())))
    }
}

impl Parameter for Digest {
    fn value(value: Option<&Self>) -> Value {
        Parameter::value(value.map(|digest| &digest.0))
    }
}

impl Parameter for Origin {
    fn value(value: Option<&Self>) -> Value {
        Parameter::value(value.map(Origin::as_str))
    }
}

impl Parameter for Timestamp {
    fn value(value: Option<&Self>) -> Value {
        Value::Integer(value.map(|time| time.0))
    }
}

impl Column for Timestamp {
    fn read(row: &Row, name: &'static str) -> Result<Option<Self>> {
        Ok(i64::read(row, name)?.map(Timestamp))
    }
}

macro_rules! stored_as_text {
    ($($type:ty),+) => {$(
        impl Parameter for $type {
            fn value(value: Option<&Self>) -> Value {
                Value::Text(value.map(ToString::to_string))
            }
        }

        impl Column for $type {
            fn read(row: &Row, name: &'static str) -> Result<Option<Self>> {
                row.text(name)?.map(|text| text.parse().map_err(|_| Error::Unreadable(name))).transpose()
            }
        }
    )+};
}

macro_rules! stored_as_integer {
    ($($type:ty),+) => {$(
        impl Parameter for $type {
            fn value(value: Option<&Self>) -> Value {
                Value::Integer(value.map(|number| i64::try_from(*number).unwrap_or(i64::MAX)))
            }
        }

        impl Column for $type {
            fn read(row: &Row, name: &'static str) -> Result<Option<Self>> {
                row.integer(name)?.map(|number| number.try_into().map_err(|_| Error::Unreadable(name))).transpose()
            }
        }
    )+};
}

stored_as_text!(String, AttemptId, FileId, KeyId, ProjectId, RecordingId, ThreadId);
stored_as_text!(AssetId, BlobId, ErasureId, EvidenceId, ExportId, HoldId, RemarkId, SeriesId, ShareId);
stored_as_text!(CaptureMode, ChangeKind, LakeTable, Rejection, State, Topic);
stored_as_text!(Action, ArchiveStatus, Audited, Item, Purpose, Redaction, RemarkKind, Scope);
stored_as_integer!(i64, u32, u64, usize);
