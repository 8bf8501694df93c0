//! A folder's video and saved frames. The client fetches each, and what it cannot get is named with the reason.

use std::io::{self, Write};

use playhead_contract::operations::{assets::Asset, recordings::Export};
use playhead_model::{
    AssetId, EventType, Json, RemarkId,
    json::{Tape, Value},
    limits::{MIB, STORED_IMAGE_BYTES},
    media::{Mark, RecordingFrame},
    named_enum,
};
use serde::Serialize;

use super::Folder;

const VIDEO: &str = "video.webm";
const LARGEST_VIDEO: usize = 100 * MIB;
const MOST_FRAMES: usize = 100;

named_enum! {
    pub(super) enum Status {
        NotRecorded = "not_recorded",
        Omitted = "omitted",
        Downloaded = "downloaded",
        Unavailable = "unavailable",
    }
}

/// A file to fetch.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub id: AssetId,
    /// Anything else is not that file.
    pub bytes: usize,
    place: usize,
}

pub(super) struct Item<'a> {
    path: String,
    asset: Option<&'a Asset>,
    status: Status,
    /// Set where it cannot be had.
    reason: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame<'a> {
    id: AssetId,
    recording_frame: &'a RecordingFrame,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    markup: Option<&'a [Mark]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    annotation: Option<Annotation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Annotation {
    annotation_id: RemarkId,
    body: Option<Json>,
    anchor: Option<Json>,
    at_ms: f64,
}

pub(super) fn items(export: &Export) -> Vec<Item<'_>> {
    let video = export.recording.outline.video.iter().map(|_| item(VIDEO.into(), export.video.as_ref(), LARGEST_VIDEO));
    let frames = export.thread.frames.iter().take(MOST_FRAMES).zip(1..).map(|(asset, number)| {
        let at_ms = asset.recording_frame.as_ref().map_or(0, |frame| frame.at_ms.round() as u32);
        item(
            format!("frames/frame-{number:03}-{at_ms}ms.{}", asset.content_type.extension()),
            Some(asset),
            STORED_IMAGE_BYTES,
        )
    });
    video.chain(frames).collect()
}

fn item(path: String, asset: Option<&Asset>, largest: usize) -> Item<'_> {
    let reason = match asset {
        None => Some("the thread does not have it, since it was never uploaded, or has expired or been erased".into()),
        Some(it) if !it.redaction.is_cleared() => Some(format!("its redaction state is {}", it.redaction)),
        Some(it) if it.bytes > largest => Some(format!("it is over the limit of {} MiB", largest / MIB)),
        Some(_) => None,
    };
    Item { path, asset, status: Status::Unavailable, reason }
}

impl<'a> Folder<'a> {
    /// Its absence is then no warning.
    pub fn omit_video(&mut self) {
        self.media.iter_mut().filter(|item| item.path == VIDEO).for_each(|item| item.status = Status::Omitted);
    }

    pub fn wanted(&self) -> Vec<Wanted> {
        let open =
            self.media.iter().enumerate().filter(|(_, it)| it.status == Status::Unavailable && it.reason.is_none());
        open.filter_map(|(place, item)| item.asset.map(|asset| Wanted { id: asset.id, bytes: asset.bytes, place }))
            .collect()
    }

    /// Takes the file, or the reason why it could not be fetched.
    pub fn add(&mut self, wanted: Wanted, fetched: Result<Vec<u8>, String>) -> io::Result<()> {
        match fetched {
            Ok(content) => {
                self.file(&self.media[wanted.place].path.clone(), |out| out.write_all(&content))?;
                self.media[wanted.place].status = Status::Downloaded;
            }
            Err(reason) => self.media[wanted.place].reason = Some(reason),
        }
        Ok(())
    }

    pub(super) fn video_status(&self) -> Status {
        self.media.iter().find(|item| item.path == VIDEO).map_or(Status::NotRecorded, |item| item.status)
    }

    pub(super) fn media_warnings(&self) -> impl Iterator<Item = String> {
        self.media.iter().filter(|item| item.status == Status::Unavailable).map(|item| {
            let what = if item.path == VIDEO { "The video" } else { &item.path };
            format!("{what} is not in this folder: {}.", item.reason.as_deref().unwrap_or("it was not fetched"))
        })
    }

    pub(super) fn frames(&self) -> Vec<Frame<'a>> {
        let frame = |item: &Item<'a>| {
            let asset = item.asset?;
            let recording_frame = item.asset?.recording_frame.as_ref()?;
            Some(Frame {
                id: asset.id,
                recording_frame,
                status: item.status,
                path: (item.status == Status::Downloaded).then(|| item.path.clone()),
                markup: asset.markup.as_deref(),
                annotation: annotation(self.export, recording_frame),
            })
        };
        self.media.iter().filter_map(frame).collect()
    }
}

/// A point that was made during the capture is an event. One that was added later is in the thread's context.
fn annotation(Export { recording, thread, .. }: &Export, frame: &RecordingFrame) -> Option<Annotation> {
    let annotation_id = frame.annotation_id?;
    let mut tape = Tape::default();
    let read = |point: Value<'_>, id_field: &str| {
        let field = |name| point.get(name).map(|value| Json::from_stored(value.source().to_owned().into()));
        let is_it = point.get_str(id_field)?.parse() == Ok(annotation_id);
        is_it.then(|| Annotation { annotation_id, body: field("body"), anchor: field("anchor"), at_ms: frame.at_ms })
    };
    let mut activities = recording.events.iter().filter(|event| event.kind == EventType::Activity);
    let recorded = activities.find_map(|event| read(event.data.read(&mut tape), "annotationId"));
    recorded.or_else(|| thread.context.read(&mut tape).get("annotations")?.items().find_map(|point| read(point, "id")))
}
