"""Checks that the systems gave the same answers, since the speed of a wrong one means nothing."""

import math
from collections import Counter
from itertools import zip_longest

from playhead_bench import BenchmarkError
from playhead_bench.harness.windows import SeenEvent

from .playhead_run import Run
from .results import Load, Reads, Windows
from .workload import Workload

# DataFusion interpolates a percentile with a weight of six decimals.
RELATIVE_ERROR = 1e-5


def check_nothing_is_lost(work: Workload, system: str, load: Load) -> None:
    for recording in work.bulk:
        if (held := load.event_counts.get(recording.id, 0)) != recording.event_count:
            raise BenchmarkError(f"of {recording.event_count} events in {recording.id}, {system} holds {held}")


def check_same_reads(work: Workload, ours: Reads, peer: str, theirs: Reads) -> None:
    """For a peer that holds what Playhead sanitized."""
    for window, one, other in zip(work.windows, ours.windows.events, theirs.windows.events, strict=True):
        if one != other:
            raise BenchmarkError(f"{peer} gives other events for {window}")
    for name, answer in ours.answers.items():
        for row, their_row in zip_longest(answer.rows, theirs.answers[name].rows, fillvalue=()):
            if len(row) != len(their_row) or not all(map(_is_same_value, row, their_row)):
                raise BenchmarkError(f"{name}: Playhead gives the row {row}, and {peer} {their_row}")


def check_same_but_for_redactions(work: Workload, playhead: Run, unredacted: Windows) -> None:
    changed: set[tuple[str, str, int]] = set()
    for window, ours, theirs in zip(work.windows, playhead.reads.windows.events, unredacted.events, strict=True):
        if _without_data(ours) != _without_data(theirs):
            raise BenchmarkError(f"the uploaded files have other events for {window}")
        changed |= {(window.recording_id, event.type, event.seq) for event in set(ours) - set(theirs)}
    for (recording_id, channel), events in Counter((recording, kind) for recording, kind, _ in changed).items():
        if events > (reported := playhead.redaction_counts.get((recording_id, channel), 0)):
            raise BenchmarkError(f"{events} {channel} events of {recording_id} differ, with {reported} redactions")


def _is_same_value(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=RELATIVE_ERROR)
    return one == other


def _without_data(events: list[SeenEvent]) -> list[tuple[int, float, str]]:
    return [(event.seq, event.at_ms, event.type) for event in events]
