//! The columns of the event files.

use std::sync::{Arc, LazyLock};

use arrow::datatypes::{DataType, Field, Schema, SchemaRef, TimeUnit};
use playhead_catalog::{LakeTable, StoredFile};

use crate::{Error, Result, derived};

/// Stands in each file's metadata and in its catalog row.
/// Version 3 has the columns of version 2, and derives error groups, messages and failures by other rules.
/// Version 4 has three more, and its replay events may refer to shared files.
pub const VERSION: u32 = 4;
pub(crate) const SHARING_VERSION: u32 = 4;
/// The first with the typed columns.
pub const TYPED_VERSION: u32 = 2;
pub(crate) const VERSION_KEY: &str = "playhead.schema_version";

pub const SEQ: &str = "seq";
pub(crate) const AT_MS: &str = "at_ms";
pub(crate) const TS: &str = "ts";
pub(crate) const TYPE: &str = "type";
pub const DATA: &str = "data";

pub const UTC: &str = "UTC";

pub fn timestamp_type() -> DataType {
    DataType::Timestamp(TimeUnit::Microsecond, Some(UTC.into()))
}

/// Every file has these. Text is read as views, which share the decoded pages and have no limit on a batch's bytes.
pub static EVENTS: LazyLock<SchemaRef> = LazyLock::new(|| {
    Arc::new(Schema::new(vec![
        Field::new("project_id", DataType::Utf8View, false),
        Field::new("recording_id", DataType::Utf8View, false),
        Field::new(SEQ, DataType::Int64, false),
        Field::new(AT_MS, DataType::Float64, false),
        Field::new(TS, timestamp_type(), false),
        Field::new(TYPE, DataType::Utf8View, false),
        Field::new(DATA, DataType::Utf8View, false),
    ]))
});

/// From version 2 on.
pub static DIAGNOSTICS: LazyLock<SchemaRef> = LazyLock::new(|| {
    let fields = EVENTS.fields().iter().cloned().chain(derived::fields().map(Arc::new));
    Arc::new(Schema::new(fields.collect::<Vec<_>>()))
});

pub fn of(table: LakeTable, version: u32) -> SchemaRef {
    match (table, version) {
        (LakeTable::Diagnostics, SHARING_VERSION..) => DIAGNOSTICS.clone(),
        (LakeTable::Diagnostics, TYPED_VERSION..) => {
            first_columns(DIAGNOSTICS.fields().len() - derived::ADDED_IN_VERSION_4)
        }
        _ => EVENTS.clone(),
    }
}

/// Each version's columns begin with those of the one before.
pub(crate) fn first_columns(count: usize) -> SchemaRef {
    Arc::new(Schema::new(DIAGNOSTICS.fields().iter().take(count).cloned().collect::<Vec<_>>()))
}

pub fn check_version(file: &StoredFile) -> Result<()> {
    if file.schema_version > VERSION { Err(Error::TooNew(file.schema_version)) } else { Ok(()) }
}
