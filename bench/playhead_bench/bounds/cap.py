"""Watches a server with its workers, and kills it at a cap on memory or time."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

from playhead_bench.harness import process_usage

INTERVAL_SECONDS = 0.01


@dataclass
class Usage:
    peak_bytes: int = 0
    seconds: float = 0
    was_killed: bool = False


@contextmanager
def capped(pid: int, most_bytes: int, most_seconds: float) -> Iterator[Usage]:
    usage, started, is_over = Usage(), time.monotonic(), Event()

    def watch() -> None:
        while not is_over.wait(INTERVAL_SECONDS) and not usage.was_killed:
            usage.peak_bytes = max(usage.peak_bytes, process_usage.family_memory_bytes(pid))
            if usage.peak_bytes > most_bytes or time.monotonic() - started > most_seconds:
                usage.was_killed = True
                os.kill(pid, signal.SIGKILL)

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield usage
    finally:
        usage.seconds = time.monotonic() - started
        is_over.set()
        watcher.join()
