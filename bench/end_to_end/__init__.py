"""What the benchmarks share: a server, its client, and the recordings and numbers of a run."""

from typing import Any

Json = dict[str, Any]


class BenchmarkError(Exception):
    """The run cannot give figures that mean anything."""
