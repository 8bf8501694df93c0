//! The one way to open a Parquet file. Windows, merges, searches and SQL share its footers.

use std::{ops::Range, sync::Arc};

use bytes::Bytes;
use parquet::{
    DecodeResult,
    arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, RowSelection},
    file::metadata::{PageIndexPolicy, ParquetMetaData, ParquetMetaDataPushDecoder},
};
use playhead_catalog::StoredFile;
use playhead_model::{
    FileId,
    limits::{KIB, MIB},
};
use playhead_store::Store;

use crate::{Error, Lake, Result, schema};

/// Usually holds the footer and the page index, so that one request gets both.
const TAIL_BYTES: u64 = 64 * KIB as u64;
const FOOTER_BYTES: u64 = 64 * MIB as u64;

/// Files never change, so an entry is never stale.
pub(crate) type Footers = moka::sync::Cache<FileId, ArrowReaderMetadata>;

pub(crate) fn footers() -> Footers {
    let weight = |_: &FileId, footer: &ArrowReaderMetadata| footer.metadata().memory_size() as u32;
    Footers::builder().max_capacity(FOOTER_BYTES).weigher(weight).build()
}

/// A file whose footer and page index have been read.
pub struct OpenFile<'a> {
    store: &'a Store,
    file: &'a StoredFile,
    pub(crate) footer: ArrowReaderMetadata,
}

impl Lake {
    pub async fn open_file<'a>(&'a self, file: &'a StoredFile) -> Result<OpenFile<'a>> {
        let footer = match self.footers.get(&file.id) {
            Some(footer) => footer,
            None => read_footer(&self.store, file).await.inspect(|it| self.footers.insert(file.id, it.clone()))?,
        };
        Ok(OpenFile { store: &self.store, file, footer })
    }

    /// For a reader that has the footer already.
    pub async fn fetch(&self, file: &StoredFile, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        fetch(&self.store, file, ranges).await
    }
}

impl OpenFile<'_> {
    pub fn metadata(&self) -> &Arc<ParquetMetaData> {
        self.footer.metadata()
    }

    pub(crate) async fn fetch(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        fetch(self.store, self.file, ranges).await
    }

    pub(crate) fn row_count(&self) -> usize {
        self.metadata().file_metadata().num_rows() as usize
    }
}

/// `rows` are in order and do not overlap.
pub fn selection(rows: Vec<Range<usize>>, of_all: usize) -> Result<RowSelection> {
    if rows.last().is_some_and(|last| last.end > of_all) {
        return Err(Error::RowsMissing);
    }
    Ok(RowSelection::from_consecutive_ranges(rows.into_iter(), of_all))
}

/// A range beyond the end of a file that was cut short fails as an outage would.
async fn fetch(store: &Store, file: &StoredFile, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
    match store.get_ranges(&file.path, ranges).await {
        Err(_) if store.size(&file.path).await? != Some(file.bytes) => Err(Error::RowsMissing),
        parts => Ok(parts?),
    }
}

async fn read_footer(store: &Store, file: &StoredFile) -> Result<ArrowReaderMetadata> {
    schema::check_version(file)?;
    let mut decoder =
        ParquetMetaDataPushDecoder::try_new(file.bytes)?.with_page_index_policy(PageIndexPolicy::Optional);
    let mut ranges = Vec::from([file.bytes.saturating_sub(TAIL_BYTES)..file.bytes; 1]);
    let metadata = loop {
        let parts = fetch(store, file, &ranges).await?;
        decoder.push_ranges(ranges, parts)?;
        match decoder.try_decode()? {
            DecodeResult::NeedsData(more) => ranges = more,
            DecodeResult::Data(metadata) => break metadata,
            DecodeResult::Finished => return Err(Error::RowsMissing),
        }
    };
    // Told from the file itself, since a search opens files that the catalog does not know.
    let columns =
        schema::first_columns(metadata.file_metadata().schema_descr().num_columns().max(schema::EVENTS.fields().len()));
    let options = ArrowReaderOptions::new().with_schema(columns);
    Ok(ArrowReaderMetadata::try_new(Arc::new(metadata), options)?)
}
