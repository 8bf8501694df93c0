"""DuckDB with Playhead's tables in its own format, laid out for speed whatever the size."""

from pathlib import Path

import duckdb

from end_to_end.duckdb_run import read_window

from . import queries
from .results import Reads, ask_all, read_windows, timed
from .workload import Workload

FILE = "peer.duckdb"
# A window's read skips whole row groups, and a query prefers large ones.
EVENTS_PER_GROUP = 16_384


def load(folder: Path) -> None:
    """`folder` has a Parquet file of each table."""
    with _connect(folder) as database:
        for table in queries.TABLES:
            order = "recording_id" if table == "recordings" else "recording_id, seq"
            rows = f"FROM read_parquet($file) ORDER BY {order}"
            database.execute(f"CREATE TABLE {table} AS {rows}", {"file": str(folder / f"{table}.parquet")})
        database.execute("CHECKPOINT")


def measure(work: Workload, folder: Path) -> Reads:
    with _connect(folder) as database:
        # This fills its buffer pool, too.
        answers = ask_all(
            queries.in_dialect(queries.DUCKDB), lambda query: timed(lambda: database.execute(query).fetchall())
        )
        return Reads(read_windows(work, lambda window: read_window(database, window)), answers)


def _connect(folder: Path) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config={"temp_directory": str(folder), "autoinstall_known_extensions": False})
    path = str(folder / FILE).replace("'", "''")
    database.execute(f"ATTACH '{path}' AS peer (ROW_GROUP_SIZE {EVENTS_PER_GROUP}); USE peer")
    database.execute("SET enable_progress_bar = false; SET force_compression = 'uncompressed'")
    return database
