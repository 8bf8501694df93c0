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
    _run_in_browser("bench", _rounds(options), {"PLAYHEAD_BIN": str(binary)})


def capture(options: Namespace) -> None:
    prerequisites.install_system_packages()
    _run_in_browser("bench:capture", _rounds(options), {})


def sdk(options: Namespace) -> None:
    prerequisites.install_system_packages()
    _run_in_browser("bench:sdk", _rounds(options), {})


def fidelity(options: Namespace) -> None:
    prerequisites.install_system_packages()
    binary = options.bin or prerequisites.release_build()
    arguments = ["--apps", str(prerequisites.fidelity_apps()), "--pictures", str(options.pictures.resolve())]
    _run_in_browser("bench:fidelity", [*arguments, *options.apps], {"PLAYHEAD_BIN": str(binary)})


def _rounds(options: Namespace) -> list[str]:
    return ["--rounds", str(options.rounds)] if options.rounds else []


def _run_in_browser(script: str, arguments: list[str], settings: dict[str, str]) -> None:
    prerequisites.install_node_packages(prerequisites.WEB)
    command = ["npm", "run", "--silent", script, "--", *arguments]
    subprocess.run(command, cwd=prerequisites.WEB, env=os.environ | settings, check=True)
