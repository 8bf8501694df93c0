//! A folder that knows what has been synced, so that it can lose the rest.
//!
//! The real files stand for the kernel's cache. A file's content is durable once the file is synced, and its name once
//! its folder is.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs::{self, File},
    os::{
        fd::AsRawFd,
        unix::fs::{FileExt, MetadataExt},
    },
    path::{Path, PathBuf},
};

use rand::{Rng, rngs::StdRng};

const BLOCK_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(crate) enum Call {
    Write(usize),
    Truncate,
    Sync,
    Rename,
    Unlink,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outage {
    /// It strikes the paths that have this in them.
    pub(crate) part: &'static str,
    pub(crate) errno: i32,
    /// Of each call.
    pub(crate) chance: f64,
}

type Inode = u64;
type Names = BTreeMap<OsString, Inode>;

pub(crate) struct Disk {
    root: PathBuf,
    /// Holding a file open keeps its content, and its number, when it loses its name.
    known: BTreeMap<Inode, File>,
    synced_files: BTreeMap<Inode, Vec<u8>>,
    synced_folders: BTreeMap<Inode, Names>,
    pub(crate) outage: Option<Outage>,
    /// The process dies at the call at which this is zero. A dead one changes nothing more.
    calls_left: Option<u32>,
    is_dead: bool,
    pub(crate) failed_calls: usize,
}

enum Entry {
    File(Vec<u8>),
    Folder(BTreeMap<OsString, Entry>),
}

impl Disk {
    pub(crate) fn new(root: &Path) -> Self {
        let (known, synced_files, synced_folders) = Default::default();
        let root = root.into();
        Self {
            root,
            known,
            synced_files,
            synced_folders,
            outage: None,
            calls_left: None,
            is_dead: false,
            failed_calls: 0,
        }
    }

    /// The same in each run. `None` for what is not on this disk.
    pub(crate) fn name_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let name = path.strip_prefix(&self.root).ok()?;
        Some(if is_unnamed(path) { Path::new("") } else { name })
    }

    pub(crate) fn call(&mut self, call: Call, path: &Path, random: &mut StdRng) -> Result<(), i32> {
        self.is_dead |= self.calls_left == Some(0);
        self.calls_left = self.calls_left.map(|left| left.saturating_sub(1));
        if self.is_dead {
            return Err(libc::EIO);
        }
        if let Some(Outage { part, errno, chance }) = self.outage
            && self.name_of(path).is_some_and(|name| name.to_string_lossy().contains(part))
            && (errno != libc::ENOSPC || matches!(call, Call::Write(_)))
            && random.random_bool(chance)
        {
            self.failed_calls += 1;
            return Err(errno);
        }
        if call == Call::Sync && !is_unnamed(path) {
            self.sync(path);
        }
        Ok(())
    }

    pub(crate) fn kill_process_after(&mut self, calls: u32) {
        self.calls_left = Some(calls);
    }

    pub(crate) fn kill_process(&mut self) {
        self.is_dead = true;
    }

    pub(crate) fn is_process_dead(&self) -> bool {
        self.is_dead
    }

    pub(crate) fn start_process(&mut self) {
        (self.is_dead, self.calls_left, self.outage) = (false, None, None);
    }

    /// Of what was not synced, each name and each block may have reached the disk or not.
    pub(crate) fn cut_power(&mut self, random: &mut StdRng) {
        let root = self.root.clone();
        let inode = self.inode_of(&root);
        let left = self.what_is_left(inode, random);
        (self.known, self.synced_files, self.synced_folders) = Default::default();
        fs::remove_dir_all(&root).unwrap();
        self.restore(&root, left);
    }

    fn sync(&mut self, path: &Path) {
        let inode = self.inode_of(path);
        if path.is_dir() {
            let names = self.names_in(inode);
            self.synced_folders.insert(inode, names);
        } else {
            self.synced_files.insert(inode, content_of(&self.known[&inode]));
        }
    }

    fn inode_of(&mut self, path: &Path) -> Inode {
        let inode = fs::metadata(path).unwrap().ino();
        self.known.entry(inode).or_insert_with(|| File::open(path).unwrap());
        inode
    }

    fn names_in(&mut self, folder: Inode) -> Names {
        let entries = fs::read_dir(format!("/proc/self/fd/{}", self.known[&folder].as_raw_fd())).unwrap();
        entries.map(|entry| entry.unwrap()).map(|entry| (entry.file_name(), self.inode_of(&entry.path()))).collect()
    }

    fn what_is_left(&mut self, inode: Inode, random: &mut StdRng) -> Entry {
        let luck = [0.0, 0.0, 0.5, 1.0][random.random_range(0..4)];
        if !self.known[&inode].metadata().unwrap().is_dir() {
            let (cached, synced) = (content_of(&self.known[&inode]), self.synced_files.get(&inode));
            return Entry::File(mix(synced.map_or(&[], Vec::as_slice), &cached, luck, random));
        }
        let (cached, synced) = (self.names_in(inode), self.synced_folders.get(&inode).cloned().unwrap_or_default());
        let mut entries = BTreeMap::new();
        for name in cached.keys().chain(synced.keys()).collect::<BTreeSet<_>>() {
            if let Some(inode) = if random.random_bool(luck) { cached.get(name) } else { synced.get(name) } {
                entries.insert(name.clone(), self.what_is_left(*inode, random));
            }
        }
        Entry::Folder(entries)
    }

    fn restore(&mut self, path: &Path, entry: Entry) {
        match entry {
            Entry::File(content) => fs::write(path, content).unwrap(),
            Entry::Folder(entries) => {
                fs::create_dir(path).unwrap();
                entries.into_iter().for_each(|(name, entry)| self.restore(&path.join(name), entry));
            }
        }
        self.sync(path);
    }
}

fn is_unnamed(path: &Path) -> bool {
    path.to_string_lossy().ends_with(" (deleted)")
}

fn content_of(file: &File) -> Vec<u8> {
    let mut content = vec![0; file.metadata().unwrap().len() as usize];
    file.read_exact_at(&mut content, 0).unwrap();
    content
}

fn mix(synced: &[u8], cached: &[u8], luck: f64, random: &mut StdRng) -> Vec<u8> {
    let mut left = synced.to_vec();
    if random.random_bool(luck) {
        left.resize(cached.len(), 0);
    }
    for (old, new) in left.chunks_mut(BLOCK_BYTES).zip(cached.chunks(BLOCK_BYTES)) {
        if random.random_bool(luck) {
            let length = old.len().min(new.len());
            old[..length].copy_from_slice(&new[..length]);
        }
    }
    left
}
