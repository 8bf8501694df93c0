//! How values go into statements, and come out of rows. Each is stored as text or as an integer.

use crate::ReleaseFileKind;
use playhead_keys::{KeyedHash, Purpose};
use playhead_model::ReleaseId;
use playhead_model::{
    Action, AssetId, AttemptId, Audited, BlobId, CaptureMode, ChangeKind, ErasureId, EvidenceId, ExportId, Extent,
    FileId, HoldId, Json, KeyId, NoticeId, Origin, ProjectId, RecordingId, Rejection, RemarkId, SeriesId, SessionKeyId,
    ShareId, State, TabKey, ThreadId, Timestamp, Topic, WebhookId, diagnostics::ArchiveStatus, json, media::Redaction,
    session::Cause, webhook::WebhookFormat,
};
use playhead_sqlite::rusqlite::types;
use serde::de::DeserializeOwned;
use sqlx::{Row as _, Type, ValueRef, postgres::PgRow};

use super::sqlite::SqliteRow;
use crate::{Error, LakeTable, RemarkKind, Result, erasure::Kind};

/// PostgreSQL needs the type of a null too.
pub(crate) enum Value {
    Text(Option<String>),
    Integer(Option<i64>),
}

pub(crate) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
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

    pub(crate) fn optional_json<T: DeserializeOwned>(&self, name: &'static str) -> Result<Option<T>> {
        self.text(name)?.map(|_| self.json(name)).transpose()
    }

    fn text(&self, name: &'static str) -> Result<Option<&str>> {
        match self {
            Self::Postgres(row) => row.try_get(name).map_err(|_| Error::Unreadable(name)),
            Self::Sqlite(row) => match row.value(name) {
                Some(types::Value::Text(text)) => Ok(Some(text)),
                Some(types::Value::Null) => Ok(None),
                _ => Err(Error::Unreadable(name)),
            },
        }
    }

    fn integer(&self, name: &'static str) -> Result<Option<i64>> {
        match self {
            Self::Postgres(row) => postgres_integer(row, name).map_err(|_| Error::Unreadable(name)),
            Self::Sqlite(row) => match row.value(name) {
                Some(types::Value::Integer(number)) => Ok(Some(*number)),
                Some(types::Value::Null) => Ok(None),
                _ => Err(Error::Unreadable(name)),
            },
        }
    }
}

/// A literal has 32 bits, and a column 64.
fn postgres_integer(row: &PgRow, name: &str) -> sqlx::Result<Option<i64>> {
    if <i32 as Type<sqlx::Postgres>>::compatible(&row.try_get_raw(name)?.type_info()) {
        return Ok(row.try_get::<Option<i32>, _>(name)?.map(i64::from));
    }
    row.try_get(name)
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
stored_as_text!(Cause, NoticeId, SessionKeyId, TabKey, WebhookFormat, WebhookId);
stored_as_text!(CaptureMode, ChangeKind, LakeTable, Rejection, State, Topic);
stored_as_text!(Action, ArchiveStatus, Audited, Kind, Purpose, Redaction, RemarkKind, Extent);
stored_as_text!(KeyedHash, ReleaseFileKind, ReleaseId);
stored_as_integer!(i64, u32, u64, usize);
