"""Compares Playhead with itself: on a workload, and on a tenth of it."""

from argparse import Namespace
from collections.abc import Callable

from playhead_bench import MEGABYTE, prerequisites, report
from playhead_bench.harness.timing import percentile_ms
from playhead_bench.report import Row, Table, ratio_row

from . import playhead_run, workload
from .playhead_run import BriefRun


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    source = options.input or prerequisites.recorded_visits()
    whole, tenth = list[BriefRun](), list[BriefRun]()
    with prerequisites.scratch_folder() as scratch:
        report.progress("Preparing the workload")
        work = workload.prepare(source, options.megabytes, options.windows, options.seed, scratch / "input")
        for part, runs in [(work, whole), (work.tenth(), tenth)] * options.repeats:
            report.progress(part.description)
            with prerequisites.scratch_folder() as folder:
                runs.append(playhead_run.measure_briefly(binary, part, folder))
        report.show(f"{work.description}; {options.repeats} runs.\n{report.machine()}.", _table(whole, tenth))


def _table(*sizes: list[BriefRun]) -> Table:
    rows: list[Row] = []

    def add(name: str, figure: Callable[[BriefRun], float]) -> None:
        rows.append(ratio_row(name, *([figure(it) for it in runs] for runs in sizes)))

    add("upload to queryable, MB/s", lambda it: it.load.megabytes_per_second)
    add("peak memory, MB", lambda it: it.load.peak_memory_bytes / MEGABYTE)
    add("a window, p50, ms", lambda it: percentile_ms(it.windows.seconds, 50))
    add("a window, p99, ms", lambda it: percentile_ms(it.windows.seconds, 99))
    # As many windows of fewer recordings are more often later reads, which cost less.
    for name, first_reads in (("a recording's first window", True), ("a later window", False)):
        times = [[it.windows.seconds_of(first_reads=first_reads) for it in runs] for runs in sizes]
        if all(map(all, times)):
            rows.append(ratio_row(f"{name}, p50, ms", *([percentile_ms(it, 50) for it in runs] for runs in times)))
    add("a search for a text without a match, ms", lambda it: 1000 * it.search_seconds)
    return Table(["", "all the data", "a tenth", "ratio"], rows)
