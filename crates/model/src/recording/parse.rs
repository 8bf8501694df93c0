//! Reads Recording v1 from JSON in one pass. Unknown fields outside `data` and `environment` are dropped.

use bytes::Bytes;

use super::{Outline, Recording, RecordingBuilder};
use crate::{Invalid, json::Reader, limits::RecordingLimits};

impl Recording {
    pub fn parse(text: &Bytes, limits: RecordingLimits) -> Result<Self, Invalid> {
        let mut reader = Reader::new(text)?;
        let recording = Self::read(&mut reader, limits)?;
        reader.finish().map(|()| recording)
    }

    pub fn read(reader: &mut Reader<'_>, limits: RecordingLimits) -> Result<Self, Invalid> {
        let (mut version, mut id, mut environment, mut events) = (None, None, None, None);
        let (mut started_at, mut duration_ms, mut mode, mut url) = (None, None, None, None);
        let (mut privacy, mut coverage, mut video, mut tags) = (None, None, None, None);
        reader.object(|reader, name| {
            match name {
                "schemaVersion" => version = Some(read_version(reader)?),
                "id" => id = Some(reader.parse()?),
                "startedAt" => started_at = Some(reader.parse()?),
                "durationMs" => duration_ms = Some(read_whole_number(reader)?),
                "mode" => mode = Some(reader.string()?.parse()?),
                "url" => url = Some(reader.string()?.into_owned()),
                "environment" => environment = Some(reader.unchecked()?),
                "privacy" => privacy = Some(reader.parse()?),
                "coverage" => coverage = Some(reader.parse()?),
                "events" => events = Some(read_events(reader, limits)?),
                "video" => video = reader.parse()?,
                "tags" => tags = reader.parse()?,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        required(version, "schemaVersion")?;
        let outline = Outline {
            started_at: required(started_at, "startedAt")?,
            duration_ms: required(duration_ms, "durationMs")?,
            mode: required(mode, "mode")?,
            url: required(url, "url")?,
            privacy: required(privacy, "privacy")?,
            coverage: required(coverage, "coverage")?,
            video,
            tags: tags.unwrap_or_default(),
        };
        required(events, "events")?.finish(required(id, "id")?, outline, required(environment, "environment")?)
    }
}

fn read_version(reader: &mut Reader<'_>) -> Result<(), Invalid> {
    let known = reader.number()? == f64::from(Recording::SCHEMA_VERSION);
    Invalid::unless(known, "", || format!("must be {}, the version that this build reads", Recording::SCHEMA_VERSION))
}

/// `1500.0` is whole too: many languages write it so.
pub(crate) fn read_whole_number(reader: &mut Reader<'_>) -> Result<u32, Invalid> {
    let number = reader.number()?;
    Invalid::unless(number >= 0.0 && number.fract() == 0.0, "", || "must be a whole number from 0 on".into())?;
    Ok(number as u32)
}

fn read_events(reader: &mut Reader<'_>, limits: RecordingLimits) -> Result<RecordingBuilder, Invalid> {
    let mut builder = RecordingBuilder::new(limits);
    reader.array(|reader| {
        let (mut seq, mut at_ms, mut kind, mut data) = (None, None, None, None);
        reader.object(|reader, name| {
            match name {
                "seq" => seq = Some(reader.number()?),
                "atMs" => at_ms = Some(reader.number()?),
                "type" => kind = Some(reader.string()?.parse()?),
                "data" => data = Some(reader.unchecked()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        builder.push(required(seq, "seq")?, required(at_ms, "atMs")?, required(kind, "type")?, required(data, "data")?)
    })?;
    Ok(builder)
}

pub(crate) fn required<T>(value: Option<T>, field: &str) -> Result<T, Invalid> {
    value.ok_or_else(|| Invalid::missing(field))
}
