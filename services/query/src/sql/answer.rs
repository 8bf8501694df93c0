//! A query's rows as JSON.

use arrow::json::{WriterBuilder, writer::JsonArray};
use futures::TryStreamExt;
use playhead_contract::operations::sql::{Answer, Column};
use playhead_model::{Json, limits::MIB};

use super::{QueryError, Result, mistakes::of_arrow, portable, session::Rows};

pub(super) const LARGEST_ANSWER: usize = 64 * MIB;

pub(super) async fn collect(Rows { schema, mut batches }: Rows) -> Result<Answer> {
    let written = portable::schema(&schema);
    let named = written.fields().iter().zip(schema.fields());
    let columns =
        named.map(|(it, of)| Column { name: it.name().clone(), data_type: of.data_type().to_string() }).collect();
    let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, JsonArray>(Vec::new());
    while let Some(batch) = batches.try_next().await? {
        for portion in portable::portions(&batch) {
            portable::batch(&portion, &written).and_then(|rows| writer.write(&rows)).map_err(of_arrow)?;
            if writer.get_ref().len() > LARGEST_ANSWER {
                return Err(QueryError::AnswerTooLarge(LARGEST_ANSWER));
            }
        }
    }
    writer.finish().map_err(of_arrow)?;
    Ok(Answer { columns, rows: Json::from_stored(writer.into_inner().into()) })
}
