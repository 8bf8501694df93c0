//! Joins the messages of an upload into a recording.

use bytes::Bytes;
use playhead_contract::{
    Operation,
    operations::{RecordingsUpload, uploads::Upload},
};
use playhead_model::{Invalid, RecordingBuilder, json::Unchecked, limits::RecordingLimits};
use playhead_runtime::compute;
use prost::Message;
use tonic::{Status, Streaming};

use super::{
    convert, parse,
    v1::{self, upload_recording_request::Part},
};
use crate::{
    ApiError, Caller,
    http::body::{LONGEST_SILENCE, WORKING_COPIES, stalled},
};

const LIMIT: usize = RecordingsUpload::SPEC.body_limit;

#[derive(Default)]
struct Received {
    header: Option<v1::UploadHeader>,
    environment: Vec<u8>,
    events: Vec<v1::Event>,
}

pub(super) async fn receive(
    caller: &Caller,
    mut messages: Streaming<v1::UploadRecordingRequest>,
) -> Result<Upload, Status> {
    caller.authorize(&RecordingsUpload::SPEC)?;
    // A stream does not say how long it is.
    let _incoming = caller.reserve_incoming(LIMIT).await?;
    let mut received = Received::default();
    let mut bytes = 0;
    while let Some(message) =
        tokio::time::timeout(LONGEST_SILENCE, messages.message()).await.map_err(|_| stalled())??
    {
        bytes += message.encoded_len();
        received.add(message.part, bytes).map_err(ApiError::from)?;
    }
    caller.reserve(bytes * WORKING_COPIES).await?;
    Ok(compute(|| received.finish()).await.map_err(ApiError::from)??)
}

impl Received {
    fn add(&mut self, part: Option<Part>, bytes_so_far: usize) -> Result<(), Invalid> {
        match part {
            _ if bytes_so_far > LIMIT => return Err(Invalid::too_large("the upload", LIMIT)),
            Some(Part::Header(header)) if self.header.is_none() => self.header = Some(header),
            Some(Part::EnvironmentJson(part)) if self.header.is_some() && self.events.is_empty() => {
                self.environment.extend_from_slice(&part)
            }
            Some(Part::Events(events)) if self.header.is_some() => self.events.extend(events.events),
            _ => return Err(Invalid::value("send one header, then the environment, then the events")),
        }
        Invalid::check_count("events (with their parts)", self.events.len(), 2 * RecordingLimits::UPLOAD.events)
    }

    fn finish(self) -> Result<Upload, ApiError> {
        let header = self.header.ok_or_else(|| Invalid::missing("header"))?;
        let outline = header.outline.ok_or_else(|| Invalid::missing("header.outline"))?;
        let mut builder = RecordingBuilder::new(RecordingLimits::UPLOAD);
        for parts in self.events.chunk_by(|part, _| part.continues) {
            let index = builder.event_count();
            push(&mut builder, parts).map_err(|invalid| invalid.at_index(index).within("events"))?;
        }
        let count = builder.event_count();
        Invalid::unless(count == outline.event_count as usize, "header.outline.event_count", || {
            format!("must be the number of events sent, which was {count}")
        })?;
        let environment = if self.environment.is_empty() { Bytes::from_static(b"{}") } else { self.environment.into() };
        let environment = Unchecked::parse(&environment).map_err(|invalid| invalid.within("environment_json"))?;
        let recording =
            builder.finish(parse("header.outline.id", &outline.id)?, convert::to_outline(outline)?, environment)?;
        Ok(Upload {
            thread_id: parse("header.thread_id", &header.thread_id)?,
            revision: header.revision,
            idempotency_key: header.idempotency_key,
            subject_id: header.subject_id,
            recording,
        })
    }
}

fn push(builder: &mut RecordingBuilder, parts: &[v1::Event]) -> Result<(), Invalid> {
    let first = &parts[0];
    let is_whole = parts.iter().all(|part| part.seq == first.seq) && !parts[parts.len() - 1].continues;
    Invalid::unless(is_whole, "continues", || "is set, but no further part of the event follows".into())?;
    let data = match parts {
        [only] => only.data_json.clone(),
        _ => parts.iter().map(|part| &part.data_json[..]).collect::<Vec<_>>().concat().into(),
    };
    let data = Unchecked::parse(&data).map_err(|invalid| invalid.within("data_json"))?;
    let kind = first.r#type.parse().map_err(|invalid: Invalid| invalid.within("type"))?;
    builder.push(f64::from(first.seq), first.at_ms, kind, data)
}
