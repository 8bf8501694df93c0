"""Runs Playhead and each peer once, in turn."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playhead_bench.report import progress

from . import agreement, clickhouse_tables, duckdb_load, duckdb_tables, playhead_run
from .apart import apart
from .results import Load, Reads, Windows
from .workload import Workload

PEERS = {"DuckDB": duckdb_tables, "ClickHouse": clickhouse_tables}


@dataclass(frozen=True)
class Repeat:
    playhead: playhead_run.Run
    duckdb_load: Load
    duckdb_parquet_windows: Windows
    peers: dict[str, Reads]
    kafka: Load | None


def run(binary: Path, work: Workload, scratch: Path, with_kafka: bool) -> Repeat:
    tables = scratch / "tables"
    is_first = not tables.exists()
    tables.mkdir(exist_ok=True)
    with _turn("Playhead", scratch) as folder:
        playhead = playhead_run.measure(binary, work, folder, tables if is_first else None)
        agreement.check_nothing_is_lost(work, "Playhead", playhead.load)
    with _turn("DuckDB, loading", scratch) as folder:
        load, parquet_windows = apart(duckdb_load.measure, work, folder)
        agreement.check_nothing_is_lost(work, "DuckDB", load)
        agreement.check_same_but_for_redactions(work, playhead, parquet_windows)
    peers = {}
    for name, peer in PEERS.items():
        with _turn(f"{name}, reading", scratch):
            if is_first:
                apart(peer.load, tables)
            peers[name] = apart(peer.measure, work, tables)
            agreement.check_same_reads(work, playhead.reads, name, peers[name])
    kafka = None
    if with_kafka:
        with _turn("Playhead, on Kafka", scratch) as folder:
            kafka = playhead_run.measure_on_kafka(binary, work, folder)
            agreement.check_nothing_is_lost(work, "Playhead on Kafka", kafka)
    return Repeat(playhead, load, parquet_windows, peers, kafka)


@contextmanager
def _turn(name: str, scratch: Path) -> Iterator[Path]:
    progress(f"  {name}")
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        yield Path(folder)
