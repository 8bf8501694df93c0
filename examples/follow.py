#!/usr/bin/env python3
"""Follows Playhead's recordings over gRPC, and prints a JSON line for each change. It misses none across restarts.

    pip install grpcio grpcio-tools
    python3 -m grpc_tools.protoc -I proto --python_out=examples --grpc_python_out=examples proto/playhead/v1/*.proto
    PLAYHEAD_KEY=... python3 examples/follow.py 127.0.0.1:7420 cursor.txt

After a crash a change may be printed again, so whatever takes the place of `handle` must not mind a repeat.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import grpc
from playhead.v1 import recordings_pb2, recordings_pb2_grpc

Metadata = list[tuple[str, str]]


def handle(kind: str, recording_id: str | None = None) -> None:
    print(json.dumps({"kind": kind, "recordingId": recording_id}), flush=True)


def catch_up(stub: Any, metadata: Metadata) -> str:
    """Lists all that there is. What you hold and the list lacks was erased meanwhile."""
    handle("list_begins")
    first = page = stub.ListRecordings(recordings_pb2.ListRecordingsRequest(), metadata=metadata)
    while True:
        for summary in page.recordings:
            if summary.state == "indexed":
                handle("listed", summary.outline.id)
        if not page.next_page_token:
            handle("list_ends")
            return str(first.cursor)
        request = recordings_pb2.ListRecordingsRequest(page_token=page.next_page_token)
        page = stub.ListRecordings(request, metadata=metadata)


def save(cursor: str, file: Path) -> None:
    staged = file.with_name(f"{file.name}.new")
    staged.write_text(cursor)
    staged.replace(file)


def follow(stub: Any, metadata: Metadata, file: Path) -> None:
    if not file.exists():
        save(catch_up(stub, metadata), file)
    for message in stub.Watch(recordings_pb2.WatchRequest(cursor=file.read_text()), metadata=metadata):
        for change in message.changes:
            handle(change.kind, change.recording_id)
        save(message.cursor, file)


def main(address: str, file: Path) -> None:
    metadata = [("authorization", f"Bearer {os.environ['PLAYHEAD_KEY']}")]
    with grpc.insecure_channel(address, [("grpc.max_reconnect_backoff_ms", 2000)]) as channel:
        stub = recordings_pb2_grpc.RecordingsStub(channel)
        while True:
            try:
                follow(stub, metadata, file)
            except grpc.RpcError as error:
                if error.code() == grpc.StatusCode.OUT_OF_RANGE:
                    file.unlink()
                elif error.code() == grpc.StatusCode.UNAVAILABLE:
                    time.sleep(1)
                else:
                    sys.exit(f"error: {error.details()}")


if __name__ == "__main__":
    if len(sys.argv) != 3 or "PLAYHEAD_KEY" not in os.environ:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
