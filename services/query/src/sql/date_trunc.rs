//! DataFusion's `date_trunc` looks up the zone's offset for each row, also in UTC, where arithmetic would do.

use std::sync::Arc;

use arrow::{
    array::{Array, AsArray},
    datatypes::TimestampMicrosecondType,
};
use datafusion::{
    error::Result,
    logical_expr::{ColumnarValue, ScalarFunctionArgs, ScalarUDF},
};
use playhead_lake::schema;

use super::wrapped::Wrapper;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct WithoutZone;

impl Wrapper for WithoutZone {
    fn call(&self, date_trunc: &ScalarUDF, mut call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let in_zone = |times: &dyn Array, zone: Option<&str>| {
            let times = times.as_primitive::<TimestampMicrosecondType>().clone();
            ColumnarValue::Array(Arc::new(times.with_timezone_opt(zone)))
        };
        match &call.args[..] {
            [_, ColumnarValue::Array(times)] if *times.data_type() == schema::timestamp_type() => {
                let rows = times.len();
                call.args[1] = in_zone(times, None);
                let truncated = date_trunc.inner().invoke_with_args(call)?.into_array(rows)?;
                Ok(in_zone(&truncated, Some(schema::UTC)))
            }
            _ => date_trunc.invoke_with_args(call),
        }
    }
}
