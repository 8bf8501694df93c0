//! The list of words in a compacted file, which spares a search the files that cannot have its text.
//!
//! It is made from the rows as they are written, so a rewrite for an erasure drops the erased words too.

use std::{ops::Range, sync::Arc};

use arrow::array::{AsArray, RecordBatch};
use parquet::{arrow::ArrowWriter, errors::ParquetError, file::metadata::KeyValue};
use playhead_catalog::{LakeTable, StoredFile};
use playhead_insights::{
    facts::LONGEST_UNCUT_TEXT,
    words::{MOST_BYTES, WordList},
};
use playhead_model::EventType;
use playhead_runtime::compute_for_reader;

use crate::{Lake, schema};

/// Its value is where the list lies in the file. A list of another form, or of other texts, needs another key.
const KEY: &str = "playhead.words.v1";
const ZSTD_LEVEL: i32 = 9;

/// Takes all that a search for a text looks at.
pub(crate) fn add_rows(list: &mut WordList, table: LakeTable, rows: &RecordBatch) {
    let texts = |column: &str| rows[column].as_string_view();
    let payloads = texts(schema::DATA).iter().flatten();
    if table != LakeTable::Diagnostics {
        return payloads.for_each(|data| list.add_page(data));
    }
    texts("message").iter().chain(texts("target")).flatten().for_each(|text| list.add_text(text));
    for ((data, kind), message) in payloads.zip(texts(schema::TYPE)).zip(texts("message")) {
        if kind == Some(EventType::Network.as_str()) {
            list.add_response(data);
        } else if message.is_some_and(|it| it.len() > LONGEST_UNCUT_TEXT) {
            list.add_text(data);
        }
    }
}

/// After the last row group, where other readers pass over it.
pub(crate) fn write(list: WordList, to: &mut ArrowWriter<Vec<u8>>) -> Result<(), ParquetError> {
    let Some(words) = list.finish() else { return Ok(()) };
    let start = to.bytes_written();
    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
    // A damaged list must not hide a match.
    compressor.include_checksum(true)?;
    to.write_all(&compressor.compress(words.as_bytes())?)?;
    to.append_key_value_metadata(KeyValue::new(KEY.into(), format!("{start}..{}", to.bytes_written())));
    Ok(())
}

impl Lake {
    /// `None` if the file has none. Whatever keeps a list from being read is the scan's to meet.
    pub(crate) async fn word_list(&self, file: &StoredFile) -> Option<Arc<str>> {
        if let Some(list) = self.word_lists.get(&file.id) {
            return Some(list);
        }
        let open = self.open_file(file).await.ok()?;
        let place = place_in(open.metadata().file_metadata().key_value_metadata()?)?;
        let compressed = open.fetch(&[place]).await.ok()?.pop()?;
        let read = move || String::from_utf8(zstd::bulk::decompress(&compressed, MOST_BYTES).ok()?).ok();
        let list = Arc::<str>::from(compute_for_reader(read).await.ok()??);
        self.word_lists.insert(file.id, list.clone());
        Some(list)
    }
}

fn place_in(metadata: &[KeyValue]) -> Option<Range<u64>> {
    let (start, end) = metadata.iter().find(|it| it.key == KEY)?.value.as_ref()?.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?).filter(|place| !place.is_empty())
}
