//! The files of a diagnostic archive. They are read together, so a secret that one shows is removed from all.

use bytes::Bytes;
use playhead_model::{
    EventType, Json, Privacy, Text,
    diagnostics::{FileKind, Omission},
    json::Unchecked,
    limits::{PART_BYTES, RecordingLimits},
};

use crate::{
    Engine, Error,
    engine::{AS_RECORDED, in_place},
    secrets::Secrets,
    steps::{self, Document, Origin},
};

/// A line takes as much memory as so many values.
const NODES_PER_PART: usize = 8;

pub struct SanitizedArchive {
    pub coverage: Json,
    /// In the order in which they were given.
    pub files: Vec<Result<Bytes, Omission>>,
}

impl Engine {
    pub fn sanitize_archive(&self, coverage: &Json, files: Vec<(FileKind, Bytes)>) -> Result<SanitizedArchive, Error> {
        let privacy = self.rules.privacy(AS_RECORDED);
        let (mut parts, mut channels, mut layout) = (vec![coverage.clone()], vec![None], Vec::new());
        let mut nodes_left = RecordingLimits::IMPORT.nodes;
        for (kind, content) in files {
            let documents = if self.hides(kind, privacy) {
                Err(Omission::ByPolicy)
            } else {
                split(kind, &content, &mut nodes_left)
            };
            let start = parts.len();
            let place = documents.map(|documents| {
                parts.extend(documents);
                channels.resize(parts.len(), channel(kind));
                start..parts.len()
            });
            layout.push((kind, place));
        }
        let documents: Vec<_> = parts
            .iter()
            .zip(channels)
            .map(|(part, kind)| Document { text: part.as_str(), origin: kind.map_or(Origin::Other, Origin::Event) })
            .collect();
        let (written, _) =
            steps::redact(&documents, &self.rules, privacy, Secrets::after_markers_in(&documents), None, |_| {})?;
        let parts = in_place(parts, written);
        let files = layout.into_iter().map(|(kind, place)| join(kind, &parts[place?]));
        Ok(SanitizedArchive { coverage: parts[0].clone(), files: files.collect() })
    }

    /// Masks and selectors need a page's nodes, which HTML as text does not give.
    fn hides(&self, kind: FileKind, privacy: Privacy) -> bool {
        match kind {
            FileKind::Dom => privacy.mask_text || privacy.mask_inputs || !self.rules.selectors.is_empty(),
            FileKind::Body => !privacy.network_bodies,
            _ => false,
        }
    }
}

/// Of the kinds that hold an event a line.
fn channel(kind: FileKind) -> Option<EventType> {
    match kind {
        FileKind::Console => Some(EventType::Console),
        FileKind::Network => Some(EventType::Network),
        FileKind::Performance => Some(EventType::Performance),
        _ => None,
    }
}

fn split(kind: FileKind, content: &Bytes, nodes_left: &mut usize) -> Result<Vec<Json>, Omission> {
    // UTF-16 and much binary data are valid UTF-8 too, with zeros between the letters.
    let is_binary = |text: &str| text.bytes().any(|byte| byte < b'\t' || (0x0e..0x1b).contains(&byte));
    let text = str::from_utf8(content).ok().filter(|text| !is_binary(text)).ok_or(Omission::NotText)?;
    let mut left = *nodes_left;
    let mut parse = |part: &str| {
        let part = Unchecked::parse(&content.slice_ref(part.as_bytes())).map_err(|_| Omission::NotJson)?;
        left = left.checked_sub(part.nodes() + NODES_PER_PART).ok_or(Omission::TooLarge)?;
        part.into_part().map_err(|_| Omission::TooLarge)
    };
    let unmarked = text.trim_start_matches('\u{feff}');
    let parts = match kind {
        FileKind::Dom | FileKind::Body if text.len() > PART_BYTES => Err(Omission::TooLarge),
        FileKind::Dom | FileKind::Body => Ok(vec![Json::of(&text)]),
        _ if channel(kind).is_some() => unmarked.lines().filter(|line| !line.trim().is_empty()).map(parse).collect(),
        _ => Ok(vec![parse(unmarked)?]),
    };
    parts.inspect(|_| *nodes_left = left)
}

fn join(kind: FileKind, parts: &[Json]) -> Result<Bytes, Omission> {
    match kind {
        FileKind::Dom | FileKind::Body => {
            Ok(Text::try_from(parts[0].clone()).map_err(|_| Omission::NotText)?.to_str().into_owned().into())
        }
        _ => Ok(parts.iter().flat_map(|part| [part.as_bytes(), b"\n"]).collect::<Vec<_>>().concat().into()),
    }
}
