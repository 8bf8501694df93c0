//! Reads chosen rows and columns of one file, and fetches only the pages that hold them.

use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
};

use arrow::array::RecordBatch;
use bytes::Bytes;
use parquet::{
    DecodeResult,
    arrow::{ProjectionMask, arrow_reader::RowSelectionPolicy, push_decoder::ParquetPushDecoderBuilder},
    errors::ParquetError,
};
use playhead_catalog::StoredFile;
use playhead_model::limits::KIB;
use playhead_runtime::{Panicked, compute_for_reader};

use crate::{Lake, Result, selection};

/// So little is decoded in about the time that handing it to another thread takes.
pub(crate) const INLINE_BYTES: usize = 64 * KIB;
/// A few bytes can encode a whole column.
const INLINE_VALUES: usize = 32 * 1024;

impl Lake {
    pub async fn decode(
        &self,
        file: &StoredFile,
        columns: &[&str],
        rows: Vec<Range<usize>>,
    ) -> Result<Vec<RecordBatch>> {
        let file = self.open_file(file).await?;
        let chosen = selection(rows, file.row_count())?;
        let is_many = chosen.row_count() * columns.len() > INLINE_VALUES;
        let projection = ProjectionMask::columns(file.footer.parquet_schema(), columns.iter().copied());
        let mut decoder = ParquetPushDecoderBuilder::new_with_metadata(file.footer.clone())
            .with_projection(projection)
            .with_row_selection(chosen)
            .with_row_selection_policy(RowSelectionPolicy::Selectors)
            .with_batch_size(8192)
            .build()?;
        let mut batches = Vec::new();
        let mut fetched = 0;
        loop {
            match decoder.try_next_reader()? {
                DecodeResult::NeedsData(ranges) => {
                    let pages = file.fetch(&ranges).await?;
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
}

pub(crate) async fn decode_apart_if<T: Send + 'static>(
    is_long: bool,
    decode: impl FnOnce() -> Result<T, ParquetError> + Send + 'static,
) -> Result<T> {
    let decoded = match is_long {
        true => compute_for_reader(decode).await.ok(),
        false => catch_unwind(AssertUnwindSafe(decode)).ok(),
    };
    Ok(decoded.ok_or(Panicked)??)
}
