//! The typed columns of the diagnostics files. Each is null in the rows of other channels.

use std::sync::Arc;

use Column::{Flag, Integer, Number, Text};
use arrow::{
    array::{ArrayRef, BooleanArray, Float64Array, Int64Array, StringViewBuilder, new_null_array},
    datatypes::{DataType, Field},
};
use playhead_insights::facts::{Address, Row};

#[derive(Clone, Copy)]
enum Column {
    Text(for<'a> fn(&'a Row<'_>) -> Option<&'a str>),
    Integer(fn(&Row<'_>) -> Option<i64>),
    Number(fn(&Row<'_>) -> Option<f64>),
    Flag(fn(&Row<'_>) -> Option<bool>),
}

/// A change here, or in what the facts say, needs a new schema version.
const COLUMNS: &[(&str, Column)] = &[
    ("page_url", Text(|row| Some(&row.page.url))),
    ("page_template", Text(|row| row.page.template.as_deref())),
    ("level", Text(|row| row.logged.as_ref()?.level.as_deref())),
    ("message", Text(message)),
    ("source", Text(|row| row.logged.as_ref()?.source.as_deref())),
    ("location", Text(|row| row.logged.as_ref()?.location.as_deref())),
    ("error_group", Text(|row| row.logged.as_ref()?.error_group.as_deref())),
    ("is_duplicate", Flag(|row| Some(row.logged.as_ref()?.is_duplicate))),
    ("request_id", Text(|row| Some(&row.request.as_ref()?.id))),
    ("method", Text(|row| row.request.as_ref()?.method.as_deref())),
    ("url", Text(|row| Some(&address(row)?.url))),
    ("host", Text(|row| address(row)?.host.as_deref())),
    ("path", Text(|row| address(row)?.path.as_deref())),
    ("url_template", Text(|row| address(row)?.template.as_deref())),
    ("status", Integer(|row| row.request.as_ref()?.status)),
    ("duration_ms", Number(|row| row.request.as_ref()?.duration_ms)),
    ("failed", Flag(|row| row.request.as_ref()?.failed)),
    ("error", Text(|row| row.request.as_ref()?.error.as_deref())),
    ("resource_type", Text(|row| row.request.as_ref()?.resource_type.as_deref())),
    ("mime_type", Text(|row| row.request.as_ref()?.mime_type.as_deref())),
    ("transfer_bytes", Integer(|row| row.request.as_ref()?.transfer_bytes)),
    ("action", Text(|row| row.action.as_ref()?.action.as_deref())),
    ("target", Text(|row| row.action.as_ref()?.target.as_deref())),
    ("tag", Text(|row| row.action.as_ref()?.tag.as_deref())),
    ("label", Text(|row| row.action.as_ref()?.label.as_deref())),
    ("rage_click", Flag(|row| row.action.as_ref()?.rage_click)),
    ("dead_click", Flag(|row| row.action.as_ref()?.dead_click)),
    ("error_click", Flag(|row| row.action.as_ref()?.error_click)),
    ("name", Text(|row| row.measure.as_ref()?.name.as_deref())),
    ("value", Number(|row| row.measure.as_ref()?.value)),
    ("entry_type", Text(|row| row.measure.as_ref()?.entry_type.as_deref())),
    ("vital", Text(|row| Some(row.measure.as_ref()?.vital?.metric.as_str()))),
    ("vital_value", Number(|row| Some(row.measure.as_ref()?.vital?.value))),
    ("rating", Text(|row| Some(row.measure.as_ref()?.vital?.rating()))),
    ("stack", Text(|row| row.logged.as_ref()?.stack.as_deref())),
    ("trace_id", Text(|row| row.request.as_ref()?.tracing.trace_id.as_deref())),
    ("server_request_id", Text(|row| row.request.as_ref()?.tracing.server_request_id.as_deref())),
];
pub(crate) const ADDED_IN_VERSION_4: usize = 3;

pub(crate) fn fields() -> impl Iterator<Item = Field> {
    COLUMNS.iter().map(|(name, column)| {
        let data_type = match column {
            Text(_) => DataType::Utf8View,
            Integer(_) => DataType::Int64,
            Number(_) => DataType::Float64,
            Flag(_) => DataType::Boolean,
        };
        Field::new(*name, data_type, true)
    })
}

pub(crate) fn arrays(rows: &[Row<'_>]) -> impl Iterator<Item = ArrayRef> {
    COLUMNS.iter().map(move |(_, column)| -> ArrayRef {
        match *column {
            // Its pages are never touched, so they take no memory.
            Text(read) if rows.iter().all(|row| read(row).is_none()) => new_null_array(&DataType::Utf8View, rows.len()),
            Text(read) => {
                let mut texts = StringViewBuilder::with_capacity(rows.len()).with_deduplicate_strings();
                texts.extend(rows.iter().map(read));
                Arc::new(texts.finish())
            }
            Integer(read) => Arc::new(rows.iter().map(read).collect::<Int64Array>()),
            Number(read) => Arc::new(rows.iter().map(read).collect::<Float64Array>()),
            Flag(read) => Arc::new(rows.iter().map(read).collect::<BooleanArray>()),
        }
    })
}

fn message<'a>(row: &'a Row<'_>) -> Option<&'a str> {
    row.logged.as_ref().map(|logged| &*logged.message).or_else(|| row.action.as_ref()?.message.as_deref())
}

fn address<'a>(row: &'a Row<'_>) -> Option<&'a Address> {
    row.request.as_ref().map_or_else(|| row.action.as_ref()?.address.as_ref(), |request| request.address.as_ref())
}
