"""A thread with one of everything that a thread can hold."""

import base64
import hashlib
import time
from dataclasses import dataclass

import media
import samples
from samples import KIB, PAGE, SECRET, STARTED_AT, Json
from server import DEADLINE_SECONDS, Server, new_id

REPORT = "The watering button does nothing"
REPLY = "It happens on the second bed too"
NOTE = "Privately, the gardener suspects the heron"
FRAME_AT_MS = 50
FIRST_FRAME, REVISED_FRAME = media.png(40), media.png(200)
MARKUP = [{"tool": "ellipse", "points": [{"x": 0.25, "y": 0.25}, {"x": 0.75, "y": 0.5}]}]
CONSOLE_LINES = [{"level": "error", "message": "The pump is dry"}, {"level": "log", "password": SECRET}]
CONTEXT = {"url": PAGE, "viewport": {"width": 1280, "height": 720}}


@dataclass(frozen=True)
class Evidence:
    project_id: str
    thread_id: str
    recording: Json
    video: bytes
    video_id: str
    first_frame_id: str
    revised_frame_id: str
    archive_id: str
    archive_file_id: str


def store(server: Server, video_bytes: int = 20 * KIB, redaction: str = "reviewed") -> Evidence:
    """In a new project. `redaction` is the state of the video and of both versions of the frame."""
    project_id = server.create_project()
    thread_id = server.call(
        "threads.create", projectId=project_id, body=REPORT, context=CONTEXT, idempotencyKey=new_id()
    )["id"]

    def add(operation: str, **fields: object) -> Json:
        return server.call(operation, threadId=thread_id, idempotencyKey=new_id(), **fields)

    def add_asset(operation: str, **fields: object) -> str:
        return add(operation, redaction=redaction, **fields)["asset"]["id"]

    video = media.webm(video_bytes)
    video_id = add_asset("assets.uploadVideo", videoBase64=encoded(video), durationMs=1000)
    recording = video_recording(video_id)
    add("recordings.upload", recording=recording)
    server.wait_until_indexed(recording["id"])
    moment = {"recordingId": recording["id"], "atMs": FRAME_AT_MS, "videoTimeMs": FRAME_AT_MS}
    first_id = add_asset("assets.upload", imageBase64=encoded(FIRST_FRAME), recordingFrame=moment)
    revised_id = add_asset("assets.upload", imageBase64=encoded(REVISED_FRAME), replacesAssetId=first_id, markup=MARKUP)
    add("threads.reply", body=REPLY)
    add("notes.create", body=NOTE)

    archive_id, file_id = new_id(), new_id()
    add("diagnostics.begin", evidenceId=archive_id, sourceUrl=PAGE, startedAt=STARTED_AT)
    server.call("diagnostics.putChunk", **console_chunk(archive_id, file_id))
    manifest = archive_manifest(archive_id, file_id)
    server.call("diagnostics.finalize", evidenceId=archive_id, manifest=manifest, idempotencyKey=new_id())
    wait_until_sanitized(server, archive_id)
    return Evidence(project_id, thread_id, recording, video, video_id, first_id, revised_id, archive_id, file_id)


def video_recording(video_id: str) -> Json:
    failure = ("console", {"level": "error", "source": "page-error", "args": ["The valve is stuck"]})
    recording = samples.recording([*samples.every_channel(2), failure])
    return {**recording, "mode": "video", "video": {"assetId": video_id, "offsetMs": 0}}


def console_chunk(archive_id: str, file_id: str) -> Json:
    content = _console_file()
    place = {"evidenceId": archive_id, "fileId": file_id, "sequence": 0}
    return {**place, "sha256": sha256(content), "contentBase64": encoded(content)}


def archive_manifest(archive_id: str, file_id: str) -> Json:
    content = _console_file()
    size_and_sum = {"byteLength": len(content), "sha256": sha256(content)}
    file = {"fileId": file_id, "kind": "console", "mimeType": "application/x-ndjson", **size_and_sum}
    return {
        "schemaVersion": 1,
        "id": archive_id,
        "sourceOrigin": "https://garden.test",
        "startedAt": STARTED_AT,
        "endedAt": STARTED_AT,
        "coverage": {
            "console": {"status": "complete", "observedCount": 2, "capturedBytes": len(content), "reasons": []}
        },
        "files": [{**file, "chunks": [{"sequence": 0, **size_and_sum}]}],
        "totalBytes": len(content),
    }


def wait_until_sanitized(server: Server, archive_id: str) -> None:
    deadline = time.monotonic() + DEADLINE_SECONDS
    while (status := server.call("diagnostics.describe", evidenceId=archive_id)["status"]) == "sanitizing":
        assert time.monotonic() < deadline, "the archive is still being sanitized"
        time.sleep(0.05)
    assert status == "complete"


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _console_file() -> bytes:
    return b"".join(samples.compact(line) + b"\n" for line in CONSOLE_LINES)
