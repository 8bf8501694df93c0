//! A recording as compressed Avro: what an attempt's frames carry.

use std::{borrow::Cow, sync::LazyLock};

use apache_avro::{AvroSchema, Schema, SpecificSingleObjectReader, SpecificSingleObjectWriter};
use playhead_model::{Event, Json, Recording, RecordingId, Report, json};
use playhead_redact::Sanitized;
use playhead_runtime::Spares;
use serde::{Deserialize, Serialize};
use zstd::bulk::{Compressor, Decompressor};

use crate::Unreadable;

/// The log is a queue more than a store, so speed counts for more than size.
const ZSTD_LEVEL: i32 = 1;

static COMPRESSORS: Spares<Compressor<'static>> = Spares::new(|| Compressor::new(ZSTD_LEVEL).expect("it is a level"));
static DECOMPRESSORS: Spares<Decompressor<'static>> = Spares::new(Decompressor::default);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Recording")]
struct Record<'a> {
    outline: JsonBytes,
    environment: JsonBytes,
    report: JsonBytes,
    events: Vec<EventRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Event")]
struct EventRecord<'a> {
    seq: i32,
    at_ms: f64,
    #[serde(rename = "type")]
    kind: Cow<'a, str>,
    data: JsonBytes,
}

struct JsonBytes(Json);

impl Serialize for JsonBytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

impl<'de> Deserialize<'de> for JsonBytes {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Json::from_stored(serde_bytes::ByteBuf::deserialize(deserializer)?.into_vec().into())))
    }
}

impl AvroSchema for Record<'_> {
    fn get_schema() -> Schema {
        Schema::parse_str(include_str!("../../../proto/avro/recording.v1.avsc")).expect("the published schema is valid")
    }
}

static WRITER: LazyLock<SpecificSingleObjectWriter<Record<'static>>> =
    LazyLock::new(|| SpecificSingleObjectWriter::new().expect("the published schema is valid"));
static READER: LazyLock<SpecificSingleObjectReader<Record<'static>>> =
    LazyLock::new(|| SpecificSingleObjectReader::new().expect("the published schema is valid"));

/// Making one is the costly half of sealing, and needs no key.
pub struct Payload {
    pub(crate) compressed: Vec<u8>,
    pub(crate) plain_bytes: usize,
    pub(crate) is_clean: bool,
}

impl Payload {
    pub fn raw(recording: &Recording) -> Self {
        Self::encode(recording, None)
    }

    pub fn clean(sanitized: &Sanitized) -> Self {
        Self::encode(sanitized.recording(), Some(sanitized.report()))
    }

    fn encode(recording: &Recording, report: Option<&Report>) -> Self {
        let event_record = |event: &Event| EventRecord {
            seq: event.seq as i32,
            at_ms: event.at_ms,
            kind: event.kind.as_str().into(),
            data: JsonBytes(event.data.clone()),
        };
        let record = Record {
            outline: JsonBytes(Json::of(&recording.outline)),
            environment: JsonBytes(recording.environment.clone()),
            report: JsonBytes(Json::of(&report)),
            events: recording.events.iter().map(event_record).collect(),
        };
        let mut plain = Vec::with_capacity(recording.payload_bytes() + 32 * recording.events.len() + 4096);
        WRITER.write_ref(&record, &mut plain).expect("the record has the schema's fields");
        let compressed = COMPRESSORS.with(|it| it.compress(&plain)).expect("compression in memory cannot fail");
        Self { compressed, plain_bytes: plain.len(), is_clean: report.is_some() }
    }

    /// Avro's and serde's errors may quote the content, so they are dropped.
    pub(crate) fn decode(&self, id: RecordingId) -> Result<(Recording, Option<Report>), Unreadable> {
        let plain = DECOMPRESSORS.with(|it| it.decompress(&self.compressed, self.plain_bytes));
        let plain = plain.map_err(|_| Unreadable("the payload does not decompress"))?;
        let record = READER.read(&mut plain.as_slice()).map_err(|_| Unreadable("the payload is of no known schema"))?;
        drop(plain);
        let event = |record: EventRecord<'_>| {
            let (seq, kind) = (record.seq.try_into().ok()?, record.kind.parse().ok()?);
            Some(Event { seq, at_ms: record.at_ms, kind, data: record.data.0 })
        };
        let decoded = || {
            let outline = json::parse(record.outline.0.as_bytes()).ok()?;
            let events = record.events.into_iter().map(event).collect::<Option<_>>()?;
            let report = json::parse(record.report.0.as_bytes()).ok()?;
            Some((Recording { id, outline, environment: record.environment.0, events }, report))
        };
        decoded().ok_or(Unreadable("the payload holds a value that this version cannot read"))
    }
}
