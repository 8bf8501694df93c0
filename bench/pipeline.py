#!/usr/bin/env python3
"""Measures Playhead beside DuckDB, ClickHouse, zstd and PostHog's anonymizer, and prints Markdown.

`bench/run` builds and installs what this needs, and calls it.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import zstandard

from comparing import repeat, report, workload
from end_to_end import BenchmarkError
from end_to_end.options import positive

ENGINE = ["cargo", "bench", "--quiet", "--locked", "-p", "playhead-redact", "--bench", "engine", "--"]
ZSTD_LEVEL = 3


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, required=True, metavar="PATH", help="the playhead binary, best a release build")
    add("--input", type=Path, required=True, metavar="FOLDER", help="Recording v1 files (.json, .json.gz)")
    add("--megabytes", type=positive, default=1000, metavar="N", help="JSON to upload (default: %(default)s)")
    add("--repeats", type=positive, default=3, metavar="N", help="runs, each on an empty store (default: %(default)s)")
    add("--windows", type=positive, default=500, metavar="N", help="windows to read in a run (default: %(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="decides content and ids (default: %(default)s)")
    add("--dev-services", action="store_true", help="also load through the back ends of deploy/dev-services")
    add("--no-engine", action="store_true", help="leave out the redaction engine, which needs cargo")
    return parser.parse_args()


def benchmark(options: argparse.Namespace, scratch: Path) -> None:
    print("Preparing the workload", file=sys.stderr)
    work = workload.prepare(options.input, options.megabytes, options.windows, options.seed, scratch / "input")
    zstd_bytes = sum(len(zstandard.compress(it.file.read_bytes(), ZSTD_LEVEL)) for it in work.bulk)
    repeats = []
    for number in range(1, options.repeats + 1):
        print(f"Run {number} of {options.repeats}", file=sys.stderr)
        repeats.append(repeat.run(options.bin.resolve(), work, scratch, options.dev_services))
    print(report.markdown(work, zstd_bytes, repeats), end="\n\n", flush=True)
    if not options.no_engine:
        subprocess.run([*ENGINE, scratch / "input"], cwd=Path(__file__).parent, check=True)


def main() -> None:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="playhead-bench-") as scratch:
            benchmark(options, Path(scratch))
    except (BenchmarkError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
