//! Adds a batch of recordings to the lake.

use arrow::array::RecordBatch;
use futures::future::{join_all, try_join_all};
use playhead_catalog::{FileIntent, LakeTable, StoredFile};
use playhead_model::{Attempt, FileId, ProjectId};
use playhead_runtime::{compute, fail_point};

use crate::{Lake, Prepared, Result, encode, schema};

impl Lake {
    /// Indexes distinct recordings of one project, all or none. False if one of them no longer waits for it.
    pub async fn write(&self, project: ProjectId, batch: &[Prepared]) -> Result<bool> {
        let mut batch: Vec<_> = batch.iter().collect();
        batch.sort_by_key(|prepared| prepared.attempt().recording);
        let plan = |table: &LakeTable| {
            self.intent(project, *table, batch.iter().map(|it| (*it.attempt(), it.rows(*table).num_rows())))
        };
        let intents: Vec<_> = LakeTable::ALL.iter().map(plan).filter(|intent| !intent.rows.is_empty()).collect();
        if !self.catalog.begin_files(&intents).await? {
            return Ok(false);
        }
        fail_point("indexer.intent-recorded");

        let registered = self.put_and_register(&intents, &batch).await;
        if !matches!(registered, Ok(true)) {
            try_join_all(intents.iter().map(|intent| self.abandon(&intent.file))).await?;
        }
        registered
    }

    async fn put_and_register(&self, intents: &[FileIntent], batch: &[&Prepared]) -> Result<bool> {
        let rows_of = |table| batch.iter().map(|prepared| prepared.rows(table).clone()).collect();
        // Each write runs to its end, so that none is still under way when its file is abandoned.
        let files = join_all(intents.iter().map(|intent| self.put(&intent.file, rows_of(intent.file.table)))).await;
        let files = files.into_iter().collect::<Result<Vec<_>>>()?;
        fail_point("indexer.files-written");
        let recordings: Vec<_> = batch.iter().map(|prepared| &prepared.indexed).collect();
        Ok(self.catalog.commit_indexed(&files, &recordings).await?)
    }

    /// A new file for so many rows of each attempt, in this order.
    pub(crate) fn intent(
        &self,
        project: ProjectId,
        table: LakeTable,
        counts: impl Iterator<Item = (Attempt, usize)>,
    ) -> FileIntent {
        let mut end = 0;
        let rows = counts.filter(|(_, count)| *count > 0).map(|(attempt, count)| {
            end += count;
            (attempt, end - count..end)
        });
        let id = FileId::generate();
        let path = format!("{project}/{}/{table}-{id}.parquet", self.catalog.clock().now().day());
        let file = StoredFile { id, table, path, schema_version: schema::VERSION, bytes: 0 };
        FileIntent { project, file, rows: rows.collect() }
    }

    pub(crate) async fn put(&self, file: &StoredFile, rows: Vec<RecordBatch>) -> Result<(FileId, u64)> {
        let bytes = compute(move || encode::to_parquet(&rows)).await??;
        let length = bytes.len() as u64;
        self.store.put(&file.path, bytes).await?;
        Ok((file.id, length))
    }
}
