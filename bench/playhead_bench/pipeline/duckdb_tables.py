"""DuckDB with Playhead's tables in its own format, laid out for speed whatever the size."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playhead_bench.harness.duckdb_peer import Database, connect, read_window, timed_query

from . import queries, whole_events
from .results import Reads, ask_all, read_windows
from .workload import Workload

FILE = "peer.duckdb"
# A window's read skips whole row groups, and a query prefers large ones.
EVENTS_PER_GROUP = 16_384


def load(folder: Path) -> None:
    """`folder` has a Parquet file of each table."""
    with _attached(folder) as database:
        for table in (*queries.TABLES, whole_events.TABLE):
            order = "recording_id" if table == "recordings" else "recording_id, seq"
            rows = f"FROM read_parquet($file) ORDER BY {order}"
            database.execute(f"CREATE TABLE {table} AS {rows}", {"file": str(folder / f"{table}.parquet")})
        database.execute("CHECKPOINT")


def measure(work: Workload, folder: Path) -> Reads:
    with _attached(folder) as database:
        # This fills its buffer pool, too.
        answers = ask_all(queries.in_dialect(queries.DUCKDB), lambda query: timed_query(database, query))
        return Reads(read_windows(work, lambda window: read_window(database, window, whole_events.TABLE)), answers)


@contextmanager
def _attached(folder: Path) -> Iterator[Database]:
    with connect(temp_directory=str(folder)) as database:
        path = str(folder / FILE).replace("'", "''")
        database.execute(f"ATTACH '{path}' AS peer (ROW_GROUP_SIZE {EVENTS_PER_GROUP}); USE peer")
        database.execute("SET force_compression = 'uncompressed'")
        yield database
