//! The one place that knows how payloads are stored: plain values in zstd pages.
//!
//! Parquet's own reader decompresses and checks a whole page for one row. This one stops at the last row that it needs.

use std::{
    io::{self, Read},
    ops::Range,
    sync::Arc,
};

use bytes::Bytes;
use parquet::{
    basic::Encoding,
    column::page::{Page, PageReader},
    errors::ParquetError,
    file::{
        metadata::{ColumnChunkMetaData, ParquetMetaData},
        serialized_reader::SerializedPageReader,
    },
    schema::types::ColumnDescPtr,
};
use playhead_catalog::{LakeTable, StoredFile};
use playhead_model::{
    Json,
    limits::{KIB, MIB},
};
use playhead_runtime::Spares;
use zstd::{
    stream::read::Decoder,
    zstd_safe::{DCtx, ResetDirective},
};

use crate::{
    Error, Lake, Result,
    decode::{INLINE_BYTES, decode_apart_if},
    schema,
};

static DECOMPRESSORS: Spares<DCtx<'static>> = Spares::new(DCtx::create);

struct WantedPage {
    bytes: Range<u64>,
    /// Counted from the page's first.
    rows: Vec<usize>,
}

impl Lake {
    /// `rows` are in order.
    pub(crate) async fn payloads(&self, file: &StoredFile, rows: Vec<usize>) -> Result<Vec<Json>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let _turn = if file.table == LakeTable::Snapshots { self.reading_snapshots.acquire().await.ok() } else { None };
        let open = self.open_file(file).await?;
        let footer = &open.footer;
        let place = footer.schema().index_of(schema::DATA).map_err(ParquetError::from)?;
        let wanted = locate(footer.metadata(), place, &rows).ok_or(Error::RowsMissing)?;
        let pages = open.fetch(&wanted.iter().map(|page| page.bytes.clone()).collect::<Vec<_>>()).await?;
        let fetched: usize = pages.iter().map(Bytes::len).sum();
        // Most windows have both of these, and so are decompressed on two threads at once.
        let is_long = match file.table {
            LakeTable::Diagnostics => fetched > INLINE_BYTES,
            LakeTable::Replay => fetched > INLINE_BYTES / 8,
            LakeTable::Snapshots => true,
        };
        let column = footer.parquet_schema().column(place);
        let read = move || {
            let mut payloads = Vec::with_capacity(rows.len());
            for (page, WantedPage { rows, .. }) in pages.into_iter().zip(wanted) {
                let compressed = body_of(page, column.clone())?;
                DECOMPRESSORS.with(|context| read_rows(context, &compressed, &rows, &mut payloads))?;
            }
            Ok(payloads)
        };
        decode_apart_if(is_long, read).await
    }
}

/// `None` if the file lacks one of the rows.
fn locate(footer: &ParquetMetaData, column: usize, mut rows: &[usize]) -> Option<Vec<WantedPage>> {
    let mut wanted = Vec::new();
    let mut group_start = 0;
    for (group, index) in footer.row_groups().iter().zip(footer.offset_index()?) {
        let pages = index.get(column)?.page_locations();
        let group_end = group_start + group.num_rows() as usize;
        let start_of = |page: usize| pages.get(page).map_or(group_end, |it| group_start + it.first_row_index as usize);
        while let Some(&row) = rows.first().filter(|row| **row < group_end) {
            let page = pages.partition_point(|it| group_start + it.first_row_index as usize <= row).checked_sub(1)?;
            let (within, later) = rows.split_at(rows.partition_point(|row| *row < start_of(page + 1)).max(1));
            let offset = u64::try_from(pages[page].offset).ok()?;
            let size = pages[page].compressed_page_size;
            wanted.push(WantedPage {
                bytes: offset..offset + u64::try_from(size).ok()?,
                rows: within.iter().map(|row| row - start_of(page)).collect(),
            });
            rows = later;
        }
        group_start = group_end;
    }
    rows.is_empty().then_some(wanted)
}

/// Told that the page is not compressed, Parquet's reader takes off the header and leaves the rest as it is.
fn body_of(page: Bytes, column: ColumnDescPtr) -> Result<Bytes, ParquetError> {
    let chunk = ColumnChunkMetaData::builder(column).set_total_compressed_size(page.len() as i64).build()?;
    match SerializedPageReader::new(Arc::new(page), &chunk, 0, None)?.get_next_page()? {
        Some(Page::DataPage { buf, encoding: Encoding::PLAIN, .. }) => Ok(buf),
        _ => Err(ParquetError::General("a page of payloads is of another kind".into())),
    }
}

