"""Measures a small store and a large one in turn."""

from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from random import Random

from playhead_bench import prerequisites, report
from playhead_bench.harness import back_ends, process_usage
from playhead_bench.harness.server import Server, serve
from playhead_bench.harness.timing import percentile_ms, timed
from playhead_bench.harness.transactions import TransactionMeter
from playhead_bench.synthetic.sized import Contents

from . import erasing, filling

RECORDING_BYTES = 10_000
DISTINCT_CONTENTS = 200
# Compaction keeps up with the filling, so that both stores are measured with their files merged.
COMPACTING = {"PLAYHEAD_COMPACT_SECONDS": "1"}

Figures = dict[str, float]


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    contents = Contents.generate(DISTINCT_CONTENTS, RECORDING_BYTES, Random(options.seed))
    with prerequisites.dev_services() if options.dev_services else nullcontext():
        small, large = (_measure(binary, contents, count, options.dev_services) for count in options.recordings)
    header = ["", *(f"{count:,} recordings" for count in options.recordings), "ratio"]
    rows: list[report.Row] = [[it, small[it], large[it], report.Ratio(large[it] / small[it])] for it in small]
    report.show(
        f"Recordings of {contents.mean_bytes / 1000:.1f} kB from {filling.CLIENTS} clients; {report.machine()}.",
        report.Table(header, rows),
    )


def _measure(binary: Path, contents: Contents, count: int, use_dev_services: bool) -> Figures:
    report.progress(f"{count:,} recordings")
    with (
        prerequisites.scratch_folder() as scratch,
        back_ends.fresh(use_dev_services) as settings,
        serve(binary, settings | COMPACTING, scratch) as server,
    ):
        costs, ids = _fill(server, settings.get(back_ends.CATALOG), contents, count)
        process_usage.cpu_seconds_once_idle(server.pid)
        erasures = erasing.measure(server, contents, [ids[0], ids[len(ids) // 2]])
    during, without = max(erasures.upload_seconds_during), max(erasures.upload_seconds_without)
    return costs | {
        "the first erasure until its receipt, ms": 1000 * erasures.receipt_seconds[0],
        "the second erasure until its receipt, ms": 1000 * erasures.receipt_seconds[1],
        "a lone client's upload, p50, ms": percentile_ms(erasures.upload_seconds_without, 50),
        "its longest without an erasure, ms": 1000 * without,
        "its longest during the erasures, ms": 1000 * during,
        "the longest during them, to the longest without": during / without,
    }


def _fill(server: Server, postgres_url: str | None, contents: Contents, count: int) -> tuple[Figures, list[str]]:
    """The costs are for one upload with its thread, until it is indexed."""
    meter = TransactionMeter(postgres_url) if postgres_url else None
    cpu_seconds, written_bytes = process_usage.cpu_seconds(server.pid), process_usage.written_bytes(server.pid)
    seconds, ids = timed(lambda: filling.fill(server, contents, count))
    costs = {
        "uploads a second": count / seconds,
        "the server's CPU for each, ms": 1000 * (process_usage.cpu_seconds(server.pid) - cpu_seconds) / count,
    }
    if meter:
        transactions = meter.beyond_idle()
        costs["catalog transactions for each"] = transactions.all / count
        costs["of which wrote"] = transactions.writing / count
    else:
        costs["disk writes for each, kB"] = (process_usage.written_bytes(server.pid) - written_bytes) / 1000 / count
    filling.check_count(server, count)
    return costs, ids
