"""Fills a thread, and measures its bundle. It fails if a bundle adds 100 MiB or more to the server's memory."""

import json
import shutil
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random

from playhead_bench import MIB, BenchmarkError, prerequisites, report
from playhead_bench.harness import process_usage
from playhead_bench.harness.client import Client
from playhead_bench.harness.programs import run_program
from playhead_bench.harness.server import serve

from . import packing, threads

MEMORY_LIMIT_MIB = 100
# The share of the bundle that recordings take. Videos fill the rest.
WORKLOADS = {"videos": 0.05, "recordings": 0.95}
MEASURES: dict[str, Callable[[packing.Packing], float | None]] = {
    "Packed size, MiB": lambda it: _mib(it.packed_bytes),
    "Time to first byte, s": lambda it: it.first_byte_seconds,
    "Total time, s": lambda it: it.seconds,
    "CPU, s": lambda it: it.cpu_seconds,
    "Memory when idle, MiB": lambda it: _mib(it.idle_memory_bytes),
    "Added peak memory, MiB": lambda it: _mib(it.added_memory_bytes),
    "Of that, program code paged in, MiB": lambda it: _mib(it.added_code_bytes),
}
METHOD = """\
Each bundle is complete, and passed `playhead verify` with the server's key.
`tar czf` packs the same files from a folder. It decrypts, sums and signs nothing, and deflates everything at
level 6, where Playhead deflates text at level 3 and stores media. Its memory is that of its larger process."""


@dataclass(frozen=True)
class Result:
    workload: str
    contents: str
    playhead: packing.Packing
    tar: packing.Packing


def run(options: Namespace) -> None:
    if missing := [program for program in ("tar", "gzip", "time") if not shutil.which(program)]:
        raise BenchmarkError(f"install GNU {' and '.join(missing)}")
    binary, results = options.bin or prerequisites.release_build(), []
    for workload, recordings_share in WORKLOADS.items():
        with prerequisites.scratch_folder() as folder:
            report.progress(f"Loading a thread of mostly {workload}")
            thread_id = _load(binary, folder, options.mib * MIB, recordings_share, Random(options.seed))
            report.progress("Measuring its bundle")
            results.append(_measure(binary, folder, thread_id, workload))
    report.show(
        "\n".join(f"Mostly {it.workload}: {it.contents}." for it in results),
        f"One run each, on the embedded back ends; {report.machine()}.",
        _table(results),
        METHOD,
    )
    if over := [it.workload for it in results if it.playhead.added_memory_bytes >= MEMORY_LIMIT_MIB * MIB]:
        raise BenchmarkError(f"the bundle of mostly {' and '.join(over)} added {MEMORY_LIMIT_MIB} MiB or more")


def _load(binary: Path, folder: Path, size: int, recordings_share: float, random: Random) -> str:
    with serve(binary, {"PLAYHEAD_COMPACT_SECONDS": "1"}, folder) as server:
        with closing(Client(server)) as client:
            thread_id = threads.create(client, size, recordings_share, random)
        # The next server would otherwise merge files while it is measured.
        process_usage.cpu_seconds_once_idle(server.pid)
    return thread_id


def _measure(binary: Path, folder: Path, thread_id: str, workload: str) -> Result:
    bundle, key, files = folder / "bundle.tar.gz", folder / "key.pem", folder / "files"
    # A new server, because the one that took the uploads could pack within memory that they left it.
    with serve(binary, {}, folder) as server, closing(Client(server)) as client:
        ours = packing.by_playhead(server, thread_id, bundle)
        key.write_bytes(client.send("GET", "/.well-known/playhead-signing-key.pem"))
    run_program(binary, "verify", bundle, "--public-key", key)
    _unpack(bundle, files)
    return Result(workload, _describe(files), ours, packing.by_tar(files, folder / "peer.tar.gz"))


def _unpack(bundle: Path, folder: Path) -> None:
    folder.mkdir()
    run_program("tar", "xzf", bundle, "-C", folder)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    if not manifest["complete"]:
        raise BenchmarkError(f"the bundle is not complete: {manifest['warnings']}")


def _describe(files: Path) -> str:
    size = sum(path.stat().st_size for path in files.rglob("*") if path.is_file())
    recordings, videos = (len(list(files.glob(pattern))) for pattern in ("recordings/*", "assets/*.webm"))
    return f"{size / MIB:,.1f} MiB unpacked; recordings: {recordings}, videos: {videos}"


def _table(results: list[Result]) -> report.Table:
    columns: dict[str, packing.Packing] = {}
    for it in results:
        columns |= {f"{it.workload}: Playhead": it.playhead, f"{it.workload}: tar czf": it.tar}
    return report.Table(
        ["measure", *columns], [[name, *map(pick, columns.values())] for name, pick in MEASURES.items()]
    )


def _mib(count: int | None) -> float | None:
    return None if count is None else count / MIB
