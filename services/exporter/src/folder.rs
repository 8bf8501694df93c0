//! The evidence folder. It appears whole or not at all, and only its owner can read it.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, BufWriter, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use playhead_api::operations::recordings::Export;
use playhead_formats::har::to_har;
use playhead_model::{Coverage, EventType, Invalid, Privacy, Recording, Report, ThreadId, Timestamp};
use serde::Serialize;

use crate::checksums::{self, Summing};

pub(crate) const MANIFEST: &str = "manifest.json";
const FORMAT_VERSION: u32 = 1;

const CHANNEL_FILES: [(&str, Option<EventType>); 5] = [
    ("timeline.jsonl", None),
    ("console.jsonl", Some(EventType::Console)),
    ("activity.jsonl", Some(EventType::Activity)),
    ("performance.jsonl", Some(EventType::Performance)),
    ("network-details.jsonl", Some(EventType::Network)),
];

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("it exists and is not an empty folder; choose another")]
    Occupied,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

#[derive(Serialize)]
pub struct Written {
    pub directory: PathBuf,
    pub complete: bool,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Manifest<'a, R> {
    schema_version: u32,
    exported_at: Timestamp,
    trust: &'static str,
    recording: R,
    thread_id: ThreadId,
    thread_revision: u32,
    event_count: usize,
    video_state: &'static str,
    frames: [(); 0],
    complete: bool,
    warnings: &'a [String],
    coverage_gaps: Vec<&'a Coverage>,
    files: &'a [Entry],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Redactions<'a> {
    #[serde(flatten)]
    privacy: Privacy,
    credentials_masked: bool,
    #[serde(flatten)]
    report: &'a Report,
}

#[derive(Clone, Serialize)]
struct Entry {
    path: &'static str,
    bytes: u64,
    sha256: String,
}

pub fn write_folder(export: &Export, destination: &Path, now: Timestamp) -> Result<Written, FolderError> {
    let destination = destination.canonicalize().or_else(|_| std::path::absolute(destination))?;
    if destination.exists() && !fs::read_dir(&destination).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(FolderError::Occupied);
    }
    let parent = destination.parent().ok_or(FolderError::Occupied)?;
    fs::create_dir_all(parent)?;
    let owner_only = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let staging = tempfile::Builder::new().prefix(".playhead-export-").permissions(owner_only).tempdir_in(parent)?;
    let mut folder = Folder { root: staging.path(), entries: Vec::new() };
    folder.evidence(export)?;
    let warnings = warnings(export);
    folder.index(export, &warnings, now)?;
    fs::rename(staging.path(), &destination)?;
    Ok(Written { directory: destination, complete: warnings.is_empty(), warnings })
}

fn warnings(Export { recording, thread, .. }: &Export) -> Vec<String> {
    let all = [
        (recording.outline.video.is_some(), "The video is not in this folder."),
        (thread.discussion_truncated, "The discussion is cut short."),
        (thread.frames_truncated || !thread.frames.is_empty(), "Saved frames are missing from this folder."),
    ];
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.into()).collect()
}

struct Folder<'a> {
    root: &'a Path,
    entries: Vec<Entry>,
}

impl Folder<'_> {
    fn evidence(&mut self, Export { recording, thread, redactions }: &Export) -> Result<(), FolderError> {
        let Recording { outline, environment, events, .. } = recording;
        self.file("README.md", |out| out.write_all(include_bytes!("evidence_readme.md")))?;
        self.json("thread.json", thread)?;
        self.json("environment.json", environment)?;
        self.json("coverage.json", &outline.coverage)?;
        self.json(
            "redactions.json",
            &Redactions {
                privacy: outline.privacy,
                credentials_masked: redactions.masks_credentials(),
                report: redactions,
            },
        )?;
        for (path, kind) in CHANNEL_FILES {
            let mut chosen = events.iter().filter(|event| kind.is_none_or(|kind| event.kind == kind));
            self.file(path, |out| {
                chosen.try_for_each(|event| {
                    serde_json::to_writer(&mut *out, event).map_err(io::Error::from).and_then(|()| writeln!(out))
                })
            })?;
        }
        self.json("network.har", &to_har(recording)?)?;
        DirBuilder::new().mode(0o700).create(self.root.join("replay"))?;
        let replay: Vec<_> =
            events.iter().filter(|event| event.kind == EventType::Replay).map(|event| &event.data).collect();
        Ok(self.json("replay/events.json", &replay)?)
    }

    fn index(
        &mut self,
        Export { recording, thread, .. }: &Export,
        warnings: &[String],
        now: Timestamp,
    ) -> io::Result<()> {
        let files = self.entries.clone();
        let manifest = Manifest {
            schema_version: FORMAT_VERSION,
            exported_at: now,
            trust: "untrusted_recorded_evidence",
            recording: recording.without_events(),
            thread_id: thread.id,
            thread_revision: thread.revision,
            event_count: recording.events.len(),
            video_state: if recording.outline.video.is_some() { "unavailable" } else { "not_recorded" },
            frames: [],
            complete: warnings.is_empty(),
            warnings,
            coverage_gaps: recording
                .outline
                .coverage
                .iter()
                .filter(|entry| entry.status.to_str() != "complete")
                .collect(),
            files: &files,
        };
        self.json(MANIFEST, &manifest)?;
        let lines: String = self.entries.iter().map(|entry| checksums::line(entry.path, &entry.sha256)).collect();
        self.file(checksums::FILE, |out| out.write_all(lines.as_bytes()))
    }

    fn json(&mut self, path: &'static str, value: &impl Serialize) -> io::Result<()> {
        self.file(path, |out| {
            serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out))
        })
    }

    fn file(
        &mut self,
        path: &'static str,
        write: impl FnOnce(&mut BufWriter<Summing<File>>) -> io::Result<()>,
    ) -> io::Result<()> {
        let file = File::options().write(true).create_new(true).mode(0o600).open(self.root.join(path))?;
        let mut out = BufWriter::new(Summing::new(file));
        write(&mut out)?;
        let (sha256, bytes) = out.into_inner()?.finish();
        self.entries.push(Entry { path, bytes, sha256 });
        Ok(())
    }
}
