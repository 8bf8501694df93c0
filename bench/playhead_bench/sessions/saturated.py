"""Sends five minutes of many tabs as fast as the server takes them: as segments, or as whole recordings."""

import asyncio
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from playhead_bench.harness import process_usage
from playhead_bench.harness.client import Client
from playhead_bench.harness.uploads import prepare_upload, upload_in_parallel

from . import PAGE_URL
from .completeness import await_queryable
from .driving import drive
from .scripts import EPOCH_MS, SEGMENT_MS, compact
from .site import Site
from .tab import Tab, Tally
from .visitors import Visit

SEGMENTS_PER_TAB = 60
TABS_AT_ONCE, UPLOADS_AT_ONCE = 256, 8
HIGHEST_LIMIT = 1_000_000
POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Rush:
    acknowledged_seconds: float
    queryable_seconds: float
    server_cpu_seconds: float
    own_cpu_seconds: float
    peak_memory_bytes: int
    retries: int


def as_segments(site: Site, visits: list[Visit]) -> Rush:
    with closing(Client(site.server)) as client:
        limits = {"segmentsPerSecond": HIGHEST_LIMIT, "sessionsPerSecond": HIGHEST_LIMIT}
        client.call("recorder.set", projectId=site.project_id, **limits)
    # Ingest keeps a project's settings for two seconds.
    time.sleep(3)

    def send() -> int:
        tally = Tally()
        drive(_send_tabs(site, iter(visits), tally), tally)
        return tally.retries.total()

    return _timed(site, visits, send)


def as_recordings(site: Site, visits: list[Visit]) -> Rush:
    """The threads and the bodies are made before the clock starts."""
    texts, uploads = dict[int, bytes](), []
    with closing(Client(site.server)) as client:
        for visit in visits:
            if id(visit.script) not in texts:
                texts[id(visit.script)] = compact(visit.script.as_recording(visit.segments)).removeprefix(b"{")
            recording_id = str(uuid.uuid4())
            recording = f'{{"id":"{recording_id}",'.encode() + texts[id(visit.script)]
            uploads.append(prepare_upload(client, site.project_id, recording_id, PAGE_URL, recording))
    return _timed(site, visits, lambda: upload_in_parallel(site.server, uploads, UPLOADS_AT_ONCE))


async def _send_tabs(site: Site, waiting: Iterator[Visit], tally: Tally) -> None:
    async def send_until_none_is_left() -> None:
        for visit in waiting:
            # As a tab that has been offline, and sends all its five minutes now.
            tab = Tab(site, visit, tally, lambda: EPOCH_MS + SEGMENTS_PER_TAB * SEGMENT_MS)
            for _ in range(visit.segments):
                tab.queue(time.monotonic())
            await tab.closed.wait()

    await asyncio.gather(*(send_until_none_is_left() for _ in range(TABS_AT_ONCE)))


def _timed(site: Site, visits: list[Visit], send: Callable[[], int]) -> Rush:
    pid = site.server.pid
    server_cpu, own_cpu, began = process_usage.cpu_seconds(pid), time.process_time(), time.monotonic()
    retries = send()
    acknowledged, own_cpu = time.monotonic(), time.process_time() - own_cpu
    queryable = await_queryable(site.server, visits, POLL_SECONDS)
    server_cpu, peak = process_usage.cpu_seconds(pid) - server_cpu, process_usage.peak_memory_bytes(pid)
    return Rush(acknowledged - began, queryable - began, server_cpu, own_cpu, peak, retries)
