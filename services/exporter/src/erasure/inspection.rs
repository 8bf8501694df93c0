//! Reads each store again for what an erasure names.

use playhead_catalog::{Leftovers, Tombstone};
use playhead_gateway::{ApiError, Result};
use playhead_lake::Search;
use playhead_model::{ErasureId, Projects};
use serde::Serialize;

use super::Eraser;

pub(super) struct Findings {
    pub(super) clean: Vec<(Tombstone, Vec<StoreReport>)>,
    /// What the next one waits for.
    pub(super) left: Option<String>,
}

#[derive(Serialize)]
pub(super) struct StoreReport {
    store: &'static str,
    /// How much of what the erasure names was still there.
    found: usize,
    checked: String,
}

impl Eraser {
    /// `erasures` are of one project, oldest first. A thread's receipt must not come while a recording that was on it
    /// is still going, so none passes an earlier one.
    pub(super) async fn inspect(&self, erasures: &[ErasureId]) -> Result<Findings> {
        let mut cleared = Vec::new();
        let mut left = None;
        for id in erasures {
            let leftovers = self.erasures.leftovers(*id).await?;
            left = self.first_left(&leftovers).await.unwrap_or_else(|error| Some(reason_of(error)));
            if left.is_some() {
                break;
            }
            cleared.push((self.erasures.get(*id, &Projects::All).await?.tombstone, leftovers));
        }
        if let Some((tombstone, _)) = cleared.first()
            && let Some(reason) = self.copies_left(tombstone).await.unwrap_or_else(|error| Some(reason_of(error)))
        {
            return Ok(Findings { clean: Vec::new(), left: Some(reason) });
        }
        let search = self.lake.search(&cleared.iter().map(|(tombstone, _)| tombstone).collect::<Vec<_>>()).await?;
        if let Some((place, path)) = &search.suspect {
            cleared.truncate(*place);
            left = Some(format!("{path} on the object store, which holds erased rows or cannot be read"));
        }
        let clean = cleared.into_iter().map(|(tombstone, leftovers)| (tombstone, self.reports(&leftovers, &search)));
        Ok(Findings { clean: clean.collect(), left })
    }

    /// Files that were merged or rewritten long ago held the rows too, and a versioned bucket may still have those.
    async fn copies_left(&self, erasure: &Tombstone) -> Result<Option<String>, playhead_media::Error> {
        let in_use = self.files.files_begun_before(erasure).await?;
        let is_wanted = |path: &str| in_use.contains(path);
        let versions = self.vault.store.delete_old_versions(&erasure.project_id.to_string(), is_wanted).await?;
        Ok((versions > 0).then(|| format!("old versions that were still in the bucket: {versions}")))
    }

    async fn first_left(&self, leftovers: &Leftovers) -> Result<Option<String>, playhead_media::Error> {
        let Leftovers { rows, keys, files, blobs, exports, ref file_paths, ref blob_paths } = *leftovers;
        let counts = [
            (rows, "rows in the catalog"),
            (keys, "keys of frames in the log"),
            (files, "Parquet files that are to be rewritten or deleted, or that a writer has begun"),
            (blobs, "sealed files"),
            (exports, "bundles that are being stopped"),
        ];
        if let Some((count, what)) = counts.into_iter().find(|(count, _)| *count > 0) {
            // A bucket whose versions cannot be deleted holds up every sweep, and is then the reason to give.
            self.vault.store.check_deletes()?;
            return Ok(Some(format!("{what}: {count}")));
        }
        let traces = self.delete_traces(file_paths).await? + self.delete_traces(blob_paths).await?;
        Ok((traces > 0).then(|| format!("objects that were still on the store: {traces}")))
    }

    fn reports(&self, leftovers: &Leftovers, search: &Search) -> Vec<StoreReport> {
        let Leftovers { rows, keys, files, blobs, exports, ref file_paths, ref blob_paths } = *leftovers;
        let Search { files_listed, files_opened, .. } = search;
        let report = |store, found, checked: &str| StoreReport { store, found, checked: checked.into() };
        let catalog = match self.governance.is_embedded() {
            true => {
                "Its tables were read for the ids. SQLite's write-ahead log was emptied. Its main file was then checked for \
                 copies of rows in its unused space. If it had any, it was rebuilt, and the log emptied again."
            }
            false => "Its tables were read for the ids.",
        };
        let lake = format!(
            "Files that held the rows, each looked up and absent: {}. Files of the project listed: {files_listed}. \
             Of those, read for the ids because they are new or unknown: {files_opened}. The store has no old version of \
             a deleted file of the project.",
            file_paths.len()
        );
        vec![
            report("catalog", rows, catalog),
            report(
                "log",
                keys,
                "The catalog was read for the keys of the frames in every topic. Without one a frame cannot be opened.",
            ),
            report("lake", files, &lake),
            report(
                "media",
                blobs,
                &format!("Sealed files, each without its key, looked up and absent: {}.", blob_paths.len()),
            ),
            report(
                "exports",
                exports,
                "The leases of bundles were read. None of these threads is being prepared or sent.",
            ),
        ]
    }

    /// Gives the number that were there.
    async fn delete_traces(&self, paths: &[String]) -> Result<usize, playhead_media::Error> {
        let mut found = 0;
        for path in paths {
            if self.vault.store.has_trace_of(path).await? {
                self.vault.store.delete(path).await?;
                found += 1;
            }
        }
        Ok(found)
    }
}

/// Any other cause than a bucket's versions may name hosts and paths, and goes to the log.
fn reason_of(error: playhead_media::Error) -> String {
    match error {
        playhead_media::Error::Store(cause @ playhead_store::Error::Versions(_)) => cause.to_string(),
        error => ApiError::from(error).message,
    }
}
