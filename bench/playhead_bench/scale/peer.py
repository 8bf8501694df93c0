"""The peer: DuckDB over one sorted Parquet file of a store's events."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playhead_bench.harness.duckdb_peer import Database, connect
from playhead_bench.harness.export import export_table
from playhead_bench.harness.server import Server

# Small row groups let a read skip nearly all of the file, but each read looks at the statistics of every one.
SORT = """
COPY (FROM read_parquet($exported) ORDER BY recording_id, seq)
TO $sorted (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 8192)
"""


def write_file(binary: Path, server: Server, file: Path) -> None:
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        exported, in_order = Path(scratch, "exported.parquet"), Path(scratch, "sorted.parquet")
        export_table(binary, server, "events", exported)
        with connect(temp_directory=scratch, memory_limit="2GB") as database:
            database.execute(SORT, {"exported": str(exported), "sorted": str(in_order)})
        in_order.rename(file)


@contextmanager
def reading(file: Path) -> Iterator[Database]:
    with connect() as database:
        database.execute("SET parquet_metadata_cache = true")
        database.read_parquet(str(file)).create_view("events")
        yield database
