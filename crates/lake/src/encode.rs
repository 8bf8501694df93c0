//! Arrow to Parquet.

use arrow::{
    array::{AsArray, RecordBatch},
    datatypes::TimestampMicrosecondType,
};
use bytes::Bytes;
use parquet::{
    arrow::{ArrowWriter, arrow_writer::ArrowWriterOptions},
    basic::{Compression, Encoding, ZstdLevel},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
    },
};
use playhead_catalog::{LakeTable, StoredFile, Written};
use playhead_model::{
    FileId, Timestamp,
    limits::{KIB, MIB},
};

use crate::schema;

const DICTIONARY_BYTES: usize = 256 * KIB;
/// So that reading one recording of a merged file costs about what it does of a small one.
const PAGE_ROWS: usize = 4096;
const GROUP_ROWS: usize = 64 * 1024;
/// Threads share a scan by row groups, and these rows are large.
const REPLAY_GROUP_ROWS: usize = 16 * 1024;
/// The page size is checked after this many rows, or after each snapshot.
const ROWS_PER_SIZE_CHECK: usize = 32;
/// Statistics of other columns would prune little, and would copy content into footers and their caches.
const WITH_STATISTICS: [&str; 7] =
    ["project_id", "recording_id", schema::SEQ, schema::AT_MS, schema::TS, schema::TYPE, "status"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    /// For a file that will be merged again: a new batch, or a merge on a busy server.
    Quick,
    /// For a rewrite, whose file stays.
    Tight,
}

impl Packing {
    /// A read decompresses whole pages, and what repeats is stored once in each.
    pub(crate) fn page_bytes(self, table: LakeTable) -> usize {
        match (self, table) {
            (Self::Tight, LakeTable::Snapshots) => 8 * MIB,
            (Self::Tight, _) => 512 * KIB,
            (Self::Quick, _) => 256 * KIB,
        }
    }

    fn zstd_level(self) -> i32 {
        match self {
            Self::Quick => 1,
            // The lowest whose window is 4 MiB. Higher ones gain little for their time.
            Self::Tight => 9,
        }
    }
}

pub(crate) struct Encoder {
    id: FileId,
    writer: ArrowWriter<Vec<u8>>,
    micros: (i64, i64),
}

impl Encoder {
    pub(crate) fn new(file: &StoredFile, packing: Packing) -> Result<Self, ParquetError> {
        // Without Arrow's own metadata, other tools read the text columns as plain strings.
        let options =
            ArrowWriterOptions::new().with_properties(properties(file, packing)?).with_skip_arrow_metadata(true);
        let writer =
            ArrowWriter::try_new_with_options(Vec::new(), schema::of(file.table, file.schema_version), options)?;
        Ok(Self { id: file.id, writer, micros: (i64::MAX, i64::MIN) })
    }

    pub(crate) fn write(&mut self, batch: &RecordBatch) -> Result<(), ParquetError> {
        let times = batch[schema::TS].as_primitive::<TimestampMicrosecondType>().values();
        self.micros = times.iter().fold(self.micros, |(first, last), time| (first.min(*time), last.max(*time)));
        self.writer.write(batch)
    }

    pub(crate) fn finish(mut self) -> Result<(Bytes, Written), ParquetError> {
        self.writer.flush()?;
        let plain_bytes = self.writer.flushed_row_groups().iter().map(|group| group.total_byte_size() as u64).sum();
        let bytes = Bytes::from(self.writer.into_inner()?);
        let span = (Timestamp(self.micros.0.div_euclid(1000)), Timestamp(self.micros.1.div_euclid(1000) + 1));
        let written = Written { id: self.id, bytes: bytes.len() as u64, plain_bytes, span };
        Ok((bytes, written))
    }
}

fn properties(file: &StoredFile, packing: Packing) -> Result<WriterProperties, ParquetError> {
    let version = KeyValue::new(schema::VERSION_KEY.into(), file.schema_version.to_string());
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(packing.zstd_level())?))
        .set_data_page_size_limit(packing.page_bytes(file.table))
        .set_dictionary_page_size_limit(DICTIONARY_BYTES)
        .set_data_page_row_count_limit(PAGE_ROWS)
        .set_max_row_group_row_count(Some(if file.table == LakeTable::Replay { REPLAY_GROUP_ROWS } else { GROUP_ROWS }))
        .set_write_batch_size(if file.table == LakeTable::Snapshots { 1 } else { ROWS_PER_SIZE_CHECK })
        .set_statistics_enabled(EnabledStatistics::None)
        .set_key_value_metadata(Some(vec![version]));
    for column in WITH_STATISTICS {
        builder = builder.set_column_statistics_enabled(column.into(), EnabledStatistics::Page);
    }
    for (column, encoding) in [
        (schema::SEQ, Encoding::DELTA_BINARY_PACKED),
        (schema::TS, Encoding::DELTA_BINARY_PACKED),
        (schema::AT_MS, Encoding::PLAIN),
        (schema::DATA, Encoding::PLAIN),
    ] {
        builder =
            builder.set_column_dictionary_enabled(column.into(), false).set_column_encoding(column.into(), encoding);
    }
    Ok(builder.build())
}
