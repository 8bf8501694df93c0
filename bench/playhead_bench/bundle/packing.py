"""Measures the making of one tar.gz, by the server and by GNU tar with gzip."""

import shutil
import time
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

from playhead_bench import MIB, BenchmarkError
from playhead_bench.harness.client import PATIENCE_SECONDS
from playhead_bench.harness.process_usage import (
    cpu_seconds,
    file_memory_bytes,
    peak_memory_bytes,
    reset_peak_memory,
    resident_memory_bytes,
)
from playhead_bench.harness.programs import run_program
from playhead_bench.harness.server import Server

# Lets a new server finish starting, so that this does not count as the bundle's memory.
SETTLING_SECONDS = 2


@dataclass(frozen=True)
class Packing:
    packed_bytes: int
    seconds: float
    cpu_seconds: float
    added_memory_bytes: int
    idle_memory_bytes: int | None = None
    added_code_bytes: int | None = None
    first_byte_seconds: float | None = None


def by_playhead(server: Server, thread_id: str, destination: Path) -> Packing:
    time.sleep(SETTLING_SECONDS)
    idle_bytes, idle_code_bytes = resident_memory_bytes(server.pid), file_memory_bytes(server.pid)
    cpu_before = cpu_seconds(server.pid)
    reset_peak_memory(server.pid)
    started = time.perf_counter()
    with closing(HTTPConnection(server.address, timeout=PATIENCE_SECONDS)) as connection:
        connection.request(
            "GET", f"/api/threads/{thread_id}/archive", headers={"Authorization": f"Bearer {server.key}"}
        )
        response = connection.getresponse()
        if response.status != HTTPStatus.OK:
            raise BenchmarkError(f"the bundle gave {response.status}: {response.read().decode()}")
        first_byte, first_byte_seconds = response.read(1), time.perf_counter() - started
        with destination.open("wb") as file:
            file.write(first_byte)
            shutil.copyfileobj(response, file, MIB)
    return Packing(
        seconds=time.perf_counter() - started,
        packed_bytes=destination.stat().st_size,
        cpu_seconds=cpu_seconds(server.pid) - cpu_before,
        added_memory_bytes=peak_memory_bytes(server.pid) - idle_bytes,
        idle_memory_bytes=idle_bytes,
        added_code_bytes=file_memory_bytes(server.pid) - idle_code_bytes,
        first_byte_seconds=first_byte_seconds,
    )


def by_tar(folder: Path, destination: Path) -> Packing:
    """Its memory is the peak of tar or of gzip, whichever is larger."""
    usage = destination.with_suffix(".usage")
    # Through GNU time, because a direct child's peak would start at this interpreter's.
    started = time.perf_counter()
    run_program("time", "--format=%U %S %M", f"--output={usage}", "tar", "czf", destination, "-C", folder, ".")
    seconds = time.perf_counter() - started
    user, system, kibibytes = usage.read_text().split()
    return Packing(destination.stat().st_size, seconds, float(user) + float(system), int(kibibytes) * 1024)
