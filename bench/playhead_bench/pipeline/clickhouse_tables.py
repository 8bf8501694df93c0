"""ClickHouse, in this process, with Playhead's tables as MergeTrees."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from chdb.session import Session

from playhead_bench.harness.timing import timed
from playhead_bench.harness.windows import SeenEvent, Window

from . import queries, whole_events
from .results import Reads, ask_all, read_windows
from .workload import Workload

FEW_VALUES = {"project_id", "recording_id", "type", "level", "method", "url_template", "page_template", "action", "tag"}
# Small granules, so that a window's read decompresses little else.
BY_TIME = "ORDER BY (recording_id, at_ms, seq) SETTINGS index_granularity = 256, min_bytes_for_wide_part = 0"
LAYOUTS = {
    "events": BY_TIME,
    whole_events.TABLE: BY_TIME,
    "activity": "ORDER BY (action, recording_id, seq) SETTINGS allow_nullable_key = 1",
    "recordings": "ORDER BY recording_id",
}
USUAL_LAYOUT = "ORDER BY (recording_id, seq)"
NEVER_NULL = {"project_id", "recording_id", "seq", "at_ms", "ts", "type", "data"}


def load(folder: Path) -> None:
    """`folder` has a Parquet file of each table."""
    with _connect(folder) as session:
        session.query("CREATE DATABASE peer; USE peer")
        for table in (*queries.TABLES, whole_events.TABLE):
            file = f"file({_quoted(str(folder / f'{table}.parquet'))})"
            columns = ", ".join(_column(name, kind) for name, kind, *_ in _ask(session, f"DESCRIBE {file}")[1])
            session.query(f"CREATE TABLE {table} ({columns}) ENGINE = MergeTree {LAYOUTS.get(table, USUAL_LAYOUT)}")
            session.query(f"INSERT INTO {table} SELECT * FROM {file}; OPTIMIZE TABLE {table} FINAL")


def measure(work: Workload, folder: Path) -> Reads:
    with _connect(folder) as session:
        # That cache remembers which granules matched, and so would time the memory of an answer.
        session.query("USE peer; SET output_format_json_quote_64bit_integers = 0, use_query_condition_cache = 0")
        answers = ask_all(queries.in_dialect(queries.CLICKHOUSE), lambda query: _ask(session, query))
        session.query("SET max_threads = 1, output_format_parallel_formatting = 0")
        return Reads(read_windows(work, lambda window: _read_window(session, window)), answers)


@contextmanager
def _connect(folder: Path) -> Iterator[Any]:
    with closing(Session(str(folder / "clickhouse"))) as session:  # type: ignore[no-untyped-call]
        yield session


def _column(name: str, kind: str) -> str:
    if name in NEVER_NULL and kind.startswith("Nullable("):
        kind = kind.removeprefix("Nullable(").removesuffix(")")
    return f"{name} LowCardinality({kind})" if name in FEW_VALUES else f"{name} {kind}"


def _ask(session: Any, query: str) -> tuple[float, list[list[Any]]]:
    seconds, answer = timed(lambda: session.query(query, "JSONCompactEachRow").bytes())
    return seconds, [json.loads(line) for line in answer.splitlines()]


def _read_window(session: Any, window: Window) -> tuple[float, list[SeenEvent]]:
    query = f"""SELECT seq, at_ms, type, data FROM {whole_events.TABLE}
        WHERE recording_id = {_quoted(window.recording_id)} AND at_ms BETWEEN {window.from_ms} AND {window.to_ms}
        ORDER BY at_ms, seq"""
    # Compact JSON has no tab or line break, so nothing needs escaping.
    seconds, answer = timed(lambda: session.query(query, "TabSeparatedRaw").bytes())
    rows = (line.split(b"\t") for line in answer.splitlines())
    return seconds, [SeenEvent.of(int(seq), float(at), kind.decode(), json.loads(data)) for seq, at, kind, data in rows]


def _quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
