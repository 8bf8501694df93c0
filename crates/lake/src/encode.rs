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
use playhead_insights::words::{JoinedWords, WordListBuilder};
use playhead_model::{Timestamp, limits::KIB};

use crate::{
    packing::{Packing, Sample},
    schema, words,
};

const DICTIONARY_BYTES: usize = 256 * KIB;
/// So that reading one recording of a merged file costs about what it does of a small one.
const PAGE_ROWS: usize = 4096;
/// Threads share a scan by row groups.
const GROUP_ROWS: usize = 32 * 1024;
/// These rows are large.
const REPLAY_GROUP_ROWS: usize = 16 * 1024;
/// The page size is checked after this many rows, or after each snapshot.
const ROWS_PER_SIZE_CHECK: usize = 32;
/// Statistics of other columns would prune little, and would copy content into footers and their caches.
const WITH_STATISTICS: [&str; 7] =
    ["project_id", "recording_id", schema::SEQ, schema::AT_MS, schema::TS, schema::TYPE, "status"];

pub(crate) struct Encoder {
    file: StoredFile,
    packing: Packing,
    /// The first rows wait here, until they have decided the size of the pages.
    sample: Sample,
    writer: Option<ArrowWriter<Vec<u8>>>,
    micros: (i64, i64),
    words: Option<WordListBuilder>,
}

impl Encoder {
    pub(crate) fn new(file: &StoredFile, packing: Packing) -> Self {
        Self {
            file: file.clone(),
            packing,
            sample: Sample::default(),
            writer: None,
            micros: (i64::MAX, i64::MIN),
            words: None,
        }
    }

    /// Gives the file a list of words. Call it before the first rows.
    pub(crate) fn list_words(&mut self, joined: JoinedWords) {
        self.words = Some(WordListBuilder::new(joined));
    }

    pub(crate) fn write(&mut self, batch: &RecordBatch) -> Result<(), ParquetError> {
        let times = batch[schema::TS].as_primitive::<TimestampMicrosecondType>().values();
        self.micros = times.iter().fold(self.micros, |(first, last), time| (first.min(*time), last.max(*time)));
        self.words.iter_mut().for_each(|list| words::add_rows(list, self.file.table, batch));
        if let Some(writer) = &mut self.writer {
            return writer.write(batch);
        }
        self.sample.add(batch);
        if self.sample.is_enough_for(self.packing, self.file.table) {
            self.writer = Some(self.begin()?);
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<(Bytes, Written), ParquetError> {
        let mut writer = self.writer.take().map_or_else(|| self.begin(), Ok)?;
        writer.flush()?;
        self.words.map(|list| words::write(list, &mut writer)).transpose()?;
        let plain_bytes = writer.flushed_row_groups().iter().map(|group| group.total_byte_size() as u64).sum();
        let bytes = Bytes::from(writer.into_inner()?);
        let span = (Timestamp(self.micros.0.div_euclid(1000)), Timestamp(self.micros.1.div_euclid(1000) + 1));
        let written = Written { id: self.file.id, bytes: bytes.len() as u64, plain_bytes, span };
        Ok((bytes, written))
    }

    fn begin(&mut self) -> Result<ArrowWriter<Vec<u8>>, ParquetError> {
        let Self { file, packing, .. } = self;
        let sample = std::mem::take(&mut self.sample);
        let properties = properties(file, *packing, sample.page_bytes(*packing, file.table)?)?;
        // Without Arrow's own metadata, other tools read the text columns as plain strings.
        let options = ArrowWriterOptions::new().with_properties(properties).with_skip_arrow_metadata(true);
        let mut writer =
            ArrowWriter::try_new_with_options(Vec::new(), schema::of(file.table, file.schema_version), options)?;
        sample.batches.iter().try_for_each(|batch| writer.write(batch))?;
        Ok(writer)
    }
}

fn properties(file: &StoredFile, packing: Packing, page_bytes: usize) -> Result<WriterProperties, ParquetError> {
    let version = KeyValue::new(schema::VERSION_KEY.into(), file.schema_version.to_string());
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(packing.zstd_level())?))
        .set_data_page_size_limit(page_bytes)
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
