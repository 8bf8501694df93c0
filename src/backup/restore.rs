//! Puts a backup into a data folder, with the records of all that was erased and decided after it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use playhead_catalog::DECISIONS;
use playhead_exporter::TOMBSTONES;
use playhead_lake::Mark;
use playhead_model::Clock;

use super::manifest::{Entry, Manifest, names_in, records_in, sync};
use crate::server::data_folder::{CATALOG, DataFolder, LAKE, LOG, REPLACED, RESTORING, UNCONFIRMED, set_aside};
use crate::staged::Staged;

/// Nothing else is touched until all in here is checked.
const UNCHECKED: &str = "restoring.unchecked";

pub(crate) struct Restored {
    pub(crate) manifest: Manifest,
    pub(crate) later: Later,
    /// Where the folder's earlier content is now.
    pub(crate) replaced: Option<PathBuf>,
}

/// What the backup lacked.
#[derive(Default)]
pub(crate) struct Later {
    pub(crate) erasures: usize,
    /// Holds, revocations, periods, policies and rejections.
    pub(crate) decisions: usize,
    /// Whether that is all: they came from a data folder that recorded every decision to its end.
    pub(crate) is_whole: bool,
}

/// `later` are backups or data folders from after this backup.
pub(crate) async fn restore(backup: &Path, data: &Path, may_replace: bool, later: &[PathBuf]) -> Result<Restored> {
    let manifest = Manifest::read(backup)?;
    ensure!(manifest.files.iter().any(|it| it.path == CATALOG), "the backup has no catalog");
    let folder = DataFolder::hold(data).await?;
    ensure!(
        may_replace || [CATALOG, LAKE, RESTORING].iter().all(|name| !folder.path(name).exists()),
        "{} holds recordings; give --replace to move them aside",
        data.display()
    );
    let unchecked = folder.path(UNCHECKED);
    let checked = folder.path(RESTORING);
    remove_if_present(&unchecked)?;
    let later = gather(&manifest, backup, data, later, &unchecked).inspect_err(|_| {
        let _ = remove_if_present(&unchecked);
    })?;
    // A server does not start while this folder is there, so it stays from here to the end.
    fs::create_dir_all(&checked).and_then(|()| sync(data))?;
    let replaced = swap_in(&unchecked, data)?;
    fs::remove_dir(&unchecked).and_then(|()| fs::remove_dir(&checked)).and_then(|()| sync(data))?;
    Ok(Restored { manifest, later, replaced })
}

fn gather(manifest: &Manifest, backup: &Path, data: &Path, later: &[PathBuf], into: &Path) -> Result<Later> {
    for entry in &manifest.files {
        let copy = Entry::copy(&entry.path, &backup.join(&entry.path), into);
        let copy = copy.with_context(|| format!("cannot copy {}; nothing was restored", entry.path))?;
        ensure!(copy == *entry, "{} does not have its checksum; nothing was restored", entry.path);
    }
    let marks: Vec<_> = names_in(&into.join(LAKE))?.into_iter().filter(|name| name.starts_with(Mark::PREFIX)).collect();
    let is_of_this_catalog = |folder: &PathBuf| marks.iter().any(|mark| folder.join(LAKE).join(mark).exists());
    for folder in later {
        ensure!(is_of_this_catalog(folder), "{} is no backup or data folder of this catalog", folder.display());
    }
    let mut found = Later::default();
    // One that was set aside may be older than the backup, unless a restore was cut short just now.
    let was_cut_short = data.join(RESTORING).exists();
    let own = set_aside(data).into_iter().map(|it| (it, was_cut_short)).chain([(data.into(), true)]);
    let named = later.iter().map(|it| (it.clone(), Manifest::read(it).is_err()));
    for (folder, is_latest) in own.filter(|(it, _)| is_of_this_catalog(it)).chain(named) {
        let lake = folder.join(LAKE);
        let tombstones = records_in(&lake, TOMBSTONES)?;
        let decisions = records_in(&lake, DECISIONS)?;
        found.is_whole |= is_latest && !decisions.is_empty() && !folder.join(UNCONFIRMED).exists();
        for (paths, count) in [(tombstones, &mut found.erasures), (decisions, &mut found.decisions)] {
            for path in paths.iter().map(|path| format!("{LAKE}/{path}")).filter(|path| !into.join(path).exists()) {
                Entry::copy(&path, &folder.join(&path), into).with_context(|| format!("cannot copy {path}"))?;
                *count += 1;
            }
        }
    }
    if !found.is_whole {
        Staged::write_durably(&into.join(UNCONFIRMED), b"")?;
    }
    Ok(found)
}

/// Keys that the backup does not have stay in place.
fn swap_in(new: &Path, data: &Path) -> Result<Option<PathBuf>> {
    let incoming = names_in(new)?;
    let aside = data.join(format!("{REPLACED}{}", Clock::default().now().0));
    // SQLite would apply a write-ahead log that was left behind to the restored file.
    let is_replaced = |name: &String| incoming.contains(name) || name.starts_with(CATALOG) || name.starts_with(LOG);
    for name in names_in(data)?.into_iter().filter(is_replaced) {
        fs::create_dir_all(&aside).and_then(|()| fs::rename(data.join(&name), aside.join(&name)))?;
    }
    for name in &incoming {
        fs::rename(new.join(name), data.join(name))?;
    }
    sync(data)?;
    Ok(aside.exists().then_some(aside))
}

fn remove_if_present(folder: &Path) -> std::io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}
