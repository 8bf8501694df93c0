//! Avro's single-object encoding, whose header names the schema. That tells a newer version's record from a damaged one.

use std::io::{Read, Write};

use apache_avro::{AvroSchema, SpecificSingleObjectReader, SpecificSingleObjectWriter, rabin::Rabin};
use playhead_runtime::plays_next_version;
use serde::{Serialize, de::DeserializeOwned};

use crate::Unreadable;

const MARKER: [u8; 2] = [0xC3, 0x01];
const HEADER_BYTES: usize = 10;

pub(crate) struct Codec<T: AvroSchema> {
    writer: SpecificSingleObjectWriter<T>,
    reader: SpecificSingleObjectReader<T>,
    header: Vec<u8>,
    /// Another only in a test of a rolling upgrade.
    written_header: Vec<u8>,
}

impl<T: AvroSchema + Serialize + DeserializeOwned> Codec<T> {
    pub(crate) fn new(format: &str) -> Self {
        const VALID: &str = "the published schema is valid";
        let fingerprint = T::get_schema().fingerprint::<Rabin>().bytes;
        let flip = if plays_next_version(format) { u8::MAX } else { 0 };
        Self {
            writer: SpecificSingleObjectWriter::new().expect(VALID),
            reader: SpecificSingleObjectReader::new().expect(VALID),
            header: [&MARKER, &*fingerprint].concat(),
            written_header: MARKER.into_iter().chain(fingerprint.iter().map(|byte| byte ^ flip)).collect(),
        }
    }

    pub(crate) fn write(&self, record: &T, capacity: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(capacity);
        self.write_to(record, &mut bytes);
        bytes[..HEADER_BYTES].copy_from_slice(&self.written_header);
        bytes
    }

    /// Gives the number of bytes. `memory` must not fail.
    pub(crate) fn write_to(&self, record: &T, memory: &mut impl Write) -> usize {
        self.writer.write_ref(record, memory).expect("the record has the schema's fields")
    }

    /// Avro's and serde's errors may quote the content, so they are dropped.
    pub(crate) fn read(&self, mut source: impl Read) -> Result<T, Unreadable> {
        const DAMAGED: Unreadable = Unreadable::Damaged("not a record of Playhead's");
        let mut header = [0; HEADER_BYTES];
        source.read_exact(&mut header).map_err(|_| DAMAGED)?;
        if header != *self.header && header != *self.written_header {
            return Err(if header.starts_with(&MARKER) { Unreadable::Newer } else { DAMAGED });
        }
        self.reader.read(&mut self.header.as_slice().chain(source)).map_err(|_| DAMAGED)
    }
}
