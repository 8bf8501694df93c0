//! Answers in the types that every Arrow client reads, and in portions that fit a message.

use std::{collections::HashSet, sync::Arc};

use arrow::{
    array::{Array, ArrayRef, AsArray, RecordBatch, RecordBatchOptions, StringArray},
    compute::{CastOptions, cast, cast_with_options},
    datatypes::{DataType, Field, FieldRef, Schema, SchemaRef},
    error::ArrowError,
    util::display::array_value_to_string,
};
use playhead_model::limits::MIB;

const PORTION_BYTES: usize = MIB;

pub(super) fn schema(of: &Schema) -> SchemaRef {
    let fields = names(of).zip(of.fields()).map(|(name, it)| Field::new(name, data_type(it.data_type()), true));
    Arc::new(Schema::new(fields.collect::<Vec<_>>()))
}

/// A join can give two columns one name, and an object or a data frame would keep only one of them.
fn names(schema: &Schema) -> impl Iterator<Item = String> {
    let mut taken = HashSet::new();
    schema.fields().iter().map(move |field| {
        let numbered = (2..).map(|number| format!("{}_{number}", field.name()));
        let mut names = [field.name().clone()].into_iter().chain(numbered.filter(|it| schema.index_of(it).is_err()));
        names.find(|name| taken.insert(name.clone())).unwrap_or_default()
    })
}

fn data_type(of: &DataType) -> DataType {
    let field = |it: &FieldRef| Arc::new(Field::new(it.name(), data_type(it.data_type()), it.is_nullable()));
    match of {
        DataType::Utf8View | DataType::Union(..) => DataType::Utf8,
        DataType::BinaryView => DataType::Binary,
        DataType::Dictionary(_, values) => data_type(values),
        DataType::List(item) | DataType::LargeList(item) => DataType::List(field(item)),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(field).collect()),
        DataType::Map(entries, is_sorted) => DataType::Map(field(entries), *is_sorted),
        other => other.clone(),
    }
}

pub(super) fn batch(of: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
    let strictly = CastOptions { safe: false, ..CastOptions::default() };
    let convert =
        |(array, field): (_, &FieldRef)| cast_with_options(&without_unions(array)?, field.data_type(), &strictly);
    let arrays = of.columns().iter().zip(schema.fields()).map(convert).collect::<Result<_, _>>()?;
    RecordBatch::try_new_with_options(
        schema.clone(),
        arrays,
        &RecordBatchOptions::new().with_row_count(Some(of.num_rows())),
    )
}

pub(super) fn portions(batch: &RecordBatch) -> Vec<RecordBatch> {
    let mut portions = Vec::new();
    let mut start = 0;
    let mut bytes = 0;
    for row in 0..batch.num_rows() {
        let size: usize = batch.columns().iter().map(|column| bytes_at(column, row)).sum();
        if bytes + size > PORTION_BYTES && row > start {
            portions.push(batch.slice(start, row - start));
            (start, bytes) = (row, 0);
        }
        bytes += size;
    }
    portions.extend((batch.num_rows() > start).then(|| batch.slice(start, batch.num_rows() - start)));
    portions
}

/// About what one value takes.
pub(super) fn bytes_at(array: &ArrayRef, row: usize) -> usize {
    let all_of = |items: ArrayRef| (0..items.len()).map(|item| bytes_at(&items, item)).sum();
    match array.data_type() {
        DataType::Utf8View => array.as_string_view().views()[row] as u32 as usize,
        DataType::Utf8 => array.as_string::<i32>().value_length(row) as usize,
        DataType::LargeUtf8 => array.as_string::<i64>().value_length(row) as usize,
        DataType::List(_) => all_of(array.as_list::<i32>().value(row)),
        DataType::Union(..) => all_of(array.as_union().value(row)),
        DataType::Struct(_) => array.as_struct().columns().iter().map(|field| bytes_at(field, row)).sum(),
        other => other.primitive_width().unwrap_or_else(|| array.get_buffer_memory_size() / array.len()),
    }
}

/// `data -> 'key'` gives a union, which few readers take. It is shown as text.
fn without_unions(array: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    match array.data_type() {
        DataType::Dictionary(_, values) => without_unions(&cast(array, values)?),
        DataType::Union(..) => {
            let text = |row: usize| {
                let value = array.as_union().value(row);
                (value.logical_null_count() == 0).then(|| array_value_to_string(&value, 0)).transpose()
            };
            Ok(Arc::new((0..array.len()).map(text).collect::<Result<StringArray, _>>()?))
        }
        _ => Ok(array.clone()),
    }
}
