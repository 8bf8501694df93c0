//! DataFusion's `date_trunc` looks up the zone's offset for each row, also in UTC, where arithmetic would do.

use std::sync::Arc;

use arrow::{
    array::{Array, AsArray},
    datatypes::{DataType, FieldRef, TimestampMicrosecondType},
};
use datafusion::{
    error::Result,
    logical_expr::{
        ColumnarValue, Documentation, ReturnFieldArgs, ScalarFunctionArgs, ScalarUDF, ScalarUDFImpl, Signature,
        sort_properties::{ExprProperties, SortProperties},
    },
};
use playhead_lake::schema;

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct DateTrunc(pub(super) Arc<ScalarUDF>);

impl ScalarUDFImpl for DateTrunc {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn aliases(&self) -> &[String] {
        self.0.aliases()
    }

    fn signature(&self) -> &Signature {
        self.0.signature()
    }

    fn return_type(&self, types: &[DataType]) -> Result<DataType> {
        self.0.return_type(types)
    }

    fn return_field_from_args(&self, arguments: ReturnFieldArgs<'_>) -> Result<FieldRef> {
        self.0.return_field_from_args(arguments)
    }

    fn output_ordering(&self, input: &[ExprProperties]) -> Result<SortProperties> {
        self.0.output_ordering(input)
    }

    fn documentation(&self) -> Option<&Documentation> {
        self.0.documentation()
    }

    fn invoke_with_args(&self, mut call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let in_zone = |times: &dyn Array, zone: Option<&str>| {
            let times = times.as_primitive::<TimestampMicrosecondType>().clone();
            ColumnarValue::Array(Arc::new(times.with_timezone_opt(zone)))
        };
        match &call.args[..] {
            [_, ColumnarValue::Array(times)] if *times.data_type() == schema::timestamp_type() => {
                let rows = times.len();
                call.args[1] = in_zone(times, None);
                let truncated = self.0.inner().invoke_with_args(call)?.into_array(rows)?;
                Ok(in_zone(&truncated, Some(schema::UTC)))
            }
            _ => self.0.invoke_with_args(call),
        }
    }
}
