//! Adds a batch of recordings to the lake, and clears away files that never went live.

use futures::future::try_join_all;
use playhead_catalog::{FileIntent, LakeTable, StoredFile};
use playhead_model::{FileId, ProjectId};
use playhead_runtime::{compute, fail_point};

use crate::{Lake, Prepared, Result, encode, schema};

impl Lake {
    /// Indexes distinct recordings of one project, all or none. False if one of them no longer waits for it.
    pub async fn write(&self, project: ProjectId, batch: &[Prepared]) -> Result<bool> {
        let mut batch: Vec<_> = batch.iter().collect();
        batch.sort_by_key(|prepared| prepared.attempt().recording);
        let intents: Vec<_> = LakeTable::ALL.iter().filter_map(|table| self.plan(project, *table, &batch)).collect();
        self.catalog.begin_files(&intents).await?;
        fail_point("indexer.intent-recorded");

        let files = try_join_all(intents.iter().map(|intent| self.put(&intent.file, &batch))).await?;
        fail_point("indexer.files-written");

        // After an error the commit may still have happened, so the files are left for the sweep to judge.
        let recordings: Vec<_> = batch.iter().map(|prepared| &prepared.indexed).collect();
        let registered = self.catalog.commit_indexed(&files, &recordings).await?;
        if !registered {
            try_join_all(intents.iter().map(|intent| self.discard(&intent.file))).await?;
        }
        Ok(registered)
    }

    /// Deletes the files whose writers did not finish within the grace period.
    pub async fn sweep(&self) -> Result<()> {
        for file in self.catalog.overdue_files().await? {
            self.discard(&file).await?;
            tracing::info!(path = file.path, "deleted a file that was never registered");
        }
        Ok(())
    }

    /// Gives `None` if the batch has no rows for the table.
    fn plan(&self, project: ProjectId, table: LakeTable, batch: &[&Prepared]) -> Option<FileIntent> {
        let mut rows = Vec::new();
        let mut first_row = 0;
        for prepared in batch {
            let count = prepared.rows(table).num_rows();
            if count > 0 {
                rows.push((*prepared.attempt(), first_row..first_row + count));
                first_row += count;
            }
        }
        let id = FileId::generate();
        let path = format!("{project}/{}/{table}-{id}.parquet", self.catalog.clock().now().day());
        let file = StoredFile { id, table, path, schema_version: schema::VERSION, bytes: 0 };
        (!rows.is_empty()).then_some(FileIntent { project, file, rows })
    }

    async fn put(&self, file: &StoredFile, batch: &[&Prepared]) -> Result<(FileId, u64)> {
        let rows: Vec<_> = batch.iter().map(|prepared| prepared.rows(file.table).clone()).collect();
        let bytes = compute(move || encode::to_parquet(&rows)).await??;
        let length = bytes.len() as u64;
        self.store.put(&file.path, bytes).await?;
        Ok((file.id, length))
    }

    async fn discard(&self, file: &StoredFile) -> Result<()> {
        if self.catalog.condemn_file(file.id).await? {
            self.store.delete(&file.path).await?;
            self.catalog.forget_file(file.id).await?;
        }
        Ok(())
    }
}
