//! Removes what no longer counts: stale rows from live files, and files that are not live.

use playhead_catalog::{FileIntent, StoredFile};
use playhead_runtime::fail_point;

use crate::{Lake, Result, schema};

const REWRITES_PER_SWEEP: usize = 64;

impl Lake {
    /// One file that cannot be dealt with does not hold up the others. The first error is given at the end.
    pub async fn sweep(&self) -> Result<()> {
        let _turn = self.sweeping.lock().await;
        let mut outcome = Ok(());
        for old in self.catalog.files_to_rewrite(REWRITES_PER_SWEEP).await? {
            outcome = outcome.and(self.rewrite(&old).await);
        }
        for file in self.catalog.files_to_delete().await? {
            outcome = outcome.and(self.discard(&file).await);
        }
        outcome
    }

    /// For the file's own writer. After an error its commit may still have happened, and then the file stays.
    pub(crate) async fn abandon(&self, file: &StoredFile) -> Result<()> {
        self.catalog.end_write(file.id).await?;
        self.discard(file).await
    }

    async fn discard(&self, file: &StoredFile) -> Result<()> {
        if self.catalog.condemn_file(file.id).await? {
            self.store.delete(&file.path).await?;
            self.catalog.note_file_deleted(file.id).await?;
        }
        Ok(())
    }

    async fn rewrite(&self, old: &FileIntent) -> Result<()> {
        if old.rows.is_empty() {
            return Ok(self.catalog.swap_file(old, None).await.map(drop)?);
        }
        let columns: Vec<_> = schema::EVENTS.fields().iter().map(|field| field.name().as_str()).collect();
        let batches = self.decode(&old.file, &columns, old.rows.iter().map(|(_, rows)| rows.clone()).collect()).await?;
        let new =
            self.intent(old.project, old.file.table, old.rows.iter().map(|(attempt, rows)| (*attempt, rows.len())));
        if !self.catalog.begin_files(std::slice::from_ref(&new)).await? {
            return Ok(());
        }
        let write_and_swap = async {
            let written = self.put(&new.file, batches).await?;
            fail_point("sweep.file-written");
            Ok(self.catalog.swap_file(old, Some(written)).await?)
        };
        let swapped: Result<bool> = write_and_swap.await;
        if !matches!(swapped, Ok(true)) {
            return swapped.and(self.abandon(&new.file).await);
        }
        fail_point("sweep.swapped");
        Ok(())
    }
}
