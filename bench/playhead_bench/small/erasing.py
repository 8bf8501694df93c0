"""Erases recordings one after the other, beside a client that uploads without a pause."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from threading import Event

from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server
from playhead_bench.harness.timing import timed
from playhead_bench.harness.uploads import only_project_id
from playhead_bench.synthetic.sized import Contents

QUIET_SECONDS = 3


@dataclass(frozen=True)
class Erasures:
    receipt_seconds: list[float]
    upload_seconds_during: list[float]
    upload_seconds_without: list[float]


def measure(server: Server, contents: Contents, recording_ids: list[str]) -> Erasures:
    without = _uploads_beside(server, contents, lambda: time.sleep(QUIET_SECONDS))
    receipts: list[float] = []
    during = _uploads_beside(server, contents, lambda: receipts.extend(_erase(server, it) for it in recording_ids))
    return Erasures(receipts, during, without)


def _erase(server: Server, recording_id: str) -> float:
    """Gives the seconds until its receipt."""
    with closing(Client(server)) as client:
        started, erasure = time.perf_counter(), client.call("recordings.delete", recordingId=recording_id)
        while not erasure.get("receipt"):
            erasure = client.call("erasures.get", erasureId=erasure["id"], waitMs=10_000)
        return time.perf_counter() - started


def _uploads_beside(server: Server, contents: Contents, work: Callable[[], object]) -> list[float]:
    """Each time includes the making of the upload's thread, which a stall could hit as well."""
    is_done = Event()

    def keep_uploading() -> list[float]:
        with closing(Client(server)) as client:
            project_id, times = only_project_id(client), list[float]()

            def upload() -> None:
                client.post("recordings.upload", contents.upload(client, project_id, len(times)).body)

            while not times or not is_done.is_set():
                times.append(timed(upload)[0])
            return times

    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(keep_uploading)
        try:
            work()
        finally:
            is_done.set()
        return uploading.result()
