"""Copies a table out of Playhead, for a peer to load."""

from pathlib import Path

from .programs import run_program
from .server import Server, environment_with


def export_table(binary: Path, server: Server, table: str, file: Path) -> None:
    environment = environment_with({"PLAYHEAD_URL": f"http://{server.address}", "PLAYHEAD_KEY": server.key})
    run_program(binary, "sql", f"SELECT * FROM {table}", "--out", file, environment=environment)
