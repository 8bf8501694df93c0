"""One run of one binary, with the measuring code of the other benchmarks. Each figure is a cost: less is better."""

from contextlib import closing
from pathlib import Path
from random import Random

from playhead_bench import MEGABYTE, MIB
from playhead_bench.bundle import packing, threads
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server, serve
from playhead_bench.harness.timing import percentile_ms, timed
from playhead_bench.harness.uploads import only_project_id
from playhead_bench.pipeline import agreement, loading, playhead_run
from playhead_bench.pipeline.workload import Workload
from playhead_bench.scale.reads import search_for_errors
from playhead_bench.synthetic.sized import Contents

SEARCHES = 50
SMALL_UPLOADS = 200
BUNDLE_MIB, BUNDLE_RECORDINGS_SHARE = 48, 0.5

Costs = dict[str, float]


def measure(binary: Path, work: Workload, small: Contents, folder: Path) -> Costs:
    load, store = playhead_run.fill(binary, work, folder)
    agreement.check_nothing_is_lost(work, str(binary), load)
    with serve(binary, playhead_run.NOT_COMPACTING, folder) as server, closing(Client(server)) as client:
        return {
            "upload to queryable, s per GB": 1000 / load.megabytes_per_second,
            "the load's CPU, s per GB": load.cpu_seconds_per_gigabyte[playhead_run.SERVER],
            "the load's peak memory, MB": load.peak_memory_bytes / MEGABYTE,
            "the lake after compaction, MB": store.compacted_bytes / MEGABYTE,
            **_reads(client, work),
            **_uploads(server, client, work, small),
            **_bundle(server, client, folder),
        }


def _reads(client: Client, work: Workload) -> Costs:
    reads = playhead_run.read(client, work)
    search_seconds = [search_for_errors(client)[0] for _ in range(SEARCHES)]
    return {
        "a 10-second window, p50, ms": percentile_ms(reads.windows.seconds, 50),
        "a 10-second window, p99, ms": percentile_ms(reads.windows.seconds, 99),
        "ten SQL queries, geometric mean, ms": reads.mean_query_ms,
        "the same of each query's first run, ms": reads.mean_first_query_ms,
        "a search for errors, p50, ms": percentile_ms(search_seconds, 50),
    }


def _uploads(server: Server, client: Client, work: Workload, small: Contents) -> Costs:
    lone_seconds = [loading.time_lone_upload(client, recording) for recording in work.lone]
    project_id = only_project_id(client)
    uploads = [small.upload(client, project_id, number) for number in range(SMALL_UPLOADS)]
    # The server may close this connection while it is idle.
    client.close()
    seconds, _ = timed(lambda: loading.upload_until_indexed(server, uploads))
    return {
        "a lone upload until readable, p50, ms": percentile_ms(lone_seconds, 50),
        f"small uploads of {small.mean_bytes / 1000:.0f} kB until queryable, ms each": 1000 * seconds / len(uploads),
    }


def _bundle(server: Server, client: Client, folder: Path) -> Costs:
    thread_id = threads.create(client, BUNDLE_MIB * MIB, BUNDLE_RECORDINGS_SHARE, Random(1))
    packed = packing.by_playhead(server, thread_id, folder / "bundle.tar.gz")
    return {f"a bundle of {BUNDLE_MIB} MiB, ms": 1000 * packed.seconds}
