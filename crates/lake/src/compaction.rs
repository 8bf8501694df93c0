//! Chooses which small files to merge, so that few remain and each row is written only a few times.
//!
//! Tight packing takes several times the work of a first write. So a busy process merges only the smallest files, packs
//! them quickly, and leaves them small enough to be merged again when it has time.

use std::{collections::BTreeMap, time::Duration};

use playhead_catalog::{FileIntent, LakeTable, SmallFile};
use playhead_insights::words::JoinedWords;
use playhead_model::{
    Timestamp,
    limits::{KIB, MIB},
};
use playhead_runtime::{Budget, is_busy};

use crate::{
    Lake, Result,
    joins::Following,
    packing::{Packing, largest_page_bytes},
    schema,
    write::folder_of,
};

/// An erasure rewrites each file that holds its recording, so files stay moderate. Half of either size is not small.
const FILE_BYTES: u64 = 16 * MIB as u64;
const FILE_RECORDINGS: usize = 2000;
/// Snapshots shrink a hundredfold, so their files are bounded by what they decompress to.
const SNAPSHOT_BYTES: u64 = 4 * FILE_BYTES;
const MOST_INPUTS: usize = 16;
/// The Parquet reader has a decompressor and a page for each column of each input, and diagnostics have many columns.
const MOST_OPEN_COLUMNS: usize = 360;
const COLUMN_BYTES: usize = 128 * KIB;
const FEWEST_INPUTS: usize = 8;
/// Each merge makes a row's file this many times larger.
const GROWTH: u64 = 4;
/// A folder without a new file for so many rounds has its small files merged, however few or unequal.
const QUIET_ROUNDS: u32 = 15;
const LONGEST_QUIET: Duration = Duration::from_mins(15);
/// The inputs, the output, and the output's pages before they are joined.
const COPIES: u64 = 3;
/// A quick merge makes at most this part of a full file.
const QUICK_PART: usize = 32;
/// So much is packed tightly between two looks at how busy the process is.
const BYTES_PER_LOOK: u64 = 32 * MIB as u64;

impl Lake {
    /// Merges small files, and only the tiny ones while the process is busy. Any number of processes may do it at once.
    pub async fn compact(&self, interval: Duration, memory: &Budget) -> Result<()> {
        let quiet_since = self.clock.now().before(LONGEST_QUIET.min(interval * QUIET_ROUNDS));
        if !self.compact_with(Packing::Tight, quiet_since, memory).await? {
            self.compact_with(Packing::Quick, quiet_since, memory).await?;
        }
        Ok(())
    }

    /// False if it has given way to other work.
    async fn compact_with(&self, packing: Packing, quiet_since: Timestamp, memory: &Budget) -> Result<bool> {
        let (mut files_before, mut since_look) = (usize::MAX, 0);
        loop {
            let mut small = self
                .files
                .small_files(schema::VERSION, FILE_BYTES / 2, FILE_RECORDINGS / 2, SNAPSHOT_BYTES / 2)
                .await?;
            small.retain(|it| !self.unreadable.contains_key(&it.file.id));
            let merges = plan(&small, quiet_since, packing);
            // Under steady uploads the rest waits, and makes larger merges.
            if merges.is_empty() || small.len() >= files_before {
                return Ok(true);
            }
            files_before = small.len();
            for files in merges {
                let plain_bytes = files.iter().map(|it| it.plain_bytes).sum::<u64>();
                since_look += plain_bytes;
                if packing == Packing::Tight && since_look >= BYTES_PER_LOOK {
                    if is_busy().await {
                        return Ok(false);
                    }
                    since_look = 0;
                }
                let mut following = Following { memory, bytes: 0 };
                let joined = match packing {
                    Packing::Tight => self.joined_words(&self.live(&files).await?, Some(&mut following)).await?,
                    Packing::Quick => None,
                };
                since_look += following.bytes;
                let _memory = memory.reserve(memory_for(&files) + packing.working_bytes(plain_bytes as usize)).await;
                self.merge_readable(&files, packing, joined).await?;
            }
        }
    }

