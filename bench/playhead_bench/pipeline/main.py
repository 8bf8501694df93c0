"""Runs Playhead and its peers in turn on one workload, and then the redaction engine beside its peer."""

from argparse import Namespace
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path

import zstandard

from playhead_bench import launchers, prerequisites, report

from . import figures, repeat, workload

ZSTD_LEVEL = 3


def run(options: Namespace) -> None:
    if options.dev_services:
        # They include the C compiler that the build needs.
        prerequisites.install_system_packages()
    binary = options.bin or prerequisites.release_build()
    source = options.input or prerequisites.recorded_visits()
    services = prerequisites.dev_services() if options.dev_services else nullcontext()
    with services, prerequisites.scratch_folder() as scratch:
        _measure(options, binary, source, scratch)
        # The engine's benchmark is built from the checkout, so it would say nothing about another binary.
        if not options.no_engine and not options.bin:
            launchers.run_engine(scratch / "input")


def _measure(options: Namespace, binary: Path, source: Path, scratch: Path) -> None:
    report.progress("Preparing the workload")
    work = workload.prepare(source, options.megabytes, options.windows, options.seed, scratch / "input")
    zstd_bytes = sum(len(zstandard.compress(it.file.read_bytes(), ZSTD_LEVEL)) for it in work.bulk)
    repeats = []
    for number in range(1, options.repeats + 1):
        report.progress(f"Run {number} of {options.repeats}")
        repeats.append(repeat.run(binary, work, scratch, options.dev_services))
    report.show(
        f"{work.description}; {len(repeats)} runs.\n"
        f"{report.machine()}; DuckDB {version('duckdb')}, chdb {version('chdb')}.\n"
        "A cell is the median of the runs, then their lowest and highest. All systems gave the same answers.",
        *figures.tables(work, zstd_bytes, repeats),
    )
