"""The Parquet files that count. The lake's folder also holds those that compaction replaced in the last minutes."""

import re
import time
from dataclasses import dataclass

from playhead_bench import BenchmarkError

from .client import Client

SCAN = re.compile(r"A scan opens (\d+) of \d+ files, of (\d+) bytes\.")


@dataclass(frozen=True)
class LiveFiles:
    count: int
    size: int


def live_files(client: Client) -> LiveFiles:
    last_row = client.call("sql.query", query="EXPLAIN SELECT count(*) FROM events")["rows"][-1]
    if not (scan := SCAN.search(str(last_row))):
        raise BenchmarkError(f"EXPLAIN does not say which files a scan opens: {last_row}")
    return LiveFiles(int(scan[1]), int(scan[2]))


def await_last_merge(client: Client, compact_seconds: int) -> None:
    """A folder's last small files are merged once it has had no new one for 15 rounds."""
    before = None
    while (now := live_files(client)) != before:
        before = now
        client.close()
        time.sleep(17 * compact_seconds)
