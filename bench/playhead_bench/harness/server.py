"""Runs a Playhead server on loopback for the length of a run."""

import os
import secrets
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playhead_bench import BenchmarkError

START_SECONDS = 60


@dataclass(frozen=True)
class Server:
    address: str
    key: str
    pid: int
    data: Path


def environment_with(settings: dict[str, str]) -> dict[str, str]:
    """Playhead gets no settings but these."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PLAYHEAD_")}
    return inherited | settings


@contextmanager
def serve(binary: Path, settings: dict[str, str], folder: Path, key: str | None = None) -> Iterator[Server]:
    """`key` is the administrator's. A new one revokes the one that the catalog had before."""
    data, log, key = folder / "data", folder / "server.log", key or secrets.token_hex(16)
    # An earlier server on this folder may have left its address there.
    (data / "server.lock").unlink(missing_ok=True)
    environment = environment_with({**settings, "PLAYHEAD_ADMIN_KEY": key})
    with log.open("wb") as output:
        command = [str(binary), "serve", "--data", str(data), "--listen", "127.0.0.1:0"]
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        yield Server(_announced_address(process, data), key, process.pid, data)
    except (BenchmarkError, OSError) as error:
        last_lines = "\n".join(log.read_text().splitlines()[-10:])
        raise BenchmarkError(f"{error}\nThe server's log ends with:\n{last_lines}") from error
    finally:
        process.terminate()
        process.wait()


def _announced_address(process: subprocess.Popen[bytes], data: Path) -> str:
    lock, deadline = data / "server.lock", time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if lock.exists() and (url := lock.read_text()).endswith("\n"):
            return url.strip().removeprefix("http://")
        time.sleep(0.02)
    raise BenchmarkError("the server did not start")
