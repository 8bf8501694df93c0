"""Builds, installs and starts what a benchmark needs. All of it prints to stderr, since stdout is the report."""

import importlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from . import REPOSITORY

BENCH, DEPLOY, WEB = (REPOSITORY / name for name in ("bench", "deploy", "web"))
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target"))


def install_python_packages(requirements: str) -> None:
    _run(sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", BENCH / requirements)
    importlib.invalidate_caches()


@cache
def install_system_packages() -> None:
    """Chromium, and the programs behind deploy/dev-services."""
    _run(DEPLOY / "install-test-tools")


def install_node_packages(folder: Path) -> None:
    installed = folder / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (folder / "package-lock.json").stat().st_mtime:
        _run("npm", "ci", folder=folder)


def release_build() -> Path:
    _run("cargo", "build", "--release", "--locked")
    return TARGET / "release/playhead"


def recorded_visits() -> Path:
    """The seeds of the built-in workload. They are recorded once, and kept."""
    visits, partial = TARGET / "bench-visits", TARGET / "bench-visits.partial"
    if not visits.is_dir():
        install_system_packages()
        install_node_packages(BENCH / "workload")
        install_node_packages(WEB)
        _run("npx", "tsx", BENCH / "workload/main.ts", partial, folder=WEB)
        partial.rename(visits)
    return visits


def fidelity_apps() -> Path:
    """The third-party apps whose replays are compared with screenshots. They are installed once, and kept."""
    apps, script = TARGET / "bench-apps", BENCH / "fidelity/install"
    installed = apps / "installed"
    if not installed.exists() or installed.stat().st_mtime < script.stat().st_mtime:
        _run(script, apps)
        installed.touch()
    return apps


@contextmanager
def dev_services() -> Iterator[None]:
    """Runs a Kafka, a PostgreSQL and an S3 server of the run's own, which `back_ends.fresh` then finds."""
    install_system_packages()
    os.environ["DEV_SERVICES_DIR"] = tempfile.mkdtemp()
    try:
        _run(DEPLOY / "dev-services", "start")
        yield
    finally:
        _run(DEPLOY / "dev-services", "stop")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="playhead-bench-") as folder:
        yield Path(folder)


def _run(*command: str | Path, folder: Path = REPOSITORY) -> None:
    subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
