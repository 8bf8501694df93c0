"""Windows: the events of a recording between two times, and their reading from Playhead."""

import hashlib
import json
from dataclasses import dataclass
from random import Random
from typing import Any, Self

from .client import Client

WINDOW_MS = 10_000
LARGEST_PAGE = 500


@dataclass(frozen=True)
class Window:
    recording_id: str
    from_ms: float
    to_ms: float


def random_window(recording_id: str, duration_ms: int, random: Random) -> Window:
    start = random.randint(0, max(duration_ms - WINDOW_MS, 0))
    return Window(recording_id, start, start + WINDOW_MS)


@dataclass(frozen=True)
class SeenEvent:
    """An event as any system gives it back."""

    seq: int
    at_ms: float
    type: str
    data_digest: bytes

    @classmethod
    def of(cls, seq: int, at_ms: float, kind: str, data: Any) -> Self:
        """Takes parsed data, so that the spelling of its JSON does not count."""
        if isinstance(data, dict):
            # Playhead also sets this flag on an empty value, where there is no redaction to report.
            data = {name: value for name, value in data.items() if name != "valueMasked"}
        return cls(seq, at_ms, kind, hashlib.sha256(json.dumps(data, sort_keys=True).encode()).digest())


def read_window(client: Client, window: Window) -> tuple[float, list[SeenEvent]]:
    """Reads all pages. The clock stops while Python parses one, since DuckDB's time ends with JSON text too."""
    request = {"recordingId": window.recording_id, "fromMs": window.from_ms, "toMs": window.to_ms}
    seconds, events, offset = 0.0, [], 0
    while offset is not None:
        page_seconds, page = client.timed_call("recordings.events", **request, offset=offset, limit=LARGEST_PAGE)
        seconds += page_seconds
        events += [SeenEvent.of(it["seq"], it["atMs"], it["type"], it["data"]) for it in page["items"]]
        offset = page["nextOffset"]
    return seconds, events
