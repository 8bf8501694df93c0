//! Checks an evidence folder, a bundle or a receipt, with no server. The key is never taken from what is checked.

mod contents;

use std::{
    collections::BTreeSet,
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use contents::Contents;
use playhead_keys::is_signed_by;
use playhead_model::{json, limits::BUNDLE_BYTES, named_enum};
use serde::{Deserialize, Serialize};

use crate::{
    checksums::{self, MANIFEST, SIGNATURE},
    erasure::receipt,
};

const NEWEST_FORMAT: u32 = 1;

named_enum! {
    pub enum Finding {
        Changed = "changed",
        Missing = "missing",
        Extra = "extra",
        Malformed = "malformed",
        TooNew = "needs a newer version of Playhead",
        NotSigned = "not signed by this key",
    }
}

named_enum! {
    pub enum Signature {
        Valid = "valid",
        Invalid = "invalid",
        /// No key was given.
        Unchecked = "unchecked",
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub path: String,
    pub problem: Finding,
}

pub struct Verdict {
    pub problems: Vec<Problem>,
    pub signature: Signature,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.problem, self.path.escape_debug())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    #[serde(default)]
    schema_version: u32,
    files: Vec<Entry>,
    #[serde(default)]
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    sha256: String,
}

/// Tells which of the three `path` is by its content.
pub fn verify(path: &Path, key: Option<&[u8; 32]>) -> io::Result<Verdict> {
    if path.is_dir() {
        return Ok(check(Contents::of_folder(path)?, key));
    }
    let mut file = BufReader::new(File::open(path)?);
    if !is_json(file.fill_buf()?) {
        return Ok(check(Contents::of_bundle(file), key));
    }
    let mut text = Vec::new();
    file.take(BUNDLE_BYTES as u64).read_to_end(&mut text)?;
    let text = playhead_formats::text::decode(text.into(), None).map_err(io::Error::other)?;
    let (signed, signature) =
        receipt::split(&text).ok_or_else(|| io::Error::other("it is not an erasure's receipt, or it repeats a key"))?;
    let key =
        key.ok_or_else(|| io::Error::other("a receipt has only its signature to check, which needs --public-key"))?;
    let signature = check_signature(key, &signed, &signature);
    let problem =
        (signature == Signature::Invalid).then(|| Problem { path: "the receipt".into(), problem: Finding::NotSigned });
    Ok(Verdict { problems: problem.into_iter().collect(), signature })
}

/// What the bundle's manifest says that it lacks.
pub fn bundle_warnings(path: &Path) -> io::Result<Vec<String>> {
    let contents = Contents::of_bundle(BufReader::new(File::open(path)?));
    let manifest = contents.texts.get(MANIFEST).and_then(|text| json::parse::<Manifest>(text).ok());
    Ok(manifest.ok_or_else(|| io::Error::other("what the server sent is no bundle"))?.warnings)
}

/// Also after a byte order mark, and in UTF-16, as a Windows shell saves it.
fn is_json(start: &[u8]) -> bool {
    let is_lead = |byte: &&u8| byte.is_ascii_whitespace() || [0, 0xef, 0xbb, 0xbf, 0xfe, 0xff].contains(byte);
    start.iter().find(|byte| !is_lead(byte)) == Some(&b'{')
}

fn check_signature(key: &[u8; 32], signed: &[u8], signature: &[u8]) -> Signature {
    if is_signed_by(key, signed, signature) { Signature::Valid } else { Signature::Invalid }
}

fn check(mut contents: Contents, key: Option<&[u8; 32]>) -> Verdict {
    let mut problems: BTreeSet<_> = std::mem::take(&mut contents.problems).into_iter().collect();
    let mut report = |path: &str, problem| _ = problems.insert(Problem { path: path.into(), problem });
    check_sums(&contents, &mut report);
    let text = |path| contents.texts.get(path).map(Vec::as_slice);
    let signature = key.map_or(Signature::Unchecked, |key| {
        check_signature(key, text(MANIFEST).unwrap_or_default(), text(SIGNATURE).unwrap_or_default())
    });
    match (signature, text(SIGNATURE)) {
        (Signature::Invalid, Some(_)) => report(MANIFEST, Finding::NotSigned),
        (Signature::Invalid, None) => report(SIGNATURE, Finding::Missing),
        _ => {}
    }
    Verdict { problems: problems.into_iter().collect(), signature }
}

/// Both lists must name each file, which shows a file that was removed together with its line. A folder's checksums
/// cover its manifest. A bundle's manifest covers its checksums, and is signed.
fn check_sums(Contents { sums, texts, .. }: &Contents, report: &mut impl FnMut(&str, Finding)) {
    let Some(index) = texts.get(checksums::FILE) else { return report(checksums::FILE, Finding::Missing) };
    let Ok(index) = playhead_formats::text::decode_to_string(index.to_vec().into(), None) else {
        return report(checksums::FILE, Finding::Malformed);
    };
    let (listed, bad_lines) = checksums::parse(&index);
    bad_lines.iter().for_each(|number| report(&format!("{}, line {number}", checksums::FILE), Finding::Malformed));

    let manifest = texts.get(MANIFEST).and_then(|text| json::parse::<Manifest>(text).ok());
    match (&manifest, sums.get(MANIFEST)) {
        (Some(manifest), _) if manifest.schema_version > NEWEST_FORMAT => return report(MANIFEST, Finding::TooNew),
        (Some(_), _) => {}
        (None, None) => report(MANIFEST, Finding::Missing),
        // It is reported as changed below.
        (None, Some(Some(sum))) if listed.get(MANIFEST).is_some_and(|wanted| wanted != sum) => {}
        (None, Some(_)) => report(MANIFEST, Finding::Malformed),
    }
    let entries = manifest.as_ref().map_or(&[][..], |manifest| &manifest.files);
    for (path, sum) in listed.iter().chain(entries.iter().map(|entry| (&entry.path, &entry.sha256))) {
        match sums.get(path) {
            None => report(path, Finding::Missing),
            Some(actual) if actual.as_ref() != Some(sum) => report(path, Finding::Changed),
            Some(_) => {}
        }
    }

    let in_manifest: BTreeSet<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
    let is_bundle = in_manifest.contains(checksums::FILE);
    if is_bundle && !texts.contains_key(SIGNATURE) {
        report(SIGNATURE, Finding::Missing);
    }
    let belongs = |path: &str| match path {
        checksums::FILE => true,
        MANIFEST | SIGNATURE if is_bundle || manifest.is_none() => true,
        _ => listed.contains_key(path) && (manifest.is_none() || path == MANIFEST || in_manifest.contains(path)),
    };
    sums.keys().filter(|path| !belongs(path)).for_each(|path| report(path, Finding::Extra));
}
