"""The parts of bench/pipeline.py, some of which bench/bundle.py uses too."""

from typing import Any

Json = dict[str, Any]


class BenchmarkError(Exception):
    """The run cannot give figures that mean anything."""