    async fn live(&self, files: &[&SmallFile]) -> Result<Vec<FileIntent>> {
        Ok(self.files.live_files(files.iter().map(|it| it.file.id)).await?)
    }

    /// A damaged file is left out from then on, so that it does not hold up its neighbours.
    async fn merge_readable(&self, files: &[&SmallFile], packing: Packing, joined: Option<JoinedWords>) -> Result<()> {
        let inputs = self.live(files).await?;
        if inputs.len() < 2 {
            return Ok(());
        }
        match self.merge(&inputs, packing, joined).await {
            Err(error) if !error.is_outage() => {
                for input in self.live(files).await? {
                    if let Some(error) = self.check_readable(&input).await.err().filter(|error| !error.is_outage()) {
                        tracing::warn!(file = input.file.path, %error, "cannot merge a file; see `playhead reindex`");
                        self.unreadable.insert(input.file.id, ());
                    }
                }
                Ok(())
            }
            outcome => outcome,
        }
    }
}

fn plan(small: &[SmallFile], quiet_since: Timestamp, packing: Packing) -> Vec<Vec<&SmallFile>> {
    let part = if packing == Packing::Tight { 1 } else { QUICK_PART };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for file in small.iter().filter(|it| is_below(&[it], 2 * part)) {
        groups.entry((folder_of(&file.file), file.file.table)).or_default().push(file);
    }
    let mut merges = Vec::new();
    for mut files in groups.into_values() {
        let is_quiet = files.iter().all(|it| it.created_at <= quiet_since);
        // Files of like size stay in the order of their times, which keeps each merged file's span short.
        files.sort_by_key(|it| (size(it).max(1).ilog(GROWTH * GROWTH), it.file.id));
        let mut rest = &files[..];
        while !rest.is_empty() {
            let most_inputs = (MOST_OPEN_COLUMNS / columns_of(rest[0])).clamp(FEWEST_INPUTS, MOST_INPUTS);
            let mut runs = (2..=rest.len().min(most_inputs)).rev().map(|length| &rest[..length]);
            let run = runs.find(|run| is_below(run, part) && (is_quiet || is_worth_merging(run, part)));
            merges.extend(run.map(<[_]>::to_vec));
            rest = &rest[run.map_or(1, <[_]>::len)..];
        }
    }
    merges
}

fn is_worth_merging(run: &[&SmallFile], part: usize) -> bool {
    let largest = run.iter().map(|it| size(it)).max().unwrap_or_default();
    !is_below(run, 2 * part) || run.len() >= FEWEST_INPUTS && largest * GROWTH <= bytes_of(run)
}

/// Whether the files together have less than such a part of a full file's sizes.
fn is_below(run: &[&SmallFile], part: usize) -> bool {
    bytes_of(run) < FILE_BYTES / part as u64
        && run.iter().map(|it| it.recordings).sum::<usize>() < FILE_RECORDINGS / part
}

fn bytes_of(files: &[&SmallFile]) -> u64 {
    files.iter().map(|it| size(it)).sum()
}

/// On the scale of [`FILE_BYTES`].
fn size(small: &SmallFile) -> u64 {
    match small.file.table {
        LakeTable::Snapshots => small.file.bytes.max(small.plain_bytes / (SNAPSHOT_BYTES / FILE_BYTES)),
        LakeTable::Diagnostics | LakeTable::Replay => small.file.bytes,
    }
}

fn columns_of(small: &SmallFile) -> usize {
    schema::of(small.file.table, small.file.schema_version).fields().len()
}

/// Each input has a page of payloads open.
fn memory_for(files: &[&SmallFile]) -> usize {
    let page = |it: &SmallFile| largest_page_bytes(it.file.table).min(it.plain_bytes as usize);
    files.iter().map(|it| (COPIES * it.file.bytes) as usize + page(it) + COLUMN_BYTES * columns_of(it)).sum()
}

