"""The figures of all runs as Markdown."""

import os
import platform
from collections.abc import Callable, Iterator
from importlib.metadata import version
from statistics import geometric_mean, median

from end_to_end.numbers import percentile_ms, rounded
from end_to_end.workload import MEGABYTE

from .playhead_run import SERVER
from .repeat import PEERS, Repeat
from .results import Reads, Windows
from .workload import Workload

Measure = Callable[[Repeat], float | None]


class Table:
    def __init__(self, repeats: list[Repeat]) -> None:
        self._repeats = repeats

    def head(self, *columns: str) -> str:
        return f"\n| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}"

    def row(self, name: str, *measures: Measure) -> str:
        return f"| {name} | {' | '.join(map(self._cell, measures))} |"

    def ratio(self, name: str, ours: Measure, *others: Measure) -> str:
        """Ends with our median over the lowest of the others'."""
        ratio = median(self._values(ours)) / min(median(self._values(other)) for other in others)
        return f"{self.row(name, ours, *others)} {ratio:.2f} |"

    def has(self, measure: Measure) -> bool:
        return bool(self._values(measure))

    def _values(self, measure: Measure) -> list[float]:
        return [value for repeat in self._repeats if (value := measure(repeat)) is not None]

    def _cell(self, measure: Measure) -> str:
        middle, lowest, highest = (rounded(pick(self._values(measure))) for pick in (median, min, max))
        return middle if lowest == highest else f"{middle} ({lowest} to {highest})"


def markdown(work: Workload, zstd_bytes: int, repeats: list[Repeat]) -> str:
    table, events = Table(repeats), sum(recording.event_count for recording in work.bulk)
    lines = [
        f"{len(work.bulk):,} recordings, {work.megabytes:,.0f} MB, {events:,} events; {len(repeats)} runs.",
        f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}; DuckDB {version('duckdb')}, chdb {version('chdb')}.",
        "A cell is the median of the runs, then their lowest and highest. All systems gave the same answers.",
        *_load(table),
        *_windows(table),
        *_queries(table, list(repeats[0].playhead.reads.answers)),
        *_store(table, work, zstd_bytes),
        *_growth(table),
        *(_kafka(table, list(kafka.cpu_seconds_per_gigabyte)) if (kafka := repeats[0].kafka) else ()),
    ]
    return "\n".join(lines)


def _load(table: Table) -> Iterator[str]:
    yield table.head("Playhead", "DuckDB", "ratio")
    yield table.ratio(
        "upload to queryable, MB/s",
        lambda it: it.playhead.load.megabytes_per_second,
        lambda it: it.duckdb_load.megabytes_per_second,
    )
    yield table.ratio(
        "CPU, s per GB",
        lambda it: it.playhead.load.cpu_seconds_per_gigabyte[SERVER],
        lambda it: it.duckdb_load.cpu_seconds_per_gigabyte["DuckDB"],
    )
    yield table.ratio(
        "peak memory, MB",
        lambda it: it.playhead.load.peak_memory_bytes / MEGABYTE,
        lambda it: it.duckdb_load.peak_memory_bytes / MEGABYTE,
    )
    yield table.row("a lone upload until readable, ms", lambda it: percentile_ms(it.playhead.lone_upload_seconds, 50))


def _of_each(measure: Callable[[Reads], float | None]) -> list[Measure]:
    def of_peer(name: str) -> Measure:
        return lambda it: measure(it.peers[name])

    return [lambda it: measure(it.playhead.reads), *map(of_peer, PEERS)]


def _windows(table: Table) -> Iterator[str]:
    def row(percent: int) -> str:
        return table.ratio(
            f"a 10-second window, p{percent}, ms",
            *_of_each(lambda reads: percentile_ms(reads.windows.seconds, percent)),
            lambda it: percentile_ms(it.duckdb_parquet_windows.seconds, percent),
        )

    yield table.head("Playhead", *PEERS, "DuckDB on Parquet", "to the fastest")
    yield from map(row, (50, 99))


