"""DuckDB in this process, as the benchmarks connect to it and read from it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from playhead_bench import BenchmarkError

from .timing import timed
from .windows import SeenEvent, Window

VERSION = duckdb.__version__

Database = duckdb.DuckDBPyConnection


@contextmanager
def connect(**settings: str) -> Iterator[Database]:
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False, **settings}) as database:
            database.execute("SET enable_progress_bar = false")
            yield database
    except duckdb.Error as error:
        raise BenchmarkError(f"DuckDB: {error}") from error


def timed_query(database: Database, query: str, parameters: list[Any] | None = None) -> tuple[float, list[Any]]:
    return timed(lambda: database.execute(query, parameters).fetchall())


def read_window(database: Database, window: Window, table: str = "events") -> tuple[float, list[SeenEvent]]:
    read = f"SELECT seq, at_ms, type, data FROM {table} WHERE recording_id = ? AND at_ms BETWEEN ? AND ? ORDER BY seq"
    seconds, rows = timed_query(database, read, [window.recording_id, window.from_ms, window.to_ms])
    return seconds, [SeenEvent.of(seq, at_ms, kind, json.loads(data)) for seq, at_ms, kind, data in rows]