#[cfg(test)]
mod tests {
    use playhead_catalog::StoredFile;

    use super::*;
    use crate::write::new_file;

    fn file(folder: &str, bytes: u64) -> SmallFile {
        let file = StoredFile { bytes, ..new_file(folder, LakeTable::Replay, schema::VERSION) };
        SmallFile { file, plain_bytes: 20 * bytes, recordings: 0, created_at: Timestamp(1) }
    }

    #[test]
    fn under_steady_uploads_files_stay_few_and_rows_are_rewritten_a_few_times() {
        let mut small = Vec::new();
        let mut uploaded = 0;
        let mut rewritten = 0;
        let mut most = 0;
        for index in 0..5000 {
            small.push(file("a", 5000 + index % 7 * 4000));
            uploaded += small[small.len() - 1].file.bytes;
            let before = small.clone();
            for merge in plan(&before, Timestamp(0), Packing::Tight) {
                assert!(bytes_of(&merge) < FILE_BYTES);
                rewritten += bytes_of(&merge);
                small.retain(|it| merge.iter().all(|input| input.file.id != it.file.id));
                small.extend(Some(file("a", bytes_of(&merge))).filter(|it| it.file.bytes < FILE_BYTES / 2));
            }
            most = most.max(small.len());
        }
        assert!(most <= 40 && rewritten <= 5 * uploaded, "{most} files, {rewritten} of {uploaded}");
    }

    #[test]
    fn files_of_snapshots_are_merged_up_to_what_they_decompress_to() {
        let snapshots = |_| {
            let file = StoredFile { bytes: 50_000, ..new_file("a", LakeTable::Snapshots, schema::VERSION) };
            SmallFile { file, plain_bytes: 20 * MIB as u64, recordings: 0, created_at: Timestamp(1) }
        };
        let small: Vec<_> = (0..6).map(snapshots).collect();
        assert_eq!(plan(&small, Timestamp(0), Packing::Tight).iter().map(Vec::len).collect::<Vec<_>>(), [3, 3]);
    }

    #[test]
    fn quick_merges_take_only_the_smallest_files_and_leave_files_that_a_tight_one_takes() {
        let sizes = [300_000; 4].into_iter().chain([50_000; 20]);
        let small: Vec<_> = sizes.map(|bytes| file("a", bytes)).collect();
        let merged: Vec<_> = plan(&small, Timestamp(0), Packing::Quick).iter().map(|it| bytes_of(it)).collect();
        assert_eq!(merged, [500_000, 500_000]);
        let left: Vec<_> = merged.into_iter().map(|bytes| file("a", bytes)).collect();
        assert_eq!(plan(&left, Timestamp(1), Packing::Tight).iter().map(Vec::len).collect::<Vec<_>>(), [2]);
    }

    #[test]
    fn a_merge_of_many_wide_files_fits_a_small_part_of_the_memory() {
        let diagnostics = |_| {
            let file = StoredFile { bytes: 100_000, ..new_file("a", LakeTable::Diagnostics, schema::VERSION) };
            SmallFile { file, plain_bytes: 2 * MIB as u64, recordings: 0, created_at: Timestamp(1) }
        };
        let small: Vec<_> = (0..100).map(diagnostics).collect();
        let merges = plan(&small, Timestamp(0), Packing::Tight);
        assert!(merges.len() >= 8 && merges.iter().all(|merge| memory_for(merge) < 64 * MIB));
    }

    #[test]
    fn a_quiet_folder_is_merged_whole_and_never_with_another() {
        let small = [file("a", 10), file("b", 10), file("a", 900_000)];
        assert!(plan(&small, Timestamp(0), Packing::Tight).is_empty());
        assert_eq!(
            plan(&small, Timestamp(1), Packing::Tight).iter().map(|merge| bytes_of(merge)).collect::<Vec<_>>(),
            [900_010]
        );
    }
}
