"""Made-up sessions of small events, cheap enough to make by the million.

Text and replay payloads are drawn from pools that are far larger than a recording. Ids, times and numbers are new.
"""

import json
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from operator import itemgetter
from random import Random

from playhead_bench import Json
from playhead_bench.synthetic.events import VIEWPORT, click, long_task, place_on_screen, request_phases
from playhead_bench.synthetic.generated import (
    EVENTS_PER_SECOND,
    FIRST_DAY,
    FULL_SNAPSHOT,
    INCREMENTAL,
    META,
    USER_AGENT,
)
from playhead_bench.synthetic.page import DOCUMENT, Page
from playhead_bench.synthetic.vocabulary import Vocabulary

ORIGIN = "https://shop.test"
CHANNELS = ("activity", "console", "network", "performance", "replay")
FEWEST_EVENTS, MOST_EVENTS = 800, 1200
# The same in a store of any size, so that a range of time holds as many events in each.
START_INTERVAL = timedelta(seconds=30)
POOLED_PAGES, CHANGES_PER_PAGE, POOLED_PHRASES, ENDPOINTS = 30, 1000, 50_000, 200
SHARE_WITH_ERRORS = 0.25

_compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Outline:
    id: str
    duration_ms: int
    event_count: int


@dataclass(frozen=True)
class Session:
    outline: Outline
    recording: bytes


def sessions(random: Random) -> Iterator[Session]:
    """Gives sessions without end, in the order of their starts. The pools are filled at once."""
    pools = _Pools(random)
    return (_Recorder(random, pools, start_of(index)).record() for index in count())


def start_of(index: int) -> datetime:
    return FIRST_DAY + index * START_INTERVAL


class _Pools:
    def __init__(self, random: Random) -> None:
        self.text = Vocabulary(random)
        self.phrases = [self.text.words(2, 12) for _ in range(POOLED_PHRASES)]
        self.names = [self.text.name() for _ in range(POOLED_PHRASES)]
        self.endpoints = [f"{ORIGIN}/api/{self.text.words(2, 3, '/')}" for _ in range(ENDPOINTS)]
        self.changes: list[str] = []
        for _ in range(POOLED_PAGES):
            page = Page(random, self.text, ORIGIN)
            # A page can change only once it is built. Its snapshot would outweigh all of a session's other events.
            page.snapshot()
            made = (page.mutation() if random.random() < 0.15 else page.movement() for _ in range(CHANGES_PER_PAGE))
            self.changes += map(_compact_json, made)


class _Recorder:
    def __init__(self, random: Random, pools: _Pools, started: datetime) -> None:
        self._random, self._pools, self._started = random, pools, started
        self._epoch_ms = int(started.timestamp() * 1000)
        self._token = pools.text.hex(40)
        self._levels = ["log", "log", "info", "warning"] + ["error"] * (random.random() < SHARE_WITH_ERRORS)
        self._now_ms = 0.0
        self._events: list[tuple[float, str, str]] = []

    def record(self) -> Session:
        random = self._random
        steps = [self._change, self._fetch, self._log, self._click, self._stall, self._navigate]
        wanted = random.randint(FEWEST_EVENTS, MOST_EVENTS)
        self._navigate()
        for step in random.choices(steps, [72, 8, 9, 7, 3.7, 0.3], k=wanted):
            self._now_ms += random.expovariate(EVENTS_PER_SECOND / 1000)
            step()
            if len(self._events) >= wanted:
                break
        self._events.sort(key=itemgetter(0))
        recording_id = str(uuid.UUID(int=random.getrandbits(128), version=4))
        outline = Outline(recording_id, int(self._events[-1][0]) + 2, len(self._events))
        return Session(outline, self._serialized(outline))

    def _serialized(self, outline: Outline) -> bytes:
        head = {
            "schemaVersion": 1,
            "id": outline.id,
            "startedAt": self._started.isoformat(),
            "durationMs": outline.duration_ms,
            "mode": "session",
            "url": f"{ORIGIN}/",
            "environment": {"userAgent": USER_AGENT, "viewport": VIEWPORT},
            "privacy": {"maskText": False, "maskInputs": True, "networkBodies": False},
            "coverage": [{"channel": channel, "status": "complete"} for channel in CHANNELS],
        }
        events = ",".join(
            f'{{"seq":{seq},"atMs":{at_ms:.1f},"type":"{channel}","data":{data}}}'
            for seq, (at_ms, channel, data) in enumerate(self._events)
        )
        return f'{_compact_json(head).removesuffix("}")},"events":[{events}]}}'.encode()

    def _navigate(self) -> None:
        url = f"{ORIGIN}/{self._random.choice(self._pools.names)}"
        empty_page = {"node": {"type": DOCUMENT, "childNodes": [], "id": 1}, "initialOffset": {"left": 0, "top": 0}}
        self._add("activity", {"action": "navigation", "url": url})
        self._replay(META, _compact_json({"href": url, **VIEWPORT}))
        self._replay(FULL_SNAPSHOT, _compact_json(empty_page))

    def _change(self) -> None:
        self._replay(INCREMENTAL, self._random.choice(self._pools.changes))

    def _click(self) -> None:
        self._add("activity", click(place_on_screen(self._random), self._random.choice(self._pools.names)))

    def _stall(self) -> None:
        self._add("performance", long_task(self._now_ms, self._random.randrange(50, 400)))

    def _log(self) -> None:
        pick, below = self._random.choice, self._random.randrange
        frame = {"functionName": pick(self._pools.names), "url": f"{ORIGIN}/assets/app.js", "lineNumber": below(9000)}
        call = {"level": pick(self._levels), "args": [pick(self._pools.phrases), below(5000)], "source": "debugger"}
        self._add("console", {**call, "stackTrace": {"callFrames": [frame]}})

    def _fetch(self) -> None:
        pick, below, pools = self._random.choice, self._random.randrange, self._pools
        url = f"{pick(pools.endpoints)}/{below(100_000)}?q={pick(pools.names)}"
        request = {"requestId": f"31.{len(self._events)}", "url": url}
        sent = {"Accept": "application/json", "Authorization": f"Bearer {self._token}"}
        received = {"content-type": "application/json", "x-request-id": pools.text.hex(32)}
        status, took_ms = 200 if below(20) else pick((404, 404, 500)), below(80, 9000) / 10
        ending = {"status": status, "durationMs": took_ms, "encodedDataLength": below(40_000)}
        for phase, after_ms in request_phases(request, sent, received, ending):
            self._add("network", phase, after_ms)

    def _replay(self, kind: int, data: str) -> None:
        event = f'{{"type":{kind},"data":{data},"timestamp":{self._epoch_ms + int(self._now_ms)}}}'
        self._events.append((self._now_ms, "replay", event))

    def _add(self, channel: str, data: Json, after_ms: float = 0) -> None:
        self._events.append((self._now_ms + after_ms, channel, _compact_json(data)))
