//! Adds a batch of recordings to the lake.

use arrow::array::RecordBatch;
use futures::future::try_join_all;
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
        self.catalog.begin_files(&intents).await?;
        fail_point("indexer.intent-recorded");
        let rows_of = |table| batch.iter().map(|prepared| prepared.rows(table).clone()).collect();
        let files =
            try_join_all(intents.iter().map(|intent| self.put(&intent.file, rows_of(intent.file.table)))).await?;
        fail_point("indexer.files-written");
        // After an error the commit may still have happened, so the files are left for the sweep to judge.
        let recordings: Vec<_> = batch.iter().map(|prepared| &prepared.indexed).collect();
        let registered = self.catalog.commit_indexed(&files, &recordings).await?;
        if !registered {
            try_join_all(intents.iter().map(|intent| self.discard(&intent.file))).await?;
        }
        Ok(registered)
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
