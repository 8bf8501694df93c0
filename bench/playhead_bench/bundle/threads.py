"""Fills a thread until its bundle has a given size before compression."""

import json
import uuid
from random import Random

from playhead_bench import MIB
from playhead_bench.harness.client import Client
from playhead_bench.harness.uploads import create_thread, only_project_id
from playhead_bench.synthetic import generated

PAGE = "https://bundle.test/"
LARGEST_VIDEO_FRAME = 40 * MIB - 1024
LARGEST_RECORDING = 8 * MIB
SMALLEST_RECORDING = MIB // 4
# recording.json, the timeline, and the channels together each hold every event.
COPIES = 3


def create(client: Client, bundle_bytes: int, recordings_share: float, random: Random) -> str:
    """Gives the thread's id. Videos fill what its recordings leave."""
    thread_id = create_thread(client, only_project_id(client), PAGE, _new_id())
    taken = _add_recordings(client, thread_id, int(bundle_bytes * recordings_share), random)
    _add_videos(client, thread_id, bundle_bytes - taken, random)
    return thread_id


def _add_recordings(client: Client, thread_id: str, bundle_bytes: int, random: Random) -> int:
    """Gives the bytes that they take in the bundle, which are `bundle_bytes` or a little less."""
    sessions, left = generated.recordings(random), bundle_bytes // COPIES
    while left >= SMALLEST_RECORDING:
        recording = {**generated.overlaid(sessions, min(left, LARGEST_RECORDING)), "id": _new_id(), "url": PAGE}
        client.call("recordings.upload", threadId=thread_id, idempotencyKey=_new_id(), recording=recording)
        client.wait_until_indexed(recording["id"])
        # Redaction changes the size, so what was stored is counted.
        left -= len(client.post("recordings.get", json.dumps({"recordingId": recording["id"]}).encode()))
    return bundle_bytes - COPIES * left


def _add_videos(client: Client, thread_id: str, bundle_bytes: int, random: Random) -> None:
    for start in range(0, bundle_bytes, LARGEST_VIDEO_FRAME):
        video = _webm(random.randbytes(min(LARGEST_VIDEO_FRAME, bundle_bytes - start)))
        client.send("PUT", f"/api/threads/{thread_id}/video?durationMs=300000&idempotencyKey={_new_id()}", video)
    client.call("assets.approveAll", threadId=thread_id)


def _webm(frame: bytes) -> bytes:
    """Sound in structure only: one track with one frame."""
    size = _element("b0", (1440).to_bytes(2)) + _element("ba", (900).to_bytes(2))
    tracks = _element("1654ae6b", _element("ae", _element("e0", size)))
    cluster = _element("1f43b675", _element("a3", frame))
    return _element("1a45dfa3", _element("4282", b"webm")) + _element("18538067", tracks + cluster)


def _element(hex_id: str, content: bytes) -> bytes:
    return bytes.fromhex(hex_id) + b"\x01" + len(content).to_bytes(7) + content


def _new_id() -> str:
    return str(uuid.uuid4())
