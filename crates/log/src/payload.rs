//! A recording as compressed Avro: what an attempt's frames carry.

use std::{
    borrow::Cow,
    io::{self, BufReader, BufWriter},
    sync::LazyLock,
};

use apache_avro::{AvroSchema, Schema};
use playhead_model::{Event, Json, Recording, RecordingId, Report, json, limits::MIB};
use playhead_redact::Sanitized;
use playhead_runtime::Spares;
use serde::{Deserialize, Serialize};
use zstd::{
    bulk::{Compressor, Decompressor},
    zstd_safe::CParameter,
};

use crate::{Unreadable, codec::Codec};

/// The log is a queue more than a store, so speed counts for more than size.
const ZSTD_LEVEL: i32 = 1;
/// Each page of a visit has the same stylesheets and much of the same markup. With a window that reaches back to the page
/// before, zstd passes over them at the speed of a comparison.
const FAR_REACH: [CParameter; 2] = [CParameter::WindowLog(23), CParameter::HashLog(15)];
/// A larger recording passes through zstd piece by piece, which spares a copy of it.
const LARGEST_WHOLE: usize = 16 * MIB;
const IN_MEMORY: &str = "compression in memory cannot fail";

static COMPRESSORS: Spares<Compressor<'static>> = Spares::new(|| {
    let mut compressor = Compressor::new(ZSTD_LEVEL).expect("it is a level");
    FAR_REACH.into_iter().try_for_each(|it| compressor.set_parameter(it)).expect("they are within zstd's bounds");
    compressor
});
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

static CODEC: LazyLock<Codec<Record<'static>>> = LazyLock::new(|| Codec::new("payload"));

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
        let size = recording.payload_bytes() + 32 * recording.events.len() + 4096;
        let (compressed, plain_bytes) = if size > LARGEST_WHOLE {
            compress_in_pieces(&record).expect(IN_MEMORY)
        } else {
            let plain = CODEC.write(&record, size);
            (compress(&plain), plain.len())
        };
        Self { compressed, plain_bytes, is_clean: report.is_some() }
    }

    /// Call it on what has passed its authentication: only another version can have sealed a value that is unknown here.
    pub(crate) fn decode(&self, id: RecordingId) -> Result<(Recording, Option<Report>), Unreadable> {
        let damaged = |_| Unreadable::Damaged("the payload does not decompress");
        let record = if self.plain_bytes > LARGEST_WHOLE {
            CODEC.read(BufReader::new(zstd::Decoder::with_buffer(&*self.compressed).map_err(damaged)?))?
        } else {
            CODEC
                .read(&*DECOMPRESSORS.with(|it| it.decompress(&self.compressed, self.plain_bytes)).map_err(damaged)?)?
        };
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
        decoded().ok_or(Unreadable::Newer)
    }
}

pub(crate) fn compress(plain: &[u8]) -> Vec<u8> {
    COMPRESSORS.with(|it| it.compress(plain)).expect(IN_MEMORY)
}

/// Also gives the size before compression.
fn compress_in_pieces(record: &Record<'static>) -> io::Result<(Vec<u8>, usize)> {
    let plain_bytes = CODEC.write_to(record, &mut io::sink());
    let mut encoder = BufWriter::new(zstd::Encoder::new(Vec::new(), ZSTD_LEVEL)?);
    FAR_REACH.into_iter().try_for_each(|it| encoder.get_mut().set_parameter(it))?;
    // Some readers need the size in the frame's header.
    encoder.get_mut().set_pledged_src_size(Some(plain_bytes as u64))?;
    CODEC.write_to(record, &mut encoder);
    Ok((encoder.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?, plain_bytes))
}
