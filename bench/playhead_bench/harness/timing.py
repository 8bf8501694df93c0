"""Times a step, and sums up many such times."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def percentile_ms(seconds: list[float], percent: int) -> float:
    """By nearest rank, so it is always a time that was measured."""
    return 1000 * sorted(seconds)[math.ceil(len(seconds) * percent / 100) - 1]
