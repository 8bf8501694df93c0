//! The evidence folder. It appears whole or not at all, and only its owner can read it.

mod media;

use std::{
    fs::{self, DirBuilder, File},
    io::{self, BufWriter, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use media::{Frame, Status};
use playhead_contract::{UNTRUSTED, operations::recordings::Export};
use playhead_formats::har::to_har;
use playhead_model::{Coverage, EventType, Invalid, Privacy, Recording, Report, ThreadId, Timestamp};
use serde::Serialize;
use tempfile::TempDir;

use crate::checksums::{self, MANIFEST, Summing};

pub use media::Wanted;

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
    #[serde(skip)]
    pub files: Vec<String>,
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
    video_state: Status,
    frames: &'a [Frame<'a>],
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
    path: String,
    bytes: u64,
    sha256: String,
}

/// A folder that is being written. If it is dropped, nothing is left of it.
pub struct Folder<'a> {
    export: &'a Export,
    destination: PathBuf,
    staging: TempDir,
    entries: Vec<Entry>,
    media: Vec<media::Item<'a>>,
}

impl<'a> Folder<'a> {
    /// Writes all but the media. `destination` must not exist, or be an empty folder.
    pub fn begin(export: &'a Export, destination: &Path) -> Result<Self, FolderError> {
        let destination = destination.canonicalize().or_else(|_| std::path::absolute(destination))?;
        if destination.exists() && !fs::read_dir(&destination).is_ok_and(|mut entries| entries.next().is_none()) {
            return Err(FolderError::Occupied);
        }
        let parent = destination.parent().ok_or(FolderError::Occupied)?;
        fs::create_dir_all(parent)?;
        let owner_only = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let staging =
            tempfile::Builder::new().prefix(".playhead-export-").permissions(owner_only).tempdir_in(parent)?;
        let mut folder = Self { export, destination, staging, entries: Vec::new(), media: media::items(export) };
        folder.evidence(export)?;
        if !export.thread.frames.is_empty() {
            DirBuilder::new().mode(0o700).create(folder.staging.path().join("frames"))?;
        }
        Ok(folder)
    }

    pub fn finish(mut self, now: Timestamp) -> Result<Written, FolderError> {
        let Export { recording, thread, expired_media, .. } = self.export;
        let cuts = [
            (thread.discussion_truncated, "The discussion is cut short."),
            (thread.frames_truncated, "The list of saved frames is cut short."),
            (*expired_media > 0, "Media of the thread is past its period, so saved frames may be missing."),
        ];
        let cuts = cuts.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.into());
        let warnings: Vec<_> = self.media_warnings().chain(cuts).collect();
        let frames = self.frames();
        if !frames.is_empty() {
            self.json("frames/index.json", &frames)?;
        }
        let manifest = Manifest {
            schema_version: FORMAT_VERSION,
            exported_at: now,
            trust: UNTRUSTED,
            recording: recording.without_events(),
            thread_id: thread.id,
            thread_revision: thread.revision,
            event_count: recording.events.len(),
            video_state: self.video_status(),
            frames: &frames,
            complete: warnings.is_empty(),
            warnings: &warnings,
            coverage_gaps: recording.outline.coverage_gaps().collect(),
            files: &self.entries.clone(),
        };
        self.json(MANIFEST, &manifest)?;
        let lines: String = self.entries.iter().map(|entry| checksums::line(&entry.path, &entry.sha256)).collect();
        self.file(checksums::FILE, |out| out.write_all(lines.as_bytes()))?;
        fs::rename(self.staging.path(), &self.destination)?;
        let files = self.entries.into_iter().map(|entry| entry.path).collect();
        Ok(Written { directory: self.destination, complete: warnings.is_empty(), warnings, files })
    }

    fn evidence(&mut self, Export { recording, thread, redactions, .. }: &Export) -> Result<(), FolderError> {
        let Recording { outline, environment, events, .. } = recording;
        self.file("README.md", |out| out.write_all(include_bytes!("readme.md")))?;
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
        DirBuilder::new().mode(0o700).create(self.staging.path().join("replay"))?;
        let replay: Vec<_> =
            events.iter().filter(|event| event.kind == EventType::Replay).map(|event| &event.data).collect();
        Ok(self.json("replay/events.json", &replay)?)
    }

    fn json(&mut self, path: &str, value: &impl Serialize) -> io::Result<()> {
        self.file(path, |out| {
            serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out))
        })
    }

    fn file(
        &mut self,
        path: &str,
        write: impl FnOnce(&mut BufWriter<Summing<File>>) -> io::Result<()>,
    ) -> io::Result<()> {
        let file = File::options().write(true).create_new(true).mode(0o600).open(self.staging.path().join(path))?;
        let mut out = BufWriter::new(Summing::new(file));
        write(&mut out)?;
        let (sha256, bytes) = out.into_inner()?.finish();
        self.entries.push(Entry { path: path.into(), bytes, sha256 });
        Ok(())
    }
}
