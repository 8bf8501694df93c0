//! Finds the words that changes to pages have joined, for the list of a file that is about to be written.
//!
//! It takes a recording's snapshots too, which may lie in another file. So compaction follows each page once, and later
//! merges and rewrites copy the words from list to list.

use std::collections::BTreeMap;

use arrow::{array::AsArray, datatypes::Int64Type};
use playhead_catalog::{FileIntent, FileRows, LakeTable, PageRows, StoredFile};
use playhead_insights::words::JoinedWords;
use playhead_model::{Json, RecordingId, limits::MIB};
use playhead_runtime::{Budget, compute};

use crate::{Lake, Result, read::SWAPS_FOLLOWED, schema};

/// Small recordings are read together, up to this size.
const GROUP_BYTES: usize = 8 * MIB;
/// The events, and the page that is made of them.
const COPIES: usize = 3;

/// Each recording's replay events, with their `seq`.
type Replays = BTreeMap<RecordingId, Vec<(i64, Json)>>;

/// Lets pages be followed, and counts the work.
pub(crate) struct Following<'a> {
    pub(crate) memory: &'a Budget,
    pub(crate) bytes: u64,
}

impl Lake {
    /// Of the rows that count in `inputs`. Without `following`, it only copies them from lists.
    /// `None` if they cannot all be known, and the new file then gets no list.
    pub(crate) async fn joined_words(
        &self,
        inputs: &[FileIntent],
        mut following: Option<&mut Following<'_>>,
    ) -> Result<Option<JoinedWords>> {
        let mut joined = JoinedWords::default();
        for input in inputs.iter().filter(|it| it.file.table == LakeTable::Replay && !it.rows.is_empty()) {
            match self.joined_in(&input.file, following.as_deref_mut()).await {
                Ok(Some(found)) => joined.append(found.only(input.rows.iter().map(|(attempt, _)| attempt.recording))),
                Ok(None) => return Ok(None),
                Err(error) if error.is_outage() => return Err(error),
                Err(error) => {
                    tracing::warn!(file = input.file.path, %error, "cannot list a file's words, so searches scan it");
                    return Ok(None);
                }
            }
        }
        Ok(Some(joined))
    }

    async fn joined_in(&self, file: &StoredFile, following: Option<&mut Following<'_>>) -> Result<Option<JoinedWords>> {
        let listed = self.read_word_list(file).await?.map(|list| list.joined);
        let (None, Some(following)) = (&listed, following) else { return Ok(listed) };
        let mut outcome = self.follow_pages(file, following).await;
        for _ in 0..SWAPS_FOLLOWED {
            if outcome.as_ref().is_err_and(|error| error.is_gone()) {
                outcome = self.follow_pages(file, following).await;
            }
        }
        outcome
    }

    async fn follow_pages(&self, file: &StoredFile, following: &mut Following<'_>) -> Result<Option<JoinedWords>> {
        let mut joined = JoinedWords::default();
        for (bytes, group) in groups(self.files.page_rows_in(file.id).await?) {
            let _memory = following.memory.reserve(COPIES * bytes).await;
            following.bytes += bytes as u64;
            let replays = self.replays(group).await?;
            let follow = move || {
                for (recording, mut events) in replays {
                    events.sort_by_key(|(seq, _)| *seq);
                    joined.add_recording(recording, events.iter().map(|(_, data)| data.as_str()));
                }
                joined
            };
            joined = compute(follow).await?;
            if joined.are_too_many() {
                return Ok(None);
            }
        }
        Ok(Some(joined))
    }

    async fn replays(&self, group: Vec<PageRows>) -> Result<Replays> {
        let mut by_file = BTreeMap::<_, (_, Vec<_>)>::new();
        for PageRows { recording, parts, .. } in group {
            for FileRows { file, rows } in parts {
                by_file.entry(file.id).or_insert((file, Vec::new())).1.push((rows, recording));
            }
        }
        let mut replays = Replays::new();
        for (file, mut parts) in by_file.into_values() {
            parts.sort_by_key(|(rows, _)| rows.start);
            let ranges: Vec<_> = parts.iter().map(|(rows, _)| rows.clone()).collect();
            let payloads = self.payloads(&file, ranges.iter().cloned().flatten().collect()).await?;
            let batches = self.decode(&file, &[schema::SEQ], ranges).await?;
            let seqs = batches.iter().flat_map(|batch| batch.column(0).as_primitive::<Int64Type>().values());
            let mut events = seqs.copied().zip(payloads);
            for (rows, recording) in parts {
                replays.entry(recording).or_default().extend(events.by_ref().take(rows.len()));
            }
        }
        Ok(replays)
    }
}

/// Each with its bytes.
fn groups(recordings: Vec<PageRows>) -> Vec<(usize, Vec<PageRows>)> {
    let mut groups = Vec::<(usize, Vec<_>)>::new();
    for one in recordings {
        match groups.last_mut() {
            Some((bytes, group)) if *bytes + one.payload_bytes <= GROUP_BYTES => {
                *bytes += one.payload_bytes;
                group.push(one);
            }
            _ => groups.push((one.payload_bytes, vec![one])),
        }
    }
    groups
}
