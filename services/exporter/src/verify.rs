//! Checks an evidence folder against its checksums and its manifest.

use std::{
    collections::BTreeMap,
    fmt,
    fs::{self, File},
    io,
    path::Path,
};

use playhead_model::{json, named_enum};
use serde::{Deserialize, Serialize};

use crate::{
    checksums::{self, Summing},
    folder::MANIFEST,
};

named_enum! {
    pub enum Finding {
        Changed = "changed",
        Missing = "missing",
        Extra = "extra",
        Malformed = "malformed",
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub path: String,
    pub problem: Finding,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.problem, self.path.escape_debug())
    }
}

#[derive(Deserialize)]
struct Manifest {
    files: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    sha256: String,
}

pub fn verify_folder(root: &Path) -> io::Result<Vec<Problem>> {
    let mut found = sums_under(root)?;
    let mut problems = Vec::new();
    let mut report = |path: &str, problem| problems.push(Problem { path: path.into(), problem });
    let read = |path: &str, sum: Option<&Option<String>>| {
        sum.and_then(Option::as_ref).map(|_| fs::read(root.join(path))).transpose()
    };

    let Some(index) = read(checksums::FILE, found.remove(checksums::FILE).as_ref())? else {
        return Ok(vec![Problem { path: checksums::FILE.into(), problem: Finding::Missing }]);
    };
    let (listed, bad_lines) = checksums::parse(&String::from_utf8_lossy(&index));
    bad_lines.iter().for_each(|number| report(&format!("{}, line {number}", checksums::FILE), Finding::Malformed));

    // The manifest lists the files too, which shows a file that was removed together with its line.
    let manifest = read(MANIFEST, found.get(MANIFEST))?.map(|text| json::parse::<Manifest>(&text));
    let in_manifest = match manifest {
        Some(Ok(manifest)) => manifest.files,
        unusable => {
            if unusable.is_none() || listed.get(MANIFEST) == found.get(MANIFEST).and_then(Option::as_ref) {
                report(
                    MANIFEST,
                    if unusable.is_none() && !found.contains_key(MANIFEST) {
                        Finding::Missing
                    } else {
                        Finding::Malformed
                    },
                );
            }
            Vec::new()
        }
    };
    for (path, sum) in listed.iter().chain(in_manifest.iter().map(|entry| (&entry.path, &entry.sha256))) {
        match found.get(path) {
            None => report(path, Finding::Missing),
            Some(actual) if actual.as_ref() != Some(sum) => report(path, Finding::Changed),
            Some(_) => {}
        }
    }
    let is_in_manifest = |path: &String| {
        in_manifest.is_empty() || path == MANIFEST || in_manifest.iter().any(|entry| entry.path == *path)
    };
    found
        .keys()
        .filter(|path| !listed.contains_key(*path) || !is_in_manifest(path))
        .for_each(|path| report(path, Finding::Extra));
    problems.sort();
    problems.dedup();
    Ok(problems)
}

/// A link or a device has no sum, and is not opened.
fn sums_under(root: &Path) -> io::Result<BTreeMap<String, Option<String>>> {
    let (mut sums, mut folders) = (BTreeMap::new(), vec![(root.to_owned(), String::new())]);
    while let Some((folder, prefix)) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (name, kind) = (format!("{prefix}{}", entry.file_name().to_string_lossy()), entry.file_type()?);
            if kind.is_dir() {
                folders.push((entry.path(), name + "/"));
            } else {
                sums.insert(name, kind.is_file().then(|| sum_of(&entry.path())).transpose()?);
            }
        }
    }
    Ok(sums)
}

fn sum_of(path: &Path) -> io::Result<String> {
    let mut summing = Summing::new(io::sink());
    io::copy(&mut File::open(path)?, &mut summing)?;
    Ok(summing.finish().0)
}
