"""Holds many tabs open. Each has a segment due every five seconds, whether or not the server keeps up."""

import asyncio
import math
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from playhead_bench import report
from playhead_bench.harness import back_ends, process_usage, roles
from playhead_bench.harness.client import Client
from playhead_bench.harness.transactions import TransactionMeter, Transactions

from . import SEGMENT_SECONDS
from .backlog import Backlog, read_metrics
from .completeness import await_queryable
from .driving import drive
from .scripts import EPOCH_MS, SEGMENT_MS, Script
from .site import Site
from .tab import Tab, Tally
from .visitors import Visit, deal

# Below the server's default limit of 200 new sessions.
OPENED_PER_SECOND = 150
SERVER = "server"


@dataclass(frozen=True)
class Plan:
    """In a round, each open tab sends one segment. The tabs open over some rounds, and all close in one more."""

    tabs: int
    held_rounds: int

    @property
    def opening_rounds(self) -> int:
        return math.ceil(self.tabs / (OPENED_PER_SECOND * SEGMENT_SECONDS))

    @property
    def rounds(self) -> int:
        return self.opening_rounds + self.held_rounds + 1

    def first_round(self, tab: int) -> int:
        return tab % self.opening_rounds


@dataclass(frozen=True)
class Reading:
    """The counts are since the first tab opened."""

    at: float
    acknowledged: int
    unacknowledged: int
    plain_bytes: int
    cpu_seconds: dict[str, float]
    own_cpu_seconds: float
    memory_bytes: int
    backlog: Backlog


@dataclass(frozen=True)
class Hold:
    # One for each round in which all tabs were open, and one after the last.
    readings: list[Reading]
    tally: Tally
    evicted_connections: float
    peak_memory_bytes: int


@dataclass(frozen=True)
class Aftermath:
    seconds_to_queryable: float
    peak_memory_bytes: int
    transactions: Transactions | None


class HeldRun:
    def __init__(self, site: Site, plan: Plan, scripts: list[Script]) -> None:
        self._site, self._plan, self._tally, self._readings = site, plan, Tally(), list[Reading]()
        self._visits = deal(scripts, [plan.rounds - plan.first_round(tab) for tab in range(plan.tabs)])
        catalog = site.settings.get(back_ends.CATALOG)
        self._meter = TransactionMeter(catalog, self._watch_idly) if catalog else None
        self._began = self._closed = 0.0

    def _watch_idly(self, seconds: float) -> None:
        with closing(Client(self._site.server)) as client:
            for _ in range(round(seconds / SEGMENT_SECONDS)):
                read_metrics(client)
                time.sleep(SEGMENT_SECONDS)

    def hold(self) -> Hold:
        with closing(Client(self._site.server)) as client:
            drive(self._load(client), self._tally)
            self._closed = time.monotonic()
            evicted = read_metrics(client).get("playhead_connections_evicted_total", 0)
        return Hold(self._readings, self._tally, evicted, process_usage.peak_memory_bytes(self._site.server.pid))

    def settle(self) -> Aftermath:
        """Fails if a segment is lost or doubled."""
        queryable = await_queryable(self._site.server, self._visits, SEGMENT_SECONDS)
        peak = process_usage.peak_memory_bytes(self._site.server.pid)
        return Aftermath(queryable - self._closed, peak, self._meter.beyond_idle() if self._meter else None)

    async def _load(self, client: Client) -> None:
        tabs = [Tab(self._site, visit, self._tally, partial(self._clock_ms, visit)) for visit in self._visits]
        self._began = time.monotonic()
        await asyncio.gather(self._send(tabs), self._observe(client))
        for tab in tabs:
            await tab.closed.wait()

    async def _send(self, tabs: list[Tab]) -> None:
        for round_number in range(self._plan.rounds):
            for number, tab in enumerate(tabs):
                if round_number >= self._plan.first_round(number):
                    due = self._due(round_number, number)
                    if (early := due - time.monotonic()) > 0:
                        await asyncio.sleep(early)
                    tab.queue(due)
            # Answers are read even if the rounds have fallen behind.
            await asyncio.sleep(0)

    async def _observe(self, client: Client) -> None:
        server, tally = self._site.server, self._tally
        for round_number in range(self._plan.opening_rounds, self._plan.rounds):
            await asyncio.sleep(self._due(round_number, 0) - time.monotonic())
            counts = time.monotonic(), tally.acknowledged, tally.queued - tally.acknowledged, tally.plain_bytes
            cpu = roles.cpu_seconds({SERVER: server}), time.process_time()
            memory = process_usage.resident_memory_bytes(server.pid)
            backlog = Backlog.of(await asyncio.to_thread(read_metrics, client))
            self._readings.append(Reading(*counts, *cpu, memory, backlog))
            if round_number % 12 == 0:
                report.progress(f"{tally.acknowledged:,} segments, {memory >> 20} MiB, {backlog}")

    def _due(self, round_number: int, tab: int) -> float:
        return self._began + SEGMENT_SECONDS * (round_number + tab / self._plan.tabs)

    def _clock_ms(self, visit: Visit) -> int:
        """A segment is due when its five seconds are over."""
        first_due = self._due(self._plan.first_round(visit.tab), visit.tab)
        return EPOCH_MS + SEGMENT_MS + int(1000 * (time.monotonic() - first_due))
