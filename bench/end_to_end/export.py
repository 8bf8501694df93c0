"""Copies a table out of Playhead, for a peer to load."""

import subprocess
from pathlib import Path

from . import BenchmarkError
from .server import Server, environment_with


def export_table(binary: Path, server: Server, table: str, file: Path) -> None:
    environment = environment_with({"PLAYHEAD_URL": f"http://{server.address}", "PLAYHEAD_KEY": server.key})
    command = [str(binary), "sql", f"SELECT * FROM {table}", "--out", str(file)]
    export = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if export.returncode != 0:
        raise BenchmarkError(f"playhead sql --out: {export.stderr.strip()}")
