//! How hard a file is compressed, and in pages of what size.
//!
//! What repeats is stored once in each page, and a read decompresses a page from its start. So large pages are smaller on
//! disk and slower to read, and a file gets them only if they save much.

use std::io;

use arrow::array::{AsArray, RecordBatch};
use playhead_catalog::LakeTable;
use playhead_model::limits::{KIB, MIB};
use zstd::bulk::Compressor;

use crate::schema;

const QUICK_PAGE: usize = 256 * KIB;
const USUAL_PAGE: usize = 512 * KIB;
const LARGE_PAGE: usize = 2 * MIB;
/// Even a snapshot of 4 MiB then has another beside it.
const SNAPSHOT_PAGE: usize = 8 * MIB;
/// Enough for several visits.
const SAMPLE_BYTES: usize = 4 * LARGE_PAGE;
const LEAST_PERCENT_SAVED: usize = 20;
/// The lowest whose window is a large page.
const TRIAL_LEVEL: i32 = 3;
/// Rows of many columns take memory beside their payloads.
const MOST_SAMPLED_ROWS: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    /// For a file that will be merged again: a new batch, or a merge on a busy server.
    Quick,
    /// For a rewrite, whose file stays.
    Tight,
}

impl Packing {
    pub(crate) fn zstd_level(self) -> i32 {
        match self {
            Self::Quick => 1,
            // The lowest whose window is 4 MiB. Higher ones gain little for their time.
            Self::Tight => 9,
        }
    }

    /// For the sample, its copy and the list of words, in a file of so many bytes before compression.
    pub(crate) fn working_bytes(self, plain_bytes: usize) -> usize {
        if self == Self::Tight { 3 * plain_bytes.min(SAMPLE_BYTES) } else { 0 }
    }

    /// `None` where a trial decides.
    fn page_bytes(self, table: LakeTable) -> Option<usize> {
        match (self, table) {
            (Self::Quick, _) => Some(QUICK_PAGE),
            (Self::Tight, LakeTable::Snapshots) => Some(SNAPSHOT_PAGE),
            (Self::Tight, _) => None,
        }
    }
}

pub(crate) fn largest_page_bytes(table: LakeTable) -> usize {
    Packing::Tight.page_bytes(table).unwrap_or(LARGE_PAGE)
}

/// A file's first rows.
#[derive(Default)]
pub(crate) struct Sample {
    pub(crate) batches: Vec<RecordBatch>,
    rows: usize,
    payload_bytes: usize,
}

impl Sample {
    pub(crate) fn add(&mut self, batch: &RecordBatch) {
        self.rows += batch.num_rows();
        self.payload_bytes += batch[schema::DATA].as_string_view().lengths().map(|it| it as usize).sum::<usize>();
        self.batches.push(batch.clone());
    }

    pub(crate) fn is_enough_for(&self, packing: Packing, table: LakeTable) -> bool {
        packing.page_bytes(table).is_some() || self.payload_bytes >= SAMPLE_BYTES || self.rows >= MOST_SAMPLED_ROWS
    }

    pub(crate) fn page_bytes(&self, packing: Packing, table: LakeTable) -> io::Result<usize> {
        if let Some(bytes) = packing.page_bytes(table) {
            return Ok(bytes);
        }
        if self.payload_bytes <= USUAL_PAGE {
            return Ok(USUAL_PAGE);
        }
        let mut text = Vec::with_capacity(self.payload_bytes.min(SAMPLE_BYTES));
        for payload in self.batches.iter().flat_map(|batch| batch[schema::DATA].as_string_view().bytes_iter()) {
            text.extend_from_slice(&payload[..payload.len().min(SAMPLE_BYTES - text.len())]);
        }
        let mut compressor = Compressor::new(TRIAL_LEVEL)?;
        let mut size_in = |page_bytes| -> io::Result<usize> {
            text.chunks(page_bytes).map(|page| Ok(compressor.compress(page)?.len())).sum()
        };
        let saves_much = 100 * size_in(LARGE_PAGE)? < (100 - LEAST_PERCENT_SAVED) * size_in(USUAL_PAGE)?;
        Ok(if saves_much { LARGE_PAGE } else { USUAL_PAGE })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow::array::StringViewArray;

    use super::*;

    /// Rows of some 20 bytes that do not compress, and repeat after so many.
    fn page_bytes_for(period: u64, packing: Packing) -> usize {
        let rows = (0..100_000).map(|row: u64| (row % period).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_string());
        let payloads = Arc::new(StringViewArray::from_iter_values(rows));
        let mut sample = Sample::default();
        sample.add(&RecordBatch::try_from_iter([(schema::DATA, payloads as _)]).unwrap());
        sample.page_bytes(packing, LakeTable::Replay).unwrap()
    }

    #[test]
    fn pages_are_large_only_where_the_content_repeats_from_afar() {
        assert_eq!(page_bytes_for(30_000, Packing::Tight), LARGE_PAGE);
        assert_eq!(page_bytes_for(100_000, Packing::Tight), USUAL_PAGE);
        assert_eq!(page_bytes_for(30_000, Packing::Quick), QUICK_PAGE);
    }
}
