"""Has many clients send large recordings as fast as they can, first to Playhead and then to MinIO.

It fails if Playhead's memory reaches 1 GiB, or if it loses a recording.
"""

from argparse import Namespace
from contextlib import nullcontext
from random import Random

from playhead_bench import MIB, BenchmarkError, prerequisites, report
from playhead_bench.harness import back_ends
from playhead_bench.synthetic.sized import Contents

from . import Outcome, minio_run, playhead_run

BOUND_MIB = 1024
DISTINCT_RECORDINGS = 8


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    contents = Contents.generate(DISTINCT_RECORDINGS, options.mebibytes * MIB, Random(1))
    services = prerequisites.dev_services() if options.dev_services else nullcontext()
    with services, prerequisites.scratch_folder() as folder, back_ends.fresh(options.dev_services) as settings:
        ours = playhead_run.measure(binary, settings, folder, contents, options.clients, options.seconds)
    with prerequisites.scratch_folder() as folder:
        theirs = minio_run.measure(folder, contents, options.clients, options.peer_seconds)
    rows = [
        _row(f"Playhead on {back_ends.describe(settings)}", ours, contents),
        _row(f"MinIO, for {options.peer_seconds} s", theirs, contents),
    ]
    report.show(
        f"{options.clients} clients, recordings of {contents.mean_bytes / MIB:.1f} MiB, {options.seconds} s.",
        report.Table(["", "peak memory, MiB", "stored", "MiB/s", "answers of 429"], rows),
    )
    if ours.peak_memory_bytes >= BOUND_MIB * MIB:
        raise BenchmarkError(f"the server reached {BOUND_MIB} MiB")


def _row(name: str, it: Outcome, contents: Contents) -> report.Row:
    return [
        name,
        it.peak_memory_bytes / MIB,
        it.stored,
        it.stored * contents.mean_bytes / MIB / it.seconds,
        it.throttled,
    ]
