"""Made-up browser sessions in the extension's event shapes, with the secrets that real ones carry."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from random import Random

from playhead_bench import Json

from .events import VIEWPORT, click, long_task, place_on_screen, request_phases
from .page import Page
from .vocabulary import Vocabulary

FULL_SNAPSHOT, INCREMENTAL, META = 2, 3, 4
EVENTS_PER_SECOND = 8
FIRST_DAY = datetime(2026, 1, 5, tzinfo=UTC)
USER_AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"


def recordings(random: Random) -> Iterator[Json]:
    """Gives recordings without end, and without ids."""
    text = Vocabulary(random)
    while True:
        yield _Session(random, text).record()


def overlaid(sessions: Iterator[Json], event_bytes: int) -> Json:
    """A recording of a given size: the start of a session, or several sessions on one clock."""
    events: list[Json] = []
    largest_event = event_bytes / 4
    while event_bytes > 0:
        session = next(sessions)
        for event in session["events"]:
            # A snapshot would take all the room of a small recording.
            if (size := len(json.dumps(event, separators=(",", ":")))) > largest_event:
                continue
            event_bytes -= size
            if event_bytes <= 0:
                break
            events.append(event)
    events.sort(key=lambda event: event["atMs"])
    numbered = [{**event, "seq": seq} for seq, event in enumerate(events)]
    return {**session, "durationMs": int(events[-1]["atMs"]) + 1, "events": numbered}


class _Session:
    def __init__(self, random: Random, text: Vocabulary) -> None:
        self._random, self._text = random, text
        self._origin = f"https://{text.name()}.test"
        self._started = FIRST_DAY + timedelta(seconds=random.randrange(30 * 86_400))
        self._token, self._cookie = text.hex(40), text.hex(32)
        self._now_ms = 0.0
        self._events: list[Json] = []
        self._navigate()

    def record(self) -> Json:
        steps = [self._mutate, self._move, self._fetch, self._log, self._click, self._stall, self._navigate]
        weights = [40, 35, 8, 8, 6, 2.8, 0.2]
        end_ms = self._random.uniform(20_000, 280_000)
        while self._now_ms < end_ms:
            self._now_ms += self._random.expovariate(EVENTS_PER_SECOND / 1000)
            self._random.choices(steps, weights)[0]()
        events = sorted(self._events, key=lambda event: event["atMs"])
        return {
            "schemaVersion": 1,
            "startedAt": self._started.isoformat(),
            "durationMs": int(events[-1]["atMs"]) + 1,
            "mode": "session",
            "url": f"{self._origin}/",
            "environment": {"userAgent": USER_AGENT, "viewport": VIEWPORT},
            "privacy": {"maskText": False, "maskInputs": True, "networkBodies": True},
            "coverage": [{"channel": channel, "status": "partial"} for channel in ("replay", "console", "network")],
            "events": [{"seq": seq, **event} for seq, event in enumerate(events)],
        }

    def _navigate(self) -> None:
        url = f"{self._origin}/{self._text.words(1, 3, '/')}"
        self._page = Page(self._random, self._text, self._origin)
        self._add("activity", {"action": "navigation", "url": url})
        self._replay(META, {"href": url, **VIEWPORT})
        self._replay(FULL_SNAPSHOT, self._page.snapshot())

    def _mutate(self) -> None:
        self._replay(INCREMENTAL, self._page.mutation())

    def _move(self) -> None:
        self._replay(INCREMENTAL, self._page.movement())

    def _click(self) -> None:
        self._add("activity", click(place_on_screen(self._random), self._text.words(1, 3)))

    def _stall(self) -> None:
        self._add("performance", long_task(self._now_ms, self._random.randint(50, 400)))

    def _log(self) -> None:
        text, some = self._text, self._random.randint
        script = f"{self._origin}/assets/app.js"
        frames = [
            {"functionName": text.words(1, 2, "_"), "url": script, "lineNumber": some(1, 9000)}
            for _ in range(some(1, 6))
        ]
        level = self._random.choice(["log", "log", "info", "warning", "error"])
        call = {"level": level, "args": [text.words(3, 14), some(0, 5000)], "source": "debugger"}
        self._add("console", {**call, "stackTrace": {"callFrames": frames}})

    def _fetch(self) -> None:
        text, some = self._text, self._random.randint
        url = f"{self._origin}/api/{text.words(1, 2, '/')}?page={some(1, 40)}&q={text.words(1, 1)}"
        request = {"requestId": f"31.{len(self._events)}", "url": url}
        sent = {"Authorization": f"Bearer {self._token}", "Cookie": f"sid={self._cookie}", "User-Agent": USER_AGENT}
        received = {"content-type": "application/json", "etag": text.hex(24), "x-request-id": text.hex(32)}
        items = [{"id": text.hex(12), "title": text.words(2, 8), "stock": some(0, 300)} for _ in range(some(1, 30))]
        body = json.dumps({"items": items, **({"owner": text.email()} if some(1, 5) == 1 else {})})
        status, took_ms = self._random.choices([200, 404, 500], [94, 4, 2])[0], round(self._random.uniform(8, 900), 1)
        ending = {"status": status, "durationMs": took_ms, "encodedDataLength": len(body), "responseBody": body}
        for phase, after_ms in request_phases(request, sent, received, ending):
            self._add("network", phase, after_ms)

    def _replay(self, kind: int, data: Json) -> None:
        timestamp = int(self._started.timestamp() * 1000 + self._now_ms)
        self._add("replay", {"type": kind, "data": data, "timestamp": timestamp})

    def _add(self, kind: str, data: Json, after_ms: float = 0) -> None:
        self._events.append({"atMs": round(self._now_ms + after_ms, 1), "type": kind, "data": data})
