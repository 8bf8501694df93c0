//! Looks in the store itself for erased recordings, where the catalog might be wrong.

use std::collections::HashMap;

use arrow::array::AsArray;
use playhead_catalog::{LakeTable, StoredFile, Tombstone};
use playhead_model::FileId;

use crate::{Error, Lake, Result, schema};

#[derive(Debug, Default)]
pub struct Search {
    pub files_listed: usize,
    pub files_opened: usize,
    /// The first of the erasures that has a recording in a file, or of which a file cannot be read to tell; and the path.
    pub suspect: Option<(usize, String)>,
}

impl Lake {
    /// `erasures` are of one project, oldest first. It lists the project's files, and opens each that the catalog does
    /// not know or that was written since the first. They share the search, or a backlog would grow faster than it goes.
    pub async fn search(&self, erasures: &[&Tombstone]) -> Result<Search> {
        // In reverse, so that the first erasure of a recording wins.
        let places = erasures.iter().enumerate().rev();
        let ids: HashMap<_, _> =
            places.flat_map(|(place, it)| it.erased.recordings.iter().map(move |id| (id.to_string(), place))).collect();
        let Some(&first) = ids.values().min() else { return Ok(Search::default()) };
        let listed = self.store.list(&erasures[first].project_id.to_string()).await?;
        let known = self.files.files_begun_before(erasures[first]).await?;
        let mut search = Search { files_listed: listed.len(), ..Search::default() };
        for (path, bytes) in listed.into_iter().filter(|(path, _)| !known.contains(path) && path.contains(".parquet")) {
            let file = StoredFile {
                id: FileId::generate(),
                table: LakeTable::Replay,
                path,
                schema_version: schema::VERSION,
                bytes,
            };
            let outcome = self.least_held(&file, &ids).await;
            self.footers.invalidate(&file.id);
            search.files_opened += 1;
            let place = match outcome {
                Ok(place) => place,
                // Parquet's reader reports a file that is swept meanwhile as one that is broken.
                Err(Error::Parquet(_) | Error::RowsMissing) => self.store.size(&file.path).await?.map(|_| first),
                Err(error) if error.is_gone() => None,
                Err(error) => return Err(error),
            };
            search.suspect = search.suspect.into_iter().chain(place.map(|place| (place, file.path))).min();
            if place == Some(first) {
                break;
            }
        }
        Ok(search)
    }

    async fn least_held(&self, file: &StoredFile, ids: &HashMap<String, usize>) -> Result<Option<usize>> {
        let all_rows = 0..self.open_file(file).await?.row_count();
        let batches = self.decode(file, &["recording_id"], vec![all_rows]).await?;
        let held = batches.iter().flat_map(|batch| batch.column(0).as_string_view().iter().flatten());
        Ok(held.filter_map(|id| ids.get(id).copied()).min())
    }
}
