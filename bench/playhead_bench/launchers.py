"""Launches the benchmarks that are written in Rust and TypeScript. They print their own tables."""

import os
import subprocess
from argparse import Namespace
from pathlib import Path

from . import REPOSITORY, prerequisites


def engine(options: Namespace) -> None:
    run_engine(options.input)


def run_engine(recordings: Path | None) -> None:
    command = ["cargo", "bench", "--quiet", "--locked", "-p", "playhead-redact", "--bench", "engine", "--"]
    subprocess.run([*command, recordings] if recordings else command, cwd=REPOSITORY, check=True)


def viewer(options: Namespace) -> None:
    prerequisites.install_system_packages()
    binary = options.bin or prerequisites.release_build()
    _run_in_browser("bench", options.rounds, {"PLAYHEAD_BIN": str(binary)})


def capture(options: Namespace) -> None:
    prerequisites.install_system_packages()
    _run_in_browser("bench:capture", options.rounds, {})


def sdk(options: Namespace) -> None:
    prerequisites.install_system_packages()
    _run_in_browser("bench:sdk", options.rounds, {})


def _run_in_browser(script: str, rounds: int | None, settings: dict[str, str]) -> None:
    prerequisites.install_node_packages(prerequisites.WEB)
    command = ["npm", "run", "--silent", script, *(["--", "--rounds", str(rounds)] if rounds else [])]
    subprocess.run(command, cwd=prerequisites.WEB, env=os.environ | settings, check=True)
