//! Removes what no longer counts: stale rows from live files, and files that are not live.

use futures::{StreamExt, stream};
use playhead_catalog::{FILE_GRACE, FileIntent, StoredFile};
use playhead_runtime::keep_trying;

use crate::{Lake, Result, packing::Packing};

const REWRITES_PER_SWEEP: usize = 64;
const DELETIONS_AT_ONCE: usize = 8;

impl Lake {
    /// One file that cannot be dealt with does not hold up the others. The first error is given at the end.
    pub async fn sweep(&self) -> Result<()> {
        let _turn = self.sweeping.lock().await;
        let mut outcome = Ok(());
        for old in self.files.files_to_rewrite(REWRITES_PER_SWEEP).await? {
            outcome = outcome.and(self.rewrite(&[old]).await);
        }
        let deletions =
            stream::iter(self.files.files_to_delete().await?).map(|file| async move { self.discard(&file).await });
        deletions.buffer_unordered(DELETIONS_AT_ONCE).fold(outcome, |all, one| async { all.and(one) }).await
    }

    /// It reads no other file, so an erasure waits for no more than its own rewrites.
    async fn rewrite(&self, old: &[FileIntent; 1]) -> Result<()> {
        self.merge(old, Packing::Tight, self.joined_words(old, None).await?).await
    }

    /// For the file's own writer. After an error its commit may still have happened, and then the file stays.
    pub(crate) async fn abandon(&self, file: &StoredFile) -> Result<()> {
        self.files.end_write(file.id).await.inspect_err(|_| self.end_write_later(file))?;
        self.discard(file).await
    }

    /// The intents may be on record even after an error.
    pub(crate) async fn begin(&self, intents: &[FileIntent]) -> Result<bool> {
        let begun = self.files.begin_files(intents).await;
        Ok(begun.inspect_err(|_| intents.iter().for_each(|intent| self.end_write_later(&intent.file)))?)
    }

    /// An erasure would otherwise wait out the file's grace period.
    fn end_write_later(&self, file: &StoredFile) {
        let files = self.files.clone();
        let id = file.id;
        tokio::spawn(async move {
            keep_trying(FILE_GRACE, playhead_catalog::Error::is_outage, || files.end_write(id)).await
        });
    }

    async fn discard(&self, file: &StoredFile) -> Result<()> {
        if self.files.condemn_file(file.id).await? {
            self.store.delete(&file.path).await?;
            self.files.note_file_deleted(file.id).await?;
        }
        Ok(())
    }
}
