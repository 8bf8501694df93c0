"""Playhead's benchmarks, which `bench/run` starts. docs/performance.md gives their methods and results.

Each benchmark is a folder whose `main.py` has its steps. They share `harness` (a server and its clients), `synthetic`
(made-up recordings), `options`, `prerequisites` and `report`.
"""

from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
MEGABYTE, MIB = 1_000_000, 1 << 20

Json = dict[str, Any]


class BenchmarkError(Exception):
    """The run cannot give figures that mean anything, or it missed a limit."""
