"""Waits until SQL finds each acknowledged segment, and fails unless it finds each exactly once."""

import time
from collections import Counter
from contextlib import closing

from playhead_bench import BenchmarkError
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server

from .backlog import UNCUT_FRAMES, Backlog, read_metrics
from .scripts import COUNTED_WORD
from .visitors import Visit

PATIENCE_SECONDS = 180
# A tab's indexes are taken in blocks, and each stands for a bit. Only n different bits add up to a number with n bits
# set, so a block's count and sum show any loss and any double, with no need to hold every index.
BLOCK = 50
BLOCKS = f"""
    WITH counted AS (
        SELECT recording_id, CAST(substr(message, {len(COUNTED_WORD) + 2}) AS BIGINT) AS n FROM console
        WHERE level = 'debug' AND message LIKE '{COUNTED_WORD} %'
    ), blocks AS (
        SELECT coalesce(r.tab_id, r.recording_id) AS tab, n / {BLOCK} AS block, count(*) AS segments,
               sum(CAST(power(2, n % {BLOCK}) AS BIGINT)) AS bits
        FROM counted c JOIN recordings r ON r.recording_id = c.recording_id GROUP BY 1, 2
    )
    SELECT block, segments, bits, count(*) AS tabs FROM blocks GROUP BY 1, 2, 3"""

# How many tabs have each block, by its number, its count and its sum.
Blocks = Counter[tuple[int, int, int]]


def await_queryable(server: Server, visits: list[Visit], poll_seconds: float) -> float:
    """Gives the monotonic time at which the count began that found everything."""
    expected = _blocks_of(visits)
    with closing(Client(server)) as client:
        _await_drained(client, poll_seconds)
        most, moved_at = 0, time.monotonic()
        while True:
            began = time.monotonic()
            found = Blocks({(block, count, bits): tabs for block, count, bits, tabs in client.timed_query(BLOCKS)[1]})
            if found == expected:
                return began
            # The gauges are not read at one instant, so more may yet appear.
            if _segments(found) > most:
                most, moved_at = _segments(found), began
            if most >= _segments(expected) or began - moved_at > PATIENCE_SECONDS:
                raise BenchmarkError(
                    f"segments are lost or doubled: {_segments(expected):,} were acknowledged, and SQL finds "
                    f"{_segments(found):,}, with {(expected - found).total():,} blocks of {BLOCK} that differ"
                )
            time.sleep(poll_seconds)


def _await_drained(client: Client, poll_seconds: float) -> None:
    last, moved_at = None, time.monotonic()
    while True:
        metrics = read_metrics(client)
        left = metrics[UNCUT_FRAMES], Backlog.of(metrics).waiting
        if not any(left):
            return
        if left != last:
            last, moved_at = left, time.monotonic()
        elif time.monotonic() - moved_at > PATIENCE_SECONDS:
            raise BenchmarkError(f"the server stands still with {left[0]:.0f} frames and {left[1]:.0f} recordings left")
        time.sleep(poll_seconds)


def _blocks_of(visits: list[Visit]) -> Blocks:
    sizes = (
        (start // BLOCK, min(BLOCK, it.segments - start)) for it in visits for start in range(0, it.segments, BLOCK)
    )
    return Blocks((block, size, 2**size - 1) for block, size in sizes)


def _segments(blocks: Blocks) -> int:
    return sum(count * tabs for (_, count, _), tabs in blocks.items())
