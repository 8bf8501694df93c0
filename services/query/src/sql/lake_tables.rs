//! The tables whose rows are in the lake: which stored rows and columns each of them shows.

use std::sync::{Arc, LazyLock};

use arrow::datatypes::{Schema, SchemaRef};
use datafusion::{
    common::ScalarValue,
    logical_expr::{Expr, col, lit},
};
use playhead_lake::schema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rows {
    All,
    OfType(&'static str),
    /// Those in which this column is set.
    With(&'static str),
}

#[derive(Debug)]
pub(super) struct LakeView {
    pub(super) rows: Rows,
    pub(super) schema: SchemaRef,
    /// For each of its columns, the place of the stored one.
    pub(super) stored_at: Vec<usize>,
}

pub(super) static EVENTS: LazyLock<LakeView> = LazyLock::new(|| LakeView {
    rows: Rows::All,
    schema: schema::EVENTS.clone(),
    stored_at: (0..schema::EVENTS.fields().len()).collect(),
});
pub(super) static ACTIVITY: LazyLock<LakeView> = LazyLock::new(|| {
    typed(
        Rows::OfType("activity"),
        "action target tag label url url_template message rage_click dead_click error_click",
        "",
    )
});
pub(super) static CONSOLE: LazyLock<LakeView> =
    LazyLock::new(|| typed(Rows::OfType("console"), "level message source location error_group is_duplicate", "stack"));
pub(super) static NETWORK: LazyLock<LakeView> = LazyLock::new(|| {
    let own = "request_id method url host path url_template status duration_ms failed error resource_type mime_type
        transfer_bytes";
    typed(Rows::With("request_id"), own, "trace_id server_request_id")
});
pub(super) static PERFORMANCE: LazyLock<LakeView> =
    LazyLock::new(|| typed(Rows::OfType("performance"), "name value entry_type", ""));
pub(super) static VITALS: LazyLock<LakeView> =
    LazyLock::new(|| typed(Rows::With("vital"), "vital:name vital_value:value rating", ""));

/// `a:b` shows the stored column `a` as `b`. Later columns come last, so that `SELECT *` keeps the places of the others.
fn typed(rows: Rows, own_columns: &str, later_columns: &str) -> LakeView {
    let names = ["project_id recording_id seq at_ms ts", own_columns, "page_url page_template data", later_columns];
    let column = |name: &str| {
        let (stored, shown) = name.split_once(':').unwrap_or((name, name));
        let (place, field) = schema::DIAGNOSTICS.column_with_name(stored).expect("a table shows stored columns");
        (place, field.clone().with_name(shown))
    };
    let (stored_at, fields): (_, Vec<_>) = names.into_iter().flat_map(str::split_whitespace).map(column).unzip();
    LakeView { rows, schema: Arc::new(Schema::new(fields)), stored_at }
}

impl LakeView {
    /// Whether it has typed columns, and so no replay events.
    pub(super) fn is_typed(&self) -> bool {
        self.rows != Rows::All
    }

    pub(super) fn stored_schema(&self) -> SchemaRef {
        if self.is_typed() { schema::DIAGNOSTICS.clone() } else { schema::EVENTS.clone() }
    }
}

impl Rows {
    /// The stored column that tells them from the others.
    pub(super) fn marker(self) -> Option<&'static str> {
        match self {
            Self::All => None,
            Self::OfType(_) => Some("type"),
            Self::With(column) => Some(column),
        }
    }

    pub(super) fn condition(self) -> Option<Expr> {
        let marker = col(self.marker()?);
        Some(match self {
            Self::OfType(kind) => marker.eq(lit(ScalarValue::Utf8View(Some(kind.into())))),
            Self::All | Self::With(_) => marker.is_not_null(),
        })
    }
}
