#!/usr/bin/env python3
"""Measures what one recording costs each role and each back end, and prints Markdown.

It needs Linux, the packages of bench/requirements.txt, and `deploy/dev-services start` on an otherwise idle machine.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import psycopg

from end_to_end import BenchmarkError, back_ends
from end_to_end.client import Client
from end_to_end.live_files import live_files
from end_to_end.numbers import rounded
from end_to_end.roles import cpu_seconds, serve_roles
from end_to_end.sized import Contents
from end_to_end.uploads import only_project_id, upload_in_parallel

CLIENTS = 8
# How many recordings of each size.
WORKLOADS = {100_000: 800, 1_000_000: 100}


def stored_bytes(client: Client, settings: back_ends.Settings) -> dict[str, int]:
    with psycopg.connect(settings[back_ends.CATALOG], autocommit=True) as catalog:
        catalog.execute("VACUUM FULL")
        ((catalog_bytes,),) = catalog.execute("SELECT pg_database_size(current_database())")
    log_bytes = back_ends.log_bytes(settings, Path())
    return {"both topics": log_bytes, "Parquet": live_files(client).size, "catalog": catalog_bytes}


def measure(binary: Path, contents: Contents) -> dict[str, float]:
    """Each figure is for one recording, with its thread."""
    with tempfile.TemporaryDirectory() as scratch, back_ends.fresh(True) as settings, ExitStack() as stack:
        servers, count = stack.enter_context(serve_roles(binary, settings, Path(scratch))), len(contents.texts)
        client = stack.enter_context(closing(Client(servers["ingest"])))
        project_id = only_project_id(client)
        warm_up = contents.upload(client, project_id, 0)
        client.post("recordings.upload", warm_up.body)
        client.wait_until_indexed(warm_up.recording_id)

        bytes_before, cpu_before = stored_bytes(client, settings), cpu_seconds(servers)
        uploads = [contents.upload(client, project_id, number) for number in range(count)]
        upload_in_parallel(servers["ingest"], uploads, CLIENTS)
        client.close()
        while client.call("sql.query", query="SELECT count(*) AS n FROM recordings")["rows"][0]["n"] <= count:
            time.sleep(0.5)
        cpu, stored = cpu_seconds(servers), stored_bytes(client, settings)
        return {
            **{f"CPU of {name}, ms": 1000 * (cpu[name] - cpu_before[name]) / count for name in cpu},
            **{f"{name}, kB": (stored[name] - bytes_before[name]) / 1000 / count for name in stored},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, metavar="PATH", help="a release build of playhead")
    binary = parser.parse_args().bin.resolve()
    workloads = [Contents.generate(count, size, Random(size)) for size, count in WORKLOADS.items()]
    try:
        columns = [measure(binary, contents) for contents in workloads]
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"| for a recording of | {' | '.join(f'{it.mean_bytes / 1000:,.0f} kB' for it in workloads)} |")
    print("|---|" + "--:|" * len(columns))
    for name in columns[0]:
        print(f"| {name} | {' | '.join(rounded(column[name]) for column in columns)} |")


if __name__ == "__main__":
    main()
