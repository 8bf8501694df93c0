"""Checks that both systems gave the same answers, since the speed of a wrong one means nothing."""

from collections import Counter
from dataclasses import dataclass

from . import BenchmarkError
from .results import Run, SeenEvent
from .workload import Workload


@dataclass(frozen=True)
class Agreement:
    compared_events: int
    redacted_events: int


def check_agreement(work: Workload, playhead: Run, duckdb: Run) -> Agreement:
    for recording in work.bulk:
        counts = [run.event_counts.get(recording.id, 0) for run in (playhead, duckdb)]
        if counts != [recording.event_count] * 2:
            raise BenchmarkError(f"of {recording.event_count} events in {recording.id}, the systems hold {counts}")

    compared: set[tuple[str, str, int]] = set()
    changed: set[tuple[str, str, int]] = set()
    for window, ours, theirs in zip(work.windows, playhead.windows, duckdb.windows, strict=True):
        if _without_data(ours) != _without_data(theirs):
            raise BenchmarkError(f"the systems give different events for {window}")
        compared |= {(window.recording_id, event.type, event.seq) for event in ours}
        changed |= {(window.recording_id, event.type, event.seq) for event in set(ours) - set(theirs)}

    # Only Playhead redacts, so data may differ in as many events as its report accounts for.
    for (recording_id, channel), events in Counter((recording, kind) for recording, kind, _ in changed).items():
        if events > (reported := playhead.redaction_counts.get((recording_id, channel), 0)):
            raise BenchmarkError(f"{events} {channel} events of {recording_id} differ, with {reported} redactions")
    return Agreement(len(compared), len(changed))


def _without_data(events: list[SeenEvent]) -> list[tuple[int, float, str]]:
    return [(event.seq, event.at_ms, event.type) for event in events]
