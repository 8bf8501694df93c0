//! Tells from the files' lists of words where a text cannot be.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use futures::{StreamExt, stream};
use playhead_catalog::{LakeTable, StoredFile};
use playhead_insights::words::{WordList, may_have};
use playhead_model::{FileId, Projects, RecordingId, limits::MIB};
use playhead_runtime::compute_for_reader;
use tokio::time::{Instant, timeout_at};

use crate::{Lake, Result, write::folder_of};

const LISTS_AT_ONCE: usize = 8;
/// Of the lists that a look at one file goes through beside its own.
const MOST_BYTES_BESIDE: usize = 8 * MIB;
/// So much is looked through in about the time that handing it to another thread takes.
const INLINE_BYTES: usize = MIB / 8;
/// The catalog sorts the recordings that are left for each group of them that it lists.
const MOST_RECORDINGS_LEFT: usize = 20_000;

/// The recordings that may have a text.
#[derive(Default)]
pub struct Likely {
    pub in_diagnostics: BTreeSet<RecordingId>,
    pub on_pages: BTreeSet<RecordingId>,
    /// Of those on pages, the ones in which no change has joined one of its words from several nodes.
    pub never_joined: BTreeSet<RecordingId>,
}

impl Lake {
    pub async fn likely_to_have(&self, text: &str, recordings: &[RecordingId]) -> Result<Likely> {
        let mut by_files = BTreeMap::<Vec<_>, (Vec<_>, Vec<_>)>::new();
        for (recording, files) in self.files.files_of(recordings).await? {
            // A page is made of the events of two files.
            let (diagnostics, pages): (Vec<_>, Vec<_>) =
                files.into_iter().partition(|file| file.table == LakeTable::Diagnostics);
            for files in [diagnostics, pages].into_iter().filter(|files| !files.is_empty()) {
                let ids = files.iter().map(|file| file.id).collect();
                by_files.entry(ids).or_insert((files, Vec::new())).1.push(recording);
            }
        }
        let mut likely = Likely::default();
        for (files, recordings) in by_files.into_values() {
            if self.lists_without(text, &files, &[]).await.is_some() {
                continue;
            }
            if let Some(replay) = files.iter().find(|file| file.table == LakeTable::Replay)
                && let Some(list) = self.word_list(replay).await
            {
                likely.never_joined.extend(recordings.iter().filter(|id| !list.joined.may_have(**id, text)));
            }
            match files[0].table {
                LakeTable::Diagnostics => likely.in_diagnostics.extend(recordings),
                LakeTable::Replay | LakeTable::Snapshots => likely.on_pages.extend(recordings),
            }
        }
        Ok(likely)
    }

    /// A recording whose rows all lie in these files lacks the text. It gives none if the others hold many recordings,
    /// and `None` if the projects have more than `most` files. What it has not looked at by the deadline is left out.
    pub async fn files_without(
        &self,
        text: &str,
        projects: &Projects,
        most: usize,
        deadline: Instant,
    ) -> Result<Option<Vec<FileId>>> {
        let live = self.files.some_live_files(projects, most + 1).await?;
        if live.len() > most {
            return Ok(None);
        }
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        live.iter().for_each(|(file, _)| folders.entry(folder_of(file)).or_default().push(file));
        let mut without = BTreeSet::new();
        for files in folders.into_values() {
            let Ok(files) = timeout_at(deadline, self.of_folder_without(text, files)).await else { break };
            without.extend(files);
        }
        let left = live.iter().filter(|(file, _)| !without.contains(&file.id)).map(|(_, recordings)| recordings);
        Ok(Some(if left.sum::<usize>() > MOST_RECORDINGS_LEFT { Vec::new() } else { Vec::from_iter(without) }))
    }

    /// A recording's files share a folder. Its page may take some words from its replay's file, and the rest from any
    /// file of snapshots there.
    async fn of_folder_without(&self, text: &str, files: Vec<&StoredFile>) -> Vec<FileId> {
        let (snapshots, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| it.table == LakeTable::Snapshots);
        let (mut without, mut of_snapshots) = (Vec::new(), Vec::new());
        for file in snapshots {
            if bytes_of(&of_snapshots) < MOST_BYTES_BESIDE
                && let Some(list) = self.lists_without(text, std::slice::from_ref(file), &[]).await
            {
                without.push(file.id);
                of_snapshots.extend(list);
            }
        }
        let mut looks = Vec::new();
        for file in others {
            let beside = if file.table == LakeTable::Replay { &of_snapshots[..] } else { &[] };
            looks.push(
                async move { self.lists_without(text, std::slice::from_ref(file), beside).await.map(|_| file.id) },
            );
        }
        let outcomes: Vec<_> = stream::iter(looks).buffer_unordered(LISTS_AT_ONCE).collect().await;
        without.into_iter().chain(outcomes.into_iter().flatten()).collect()
    }

    /// The files' lists and those `beside`, if together they cannot have the text.
    async fn lists_without(
        &self,
        text: &str,
        files: &[StoredFile],
        beside: &[Arc<WordList>],
    ) -> Option<Vec<Arc<WordList>>> {
        let mut lists = beside.to_vec();
        for file in files {
            lists.push(self.word_list(file).await?);
        }
        let (is_long, text) = (bytes_of(&lists) > INLINE_BYTES, text.to_owned());
        let look = move || (!may_have(&lists, &text)).then_some(lists);
        if is_long { compute_for_reader(look).await.ok()? } else { look() }
    }
}

fn bytes_of(lists: &[Arc<WordList>]) -> usize {
    lists.iter().map(|list| list.bytes()).sum()
}
