//! The list of words in a compacted file, which spares a search the files that cannot have its text.
//!
//! It is made from the rows as they are written and from their recordings' [joined words](crate::joins), so a rewrite for
//! an erasure drops the erased words too.

use std::{ops::Range, sync::Arc};

use arrow::array::{AsArray, RecordBatch};
use parquet::{arrow::ArrowWriter, errors::ParquetError, file::metadata::KeyValue};
use playhead_catalog::{LakeTable, StoredFile};
use playhead_insights::{
    facts::LONGEST_UNCUT_TEXT,
    words::{MOST_JSON_BYTES, WordList, WordListBuilder},
};
use playhead_model::EventType;
use playhead_runtime::compute_for_reader;

use crate::{Lake, Result, schema};

/// Its value is where the list lies in the file. A list of another form, or of other texts, needs another key.
const KEY: &str = "playhead.words.v2";
const ZSTD_LEVEL: i32 = 9;

/// Takes all that a search for a text looks at.
pub(crate) fn add_rows(list: &mut WordListBuilder, table: LakeTable, rows: &RecordBatch) {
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
pub(crate) fn write(list: WordListBuilder, to: &mut ArrowWriter<Vec<u8>>) -> Result<(), ParquetError> {
    let Some(list) = list.finish() else { return Ok(()) };
    let json = serde_json::to_vec(&list).map_err(std::io::Error::from)?;
    let start = to.bytes_written();
    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
    // A damaged list must not hide a match.
    compressor.include_checksum(true)?;
    to.write_all(&compressor.compress(&json)?)?;
    to.append_key_value_metadata(KeyValue::new(KEY.into(), format!("{start}..{}", to.bytes_written())));
    Ok(())
}

impl Lake {
    /// `None` if the file has none. Whatever keeps a list from being read is the scan's to meet.
    pub(crate) async fn word_list(&self, file: &StoredFile) -> Option<Arc<WordList>> {
        if let Some(list) = self.word_lists.get(&file.id) {
            return Some(list);
        }
        let list = Arc::new(self.read_word_list(file).await.ok()??);
        self.word_lists.insert(file.id, list.clone());
        Some(list)
    }

    /// `None` if the file has none, or a damaged one.
    pub(crate) async fn read_word_list(&self, file: &StoredFile) -> Result<Option<WordList>> {
        let open = self.open_file(file).await?;
        let Some(place) = open.metadata().file_metadata().key_value_metadata().and_then(|it| place_in(it)) else {
            return Ok(None);
        };
        let mut parts = open.fetch(&[place]).await?;
        let read = move || serde_json::from_slice(&zstd::bulk::decompress(&parts.pop()?, MOST_JSON_BYTES).ok()?).ok();
        Ok(compute_for_reader(read).await?)
    }
}

fn place_in(metadata: &[KeyValue]) -> Option<Range<u64>> {
    let (start, end) = metadata.iter().find(|it| it.key == KEY)?.value.as_ref()?.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?).filter(|place| !place.is_empty())
}
