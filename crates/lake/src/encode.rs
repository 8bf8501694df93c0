//! Sanitized recordings to Arrow, and Arrow to Parquet.

use std::sync::Arc;

use arrow::array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringViewArray, TimestampMicrosecondArray};
use bytes::Bytes;
use parquet::{
    arrow::{ArrowWriter, arrow_writer::ArrowWriterOptions},
    basic::{Compression, Encoding, ZstdLevel},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder},
    },
};
use playhead_catalog::{Details, IndexedRecording, LakeTable};
use playhead_model::{Attempt, Event, EventType, Invalid, Timestamp, json::Tape, limits::KIB};
use playhead_redact::Sanitized;

use crate::schema;

/// A windowed read decompresses whole pages, and larger ones compress better.
const PAGE_BYTES: usize = 256 * KIB;
/// The page size is checked after this many rows.
const ROWS_PER_SIZE_CHECK: usize = 32;
const ZSTD_LEVEL: i32 = 3;
const USER_AGENT_LENGTH: usize = 1000;

/// A recording that is ready to go into a batch.
pub struct Prepared {
    pub(crate) indexed: IndexedRecording,
    diagnostics: RecordBatch,
    replay: RecordBatch,
}

impl Prepared {
    pub fn new(attempt: Attempt, sanitized: &Sanitized) -> Result<Self, Invalid> {
        let recording = sanitized.recording();
        let start = recording.outline.start()?;
        let (replay, diagnostics): (Vec<_>, Vec<_>) =
            recording.events.iter().partition(|it| it.kind == EventType::Replay);
        let user_agent = recording.environment.read(&mut Tape::default()).get_str("userAgent").map(String::from);
        let indexed = IndexedRecording {
            attempt,
            outline: recording.outline.clone(),
            user_agent: user_agent.map(|text| text.chars().take(USER_AGENT_LENGTH).collect()),
            event_count: recording.events.len(),
            payload_bytes: recording.payload_bytes(),
            details: Details { environment: recording.environment.clone(), report: sanitized.report().clone() },
        };
        Ok(Self {
            indexed,
            diagnostics: to_arrow(&attempt, start, &diagnostics),
            replay: to_arrow(&attempt, start, &replay),
        })
    }

    pub fn attempt(&self) -> &Attempt {
        &self.indexed.attempt
    }

    pub fn payload_bytes(&self) -> usize {
        self.indexed.payload_bytes
    }

    pub(crate) fn rows(&self, table: LakeTable) -> &RecordBatch {
        match table {
            LakeTable::Diagnostics => &self.diagnostics,
            LakeTable::Replay => &self.replay,
        }
    }
}

fn to_arrow(attempt: &Attempt, start: Timestamp, events: &[&Event]) -> RecordBatch {
    let repeated = |text: String| Arc::new(StringViewArray::from_iter_values(std::iter::repeat_n(&text, events.len())));
    let micros = events.iter().map(|event| start.0 * 1000 + (event.at_ms * 1000.0).round() as i64);
    let columns: Vec<ArrayRef> = vec![
        repeated(attempt.project.to_string()),
        repeated(attempt.recording.to_string()),
        Arc::new(Int64Array::from_iter_values(events.iter().map(|event| i64::from(event.seq)))),
        Arc::new(Float64Array::from_iter_values(events.iter().map(|event| event.at_ms))),
        Arc::new(TimestampMicrosecondArray::from_iter_values(micros).with_timezone(schema::UTC)),
        Arc::new(StringViewArray::from_iter_values(events.iter().map(|event| event.kind.as_str()))),
        Arc::new(StringViewArray::from_iter_values(events.iter().map(|event| event.data.as_str()))),
    ];
    RecordBatch::try_new(schema::EVENTS.clone(), columns).expect("the columns are those of the schema")
}

pub(crate) fn to_parquet(batches: &[RecordBatch]) -> Result<Bytes, ParquetError> {
    // Without Arrow's own metadata, other tools read the text columns as plain strings.
    let options = ArrowWriterOptions::new().with_properties(properties()?).with_skip_arrow_metadata(true);
    let mut writer = ArrowWriter::try_new_with_options(Vec::new(), schema::EVENTS.clone(), options)?;
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    Ok(writer.into_inner()?.into())
}

fn properties() -> Result<WriterProperties, ParquetError> {
    let encoded = |builder: WriterPropertiesBuilder, (column, encoding): (&str, Encoding)| {
        builder.set_column_dictionary_enabled(column.into(), false).set_column_encoding(column.into(), encoding)
    };
    let builder = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
        .set_data_page_size_limit(PAGE_BYTES)
        .set_write_batch_size(ROWS_PER_SIZE_CHECK)
        // Statistics of payloads would prune nothing, and would copy content into the footer.
        .set_column_statistics_enabled(schema::DATA.into(), EnabledStatistics::None)
        .set_key_value_metadata(Some(vec![KeyValue::new(schema::VERSION_KEY.into(), schema::VERSION.to_string())]));
    let encodings = [
        (schema::SEQ, Encoding::DELTA_BINARY_PACKED),
        ("ts", Encoding::DELTA_BINARY_PACKED),
        (schema::AT_MS, Encoding::PLAIN),
        (schema::DATA, Encoding::PLAIN),
    ];
    Ok(encodings.into_iter().fold(builder, encoded).build())
}
