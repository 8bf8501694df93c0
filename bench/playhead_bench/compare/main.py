"""Alternates two binaries, so that a drift of the machine's speed falls on both alike."""

import time
from argparse import Namespace
from pathlib import Path
from random import Random
from statistics import median

from playhead_bench import BenchmarkError, prerequisites, report
from playhead_bench.harness.timing import timed
from playhead_bench.pipeline import workload
from playhead_bench.synthetic.sized import Contents

from . import costs

DISTINCT_SMALL_RECORDINGS, SMALL_RECORDING_BYTES = 50, 100_000
# With fewer, two ranges are apart by chance too often: in one comparison of ten, with three.
ROUNDS_FOR_A_VERDICT = 4


def run(options: Namespace) -> None:
    if len(options.bin) != 2:
        raise BenchmarkError("give --bin twice")
    source = options.input or prerequisites.recorded_visits()
    deadline = time.monotonic() + options.seconds
    with prerequisites.scratch_folder() as scratch:
        report.progress("Preparing the workload")
        work = workload.prepare(source, options.megabytes, options.windows, options.seed, scratch / "input")
        small = Contents.generate(DISTINCT_SMALL_RECORDINGS, SMALL_RECORDING_BYTES, Random(options.seed))
        rounds: list[dict[str, costs.Costs]] = []
        while len(rounds) < options.rounds:
            seconds, of_round = timed(lambda: _round(len(rounds) + 1, options.bin, work, small))
            rounds.append(of_round)
            if time.monotonic() + seconds > deadline:
                break
        rows = [_row(name, *([it[side][name] for it in rounds] for side in "AB")) for name in rounds[0]["A"]]
        report.show(
            f"A is {options.bin[0]}, and B is {options.bin[1]}.\n"
            f"{work.description}; {len(rounds)} rounds; {report.machine()}.\n"
            "A cell is the median of the rounds, then their lowest and highest. Less is better in every row.",
            report.Table(["", "A", "B", "B to A", "B is"], rows),
        )


def _round(number: int, binaries: list[Path], work: workload.Workload, small: Contents) -> dict[str, costs.Costs]:
    turns = list(zip("AB", binaries, strict=True))
    results = {}
    # Neither always goes first.
    for side, binary in turns if number % 2 else reversed(turns):
        report.progress(f"Round {number}: {side}")
        with prerequisites.scratch_folder() as folder:
            results[side] = costs.measure(binary, work, small, folder)
    return results


def _row(name: str, a: list[float], b: list[float]) -> report.Row:
    return [name, report.Runs(a), report.Runs(b), report.Ratio(median(b) / median(a)), _verdict(a, b)]


def _verdict(a: list[float], b: list[float]) -> str:
    if len(a) < ROUNDS_FOR_A_VERDICT:
        return "too few rounds to tell"
    if min(b) > max(a):
        return "worse in every round"
    if max(b) < min(a):
        return "better in every round"
    return "within the spread"
