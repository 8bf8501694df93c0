"""The figures of all runs as Markdown."""

import os
import platform
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from . import duckdb_run
from .agreement import Agreement
from .numbers import percentile_ms, rounded
from .results import Figures
from .workload import MEGABYTE, WINDOW_MS, Plan, Workload, source_files

Measure = Callable[[Figures], float | None]
NOT_MEASURED = "n/a"


@dataclass(frozen=True)
class Repeat:
    playhead: Figures
    duckdb: Figures


def markdown(
    plan: Plan, work: Workload, back_ends: str, clients: int, repeats: list[Repeat], agreement: Agreement
) -> str:
    size = f"{len(work.bulk):,} recordings, {work.megabytes:,.1f} MB, {work.event_count:,} events"
    machine = f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}"
    lines = [
        f"Workload: {size}; {_origin(plan)}.",
        f"Playhead on {back_ends} with {clients} clients; DuckDB {duckdb_run.VERSION}; {machine}.",
        f"Runs: {len(repeats)}, each with {len(work.windows):,} windows and {len(work.lone)} lone uploads.",
        "A cell is the median of the runs, then their lowest and highest where those differ.",
        "",
        "| measure | Playhead | DuckDB | Playhead / DuckDB |",
        "|---|--:|--:|--:|",
        *(_row(name, measure, repeats) for name, measure in _measures(work).items()),
        "",
        f"Both hold every event, and gave the same {agreement.compared_events:,} events in the windows.",
        f"The data differs in {agreement.redacted_events:,} of them, within the redactions that Playhead reports.",
    ]
    return "\n".join(lines)


def _origin(plan: Plan) -> str:
    if plan.source is None:
        return f"generated with seed {plan.seed}"
    return f"copies of {len(source_files(plan.source))} files, which may compress better than distinct ones would"


def _measures(work: Workload) -> dict[str, Measure]:
    window = f"{WINDOW_MS // 1000}-second window"
    return {
        "Upload to queryable, MB/s": lambda it: work.megabytes / it.load_seconds,
        "Upload to queryable, events/s": lambda it: work.event_count / it.load_seconds,
        "CPU during the load, s": lambda it: it.load_cpu_seconds,
        "Peak memory during the load, MB": lambda it: it.peak_memory_bytes / MEGABYTE,
        "Uploads sent again after a 429": lambda it: it.throttled_requests,
        "Lone upload until readable, p50, ms": lambda it: percentile_ms(it.lone_upload_seconds, 50),
        "Lone upload until readable, max, ms": lambda it: percentile_ms(it.lone_upload_seconds, 100),
        f"{window}, p50, ms": lambda it: percentile_ms(it.window_seconds, 50),
        f"{window}, p99, ms": lambda it: percentile_ms(it.window_seconds, 99),
        "Parquet stored, MB": lambda it: it.parquet_bytes / MEGABYTE,
        "Log stored, raw and clean, MB": lambda it: None if it.log_bytes is None else it.log_bytes / MEGABYTE,
    }


def _row(name: str, measure: Measure, repeats: list[Repeat]) -> str:
    ours = [value for repeat in repeats if (value := measure(repeat.playhead)) is not None]
    theirs = [value for repeat in repeats if (value := measure(repeat.duckdb)) is not None]
    ratio = rounded(median(ours) / median(theirs)) if theirs else NOT_MEASURED
    return f"| {name} | {_cell(ours)} | {_cell(theirs)} | {ratio} |"


def _cell(values: list[float]) -> str:
    if not values:
        return NOT_MEASURED
    middle, lowest, highest = (rounded(pick(values)) for pick in (median, min, max))
    return middle if lowest == highest else f"{middle} ({lowest} to {highest})"
