//! The messages of the segments topic: the parts of a sealed segment, and requests to cut a session.
//!
//! Many processes seal under one session's key, so each copy of a segment has a random nonce. The associated data binds
//! its whole heading.

use std::sync::LazyLock;

use apache_avro::{AvroSchema, Schema};
use bytes::Bytes;
use playhead_model::{DataKey, SessionKeyId, TabKey, ThreadId, Timestamp, limits::KIB};
use ring::aead::{Aad, NONCE_LEN, Nonce};
use serde::{Deserialize, Serialize};

use crate::{MAX_FRAME_BYTES, Unreadable, codec::Codec, payload, sealing::cipher};

/// Leaves room for the heading.
const SEALED_PER_PART: usize = MAX_FRAME_BYTES - KIB;

/// What is known of a segment without its key. It holds no content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading {
    pub session: ThreadId,
    pub key_id: SessionKeyId,
    pub tab: TabKey,
    /// With an `order`, a digest of its events.
    pub index: u32,
    /// For a recorder that does not number its segments: a time by its clock, by which they are sorted.
    pub order: Option<Timestamp>,
    pub is_final: bool,
    pub sent_at: Timestamp,
    pub received_at: Timestamp,
    pub plain_bytes: usize,
    pub nonce: [u8; NONCE_LEN],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SegmentFrame {
    Part {
        heading: Heading,
        part: u32,
        parts: u32,
        sealed: Bytes,
    },
    /// Everything of the session that lies before it is to be cut.
    Flush {
        session: ThreadId,
        number: u64,
    },
}

/// The frames of one append. Only sealing, or a flush, makes them.
pub struct SegmentFrames {
    pub(crate) session: ThreadId,
    pub(crate) encoded: Vec<Vec<u8>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "SegmentFrame")]
struct Record {
    thread_id: String,
    flush: i64,
    key_id: String,
    tab: String,
    index: i32,
    order: i64,
    is_final: bool,
    sent_at: i64,
    received_at: i64,
    plain_bytes: i64,
    #[serde(with = "serde_bytes")]
    nonce: Vec<u8>,
    part: i32,
    parts: i32,
    #[serde(with = "serde_bytes")]
    sealed: Vec<u8>,
}

impl AvroSchema for Record {
    fn get_schema() -> Schema {
        Schema::parse_str(include_str!("../../../proto/avro/segment.v1.avsc")).expect("the published schema is valid")
    }
}

static CODEC: LazyLock<Codec<Record>> = LazyLock::new(|| Codec::new("segment"));

/// For a segment that came plain. One that came compressed is sealed as it came.
pub fn compress_segment(json: &[u8]) -> Vec<u8> {
    payload::compress(json)
}

impl Heading {
    pub fn seal(&self, key: &DataKey, mut compressed: Vec<u8>) -> SegmentFrames {
        let nonce = Nonce::assume_unique_for_key(self.nonce);
        let sealing = cipher(key).seal_in_place_append_tag(nonce, self.associated_data(), &mut compressed);
        sealing.expect("a segment is far below the cipher's limit");
        let chunks = compressed.chunks(SEALED_PER_PART);
        let parts = chunks.len() as i32;
        let encode = |(sealed, part): (&[u8], i32)| {
            let record = Record {
                thread_id: self.session.to_string(),
                flush: 0,
                key_id: self.key_id.to_string(),
                tab: self.tab.to_string(),
                index: self.index as i32,
                order: self.order_or_zero(),
                is_final: self.is_final,
                sent_at: self.sent_at.0,
                received_at: self.received_at.0,
                plain_bytes: self.plain_bytes as i64,
                nonce: self.nonce.into(),
                part,
                parts,
                sealed: sealed.into(),
            };
            CODEC.write(&record, sealed.len() + KIB / 4)
        };
        SegmentFrames { session: self.session, encoded: chunks.zip(0..).map(encode).collect() }
    }

    /// Takes the parts joined, and gives the segment compressed.
    pub fn open(&self, key: &DataKey, mut sealed: Vec<u8>) -> Result<Vec<u8>, Unreadable> {
        let nonce = Nonce::assume_unique_for_key(self.nonce);
        let opened = cipher(key).open_in_place(nonce, self.associated_data(), &mut sealed);
        let length = opened.map_err(|_| Unreadable::Damaged("a segment fails its authentication"))?.len();
        sealed.truncate(length);
        Ok(sealed)
    }

    fn order_or_zero(&self) -> i64 {
        self.order.map_or(0, |order| order.0.max(1))
    }

    fn associated_data(&self) -> Aad<String> {
        let Self { session, key_id, tab, index, is_final, sent_at, received_at, plain_bytes, .. } = self;
        let (order, sent_at, received_at) = (self.order_or_zero(), sent_at.0, received_at.0);
        Aad::from(format!(
            "playhead.v1 segments {session} {key_id} {tab} {index} {order} {is_final} {sent_at} {received_at} {plain_bytes}"
        ))
    }
}

impl SegmentFrames {
    pub fn flush(session: ThreadId, number: u64) -> Self {
        let record = Record { thread_id: session.to_string(), flush: number as i64, ..Record::default() };
        Self { session, encoded: vec![CODEC.write(&record, KIB / 4)] }
    }
}

impl SegmentFrame {
    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let record = CODEC.read(bytes)?;
        let frame = || {
            let session = record.thread_id.parse().ok()?;
            if record.flush != 0 {
                return Some(Self::Flush { session, number: record.flush.try_into().ok()? });
            }
            let heading = Heading {
                session,
                key_id: record.key_id.parse().ok()?,
                tab: record.tab.parse().ok()?,
                index: record.index.try_into().ok()?,
                order: (record.order != 0).then_some(Timestamp(record.order)),
                is_final: record.is_final,
                sent_at: Timestamp(record.sent_at),
                received_at: Timestamp(record.received_at),
                plain_bytes: record.plain_bytes.try_into().ok()?,
                nonce: record.nonce.try_into().ok()?,
            };
            let (part, parts) = (record.part.try_into().ok()?, record.parts.try_into().ok()?);
            (part < parts).then_some(Self::Part { heading, part, parts, sealed: record.sealed.into() })
        };
        frame().ok_or(Unreadable::Damaged("a frame's header is out of range"))
    }
}
