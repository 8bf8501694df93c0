"""Counts the transactions that a load causes in a PostgreSQL catalog."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import psycopg

# An idle connection reports its counts within ten seconds.
REPORTING_SECONDS = 11
IDLE_SECONDS = 30
# Only a transaction that writes or locks a row takes an id.
COUNTS = """
    SELECT xact_commit + xact_rollback, pg_snapshot_xmax(pg_current_snapshot())::text::bigint
    FROM pg_stat_database WHERE datname = current_database()"""


@dataclass(frozen=True)
class Transactions:
    all: float
    writing: float


class TransactionMeter:
    def __init__(self, url: str, idle: Callable[[float], object] = time.sleep) -> None:
        """Measures the idle server first. `idle` passes so many seconds, and watches it as it will be watched under load."""
        self._url = url
        time.sleep(REPORTING_SECONDS)
        self._idle_start = self._read()
        idle(IDLE_SECONDS)
        self._start = self._read()

    def beyond_idle(self) -> Transactions:
        time.sleep(REPORTING_SECONDS)
        (idle_at, first), (start_at, start), (end_at, end) = self._idle_start, self._start, self._read()
        idle_periods = (end_at - start_at) / (start_at - idle_at)
        return Transactions(
            end.all - start.all - idle_periods * (start.all - first.all),
            end.writing - start.writing - idle_periods * (start.writing - first.writing),
        )

    def _read(self) -> tuple[float, Transactions]:
        with psycopg.connect(self._url, autocommit=True) as catalog:
            (counts,) = catalog.execute(COUNTS)
        return time.monotonic(), Transactions(*counts)
