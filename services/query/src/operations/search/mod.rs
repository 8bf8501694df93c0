//! Walks the catalog's recordings, newest first, and asks the lake about a group of them at a time. So the first page
//! of a common match costs the same in a store of any size. A rare text is traced from the files instead.

mod conditions;
mod text;

use std::{collections::BTreeMap, time::Duration};

use async_trait::async_trait;
use playhead_catalog::{Criteria, Listing, RecordingRow};
use playhead_contract::operations::{
    RecordingsSearch,
    recordings::{DEFAULT_PAGE, Summary},
    search::{Found, Hit, Search},
};
use playhead_gateway::{Caller, Handler, Present, Result};
use playhead_model::RecordingId;
use tokio::time::Instant;

use super::QueryService;

const SMALLEST_GROUP: usize = 100;
const LARGEST_GROUP: usize = 2000;
/// Reading a file's list of words costs as much as passing so many recordings. So all lists are read only once the walk
/// has cost as much as they would.
const RECORDINGS_PER_LIST: usize = 4;
const MOST_FILES_SIFTED: usize = 4000;
/// After this, a page is given as it is.
const PATIENCE: Duration = Duration::from_secs(10);

/// The recordings that pass a test, each with where it does if that has a moment or words.
type Hits = BTreeMap<RecordingId, Option<Hit>>;
type Candidate = (RecordingRow, Option<Hit>);

#[async_trait]
impl Handler<RecordingsSearch> for QueryService {
    async fn handle(&self, caller: &Caller, input: Search) -> Result<Found> {
        let projects = self.projects.narrow(caller.projects(), input.project_id).await?;
        let permitted: Vec<_> = self.projects.list(&projects).await?.iter().map(|project| project.id).collect();
        let subject = self.projects.subject_in(&projects, input.subject_id.as_deref()).await?;
        let mut criteria =
            Criteria { subject, state: input.state, started_from: input.from, started_before: input.to, sieve: None };
        caller.note_projects_read::<RecordingsSearch>(permitted).await?;

        let limit = input.limit.unwrap_or(DEFAULT_PAGE);
        let tests = conditions::tests(&input)?;
        let mut listing = Listing { projects, thread: None, after: input.after, limit: SMALLEST_GROUP.max(limit + 1) };
        let mut found = Vec::<Candidate>::new();
        let (sifting_ends, deadline) = (Instant::now() + PATIENCE / 2, Instant::now() + PATIENCE);
        let (mut unsifted, mut walked) = (input.text.as_deref(), 0);
        loop {
            walked += listing.limit;
            let most_files = MOST_FILES_SIFTED.min(walked / RECORDINGS_PER_LIST);
            if let Some(text) = unsifted
                && let Some(files) = self.lake.files_without(text, &listing.projects, most_files, sifting_ends).await?
            {
                (criteria.sieve, unsifted) = (self.sieve(caller, &listing.projects, text, files).await?, None);
            }
            let rows = self.recordings.list(&listing, &criteria).await?;
            listing.after = rows.get(listing.limit - 1).map(|last| last.id);
            let mut group: Vec<_> =
                rows.into_iter().filter(|row| fits_outline(row, &input)).map(|row| (row, None)).collect();
            for test in &tests {
                let mut passed = self.matching(caller, group.iter().map(|(row, _)| row.id).collect(), test).await?;
                group.retain_mut(|(row, hit)| passed.remove(&row.id).map(|new| *hit = new.or(hit.take())).is_some());
            }
            if let Some(text) = input.text.as_ref().filter(|_| !group.is_empty()) {
                let stopped_after =
                    self.keep_with_text(caller, &mut group, text, (limit - found.len(), deadline)).await?;
                listing.after = stopped_after.or(listing.after);
            }
            found.extend(group);
            if found.len() >= limit || listing.after.is_none() || Instant::now() >= deadline {
                let next_after = if found.len() > limit { Some(found[limit - 1].0.id) } else { listing.after };
                let items = found.into_iter().take(limit).map(|(row, hit)| Summary { hit, ..row.present() });
                return Ok(Found { items: items.collect(), next_after });
            }
            listing.limit = LARGEST_GROUP.min(listing.limit * 4);
        }
    }
}

fn fits_outline(row: &RecordingRow, search: &Search) -> bool {
    let mut tags = search.tags.iter().flat_map(|tags| &tags.0);
    let is_in_time = |start| search.from.is_none_or(|from| start >= from) && search.to.is_none_or(|to| start < to);
    tags.all(|(name, value)| row.outline.tags.0.get(name) == Some(value)) && row.outline.start().is_ok_and(is_in_time)
}
