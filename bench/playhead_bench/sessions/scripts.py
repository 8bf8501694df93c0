"""What tabs record, made and compressed beforehand. Many tabs follow one script, each under ids of its own."""

import gzip
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from playhead_bench import Json
from playhead_bench.synthetic.events import VIEWPORT, click, place_on_screen
from playhead_bench.synthetic.generated import FULL_SNAPSHOT, INCREMENTAL, META, USER_AGENT
from playhead_bench.synthetic.vocabulary import Vocabulary

from . import ORIGIN, PAGE_URL, SEGMENT_SECONDS
from .page import Listing

SEGMENT_BYTES, SEGMENT_MS = 10_000, 1000 * SEGMENT_SECONDS
# A segment is filled until it passes its size, and the ids come on top. This much less makes the mean right.
OVERSHOOT_BYTES = 600
SECRET_SHARE = 1 / 200
# Each segment logs this word and its index once.
COUNTED_WORD = "heartbeat"
# The tabs' clocks all start here. The server corrects them by `sentAt`.
STARTED_AT = datetime(2026, 1, 5, tzinfo=UTC)
EPOCH_MS = int(STARTED_AT.timestamp() * 1000)
ATTRIBUTES = {
    "environment": {"userAgent": USER_AGENT, "viewport": VIEWPORT},
    "privacy": {"maskText": False, "maskInputs": True, "networkBodies": False},
    "coverage": [{"channel": channel, "status": "partial"} for channel in ("replay", "console", "network")],
}

Step = tuple[str, Json]


@dataclass(frozen=True)
class Ending:
    """A segment's JSON after its ids, as one gzip member."""

    compressed: bytes
    plain_bytes: int


@dataclass(frozen=True)
class Script:
    endings: list[Ending]
    is_signed_in: bool

    def as_recording(self, segments: int) -> Json:
        """The first segments as one upload, without an id."""
        parts = (json.loads(b"{" + gzip.decompress(it.compressed)) for it in self.endings[:segments])
        events = (event for part in parts for event in part["events"])
        return {
            "schemaVersion": 1,
            "startedAt": STARTED_AT.isoformat(),
            "durationMs": segments * SEGMENT_MS,
            "mode": "session",
            "url": PAGE_URL,
            **ATTRIBUTES,
            "events": [
                {"seq": seq, "atMs": it["timestamp"] - EPOCH_MS, "type": it["type"], "data": it["data"]}
                for seq, it in enumerate(events)
            ],
        }


def write_scripts(pairs: int, segments: int, random: Random) -> list[Script]:
    """Each pair is of one visitor, so it suits a session with two tabs. Every third visitor is signed in."""
    text, scripts = Vocabulary(random), []
    for pair in range(pairs):
        account = text.email() if pair % 3 == 0 else None
        for _ in range(2):
            writer = _Writer(random, text, f"Signed in as {account}" if account else "Welcome")
            scripts.append(Script([writer.segment(index) for index in range(segments)], account is not None))
    return scripts


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


class _Writer:
    def __init__(self, random: Random, text: Vocabulary, greeting: str) -> None:
        self._random, self._text = random, text
        self._page = Listing(random, text, greeting)
        self._requests = 0

    def segment(self, index: int) -> Ending:
        steps = self._load() if index == 0 else []
        steps.append(_console("debug", f"{COUNTED_WORD} {index}"))
        if self._random.random() < SECRET_SHARE:
            steps.append(_console("info", f"Sent the list to {self._text.email()}"))
        size = sum(len(compact(_event(step, EPOCH_MS))) for step in steps)
        kinds, weights = [self._mutate, self._move, self._fetch, self._log, self._click], [45, 35, 7, 8, 5]
        while size < SEGMENT_BYTES - OVERSHOOT_BYTES:
            more = self._random.choices(kinds, weights)[0]()
            size += sum(len(compact(_event(step, EPOCH_MS))) + 1 for step in more)
            steps += more
        start = EPOCH_MS + index * SEGMENT_MS
        times = sorted(start + self._random.randrange(SEGMENT_MS) for _ in steps)
        events = list(map(_event, steps, [start] * len(steps) if index == 0 else times))
        ending = compact({**(ATTRIBUTES if index == 0 else {}), "events": events}).removeprefix(b"{")
        return Ending(gzip.compress(ending, compresslevel=6), len(ending))

    def _load(self) -> list[Step]:
        return [
            ("activity", {"action": "navigation", "url": PAGE_URL}),
            ("replay", {"type": META, "data": {"href": PAGE_URL, **VIEWPORT}}),
            ("replay", {"type": FULL_SNAPSHOT, "data": self._page.snapshot()}),
        ]

    def _mutate(self) -> list[Step]:
        return [("replay", {"type": INCREMENTAL, "data": self._page.mutation()})]

    def _move(self) -> list[Step]:
        return [("replay", {"type": INCREMENTAL, "data": self._page.movement()})]

    def _click(self) -> list[Step]:
        return [("activity", click(place_on_screen(self._random), self._text.words(1, 3)))]

    def _log(self) -> list[Step]:
        return [_console(self._random.choice(["log", "log", "info", "warn", "error"]), self._text.words(3, 14))]

    def _fetch(self) -> list[Step]:
        self._requests += 1
        url = f"{ORIGIN}/api/{self._text.words(1, 2, '/')}?page={self._random.randint(1, 40)}"
        status, took_ms = self._random.choices([200, 404, 500], [94, 4, 2])[0], round(self._random.uniform(8, 900), 1)
        phases: dict[str, Json] = {
            "request": {"method": "GET", "requestHeaders": {}, "requestBody": None, "resourceType": "Fetch"},
            "response": {"status": status, "responseHeaders": {}, "mimeType": "application/json"},
            "finished": {"status": status, "durationMs": took_ms, "bodyOmitted": "Network bodies are off"},
        }
        request = {"requestId": f"1.{self._requests}", "url": url}
        return [("network", {"phase": phase, **request, **fields}) for phase, fields in phases.items()]


def _console(level: str, message: str) -> Step:
    return "console", {"level": level, "args": [message], "source": "page-fallback"}


def _event(step: Step, timestamp: int) -> Json:
    kind, data = step
    return {
        "timestamp": timestamp,
        "type": kind,
        "data": {**data, "timestamp": timestamp} if kind == "replay" else data,
    }
