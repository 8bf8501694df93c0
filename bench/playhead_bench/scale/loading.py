"""Fills an empty server through the upload API, and lets its compaction settle."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from random import Random

from playhead_bench.harness import process_usage
from playhead_bench.harness.client import Client
from playhead_bench.harness.live_files import live_files
from playhead_bench.harness.server import Server
from playhead_bench.harness.uploads import Upload, only_project_id, prepare_upload, upload_in_parallel

from .sessions import ORIGIN, Outline, sessions

CLIENTS = 4
COMPACT_SECONDS = 10
SETTINGS = {"PLAYHEAD_COMPACT_SECONDS": str(COMPACT_SECONDS)}
# Two rounds of compaction begin within this time, and a merge has time to end.
SETTLED_SECONDS = 2.5 * COMPACT_SECONDS


@dataclass(frozen=True)
class Load:
    seconds: float
    client_cpu_seconds: float
    peak_memory_bytes: int


def load(server: Server, events: int, seed: int) -> tuple[list[Outline], Load]:
    """Uploads whole recordings until they hold `events`, making each only when a client is free to send it."""
    made, outlines = sessions(Random(seed)), []

    def uploads(client: Client) -> Iterator[Upload]:
        project_id, events_left = only_project_id(client), events
        while events_left > 0:
            session = next(made)
            outlines.append(session.outline)
            events_left -= session.outline.event_count
            yield prepare_upload(client, project_id, session.outline.id, ORIGIN, session.recording)

    with closing(Client(server)) as client:
        cpu_before, started = time.process_time(), time.perf_counter()
        upload_in_parallel(server, uploads(client), CLIENTS)
        client.close()
        for outline in outlines:
            client.wait_until_indexed(outline.id)
        seconds, client_cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_before
        wait_until_compacted(client)
    return outlines, Load(seconds, client_cpu_seconds, process_usage.peak_memory_bytes(server.pid))


def wait_until_compacted(client: Client) -> None:
    files, changed = live_files(client), time.monotonic()
    while time.monotonic() - changed < SETTLED_SECONDS:
        time.sleep(1)
        if (latest := live_files(client)) != files:
            files, changed = latest, time.monotonic()
