"""Uploads recordings of two sizes to one process of each role. The machine must be otherwise idle."""

import time
from argparse import Namespace
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import psycopg

from playhead_bench import prerequisites, report
from playhead_bench.harness import back_ends
from playhead_bench.harness.client import Client
from playhead_bench.harness.live_files import live_files
from playhead_bench.harness.roles import cpu_seconds, serve_roles
from playhead_bench.harness.uploads import only_project_id, upload_in_parallel
from playhead_bench.synthetic.sized import Contents

CLIENTS = 8
# How many recordings of each size.
WORKLOADS = {100_000: 800, 1_000_000: 100}


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    workloads = [Contents.generate(count, size, Random(size)) for size, count in WORKLOADS.items()]
    with prerequisites.dev_services():
        columns = [_measure(binary, contents) for contents in workloads]
    header = ["for a recording of", *(f"{it.mean_bytes / 1000:,.0f} kB" for it in workloads)]
    report.show(report.Table(header, [[name, *(column[name] for column in columns)] for name in columns[0]]))


def _stored_bytes(client: Client, settings: back_ends.Settings) -> dict[str, int]:
    with psycopg.connect(settings[back_ends.CATALOG], autocommit=True) as catalog:
        catalog.execute("VACUUM FULL")
        ((catalog_bytes,),) = catalog.execute("SELECT pg_database_size(current_database())")
    log_bytes = back_ends.log_bytes(settings, Path())
    return {"both topics": log_bytes, "Parquet": live_files(client).size, "catalog": catalog_bytes}


def _measure(binary: Path, contents: Contents) -> dict[str, float]:
    """Each figure is for one recording, with its thread."""
    with prerequisites.scratch_folder() as scratch, back_ends.fresh(True) as settings, ExitStack() as stack:
        servers, count = stack.enter_context(serve_roles(binary, settings, scratch)), len(contents.texts)
        client = stack.enter_context(closing(Client(servers["ingest"])))
        project_id = only_project_id(client)
        warm_up = contents.upload(client, project_id, 0)
        client.post("recordings.upload", warm_up.body)
        client.wait_until_indexed(warm_up.recording_id)

        bytes_before, cpu_before = _stored_bytes(client, settings), cpu_seconds(servers)
        uploads = [contents.upload(client, project_id, number) for number in range(count)]
        upload_in_parallel(servers["ingest"], uploads, CLIENTS)
        client.close()
        while client.call("sql.query", query="SELECT count(*) AS n FROM recordings")["rows"][0]["n"] <= count:
            time.sleep(0.5)
        cpu, stored = cpu_seconds(servers), _stored_bytes(client, settings)
        return {
            **{f"CPU of {name}, ms": 1000 * (cpu[name] - cpu_before[name]) / count for name in cpu},
            **{f"{name}, kB": (stored[name] - bytes_before[name]) / 1000 / count for name in stored},
        }
