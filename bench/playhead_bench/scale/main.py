"""Fills both stores, and times each kind of read. It fails if a read of one recording grows with the store."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from random import Random

from playhead_bench import MEGABYTE, BenchmarkError, prerequisites, report
from playhead_bench.harness import duckdb_peer
from playhead_bench.harness.timing import percentile_ms
from playhead_bench.report import Ratio, Row, Table

from . import contention, loading, stores
from .both_stores import Comparison, Timings, compare
from .reads import KINDS

LARGEST_RATIO = 1.5
STORE_MEASURES: dict[str, Callable[[stores.Store], float]] = {
    "Events": lambda it: it.event_count,
    "Recordings": lambda it: len(it.recordings),
    "Mean payload, bytes": lambda it: it.payload_bytes / it.event_count,
    "Upload to queryable, events/s": lambda it: it.event_count / it.load.seconds,
    "Time of the load, s": lambda it: it.load.seconds,
    "CPU to make and send the events meanwhile, s": lambda it: it.load.client_cpu_seconds,
    "Server's peak memory, load and compaction, MB": lambda it: it.load.peak_memory_bytes / MEGABYTE,
    "Live files": lambda it: it.files.count,
    "Live files, MB": lambda it: it.files.size / MEGABYTE,
    "DuckDB's file, MB": lambda it: it.peer_file.stat().st_size / MEGABYTE,
}


def run(options: Namespace) -> None:
    if options.events[0] >= options.events[1]:
        raise BenchmarkError("--events: SMALL must be less than LARGE")
    binary = options.bin or prerequisites.release_build()
    with prerequisites.scratch_folder() as scratch:
        comparisons = _measure(options, binary, (options.folder or scratch).resolve())
    if over := [it.kind.name for it in comparisons if it.kind.has_target and it.playhead.ratio > LARGEST_RATIO]:
        raise BenchmarkError(f"over {LARGEST_RATIO} times as long on the large store: {'; '.join(over)}")


def _measure(options: Namespace, binary: Path, folder: Path) -> list[Comparison]:
    # Seeded apart from the stores, whose ids the lone uploads must not repeat.
    random = Random(f"measuring {options.seed}")
    both = [stores.prepare(binary, folder, events, options.seed) for events in options.events]
    comparisons = []
    for kind in KINDS:
        report.progress(f"Measuring: {kind.name}")
        comparisons.append(compare(binary, kind, both, options.reads, random))
    report.progress("Measuring: lone uploads")
    uploads = contention.measure(binary, both[0], random)
    report.show(
        f"Playhead on the embedded back ends, loaded by {loading.CLIENTS} clients; "
        f"DuckDB {duckdb_peer.VERSION}; {report.machine()}.",
        *(
            f"The {size} store and the figures of its load are from an earlier run."
            for size, store in zip(("small", "large"), both, strict=True)
            if store.is_reused
        ),
        Table(["store", "small", "large"], [[name, *map(pick, both)] for name, pick in STORE_MEASURES.items()]),
        _reads(comparisons),
        _uploads(uploads),
        "Both stores hold every uploaded event, and DuckDB gave the same answer to each read that it was asked.",
    )
    return comparisons


def _reads(comparisons: list[Comparison]) -> Table:
    rows: list[Row] = []
    for it in comparisons:
        rows.append([it.kind.name, "Playhead", *_figures(it.playhead), LARGEST_RATIO if it.kind.has_target else ""])
        if it.duckdb:
            rows.append(["the same", "DuckDB", *_figures(it.duckdb)])
    percentiles = [f"{size}, p{percent}" for percent in (50, 99) for size in ("small", "large")]
    return Table(["read, ms", "by", "reads", *percentiles, "ratio of p50s", "target"], rows)


def _figures(timings: Timings) -> Row:
    percentiles = [percentile_ms(it, percent) for percent in (50, 99) for it in (timings.small, timings.large)]
    return [len(timings.small), *percentiles, Ratio(timings.ratio)]


def _uploads(uploads: contention.Acknowledgements) -> Table:
    times = {"idle": uploads.idle_seconds, f"while {contention.QUERIES} endless SQL queries run": uploads.busy_seconds}
    return Table(
        ["a lone upload to the small store", "uploads", "until acknowledged, p50, ms"],
        [[name, len(seconds), percentile_ms(seconds, 50)] for name, seconds in times.items()],
    )
