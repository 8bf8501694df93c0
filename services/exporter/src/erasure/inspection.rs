//! Reads each store again for what an erasure names.

use playhead_api::Result;
use playhead_catalog::{Leftovers, Tombstone};
use playhead_lake::Search;
use serde::Serialize;

use super::Eraser;

pub(super) enum Finding {
    Clean(Vec<StoreReport>),
    /// What the erasure waits for.
    Left(String),
}

#[derive(Serialize)]
pub(super) struct StoreReport {
    store: &'static str,
    /// How much of what the erasure names was still there.
    found: usize,
    checked: String,
}

impl Eraser {
    pub(super) async fn inspect(&self, erasure: &Tombstone) -> Result<Finding> {
        let Leftovers { rows, keys, files, blobs, exports, file_paths, blob_paths } =
            self.catalog.leftovers(erasure.id).await?;
        let counts = [
            (rows, "rows in the catalog"),
            (keys, "keys of frames in the log"),
            (files, "Parquet files that are to be rewritten or deleted, or that a writer has begun"),
            (blobs, "sealed files"),
            (exports, "bundles that are being stopped"),
        ];
        if let Some((count, what)) = counts.into_iter().find(|(count, _)| *count > 0) {
            return Ok(Finding::Left(format!("{what}: {count}")));
        }
        let (old_files, old_blobs) = (self.delete_traces(&file_paths).await?, self.delete_traces(&blob_paths).await?);
        if old_files + old_blobs > 0 {
            return Ok(Finding::Left(format!("objects that were still on the store: {}", old_files + old_blobs)));
        }
        let Search { files_listed, files_opened, suspect } = self.lake.search(erasure).await?;
        if let Some(path) = suspect {
            return Ok(Finding::Left(format!("{path} on the object store, which holds erased rows or cannot be read")));
        }

        let report = |store, found, checked: &str| StoreReport { store, found, checked: checked.into() };
        let catalog = match self.catalog.is_embedded() {
            true => {
                "Its tables were read for the ids. SQLite's file was then rebuilt, and its write-ahead log emptied."
            }
            false => "Its tables were read for the ids.",
        };
        let lake = format!(
            "Files that held the rows, each looked up and absent: {}. Files of the project listed: {files_listed}. \
             Of those, read for the ids because they are new or unknown: {files_opened}.",
            file_paths.len()
        );
        Ok(Finding::Clean(vec![
            report("catalog", rows, catalog),
            report(
                "log",
                keys,
                "The catalog was read for the keys of the frames in both topics. Without one a frame cannot be opened.",
            ),
            report("lake", files + old_files, &lake),
            report(
                "media",
                blobs + old_blobs,
                &format!("Sealed files, each without its key, looked up and absent: {}.", blob_paths.len()),
            ),
            report(
                "exports",
                exports,
                "The leases of bundles were read. None of these threads is being prepared or sent.",
            ),
        ]))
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
