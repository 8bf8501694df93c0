"""More uploads than a server can take."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    peak_memory_bytes: int
    stored: int
    # Until the last was readable.
    seconds: float
    throttled: int
