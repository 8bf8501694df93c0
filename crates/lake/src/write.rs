//! Adds a batch of recordings to the lake.

use std::ops::Range;

use futures::future::join_all;
use playhead_catalog::{FileIntent, LakeTable, RebuiltFrom, StoredFile, User, Written};
use playhead_model::{Attempt, FileId, ProjectId};
use playhead_runtime::{compute, fail_point};

use crate::{Lake, Prepared, Result, encode::Encoder, packing::Packing, schema};

impl Lake {
    /// Indexes distinct recordings of one project, all or none. False if one of them no longer waits for it.
    pub async fn write(&self, project: ProjectId, batch: &[Prepared]) -> Result<bool> {
        self.store_batch(project, batch, None).await
    }

    /// With a source, the recordings are indexed already, and these rows replace theirs.
    pub(crate) async fn store_batch(
        &self,
        project: ProjectId,
        batch: &[Prepared],
        source: Option<RebuiltFrom>,
    ) -> Result<bool> {
        let mut batch: Vec<_> = batch.iter().collect();
        batch.sort_by_key(|prepared| prepared.attempt().recording);
        let uses: Vec<_> = batch.iter().map(|it| (User::Recording(*it.attempt()), &*it.assets)).collect();
        if !self.shared.keep(&uses).await? {
            return Ok(false);
        }
        let folder = format!("{project}/{}", self.clock.now().day());
        let plan = |table: &LakeTable| FileIntent {
            project,
            file: new_file(&folder, *table, schema::VERSION),
            rows: laid_out(batch.iter().map(|it| (*it.attempt(), it.rows(*table).num_rows()))),
        };
        let intents: Vec<_> = LakeTable::ALL.iter().map(plan).filter(|intent| !intent.rows.is_empty()).collect();
        if !self.begin(&intents).await? {
            return Ok(false);
        }
        fail_point("indexer.intent-recorded");
        let registered = self.put_and_register(&intents, &batch, source).await;
        if !matches!(registered, Ok(true)) {
            join_all(intents.iter().map(|intent| self.abandon(&intent.file)))
                .await
                .into_iter()
                .collect::<Result<()>>()?;
        }
        registered
    }

    async fn put_and_register(
        &self,
        intents: &[FileIntent],
        batch: &[&Prepared],
        source: Option<RebuiltFrom>,
    ) -> Result<bool> {
        let writes = intents.iter().map(|FileIntent { file, .. }| {
            let rows: Vec<_> = batch.iter().map(|prepared| prepared.rows(file.table).clone()).collect();
            self.put(file, Packing::Quick, move |encoder| Ok(rows.iter().try_for_each(|rows| encoder.write(rows))?))
        });
        // Each write runs to its end, so that none is still under way when its file is abandoned.
        let files = join_all(writes).await.into_iter().collect::<Result<Vec<_>>>()?;
        fail_point("indexer.files-written");
        let recordings: Vec<_> = batch.iter().map(|prepared| &prepared.indexed).collect();
        Ok(match source {
            None => self.files.commit_indexed(&files, &recordings).await?,
            Some(source) => self.files.commit_rebuilt(&files, &recordings, source).await?,
        })
    }

    pub(crate) async fn put(
        &self,
        file: &StoredFile,
        packing: Packing,
        fill: impl FnOnce(&mut Encoder) -> Result<()> + Send + 'static,
    ) -> Result<Written> {
        let mut encoder = Encoder::new(file, packing);
        let (bytes, written) = compute(move || fill(&mut encoder).and_then(|()| Ok(encoder.finish()?))).await??;
        self.store.put(&file.path, bytes).await?;
        Ok(written)
    }
}

pub(crate) fn new_file(folder: &str, table: LakeTable, schema_version: u32) -> StoredFile {
    let id = FileId::generate();
    StoredFile { id, table, path: format!("{folder}/{table}-{id}.parquet"), schema_version, bytes: 0 }
}

/// Of the file's project and day.
pub(crate) fn folder_of(file: &StoredFile) -> &str {
    file.path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Places so many rows of each attempt, in this order.
pub(crate) fn laid_out(counts: impl Iterator<Item = (Attempt, usize)>) -> Vec<(Attempt, Range<usize>)> {
    let mut end = 0;
    let rows = counts.filter(|(_, count)| *count > 0).map(|(attempt, count)| {
        end += count;
        (attempt, end - count..end)
    });
    rows.collect()
}
