"""A client built on nothing but the published .proto files, with gRPC's default limits."""

import importlib
import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from samples import MIB, PAGE, Json, compact
from server import DEADLINE_SECONDS, REPOSITORY, new_id

OUTLINE_FIELDS = ("id", "startedAt", "durationMs", "mode", "url", "privacy", "coverage")


@contextmanager
def refused(status: grpc.StatusCode, code: str, naming: str = "") -> Iterator[None]:
    with pytest.raises(grpc.RpcError) as raised:
        yield
    assert (raised.value.code(), dict(raised.value.trailing_metadata()).get("playhead-code")) == (status, code)
    assert naming in raised.value.details()


def generate_stubs(folder: Path) -> None:
    """Makes the package `playhead.v1` in `folder`."""
    sources = sorted((REPOSITORY / "proto/playhead/v1").glob("*.proto"))
    options = [f"--proto_path={REPOSITORY / 'proto'}", f"--python_out={folder}", f"--grpc_python_out={folder}"]
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *sources], check=True)


@dataclass(frozen=True)
class Client:
    channel: grpc.Channel
    key: str | None

    def call(self, service: str, method: str, request: Any) -> Any:
        stub = getattr(_generated(f"{service.lower()}_pb2_grpc"), f"{service}Stub")(self.channel)
        return getattr(stub, method)(request, metadata=self.metadata(), timeout=DEADLINE_SECONDS)

    def ask(self, service: str, method: str, **fields: Any) -> Any:
        request = getattr(_generated(f"{service.lower()}_pb2"), f"{method}Request")(**fields)
        return self.call(service, method, request)

    def metadata(self) -> list[tuple[str, str]]:
        return [("authorization", f"Bearer {self.key}")] if self.key else []

    def create_thread(self, project_id: str) -> Any:
        page = {"url": PAGE, "viewport_width": 1280, "viewport_height": 720}
        return self.ask(
            "Threads", "CreateThread", project_id=project_id, body="A report", page=page, idempotency_key=new_id()
        ).thread

    def upload(self, thread_id: str, recording: Json, event_count: int | None = None) -> Any:
        count = len(recording["events"]) if event_count is None else event_count
        return self.call("Recordings", "UploadRecording", _upload_messages(thread_id, recording, count))

    def list_pages(self, **fields: Any) -> list[list[Any]]:
        replies = [self.ask("Recordings", "ListRecordings", **fields)]
        while token := replies[-1].next_page_token:
            replies.append(self.ask("Recordings", "ListRecordings", page_token=token, **fields))
        return [list(reply.recordings) for reply in replies]

    def read_events(self, recording_id: str, **window: Any) -> list[Json]:
        replies = self.ask("Recordings", "ReadEvents", recording_id=recording_id, **window)
        return _join(part for reply in replies for part in reply.events)

    def export(self, recording_id: str) -> Json:
        """Gives a Recording v1."""
        first, *rest = self.ask("Recordings", "ExportRecording", recording_id=recording_id)
        outline = MessageToDict(first.header.outline, always_print_fields_with_no_presence=True)
        events = _join(part for reply in rest for part in reply.events.events)
        assert outline["eventCount"] == len(events)
        return {
            "schemaVersion": 1,
            **{name: outline[name] for name in OUTLINE_FIELDS},
            "environment": json.loads(b"".join(reply.environment_json for reply in rest)),
            "events": events,
        }


def _generated(module: str) -> Any:
    return importlib.import_module(f"playhead.v1.{module}")


def _upload_messages(thread_id: str, recording: Json, event_count: int) -> Iterator[Any]:
    messages = _generated("recordings_pb2")
    request = messages.UploadRecordingRequest
    outline = ParseDict({name: recording[name] for name in OUTLINE_FIELDS}, messages.Outline(event_count=event_count))
    yield request(header={"thread_id": thread_id, "idempotency_key": new_id(), "outline": outline})
    yield request(environment_json=compact(recording["environment"]))
    for event in recording["events"]:
        data = compact(event["data"])
        for start in range(0, len(data), MIB):
            part = messages.Event(seq=event["seq"], at_ms=event["atMs"], type=event["type"])
            part.data_json, part.continues = data[start : start + MIB], start + MIB < len(data)
            yield request(events={"events": [part]})


def _join(parts: Iterable[Any]) -> list[Json]:
    events, data = [], b""
    for part in parts:
        data += part.data_json
        if not part.continues:
            events.append({"seq": part.seq, "atMs": part.at_ms, "type": part.type, "data": json.loads(data)})
            data = b""
    assert not data, "the stream ended within an event"
    return events
