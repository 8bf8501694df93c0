"""Checks that the systems gave the same answers, since the speed of a wrong one means nothing."""

from collections import Counter

from end_to_end import BenchmarkError
from end_to_end.results import SeenEvent

from .playhead_run import Run
from .results import Load, Reads, Windows
from .workload import Workload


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
        if answer.rows != theirs.answers[name].rows:
            raise BenchmarkError(f"{name}: Playhead gives {answer.rows}, and {peer} {theirs.answers[name].rows}")


def check_same_but_for_redactions(work: Workload, playhead: Run, unredacted: Windows) -> None:
    changed: set[tuple[str, str, int]] = set()
    for window, ours, theirs in zip(work.windows, playhead.reads.windows.events, unredacted.events, strict=True):
        if _without_data(ours) != _without_data(theirs):
            raise BenchmarkError(f"the uploaded files have other events for {window}")
        changed |= {(window.recording_id, event.type, event.seq) for event in set(ours) - set(theirs)}
    for (recording_id, channel), events in Counter((recording, kind) for recording, kind, _ in changed).items():
        if events > (reported := playhead.redaction_counts.get((recording_id, channel), 0)):
            raise BenchmarkError(f"{events} {channel} events of {recording_id} differ, with {reported} redactions")


def _without_data(events: list[SeenEvent]) -> list[tuple[int, float, str]]:
    return [(event.seq, event.at_ms, event.type) for event in events]
