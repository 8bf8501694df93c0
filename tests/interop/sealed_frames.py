"""A second implementation of reading the log's format, which shares no code with the server."""

import base64
import gzip
import hashlib
import io
import json
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fastavro
import zstandard
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from fastavro.schema import fingerprint, to_parsing_canonical_form

from samples import Json
from server import REPOSITORY

SINGLE_OBJECT_MARKER = b"\xc3\x01"
GZIP_MAGIC = b"\x1f\x8b"
NONCE_BYTES = 12


@dataclass(frozen=True)
class WrappedKey:
    """A row of the catalog's table `attempts`, or of `session_keys`, whose keys are wrapped as the raw topic's."""

    id: str
    topic: str
    master_key_id: str
    hex: str

    def unwrap(self, master_keys_file: Path) -> bytes:
        masters = [base64.b64decode(key) for key in json.loads(master_keys_file.read_text())[self.topic]]
        by_id = {hashlib.sha256(self.topic.encode() + key).hexdigest()[:16]: key for key in masters}
        wrapped = bytes.fromhex(self.hex)
        owner = uuid.UUID(self.id).bytes
        return AESGCM(by_id[self.master_key_id]).decrypt(wrapped[:NONCE_BYTES], wrapped[NONCE_BYTES:], owner)


def decode_frame(message: bytes) -> Json:
    return decode_single_object("frame.v1.avsc", message)


def open_frame(topic: str, frame: Json, key: bytes) -> bytes:
    bound = ("project_id", "recording_id", "attempt_id", "index", "count", "plain_bytes")
    associated_data = " ".join(["playhead.v1", topic, *(str(frame[name]) for name in bound)])
    return AESGCM(key).decrypt(frame["index"].to_bytes(NONCE_BYTES, "big"), frame["sealed"], associated_data.encode())


def open_recording(topic: str, frames: list[Json], key: bytes) -> Json:
    """Gives the Avro record, with its JSON parsed and its events named as in a Recording v1."""
    plain = zstandard.decompress(b"".join(open_frame(topic, frame, key) for frame in frames))
    assert len(plain) == frames[0]["plain_bytes"]
    record = decode_single_object("recording.v1.avsc", plain)
    events = [
        {"seq": event["seq"], "atMs": event["at_ms"], "type": event["type"], "data": json.loads(event["data"])}
        for event in record["events"]
    ]
    return {"events": events, **{name: json.loads(record[name]) for name in ("outline", "environment", "report")}}


def decode_segment_frame(message: bytes) -> Json:
    return decode_single_object("segment.v1.avsc", message)


def open_segment(parts: list[Json], key: bytes) -> bytes:
    """Gives the JSON. A segment that came with gzip is kept so, and a plain one is compressed with zstd."""
    bound = ("thread_id", "key_id", "tab", "index", "order", "is_final", "sent_at", "received_at", "plain_bytes")
    associated_data = " ".join(["playhead.v1", "segments", *(str(parts[0][name]).lower() for name in bound)])
    sealed = b"".join(part["sealed"] for part in parts)
    compressed = AESGCM(key).decrypt(parts[0]["nonce"], sealed, associated_data.encode())
    return gzip.decompress(compressed) if compressed.startswith(GZIP_MAGIC) else zstandard.decompress(compressed)


def decode_single_object(schema_file: str, message: bytes) -> Any:
    schema = json.loads((REPOSITORY / "proto/avro" / schema_file).read_text())
    stream = io.BytesIO(message)
    assert stream.read(2) == SINGLE_OBJECT_MARKER
    assert stream.read(8).hex() == fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO")
    record = fastavro.schemaless_reader(stream, schema)
    assert not stream.read(), "bytes follow the record"
    return record
