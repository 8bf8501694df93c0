//! `backup.json`: the files of a backup, with their sums.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Read, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Component, Path},
};

use anyhow::{Context, Result, anyhow, ensure};
use playhead_model::{Timestamp, json};
use ring::digest;
use serde::{Deserialize, Serialize};

use crate::{input, staged::Staged};

const NAME: &str = "backup.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Manifest {
    schema_version: u32,
    pub(crate) created_at: Timestamp,
    pub(crate) files: Vec<Entry>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Within the backup, and within the data folder.
    pub(super) path: String,
    pub(crate) bytes: u64,
    sha256: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Versioned {
    schema_version: u32,
}

impl Manifest {
    pub(super) fn write(folder: &Path, created_at: Timestamp, files: Vec<Entry>) -> Result<Self> {
        let manifest = Self { schema_version: FORMAT_VERSION, created_at, files };
        Staged::write_durably(&folder.join(NAME), &serde_json::to_vec_pretty(&manifest)?).map(|()| manifest)
    }

    pub(super) fn read(folder: &Path) -> Result<Self> {
        let text = input::text(&folder.join(NAME)).with_context(|| format!("{} is no backup", folder.display()))?;
        let damaged = |error| anyhow!("{NAME} is damaged: {error}");
        let version = json::parse::<Versioned>(text.as_bytes()).map_err(damaged)?.schema_version;
        ensure!(version <= FORMAT_VERSION, "the backup has format {version}, which needs a newer version of Playhead");
        let manifest: Self = json::parse(text.as_bytes()).map_err(damaged)?;
        let is_inside = |it: &Entry| Path::new(&it.path).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(manifest.files.iter().all(is_inside), "{NAME} names a file outside the backup");
        Ok(manifest)
    }
}

impl Entry {
    /// The copy is durable, and only its owner can read it.
    pub(super) fn copy(path: &str, from: &Path, into: &Path) -> io::Result<Self> {
        let source = File::open(from)?;
        let target = into.join(path);
        let folder = target.parent().unwrap_or(into);
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let mut copy = File::options().write(true).create_new(true).mode(0o600).open(&target)?;
        let entry = Self::of(path, source, &mut copy)?;
        target.ancestors().take_while(|it| it.starts_with(into)).try_for_each(sync).map(|()| entry)
    }

    /// For a file that was written in its place.
    pub(super) fn in_place(path: &str, folder: &Path) -> io::Result<Self> {
        sync(&folder.join(path))?;
        Self::of(path, File::open(folder.join(path))?, &mut io::sink())
    }

    fn of(path: &str, mut source: File, copy: &mut impl Write) -> io::Result<Self> {
        let (mut sum, mut bytes, mut buffer) = (digest::Context::new(&digest::SHA256), 0, vec![0; 1 << 18]);
        while let length @ 1.. = source.read(&mut buffer)? {
            sum.update(&buffer[..length]);
            copy.write_all(&buffer[..length])?;
            bytes += length as u64;
        }
        Ok(Self { path: path.into(), bytes, sha256: hex::encode(sum.finish()) })
    }
}

pub(super) fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// A folder that is missing has none.
pub(super) fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect(),
    }
}

/// The paths, within a lake, of its tombstones or its decisions.
pub(super) fn records_in(lake: &Path, folder: &str) -> io::Result<Vec<String>> {
    let names = names_in(&lake.join(folder))?.into_iter().filter(|name| name.ends_with(".json"));
    Ok(names.map(|name| format!("{folder}/{name}")).collect())
}
