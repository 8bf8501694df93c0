"""What one run of a system gives."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from playhead_bench.harness.windows import SeenEvent, Window

from .workload import Workload

QUERY_ROUNDS = 5
# As an analyst would leave. Playhead fills its cache after a query, not during it.
PAUSE_SECONDS = 0.3

Rows = list[tuple[object, ...]]
ReadWindow = Callable[[Window], tuple[float, list[SeenEvent]]]
# Gives the time until the answer had come, and its rows.
Ask = Callable[[str], tuple[float, Iterable[Sequence[object]]]]


@dataclass(frozen=True)
class Load:
    megabytes_per_second: float
    cpu_seconds_per_gigabyte: dict[str, float]
    peak_memory_bytes: int
    event_counts: dict[str, int]


@dataclass(frozen=True)
class Windows:
    seconds: list[float]
    events: list[list[SeenEvent]]
    # Whether nothing of its recording had been read before.
    is_first: list[bool]

    def seconds_of(self, *, first_reads: bool) -> list[float]:
        return [seconds for seconds, is_first in zip(self.seconds, self.is_first) if is_first == first_reads]


@dataclass(frozen=True)
class Answer:
    first_seconds: float
    seconds: float
    rows: Rows


@dataclass(frozen=True)
class Reads:
    windows: Windows
    answers: dict[str, Answer]

    @property
    def mean_query_ms(self) -> float:
        return 1000 * geometric_mean(answer.seconds for answer in self.answers.values())

    @property
    def mean_first_query_ms(self) -> float:
        return 1000 * geometric_mean(answer.first_seconds for answer in self.answers.values())


def read_windows(work: Workload, read: ReadWindow) -> Windows:
    for window in work.warm_up_windows:
        read(window)
    reads = [read(window) for window in work.windows]
    seen, is_first = {window.recording_id for window in work.warm_up_windows}, []
    for window in work.windows:
        is_first.append(window.recording_id not in seen)
        seen.add(window.recording_id)
    return Windows([seconds for seconds, _ in reads], [events for _, events in reads], is_first)


def ask_all(queries: dict[str, str], ask: Ask) -> dict[str, Answer]:
    """A query's first run, which fills caches, is timed by itself."""
    answers = {}
    for name, query in queries.items():
        first_seconds, rows = ask(query)
        time.sleep(PAUSE_SECONDS)
        seconds = median(ask(query)[0] for _ in range(QUERY_ROUNDS))
        answers[name] = Answer(first_seconds, seconds, [tuple(row) for row in rows])
    return answers
