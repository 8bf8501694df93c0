"""The peer of the pipeline: DuckDB turns the same files into zstd Parquet."""

import os
import time
import uuid
from pathlib import Path

from playhead_bench.harness import process_usage
from playhead_bench.harness.duckdb_peer import Database, connect, read_window
from playhead_bench.harness.timing import timed

from .results import Load, Windows, read_windows
from .workload import Workload

# Row groups are far smaller than by default, so that a window's read skips nearly all of the file.
LOAD = """
COPY (
    SELECT $project AS project_id, id AS recording_id, event.seq AS seq, event.atMs AS at_ms,
           startedAt + to_microseconds((event.atMs * 1000)::BIGINT) AS ts, event.type AS type,
           event.data::VARCHAR AS data
    FROM (
        SELECT id, startedAt, unnest(events) AS event
        FROM read_json($files, format = 'unstructured', maximum_object_size = 20971520, columns = {
            id: 'VARCHAR',
            startedAt: 'TIMESTAMPTZ',
            events: 'STRUCT(seq BIGINT, atMs DOUBLE, type VARCHAR, data JSON)[]'
        })
    )
) TO $parquet (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 2048)
"""


def measure(work: Workload, folder: Path) -> tuple[Load, Windows]:
    parquet = folder / "duckdb.parquet"
    # The files are named by id, so in this order the rows come out sorted, with no sort to pay for.
    files = sorted(str(recording.file) for recording in work.bulk)
    with connect(temp_directory=str(folder)) as database:
        database.execute("SET parquet_metadata_cache = true")
        _load(database, [str(work.warm_up.file)], folder / "warm-up.parquet")

        cpu_before = time.process_time()
        seconds, _ = timed(lambda: _load(database, files, parquet))
        cpu = {"DuckDB": (time.process_time() - cpu_before) * 1000 / work.megabytes}
        peak_memory_bytes = process_usage.peak_memory_bytes(os.getpid())

        database.read_parquet(str(parquet)).create_view("events")
        event_counts = dict(database.execute("SELECT recording_id, count(*) FROM events GROUP BY 1").fetchall())
        windows = read_windows(work, lambda window: read_window(database, window))
    return Load(work.megabytes / seconds, cpu, peak_memory_bytes, event_counts), windows


def _load(database: Database, files: list[str], parquet: Path) -> None:
    database.execute(LOAD, {"project": str(uuid.uuid4()), "files": files, "parquet": str(parquet)})
    with parquet.open("rb") as written:
        os.fsync(written.fileno())
