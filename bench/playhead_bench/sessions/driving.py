"""Runs a load to its end, or until it is plain that it will have none."""

import asyncio
import gc
import time
from collections.abc import Coroutine

from playhead_bench import BenchmarkError

from .tab import Tally

PATIENCE_SECONDS = 180


def drive(load: Coroutine[None, None, None], tally: Tally) -> None:
    # A collection over all the tabs would show as the server's latency.
    gc.disable()
    try:
        asyncio.run(_watch(load, tally))
    finally:
        gc.enable()


async def _watch(load: Coroutine[None, None, None], tally: Tally) -> None:
    task, acknowledged, moved_at = asyncio.create_task(load), 0, time.monotonic()
    while not task.done():
        await asyncio.wait([task], timeout=1)
        if tally.fatal_answer:
            raise BenchmarkError(f"a segment was refused for good, with {tally.fatal_answer}")
        if tally.acknowledged > acknowledged:
            acknowledged, moved_at = tally.acknowledged, time.monotonic()
        elif time.monotonic() - moved_at > PATIENCE_SECONDS:
            raise BenchmarkError(f"no segment was taken for {PATIENCE_SECONDS} s; retries: {dict(tally.retries)}")
    task.result()
