//! A query's rows as JSON.

use std::{collections::HashSet, sync::Arc};

use arrow::{
    array::{ArrayRef, RecordBatch, RecordBatchOptions},
    compute::cast,
    datatypes::{DataType, Field, Schema},
    error::ArrowError,
    json::{WriterBuilder, writer::JsonArray},
};
use datafusion::execution::SendableRecordBatchStream;
use futures::TryStreamExt;
use playhead_api::{
    ApiError, Code, Result,
    operations::sql::{Answer, Column},
};
use playhead_model::{Json, limits::MIB};

use super::explain;

const LARGEST_ANSWER: usize = 64 * MIB;
/// The size is checked after this many rows.
const ROWS_PER_WRITE: usize = 64;

pub(super) async fn collect(mut batches: SendableRecordBatchStream) -> Result<Answer> {
    let columns = columns(&batches.schema());
    let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, JsonArray>(Vec::new());
    while let Some(batch) = batches.try_next().await.map_err(explain)? {
        let batch = writable(&batch, &columns).map_err(|error| explain(error.into()))?;
        for start in (0..batch.num_rows()).step_by(ROWS_PER_WRITE) {
            writer
                .write(&batch.slice(start, ROWS_PER_WRITE.min(batch.num_rows() - start)))
                .map_err(|error| explain(error.into()))?;
            if writer.get_ref().len() > LARGEST_ANSWER {
                let message = format!(
                    "the answer is over the limit of {} MiB; select fewer rows or columns",
                    LARGEST_ANSWER / MIB
                );
                return Err(ApiError::new(Code::LimitReached, message));
            }
        }
    }
    writer.finish().map_err(|error| explain(error.into()))?;
    Ok(Answer { columns, rows: Json::from_stored(writer.into_inner().into()) })
}

/// A join can give two columns one name, and an object would keep only one of them.
fn columns(schema: &Schema) -> Vec<Column> {
    let mut taken = HashSet::new();
    let column = |field: &Arc<Field>| {
        let numbered =
            (2..).map(|number| format!("{}_{number}", field.name())).filter(|name| schema.index_of(name).is_err());
        let name = std::iter::once(field.name().clone()).chain(numbered).find(|name| taken.insert(name.clone()));
        Column { name: name.unwrap_or_default(), data_type: field.data_type().to_string() }
    };
    schema.fields().iter().map(column).collect()
}

fn writable(batch: &RecordBatch, columns: &[Column]) -> Result<RecordBatch, ArrowError> {
    let arrays = batch.columns().iter().map(without_unions).collect::<Result<Vec<_>, _>>()?;
    let fields: Vec<_> = columns
        .iter()
        .zip(&arrays)
        .map(|(column, array)| Field::new(&column.name, array.data_type().clone(), true))
        .collect();
    let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    RecordBatch::try_new_with_options(Arc::new(Schema::new(fields)), arrays, &options)
}

/// `data -> 'key'` gives a union, which Arrow's JSON writer does not take. It is shown as text.
fn without_unions(array: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    match array.data_type() {
        DataType::Dictionary(_, values) => without_unions(&cast(array, values)?),
        DataType::Union(..) => {
            let union = arrow::array::AsArray::as_union(array.as_ref());
            let text = |row: usize| {
                let value = union.value(row);
                (value.logical_null_count() == 0)
                    .then(|| arrow::util::display::array_value_to_string(&value, 0))
                    .transpose()
            };
            Ok(Arc::new((0..array.len()).map(text).collect::<Result<arrow::array::StringArray, _>>()?))
        }
        _ => Ok(array.clone()),
    }
}
