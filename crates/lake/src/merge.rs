//! Replaces live files with one that has their rows that count, still sorted by recording.
//!
//! It holds the files as they are stored, and only a few decoded rows of each.

use arrow::array::RecordBatch;
use parquet::{
    arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowSelectionPolicy},
    errors::ParquetError,
};
use playhead_catalog::FileIntent;
use playhead_insights::words::JoinedWords;
use playhead_model::limits::KIB;
use playhead_runtime::{compute, fail_point};

use crate::{
    Error, Lake, Result,
    encode::Encoder,
    packing::Packing,
    schema, selection,
    write::{folder_of, laid_out, new_file},
};

const BATCH_BYTES: usize = 512 * KIB;
const MOST_BATCH_ROWS: usize = 2048;

struct Input {
    reader: ParquetRecordBatchReader,
    unread: Option<RecordBatch>,
}

impl Lake {
    /// `old` are of one folder, table and schema version. Losing to another writer is no error.
    /// With their `joined` words, the new file gets a list of words.
    pub(crate) async fn merge(&self, old: &[FileIntent], packing: Packing, joined: Option<JoinedWords>) -> Result<()> {
        let with_rows: Vec<_> = old.iter().filter(|it| !it.rows.is_empty()).collect();
        let Some(FileIntent { project, file, .. }) = with_rows.first() else {
            return Ok(self.files.swap_files(old, None).await.map(drop)?);
        };
        let mut inputs = Vec::new();
        let mut parts = Vec::new();
        for one in &with_rows {
            parts.extend(one.rows.iter().map(|(attempt, rows)| (*attempt, rows.len(), inputs.len())));
            inputs.push(self.open_input(one).await?);
        }
        parts.sort_by_key(|(attempt, ..)| attempt.recording);
        let new = FileIntent {
            project: *project,
            file: new_file(folder_of(file), file.table, file.schema_version),
            rows: laid_out(parts.iter().map(|(attempt, count, _)| (*attempt, *count))),
        };
        if !self.begin(std::slice::from_ref(&new)).await? {
            return Ok(());
        }
        // A recording may have been erased or replaced since its words were found.
        let recordings = parts.iter().map(|(attempt, ..)| attempt.recording);
        let joined = joined.filter(|_| file.schema_version == schema::VERSION).map(|it| it.only(recordings));
        let copy = move |encoder: &mut Encoder| {
            joined.into_iter().for_each(|joined| encoder.list_words(joined));
            parts.iter().try_for_each(|(_, count, input)| inputs[*input].copy(*count, encoder))
        };
        let write_and_swap = async {
            let written = self.put(&new.file, packing, copy).await?;
            fail_point("sweep.file-written");
            Ok(self.files.swap_files(old, Some(&written)).await?)
        };
        let swapped: Result<bool> = write_and_swap.await;
        if !matches!(swapped, Ok(true)) {
            return swapped.and(self.abandon(&new.file).await);
        }
        fail_point("sweep.swapped");
        for FileIntent { file, .. } in old {
            self.footers.invalidate(&file.id);
            self.word_lists.invalidate(&file.id);
        }
        Ok(())
    }

    /// Reads all its rows that count.
    pub(crate) async fn check_readable(&self, file: &FileIntent) -> Result<()> {
        let mut reader = self.open_input(file).await?.reader;
        Ok(compute(move || reader.try_for_each(|batch| batch.map(drop))).await?.map_err(ParquetError::from)?)
    }

    async fn open_input(&self, FileIntent { file, rows, .. }: &FileIntent) -> Result<Input> {
        let open = self.open_file(file).await?;
        let bytes = self.store.get(&file.path).await?;
        let plain_bytes: i64 = open.metadata().row_groups().iter().map(|group| group.total_byte_size()).sum();
        let batch_rows = (BATCH_BYTES * open.row_count() / plain_bytes.max(1) as usize).clamp(1, MOST_BATCH_ROWS);
        let chosen = selection(rows.iter().map(|(_, rows)| rows.clone()).collect(), open.row_count())?;
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(bytes, open.footer)
            .with_row_selection(chosen)
            .with_row_selection_policy(RowSelectionPolicy::Selectors)
            .with_batch_size(batch_rows);
        Ok(Input { reader: reader.build()?, unread: None })
    }
}

impl Input {
    fn copy(&mut self, mut count: usize, to: &mut Encoder) -> Result<()> {
        while count > 0 {
            let batch = match self.unread.take() {
                Some(batch) => batch,
                None => self.reader.next().ok_or(Error::RowsMissing)?.map_err(ParquetError::from)?,
            };
            let taken = count.min(batch.num_rows());
            to.write(&batch.slice(0, taken))?;
            self.unread = (taken < batch.num_rows()).then(|| batch.slice(taken, batch.num_rows() - taken));
            count -= taken;
        }
        Ok(())
    }
}
