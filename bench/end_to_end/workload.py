"""The units of a workload."""

from dataclasses import dataclass
from random import Random

MEGABYTE = 1_000_000
WINDOW_MS = 10_000


@dataclass(frozen=True)
class Window:
    recording_id: str
    from_ms: float
    to_ms: float


def random_window(recording_id: str, duration_ms: int, random: Random) -> Window:
    start = random.randint(0, max(duration_ms - WINDOW_MS, 0))
    return Window(recording_id, start, start + WINDOW_MS)
