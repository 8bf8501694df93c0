"""Runs another program to its end."""

import shlex
import subprocess
from pathlib import Path

from playhead_bench import BenchmarkError


def run_program(*command: str | Path, environment: dict[str, str] | None = None) -> bytes:
    """Gives what it printed. If it fails, the error quotes its complaint."""
    finished = subprocess.run(command, env=environment, capture_output=True, check=False)
    if finished.returncode != 0:
        complaint = (finished.stderr or finished.stdout).decode(errors="replace").strip()
        raise BenchmarkError(f"{shlex.join(map(str, command))} exited with status {finished.returncode}: {complaint}")
    return finished.stdout
