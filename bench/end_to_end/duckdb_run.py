"""Reads a window from DuckDB's `events`."""

import json
import time

import duckdb

from .results import SeenEvent
from .workload import Window

VERSION = duckdb.__version__
READ = "SELECT seq, at_ms, type, data FROM events WHERE recording_id = ? AND at_ms BETWEEN ? AND ? ORDER BY seq"


def read_window(database: duckdb.DuckDBPyConnection, window: Window) -> tuple[float, list[SeenEvent]]:
    started = time.perf_counter()
    rows = database.execute(READ, [window.recording_id, window.from_ms, window.to_ms]).fetchall()
    seconds = time.perf_counter() - started
    return seconds, [SeenEvent.of(seq, at_ms, kind, json.loads(data)) for seq, at_ms, kind, data in rows]