/// A plain value is its length in four bytes, and then its text.
fn read_rows(context: &mut DCtx<'static>, page: &[u8], rows: &[usize], payloads: &mut Vec<Json>) -> io::Result<()> {
    context.reset(ResetDirective::SessionOnly).map_err(|_| io::ErrorKind::Other)?;
    let mut values = Decoder::with_context(page, context);
    let mut next_row = 0;
    let mut skipped = [0; 16 * KIB];
    for &row in rows {
        for _ in next_row..row {
            let mut value = next_value(&mut values)?;
            while value.read(&mut skipped)? > 0 {}
        }
        let mut value = next_value(&mut values)?;
        // The length may be damaged.
        let mut text = Vec::with_capacity((value.limit() as usize).min(16 * MIB));
        value.read_to_end(&mut text)?;
        if value.limit() > 0 || simdutf8::basic::from_utf8(&text).is_err() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        payloads.push(Json::from_stored(text.into()));
        next_row = row + 1;
    }
    Ok(())
}

fn next_value<R: Read>(values: &mut R) -> io::Result<io::Take<&mut R>> {
    let mut length = [0; 4];
    values.read_exact(&mut length)?;
    Ok(values.take(u32::from_le_bytes(length).into()))
}

#[cfg(test)]
mod tests {
    use arrow::array::{RecordBatch, StringViewArray};
    use parquet::{
        arrow::ArrowWriter,
        basic::Compression,
        file::{
            metadata::{PageIndexPolicy, ParquetMetaDataReader},
            properties::WriterProperties,
        },
    };

    use super::*;

    const ROWS: usize = 1000;

    /// Some are longer than a block of zstd.
    fn payload(row: usize) -> String {
        format!("\"é{}\"", format!("{row} ").repeat(if row % 250 == 7 { 60_000 } else { row % 40 }))
    }

    /// In groups of 300 rows and pages of 64 at most.
    fn file() -> Bytes {
        let texts = Arc::new(StringViewArray::from_iter_values((0..ROWS).map(payload)));
        let batch = RecordBatch::try_from_iter_with_nullable([(schema::DATA, texts as _, false)]).unwrap();
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(Default::default()))
            .set_dictionary_enabled(false)
            .set_write_batch_size(1)
            .set_data_page_row_count_limit(64)
            .set_max_row_group_row_count(Some(300));
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        writer.into_inner().unwrap().into()
    }

    fn footer(file: &Bytes) -> ParquetMetaData {
        ParquetMetaDataReader::new().with_page_index_policy(PageIndexPolicy::Required).parse_and_finish(file).unwrap()
    }

    fn body(file: &Bytes, page: &WantedPage) -> Bytes {
        let column = footer(file).file_metadata().schema_descr().column(0);
        body_of(file.slice(page.bytes.start as usize..page.bytes.end as usize), column).unwrap()
    }

    #[test]
    fn any_choice_of_rows_is_read_across_pages_and_groups() {
        let file = file();
        let mut context = DCtx::create();
        let steps = [1, 7, 64, 299].map(|step| (0..ROWS).step_by(step).collect());
        for rows in [vec![0], vec![8], vec![63, 64], vec![299, 300], vec![ROWS - 1]].into_iter().chain(steps) {
            let mut payloads = Vec::new();
            for page in locate(&footer(&file), 0, &rows).unwrap() {
                read_rows(&mut context, &body(&file, &page), &page.rows, &mut payloads).unwrap();
            }
            assert!(payloads.iter().map(Json::as_str).eq(rows.iter().map(|row| payload(*row))), "{rows:?}");
        }
        assert!(locate(&footer(&file), 0, &[0, ROWS]).is_none());
    }

    #[test]
    fn a_damaged_page_is_an_error_and_spoils_no_later_read() {
        let file = file();
        let mut context = DCtx::create();
        let whole = body(&file, &locate(&footer(&file), 0, &[63]).unwrap()[0]);
        let compressed = |plain: &[u8]| zstd::bulk::compress(plain, 1).unwrap();
        for (page, row) in [
            (whole[..whole.len() / 2].to_vec(), 63),
            (whole.to_vec(), 64),
            (whole[1..].to_vec(), 0),
            (compressed(b"\xff\xff\xff\xff{}"), 0),
            (compressed(b"\x02\0\0\0\xc3\x28"), 0),
        ] {
            read_rows(&mut context, &page, &[row], &mut Vec::new()).unwrap_err();
            let mut payloads = Vec::new();
            read_rows(&mut context, &whole, &[63], &mut payloads).unwrap();
            assert_eq!(payloads[0].as_str(), payload(63));
        }
    }
}
