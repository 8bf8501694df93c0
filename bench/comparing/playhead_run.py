"""One run of Playhead: a bulk load, compaction, reads, and then reads beside more uploads."""

import json
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from end_to_end import back_ends, process_usage
from end_to_end.client import Client
from end_to_end.export import export_table
from end_to_end.live_files import live_files
from end_to_end.roles import serve_roles
from end_to_end.server import Server, serve
from end_to_end.windows import read_window
from end_to_end.workload import Window

from . import loading, queries
from .apart import new_process
from .results import Load, Reads, Windows, ask_all, read_windows, timed
from .workload import Workload

SERVER = "server"
# Compaction is timed by itself, so it is kept out of the load, and then given no pause.
NOT_COMPACTING, COMPACTING = {"PLAYHEAD_COMPACT_SECONDS": "3600"}, {"PLAYHEAD_COMPACT_SECONDS": "1"}
MOST_WINDOWS_BESIDE_UPLOADS = 100_000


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


def measure(binary: Path, work: Workload, folder: Path, export_to: Path | None) -> Run:
    load, store = _fill(binary, work, folder)
    with serve(binary, NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        windows = read_windows(work, lambda window: read_window(client, window))
        answers = ask_all(queries.in_dialect(queries.PLAYHEAD), lambda query: _ask(client, query))
        _, counts = _ask(client, "SELECT recording_id, channel, sum(count) FROM redactions GROUP BY 1, 2")
        for table in queries.TABLES if export_to else ():
            export_table(binary, server, table, Path(export_to or "", f"{table}.parquet"))
        client.close()
        beside = _read_beside_uploads(server, work, folder / "uploading")
        lone = [loading.time_lone_upload(client, recording) for recording in work.lone]
    return Run(
        load, store, Reads(windows, answers), beside, lone, {(str(r), str(c)): int(str(n)) for r, c, n in counts}
    )


def measure_windows(binary: Path, work: Workload, folder: Path) -> tuple[Load, Windows]:
    load, _ = _fill(binary, work, folder)
    with serve(binary, NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        return load, read_windows(work, lambda window: read_window(client, window))


def measure_on_kafka(binary: Path, work: Workload, folder: Path) -> Load:
    with back_ends.fresh(True) as settings, serve_roles(binary, settings | NOT_COMPACTING, folder) as servers:
        return loading.load(servers, work)


def _fill(binary: Path, work: Workload, folder: Path) -> tuple[Load, Store]:
    with serve(binary, NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        load = loading.load({SERVER: server}, work)
        fresh_bytes, log_bytes = live_files(client).size, back_ends.log_bytes({}, server.data)
    with serve(binary, COMPACTING, folder) as server, closing(Client(server)) as client:
        cpu_seconds = process_usage.cpu_seconds_once_idle(server.pid)
        return load, Store(fresh_bytes, live_files(client).size, cpu_seconds, log_bytes)


def _ask(client: Client, query: str) -> tuple[float, list[list[object]]]:
    seconds, answer = timed(lambda: client.post("sql.query", json.dumps({"query": query}).encode()))
    return seconds, [list(row.values()) for row in json.loads(answer)["data"]["rows"]]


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
