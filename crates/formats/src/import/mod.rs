//! Reads a file of any known format as a recording. The format is told from the content, never from a name.

mod detect;

use bytes::Bytes;
use playhead_model::{Invalid, Json, Recording};

pub use crate::room::Room;
use crate::{compression, har, packed, rrweb, text, trace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Recording,
    Rrweb(rrweb::Layout),
    Har,
    Trace,
}

impl Format {
    pub fn description(self) -> &'static str {
        match self {
            Self::Recording => "recording",
            Self::Rrweb(_) => "rrweb replay",
            Self::Har => "HAR file",
            Self::Trace => "Playwright trace",
        }
    }
}

#[derive(Debug)]
pub struct Imported {
    pub format: Format,
    /// Only a Recording file has an id of its own. Any other gets the same placeholder.
    pub recording: Recording,
    /// A trace's, in the order of the recording's `screenshot` events.
    pub screenshots: Vec<Bytes>,
    /// Of the unpacked file, where the events may still refer to it.
    pub text_bytes: usize,
}

/// A file's format, and its content: UTF-8, unless it is a trace.
pub struct Opened {
    pub format: Format,
    text: Bytes,
    room: Room,
}

impl Opened {
    pub fn new(file: Bytes) -> Result<Self, Invalid> {
        Self::within(file, Room::LARGEST)
    }

    fn within(file: Bytes, room: Room) -> Result<Self, Invalid> {
        let file = compression::unpacked(file, room.file_bytes())?;
        if trace::is_zip(&file) {
            return Ok(Self { format: Format::Trace, text: file, room });
        }
        let text = text::decode(rrweb::without_segment_header(file, room)?, None).map_err(detect::or_another_kind)?;
        Ok(Self { format: detect::format_of(&text)?, text, room })
    }

    pub fn to_recording(&self) -> Result<Recording, Invalid> {
        let Self { format, text, room } = self;
        match format {
            Format::Recording => {
                let mut recording = Recording::parse(text, room.limits())?;
                let left = room.limits().bytes.saturating_sub(recording.payload_bytes());
                rrweb::assets::Repeats::find(&recording, left)?.spell_out(&mut recording);
                packed::unpack_events(&mut recording, room.limits()).map(|()| recording)
            }
            Format::Rrweb(_) => rrweb::read(text, *room),
            Format::Har => har::read(text, *room),
            Format::Trace => Ok(trace::read(text.clone(), *room)?.0),
        }
    }

    /// For a format that is one JSON value.
    pub fn to_json(&self) -> Result<Json, Invalid> {
        Json::parse(self.text.clone())
    }
}

pub fn read(file: Bytes) -> Result<Imported, Invalid> {
    read_within(file, Room::LARGEST)
}

/// The room to try first.
pub fn room_for(file: &[u8]) -> Room {
    Room::likely(file.len(), compression::Compression::of(file).is_some() || trace::is_zip(file))
}

/// Gives what [`read`] gives, or else a fault of size.
pub fn read_within(file: Bytes, room: Room) -> Result<Imported, Invalid> {
    let opened = Opened::within(file, room)?;
    let text_bytes = if opened.format == Format::Trace { 0 } else { opened.text.len() };
    let (recording, screenshots) = match opened.format {
        Format::Trace => trace::read(opened.text, room)?,
        _ => (opened.to_recording()?, Vec::new()),
    };
    Ok(Imported { format: opened.format, recording, screenshots, text_bytes })
}

#[cfg(test)]
mod tests;
