//! Reads chosen rows and columns of one file, and fetches only the pages that hold them.

use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use arrow::array::RecordBatch;
use bytes::Bytes;
use parquet::{
    DecodeResult,
    arrow::{
        ProjectionMask,
        arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, RowSelection, RowSelectionPolicy},
        push_decoder::ParquetPushDecoderBuilder,
    },
    errors::ParquetError,
    file::metadata::{PageIndexPolicy, ParquetMetaDataPushDecoder},
};
use playhead_catalog::StoredFile;
use playhead_model::{
    FileId,
    limits::{KIB, MIB},
};
use playhead_runtime::Panicked;

use crate::{Error, Lake, Result, schema};

/// Usually holds the footer and the page index, so that one request gets both.
const TAIL_BYTES: u64 = 32 * 1024;
/// So little is decoded in about the time that handing it to another thread takes.
pub(crate) const INLINE_BYTES: usize = 64 * KIB;
/// A few bytes can encode a whole column.
const INLINE_VALUES: usize = 32 * 1024;

/// Files never change, so an entry is never stale.
pub(crate) type Footers = moka::sync::Cache<FileId, ArrowReaderMetadata>;

pub(crate) fn footers() -> Footers {
    let weight = |_: &FileId, footer: &ArrowReaderMetadata| footer.metadata().memory_size() as u32;
    Footers::builder().max_capacity(32 * MIB as u64).weigher(weight).build()
}

/// `rows` are in order and do not overlap.
pub fn selection(rows: Vec<Range<usize>>, of_all: usize) -> Result<RowSelection> {
    if rows.last().is_some_and(|last| last.end > of_all) {
        return Err(Error::RowsMissing);
    }
    Ok(RowSelection::from_consecutive_ranges(rows.into_iter(), of_all))
}

pub(crate) fn rows_in(footer: &ArrowReaderMetadata) -> usize {
    footer.metadata().file_metadata().num_rows() as usize
}

impl Lake {
    pub async fn decode(
        &self,
        file: &StoredFile,
        columns: &[&str],
        rows: Vec<Range<usize>>,
    ) -> Result<Vec<RecordBatch>> {
        let footer = self.footer(file).await?;
        let chosen = selection(rows, rows_in(&footer))?;
        let is_many = chosen.row_count() * columns.len() > INLINE_VALUES;
        let projection = ProjectionMask::columns(footer.parquet_schema(), columns.iter().copied());
        let mut decoder = ParquetPushDecoderBuilder::new_with_metadata(footer)
            .with_projection(projection)
            .with_row_selection(chosen)
            .with_row_selection_policy(RowSelectionPolicy::Selectors)
            .with_batch_size(8192)
            .build()?;
        let (mut batches, mut fetched) = (Vec::new(), 0);
        loop {
            match decoder.try_next_reader()? {
                DecodeResult::NeedsData(ranges) => {
                    let pages = self.fetch(file, &ranges).await?;
                    fetched += pages.iter().map(Bytes::len).sum::<usize>();
                    decoder.push_ranges(ranges, pages)?;
                }
                DecodeResult::Data(reader) => {
                    let read = move || Ok(reader.collect::<Result<Vec<_>, _>>()?);
                    batches.extend(decode_apart_if(is_many || fetched > INLINE_BYTES, read).await?);
                }
                DecodeResult::Finished => return Ok(batches),
            }
        }
    }

    /// A range beyond the end of a file that was cut short fails as an outage would.
    pub(crate) async fn fetch(&self, file: &StoredFile, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        match self.store.get_ranges(&file.path, ranges).await {
            Err(_) if self.store.size(&file.path).await? != Some(file.bytes) => Err(Error::RowsMissing),
            parts => Ok(parts?),
        }
    }

    pub(crate) async fn footer(&self, file: &StoredFile) -> Result<ArrowReaderMetadata> {
        if let Some(footer) = self.footers.get(&file.id) {
            return Ok(footer);
        }
        schema::check_version(file)?;
        let mut decoder =
            ParquetMetaDataPushDecoder::try_new(file.bytes)?.with_page_index_policy(PageIndexPolicy::Optional);
        let mut ranges = Vec::from([file.bytes.saturating_sub(TAIL_BYTES)..file.bytes; 1]);
        let metadata = loop {
            let parts = self.fetch(file, &ranges).await?;
            decoder.push_ranges(ranges, parts)?;
            match decoder.try_decode()? {
                DecodeResult::NeedsData(more) => ranges = more,
                DecodeResult::Data(metadata) => break metadata,
                DecodeResult::Finished => return Err(Error::RowsMissing),
            }
        };
        // Told from the file itself, since a search opens files that the catalog does not know.
        let has_derived = metadata.file_metadata().schema_descr().num_columns() > schema::EVENTS.fields().len();
        let columns = if has_derived { &schema::DIAGNOSTICS } else { &schema::EVENTS };
        let options = ArrowReaderOptions::new().with_schema(Arc::clone(columns));
        let footer = ArrowReaderMetadata::try_new(Arc::new(metadata), options)?;
        self.footers.insert(file.id, footer.clone());
        Ok(footer)
    }
}

/// Not through the compute pool: a read must not queue behind the pipeline's work.
pub(crate) async fn decode_apart_if<T: Send + 'static>(
    is_long: bool,
    decode: impl FnOnce() -> Result<T, ParquetError> + Send + 'static,
) -> Result<T> {
    let decoded = match is_long {
        true => tokio::task::spawn_blocking(decode).await.ok(),
        false => catch_unwind(AssertUnwindSafe(decode)).ok(),
    };
    Ok(decoded.ok_or(Panicked)??)
}
