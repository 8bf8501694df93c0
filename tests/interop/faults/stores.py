"""All that a deployment has written, as someone with its disks and its master keys would read it."""

import io
from collections import defaultdict
from collections.abc import Iterator

import pyarrow.parquet as pq
import zstandard

from sealed_frames import WrappedKey, decode_frame, decode_segment_frame, decode_single_object, open_frame, open_segment

from .deployment import Deployment
from .upgrade import as_current_version

# Until its session ends, a segment opens as it was sent.
OPENED_SEGMENT = "an opened segment"


def contents(deployment: Deployment) -> Iterator[tuple[str, str]]:
    """Each place, with its text."""
    back_ends = deployment.back_ends
    for path, data in back_ends.objects():
        is_parquet = path.endswith(".parquet")
        yield f"the object {path}", str(pq.read_table(io.BytesIO(data)).to_pydict() if is_parquet else data)
    for (table,) in back_ends.catalog_rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        yield f"the table {table}", str(back_ends.catalog_rows(f"SELECT * FROM {table}"))
    for node in deployment.nodes:
        for file in [node.log, *filter(lambda it: it.is_file(), node.data.rglob("*"))]:
            yield f"the file {file}", file.read_bytes().decode(errors="replace")
    yield "the lifecycle topic", str(back_ends.frames("lifecycle"))
    for topic in ("raw", "clean"):
        yield from _topic(deployment, topic)
    yield from _segments(deployment)


def _topic(deployment: Deployment, topic: str) -> Iterator[tuple[str, str]]:
    attempts = defaultdict(dict)
    for message in deployment.back_ends.frames(topic):
        yield f"a frame of the {topic} topic", message.decode("latin-1")
        frame = decode_frame(as_current_version("frame.v1.avsc", message))
        attempts[str(frame["attempt_id"])][frame["index"]] = frame
    for row in deployment.back_ends.catalog_rows("SELECT id, topic, master_key_id, wrapped_key FROM attempts"):
        key = WrappedKey(*row)
        frames = [frame for _, frame in sorted(attempts[key.id].items())]
        if frames and len(frames) == frames[0]["count"]:
            data_key = key.unwrap(deployment.folder / "master-keys.json")
            plain = zstandard.decompress(b"".join(open_frame(topic, frame, data_key) for frame in frames))
            assert len(plain) == frames[0]["plain_bytes"]
            opened = decode_single_object("recording.v1.avsc", as_current_version("recording.v1.avsc", plain))
            yield f"the {topic} attempt {key.id}", str(opened)


def _segments(deployment: Deployment) -> Iterator[tuple[str, str]]:
    copies = defaultdict(dict)
    for message in deployment.back_ends.frames("segments"):
        yield "a frame of the segments topic", message.decode("latin-1")
        frame = decode_segment_frame(as_current_version("segment.v1.avsc", message))
        copies[frame["key_id"], frame["nonce"]][frame["part"]] = frame
    rows = deployment.back_ends.catalog_rows("SELECT id, 'raw', master_key_id, wrapped_key FROM session_keys")
    keys = {row[0]: WrappedKey(*row).unwrap(deployment.folder / "master-keys.json") for row in rows}
    for (key_id, _), by_number in copies.items():
        parts = [part for _, part in sorted(by_number.items())]
        if key_id in keys and len(parts) == parts[0]["parts"]:
            yield OPENED_SEGMENT, open_segment(parts, keys[key_id]).decode()
