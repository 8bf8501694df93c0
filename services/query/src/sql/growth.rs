//! Some functions make a value of any size from small arguments, outside DataFusion's count of memory. So the size is
//! estimated first.

use arrow::{
    array::{Array, ArrayRef, AsArray},
    compute::cast,
    datatypes::{DataType, Float64Type, IntervalMonthDayNanoType, TimeUnit},
};
use datafusion::{
    error::{DataFusionError, Result},
    execution::SessionState,
    logical_expr::{ColumnarValue, ScalarFunctionArgs, ScalarUDF},
};

use super::{
    portable::bytes_at,
    wrapped::{Wrapper, wrap},
};

const DAY_NANOS: f64 = 86_400e9;
const ITEM_BYTES: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Growth {
    /// The first argument, as many times as the second says.
    Repeats,
    /// As long as the second argument says.
    Fills,
    /// From a start to an end, by a step.
    Counts,
    /// The third argument, in place of each match of the second.
    Replaces,
}

const GROWING: [(&str, Growth); 9] = [
    ("repeat", Growth::Repeats),
    ("array_repeat", Growth::Repeats),
    ("lpad", Growth::Fills),
    ("rpad", Growth::Fills),
    ("array_resize", Growth::Fills),
    ("range", Growth::Counts),
    ("generate_series", Growth::Counts),
    ("replace", Growth::Replaces),
    ("regexp_replace", Growth::Replaces),
];

#[derive(Debug, PartialEq, Eq, Hash)]
struct Bounded {
    growth: Growth,
    most_bytes: usize,
}

/// For a worker, which is killed if it takes too much. This only spares the wait for that, so it does not guess.
pub(super) fn bound_where_certain(state: &mut SessionState, most_bytes: usize) -> Result<()> {
    let mut certain = GROWING.into_iter().filter(|(_, growth)| *growth != Growth::Replaces);
    certain.try_for_each(|(name, growth)| wrap(state, name, Bounded { growth, most_bytes }))
}

/// For an executor, which runs many queries in one process. An allocation that fails would end them all.
pub(super) fn bound_all(state: &mut SessionState, most_bytes: usize) -> Result<()> {
    GROWING.into_iter().try_for_each(|(name, growth)| wrap(state, name, Bounded { growth, most_bytes }))
}

impl Bounded {
    /// What the call adds to its arguments' own size.
    fn estimate(&self, name: &str, arguments: &[ColumnarValue]) -> Result<f64> {
        // A constant stays one value, which stands for every row.
        let arrays = arguments.iter().map(|argument| match argument {
            ColumnarValue::Array(array) => Ok(array.clone()),
            ColumnarValue::Scalar(value) => value.to_array(),
        });
        let arrays = arrays.collect::<Result<Vec<_>>>()?;
        let sizes = |place: usize| {
            arrays.get(place).map_or(vec![0.0], |it| (0..it.len()).map(|row| bytes_at(it, row) as f64).collect())
        };
        let numbers = |place: usize, default: f64| arrays.get(place).map_or(Ok(vec![default]), numbers);
        let (inputs, of_row): (_, fn([f64; 3]) -> f64) = match (self.growth, arrays.len()) {
            (Growth::Repeats, _) => ([sizes(0), numbers(1, 0.0)?, vec![0.0]], |[size, times, _]| size.max(1.0) * times),
            (Growth::Fills, _) if name.ends_with("pad") => {
                ([numbers(1, 0.0)?, vec![0.0], vec![0.0]], |[length, ..]| length)
            }
            (Growth::Fills, _) => {
                ([numbers(1, 0.0)?, sizes(2), vec![0.0]], |[length, size, _]| length * size.max(ITEM_BYTES))
            }
            (Growth::Counts, 1) => ([numbers(0, 0.0)?, vec![0.0], vec![0.0]], |[end, ..]| end * ITEM_BYTES),
            (Growth::Counts, _) => ([numbers(0, 0.0)?, numbers(1, 0.0)?, numbers(2, 1.0)?], |[start, end, step]| {
                if step == 0.0 { 0.0 } else { (end - start) / step * ITEM_BYTES }
            }),
            (Growth::Replaces, count) => {
                // Without its flags, a regular expression is replaced once. With them it can match at each character.
                let matched = match name {
                    "replace" => sizes(1),
                    _ if count > 3 => vec![1.0],
                    _ => vec![f64::MAX],
                };
                ([sizes(0), matched, sizes(2)], |[size, matched, new]| {
                    (size / matched.max(1.0)).max(1.0) * (new - ITEM_BYTES)
                })
            }
        };
        let rows = arrays.iter().map(|array| array.len()).max().unwrap_or_default();
        let at = |row: usize| {
            inputs.each_ref().map(|values| values.get(row).or(values.first()).copied().unwrap_or_default())
        };
        Ok((0..rows).map(|row| of_row(at(row)).max(0.0)).sum())
    }
}

/// Times and intervals are in nanoseconds. A null makes nothing, which NaN stands for.
fn numbers(array: &ArrayRef) -> Result<Vec<f64>> {
    if let Some(intervals) = array.as_primitive_opt::<IntervalMonthDayNanoType>() {
        let days = |it: arrow::datatypes::IntervalMonthDayNano| f64::from(it.months) * 30.0 + f64::from(it.days);
        return Ok(intervals
            .iter()
            .map(|it| it.map_or(f64::NAN, |it| days(it) * DAY_NANOS + it.nanoseconds as f64))
            .collect());
    }
    let unit = match array.data_type() {
        DataType::Date32 => DAY_NANOS,
        DataType::Timestamp(TimeUnit::Second, _) => 1e9,
        DataType::Date64 | DataType::Timestamp(TimeUnit::Millisecond, _) => 1e6,
        DataType::Timestamp(TimeUnit::Microsecond, _) => 1e3,
        _ => 1.0,
    };
    let floats = cast(&cast(array, &DataType::Int64)?, &DataType::Float64)?;
    Ok(floats.as_primitive::<Float64Type>().iter().map(|it| it.unwrap_or(f64::NAN) * unit).collect())
}

impl Wrapper for Bounded {
    fn call(&self, inner: &ScalarUDF, call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let is_constant = call.args.iter().all(|argument| matches!(argument, ColumnarValue::Scalar(_)));
        let copies = if is_constant { call.number_rows.max(1) } else { 1 };
        if self.estimate(inner.name(), &call.args)? * copies as f64 > self.most_bytes as f64 {
            return Err(DataFusionError::ResourcesExhausted(inner.name().into()));
        }
        inner.invoke_with_args(call)
    }
}