def _queries(table: Table, names: list[str]) -> Iterator[str]:
    def row(name: str) -> str:
        return table.ratio(f"{name}, ms", *_of_each(lambda reads: 1000 * reads.answers[name].seconds))

    yield table.head("Playhead", *PEERS, "to the faster")
    yield from map(row, names)
    mean = _of_each(lambda reads: 1000 * geometric_mean(answer.seconds for answer in reads.answers.values()))
    yield table.ratio("geometric mean, ms", *mean)
    first = _of_each(lambda reads: 1000 * geometric_mean(answer.first_seconds for answer in reads.answers.values()))
    yield table.ratio("the same of each query's first run, ms", *first)


def _store(table: Table, work: Workload, zstd_bytes: int) -> Iterator[str]:
    def files(_: Repeat) -> float:
        return zstd_bytes / MEGABYTE

    yield table.head("Playhead", "a zstd file for each", "ratio")
    yield table.ratio("Parquet after compaction, MB", lambda it: it.playhead.store.compacted_bytes / MEGABYTE, files)
    yield table.ratio("Parquet as first written, MB", lambda it: it.playhead.store.fresh_bytes / MEGABYTE, files)
    yield table.ratio("the log until it is trimmed, MB", lambda it: it.playhead.store.log_bytes / MEGABYTE, files)
    yield table.row(
        "compaction, CPU s per GB", lambda it: it.playhead.store.compaction_cpu_seconds * 1000 / work.megabytes
    )


def _growth(table: Table) -> Iterator[str]:
    def row(percent: int) -> str:
        return table.ratio(
            f"a window, p{percent}, ms",
            lambda it: percentile_ms(it.playhead.reads.windows.seconds, percent),
            lambda it: percentile_ms(it.tenth_windows.seconds, percent),
        )

    def row_of_kind(name: str, first_reads: bool) -> Iterator[str]:
        def p50(windows: Windows) -> float | None:
            seconds = windows.seconds_of(first_reads=first_reads)
            return percentile_ms(seconds, 50) if seconds else None

        measures: list[Measure] = [lambda it: p50(it.playhead.reads.windows), lambda it: p50(it.tenth_windows)]
        if all(map(table.has, measures)):
            yield table.ratio(f"{name}, p50, ms", *measures)

    yield table.head("all the data", "a tenth", "ratio")
    yield table.ratio(
        "upload to queryable, MB/s",
        lambda it: it.playhead.load.megabytes_per_second,
        lambda it: it.tenth_load.megabytes_per_second,
    )
    yield from map(row, (50, 99))
    # As many windows of fewer recordings are more often later reads, which cost less.
    yield from row_of_kind("a recording's first window", first_reads=True)
    yield from row_of_kind("a later window", first_reads=False)
    yield table.ratio(
        "peak memory, MB",
        lambda it: it.playhead.load.peak_memory_bytes / MEGABYTE,
        lambda it: it.tenth_load.peak_memory_bytes / MEGABYTE,
    )
    yield table.head("beside uploads", "alone", "ratio")
    yield table.ratio(
        "a window, p99, ms",
        lambda it: percentile_ms(it.playhead.window_seconds_beside_uploads, 99),
        lambda it: percentile_ms(it.playhead.reads.windows.seconds, 99),
    )


def _kafka(table: Table, stages: list[str]) -> Iterator[str]:
    def row(stage: str) -> str:
        return table.row(
            f"{stage}, CPU s per GB", lambda it: it.kafka.cpu_seconds_per_gigabyte[stage] if it.kafka else None
        )

    yield table.head("on Kafka", "embedded", "ratio")
    yield table.ratio(
        "upload to queryable, MB/s",
        lambda it: it.kafka.megabytes_per_second if it.kafka else None,
        lambda it: it.playhead.load.megabytes_per_second,
    )
    yield from map(row, stages)
