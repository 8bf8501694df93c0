//! Finds what a release takes among the files of a build, and the address of each.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use percent_encoding::percent_decode_str;
use playhead_contract::operations::{Base64, releases::asset_type};
use playhead_formats::text;
use playhead_model::Invalid;
use url::Url;
use walkdir::{DirEntry, WalkDir};

use crate::input;

const SCRIPT_ENDINGS: [&str; 3] = [".js", ".mjs", ".cjs"];

pub(super) struct BuildFile {
    pub(super) path: PathBuf,
    /// For a source map, that of its script.
    pub(super) url: Url,
    pub(super) content: Content,
}

pub(super) enum Content {
    Asset,
    Map {
        debug_id: Option<String>,
    },
    /// The file is a script that ends in its map.
    InlineMap {
        debug_id: Option<String>,
    },
}

/// In the order of their paths. It follows no link and enters no hidden folder, so nothing from outside the build is sent.
pub(super) fn files_in(folder: &Path, prefix: &Url) -> Result<Vec<BuildFile>> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown);
    let entries: Vec<_> = entries.collect::<Result<_, _>>().map_err(|error| anyhow!("{error}"))?;
    let paths: BTreeSet<_> =
        entries.into_iter().filter(|it| it.file_type().is_file()).map(DirEntry::into_path).collect();
    let mut files = Vec::new();
    for path in &paths {
        let (name, url) = (path.to_string_lossy(), address_of(path.strip_prefix(folder)?, prefix));
        let is_script = |name: &str| SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending));
        if asset_type(url.as_str()).is_some() {
            files.push(BuildFile { path: path.clone(), url, content: Content::Asset });
        } else if is_script(&name) {
            files.extend(map_of(path, url, &paths)?);
        } else if name
            .strip_suffix(".map")
            .is_some_and(|script| is_script(script) && !paths.contains(Path::new(script)))
        {
            // Some builds keep their maps apart from their scripts.
            let url = address_of(&path.strip_prefix(folder)?.with_extension(""), prefix);
            files.push(BuildFile { path: path.clone(), url, content: Content::Map { debug_id: None } });
        }
    }
    Ok(files)
}

impl BuildFile {
    pub(super) fn read(&self, limit: usize) -> Result<Bytes> {
        if matches!(self.content, Content::InlineMap { .. }) {
            let mut map = Base64::from(comment(&script_text(&self.path)?, "sourceMappingURL").unwrap_or_default());
            return map.take().context("its inline source map is not base64");
        }
        if fs::metadata(&self.path)?.len() > limit as u64 {
            return Err(Invalid::too_large("the file", limit).into());
        }
        input::bytes(&self.path)
    }
}

/// The one that the script names, or else the one beside it. `None` if the build has neither.
fn map_of(script: &Path, url: Url, paths: &BTreeSet<PathBuf>) -> Result<Option<BuildFile>> {
    let code = script_text(script)?;
    let (named, debug_id) = (comment(&code, "sourceMappingURL"), comment(&code, "debugId"));
    if named.as_ref().is_some_and(|it| it.starts_with("data:")) {
        return Ok(Some(BuildFile { path: script.into(), url, content: Content::InlineMap { debug_id } }));
    }
    let is_named = |path: &&PathBuf| {
        let relative =
            named.as_deref().and_then(|it| it.split('?').next()).map(|it| percent_decode_str(it).decode_utf8_lossy());
        relative.is_some_and(|it| {
            path.file_name() == Path::new(&*it).file_name() && is_same_file(path, &script.with_file_name(&*it))
        })
    };
    let path = paths.iter().find(is_named).or_else(|| paths.get(&script.with_added_extension("map")));
    Ok(path.map(|path| BuildFile { path: path.clone(), url, content: Content::Map { debug_id } }))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().ok().is_some_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

fn script_text(path: &Path) -> Result<String> {
    Ok(text::decode_lossily(&input::bytes(path)?))
}

/// The value of a line `//# name=value` among the comments that end the script.
fn comment(code: &str, name: &str) -> Option<String> {
    let mut last_lines = code.lines().rev().map(str::trim).take_while(|line| line.is_empty() || line.starts_with("//"));
    last_lines.find_map(|line| line.strip_prefix("//# ")?.strip_prefix(name)?.strip_prefix('=')).map(String::from)
}

fn address_of(relative: &Path, prefix: &Url) -> Url {
    let mut url = prefix.clone();
    let parts = relative.iter().map(|part| part.to_string_lossy());
    url.path_segments_mut().expect("an http URL has a path").pop_if_empty().extend(parts);
    url
}
