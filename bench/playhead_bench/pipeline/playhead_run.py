"""One run of Playhead: a bulk load, compaction, reads, and then reads beside more uploads."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playhead_bench import BenchmarkError
from playhead_bench.harness import back_ends, process_usage
from playhead_bench.harness.client import Client
from playhead_bench.harness.export import export_table
from playhead_bench.harness.live_files import await_last_merge, live_files
from playhead_bench.harness.roles import serve_roles
from playhead_bench.harness.server import Server, serve
from playhead_bench.harness.windows import Window, read_window

from . import loading, queries, whole_events
from .apart import new_process
from .results import Load, Reads, Windows, ask_all, read_windows
from .workload import Workload

SERVER = "server"
# Compaction is timed by itself, so it is kept out of the load, and then given no pause.
NOT_COMPACTING, COMPACTING = {"PLAYHEAD_COMPACT_SECONDS": "3600"}, {"PLAYHEAD_COMPACT_SECONDS": "1"}
MOST_WINDOWS_BESIDE_UPLOADS = 100_000
ABSENT_TEXTS = ("your voucher has expired", "insufficient funds", "chargeback", "parcel was rerouted", "overbooked")


@dataclass(frozen=True)
class Store:
    fresh_bytes: int
    compacted_bytes: int
    compaction_cpu_seconds: float
    log_bytes: int


@dataclass(frozen=True)
class Run:
    load: Load
    store: Store
    reads: Reads
    window_seconds_beside_uploads: list[float]
    lone_upload_seconds: list[float]
    # By recording id and channel.
    redaction_counts: dict[tuple[str, str], int]


@dataclass(frozen=True)
class BriefRun:
    load: Load
    windows: Windows
    search_seconds: float


def measure(binary: Path, work: Workload, folder: Path, export_to: Path | None) -> Run:
    load, store = fill(binary, work, folder)
    with serve(binary, NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        reads = read(client, work)
        _, counts = client.timed_query("SELECT recording_id, channel, sum(count) FROM redactions GROUP BY 1, 2")
        if export_to:
            whole_events.export(client, work, export_to)
            for table in queries.TABLES:
                export_table(binary, server, table, export_to / f"{table}.parquet")
        client.close()
        beside = _read_beside_uploads(server, work, folder / "uploading")
        lone = [loading.time_lone_upload(client, recording) for recording in work.lone]
    redaction_counts = {(recording_id, channel): int(count) for recording_id, channel, count in counts}
    return Run(load, store, reads, beside, lone, redaction_counts)


def measure_briefly(binary: Path, work: Workload, folder: Path) -> BriefRun:
    load, _ = fill(binary, work, folder)
    with serve(binary, NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        return BriefRun(load, read_windows(work, lambda window: read_window(client, window)), search_in_vain(client))


def measure_on_kafka(binary: Path, work: Workload, folder: Path) -> Load:
    with back_ends.fresh(True) as settings, serve_roles(binary, settings | NOT_COMPACTING, folder) as servers:
        return loading.load(servers, work)


def read(client: Client, work: Workload) -> Reads:
    windows = read_windows(work, lambda window: read_window(client, window))
    return Reads(windows, ask_all(queries.in_dialect(queries.PLAYHEAD), client.timed_query))


def fill(binary: Path, work: Workload, folder: Path) -> tuple[Load, Store]:
    """Loads an empty store in `folder`, and compacts it."""
    with serve(binary, NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        load = loading.load({SERVER: server}, work)
        fresh_bytes, log_bytes = _stored_bytes(client, server), back_ends.log_bytes({}, server.data)
    with serve(binary, COMPACTING, folder) as server, closing(Client(server)) as client:
        process_usage.cpu_seconds_once_idle(server.pid)
        await_last_merge(client, compact_seconds=1)
        cpu_seconds = process_usage.cpu_seconds(server.pid)
        return load, Store(fresh_bytes, _stored_bytes(client, server), cpu_seconds, log_bytes)


def _stored_bytes(client: Client, server: Server) -> int:
    """The workload has no media, so every sealed file is a shared one, such as a stylesheet."""
    sealed = (server.data / "lake" / "_sealed").rglob("*")
    return live_files(client).size + sum(file.stat().st_size for file in sealed if file.is_file())


def search_in_vain(client: Client) -> float:
    """The median seconds of some searches, each through all its pages."""

    def search(text: str) -> float:
        seconds, page = client.timed_call("recordings.search", text=text)
        while not page["items"] and page["nextAfter"]:
            more_seconds, page = client.timed_call("recordings.search", text=text, after=page["nextAfter"])
            seconds += more_seconds
        if page["items"]:
            raise BenchmarkError(f"the workload has {text!r}, which is searched for as a text without a match")
        return seconds

    return median(map(search, ABSENT_TEXTS))


def _read_beside_uploads(server: Server, work: Workload, flag: Path) -> list[float]:
    with closing(Client(server)) as client:
        uploads = loading.prepared(client, work.background)
    with new_process() as process:
        windows = work.other_windows(MOST_WINDOWS_BESIDE_UPLOADS, seed=3)
        reading = process.submit(_read_while_flagged, server, windows, flag)
        while not flag.exists() and not reading.done():
            time.sleep(0.001)
        try:
            loading.upload_until_indexed(server, uploads)
        finally:
            flag.unlink(missing_ok=True)
        return reading.result()


def _read_while_flagged(server: Server, windows: list[Window], flag: Path) -> list[float]:
    flag.touch()
    with closing(Client(server)) as client:
        times = []
        for window in windows:
            times.append(read_window(client, window)[0])
            if not flag.exists():
                break
        return times
