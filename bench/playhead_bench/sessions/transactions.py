"""Counts the transactions that a load causes in a PostgreSQL catalog."""

import time
from contextlib import closing
from dataclasses import dataclass

import psycopg

from playhead_bench.harness import back_ends
from playhead_bench.harness.client import Client

from .backlog import read_metrics
from .site import Site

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
    def __init__(self, site: Site, poll_seconds: float) -> None:
        """Measures the idle server first, while its metrics are read as often as they will be under load."""
        self._url = site.settings[back_ends.CATALOG]
        time.sleep(REPORTING_SECONDS)
        self._idle_start = self._read()
        with closing(Client(site.server)) as client:
            for _ in range(round(IDLE_SECONDS / poll_seconds)):
                read_metrics(client)
                time.sleep(poll_seconds)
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
