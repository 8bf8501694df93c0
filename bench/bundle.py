#!/usr/bin/env python3
"""Measures the memory and time of a large thread's bundle, beside `tar czf` of the same files, and prints Markdown.

It fails if a bundle adds 100 MiB or more to the server's memory.
It needs Linux, GNU tar, gzip and GNU time, and temporary space of five times the bundle's size.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from random import Random

from bundling import MIB, packing, report, threads
from end_to_end import BenchmarkError, process_usage
from end_to_end.client import Client
from end_to_end.server import serve

MEMORY_LIMIT_MIB = 100
SIZES_MIB = range(16, 511)
# The share of the bundle that recordings take. Videos fill the rest.
WORKLOADS = {"videos": 0.05, "recordings": 0.95}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, metavar="PATH", help="the playhead binary, best a release build")
    add("--mib", type=int, default=500, metavar="N", help="a bundle's size before gzip (default: %(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="decides the content (default: %(default)s)")
    options = parser.parse_args()
    if options.mib not in SIZES_MIB:
        parser.error(f"--mib must be from {SIZES_MIB[0]} to {SIZES_MIB[-1]}")
    return options


def load(binary: Path, folder: Path, size: int, recordings_share: float, random: Random) -> str:
    with serve(binary, {"PLAYHEAD_COMPACT_SECONDS": "1"}, folder) as server:
        client = Client(server)
        thread_id = threads.create(client)
        taken = threads.add_recordings(client, thread_id, int(size * recordings_share), random)
        threads.add_videos(client, thread_id, size - taken, random)
        client.close()
        # The next server would otherwise merge files while it is measured.
        process_usage.cpu_seconds_once_idle(server.pid)
    return thread_id


def unpack(bundle: Path, folder: Path) -> None:
    folder.mkdir()
    packing.run("tar", "xzf", bundle, "-C", folder)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    if not manifest["complete"]:
        raise BenchmarkError(f"the bundle is not complete: {manifest['warnings']}")


def measure(options: argparse.Namespace, workload: str, folder: Path) -> report.Result:
    binary, bundle, key, files = options.bin.resolve(), folder / "bundle.tar.gz", folder / "key.pem", folder / "files"
    print(f"Loading a thread of mostly {workload}", file=sys.stderr)
    thread_id = load(binary, folder, options.mib * MIB, WORKLOADS[workload], Random(options.seed))

    print("Measuring its bundle", file=sys.stderr)
    # A new server, because the one that took the uploads could pack within memory that they left it.
    with serve(binary, {}, folder) as server:
        ours = packing.by_playhead(server, thread_id, bundle)
        client = Client(server)
        key.write_bytes(client.send("GET", "/.well-known/playhead-signing-key.pem"))
        client.close()
    packing.run(binary, "verify", bundle, "--public-key", key)
    unpack(bundle, files)
    return report.Result(
        workload,
        recordings=len(list(files.glob("recordings/*"))),
        videos=len(list(files.glob("assets/*.webm"))),
        unpacked_bytes=sum(path.stat().st_size for path in files.rglob("*") if path.is_file()),
        playhead=ours,
        tar=packing.by_tar(files, folder / "peer.tar.gz"),
    )


def main() -> None:
    options, results = parse_options(), []
    try:
        for workload in WORKLOADS:
            with tempfile.TemporaryDirectory(prefix="playhead-bench-") as scratch:
                results.append(measure(options, workload, Path(scratch)))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
    print(report.markdown(results))
    if over := [it.workload for it in results if it.playhead.added_memory_bytes >= MEMORY_LIMIT_MIB * MIB]:
        sys.exit(f"error: the bundle of mostly {' and '.join(over)} added {MEMORY_LIMIT_MIB} MiB or more")


if __name__ == "__main__":
    main()
