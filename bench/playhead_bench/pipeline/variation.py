"""Makes other visits of one recorded visit, so that a large workload does not compress like copies.

Markup, class names and styles stay, as they do on a real site. These change from one visit to the next:

- every word and number that the page shows, wherever it recurs in the recording
- node ids, which shift at three random places, as when a page has a few more nodes
- all times, positions and durations, and the ids in URLs and of requests
"""

import json
import re
from bisect import bisect
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from random import Random
from typing import Any

from playhead_bench import Json
from playhead_bench.synthetic.vocabulary import Vocabulary

FIRST_START_MS = 1_767_225_600_000
STARTS_WITHIN_MS = 7 * 86_400_000
NODE_IDS = {"id", "parentId", "nextId", "previousId", "rootId", "start", "end", "nodeId"}
MEASURES = {"x", "y", "timeOffset", "durationMs", "duration", "startTime", "responseEnd"}
SHOWN = {"textContent", "value", "text", "label"}
TEXTS = SHOWN | {"args", "body", "requestBody", "responseBody", "url", "requestId"}
TOKEN = re.compile(r"([A-Za-z]{3,}|[0-9]{2,})")
# Swapping these would break an address, or the JSON in a body.
KEPT = {"true", "false", "null", "http", "https", "com", "127"}
# A private-use character marks each place that varies.
HOLE = re.compile('"\ue000n(\\d+)\ue000"|\ue000s(\\d+)\ue000')


class Visit:
    """The choices of one variant."""

    def __init__(self, random: Random, vocabulary: Vocabulary, last_node_id: int) -> None:
        self.random, self.vocabulary = random, vocabulary
        self.start_ms = FIRST_START_MS + random.randrange(STARTS_WITHIN_MS)
        self.pace = random.uniform(0.7, 1.5)
        self.at_ms = 0
        self._shifts_at = sorted(random.randint(2, max(last_node_id, 2)) for _ in range(3))
        self._shifts = [0, *sorted(random.randint(1, 99) for _ in range(3))]

    def advance(self, gap_ms: float) -> int:
        self.at_ms += round(gap_ms * self.pace * self.random.uniform(0.8, 1.2))
        return self.at_ms

    def node_id(self, recorded: int) -> int:
        return recorded + self._shifts[bisect(self._shifts_at, recorded)]

    def near(self, number: float) -> float:
        varied = number * self.random.uniform(0.9, 1.1)
        return round(varied) if isinstance(number, int) else round(varied, 1)

    def token(self, recorded: str) -> str:
        if recorded.isdigit():
            return str(self.random.randrange(10 ** (len(recorded) - 1), 10 ** len(recorded)))
        word = self.vocabulary.words(1, 1)
        return word.capitalize() if recorded[0].isupper() else word


Filler = Callable[[Visit], object]


class Template:
    """A recording's JSON, cut at the places that vary."""

    def __init__(self, recording: Json) -> None:
        self._fillers: list[Filler] = []
        self._shared: dict[object, int] = {}
        self._last_node_id = 0
        self._words = {word for text in _shown(recording["events"]) for word in TOKEN.findall(text)} - KEPT
        events, before_ms = [], 0
        for event in recording["events"]:
            events.append(self._event(event, event["atMs"] - before_ms))
            before_ms = event["atMs"]
        rest_ms = recording["durationMs"] - before_ms
        varied = {
            **recording,
            "id": "\ue000id\ue000",
            "startedAt": self._hole("s", lambda it: _iso(it.start_ms)),
            "durationMs": self._hole("n", lambda it: it.advance(rest_ms)),
            "events": events,
        }
        pieces = HOLE.split(json.dumps(varied, separators=(",", ":"), ensure_ascii=False))
        self._pieces = pieces[::3]
        self._holes = [int(number or text) for number, text in zip(pieces[1::3], pieces[2::3], strict=True)]

    def fill(self, recording_id: str, random: Random, vocabulary: Vocabulary) -> tuple[str, int]:
        """Gives the JSON of a new visit, and its length in milliseconds."""
        visit = Visit(random, vocabulary, self._last_node_id)
        values = [str(filler(visit)) for filler in self._fillers]
        parts = [""] * (2 * len(self._pieces) - 1)
        parts[::2], parts[1::2] = self._pieces, map(values.__getitem__, self._holes)
        return "".join(parts).replace("\ue000id\ue000", recording_id, 1), visit.at_ms

    def _event(self, event: Json, gap_ms: float) -> Json:
        at_ms = self._hole("n", lambda it: it.advance(gap_ms))
        return {**event, "atMs": at_ms, "data": self._value("data", event["data"])}

    def _value(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return value if _is_style(value) else {name: self._value(name, member) for name, member in value.items()}
        if isinstance(value, list):
            return [self._value(key, item) for item in value]
        if isinstance(value, str):
            return TOKEN.sub(self._token, value) if key in TEXTS else value.replace("\ue000", "")
        if type(value) is int and key in NODE_IDS:
            self._last_node_id = max(self._last_node_id, value)
            return self._hole("n", lambda it: it.node_id(value), shared_as=value)
        if type(value) in (int, float) and key == "timestamp":
            return self._hole("n", lambda it: it.start_ms + it.at_ms)
        if type(value) in (int, float) and key in MEASURES:
            return self._hole("n", lambda it: it.near(value))
        return value

    def _token(self, match: re.Match[str]) -> str:
        token = match[0]
        follows_escape = match.string[match.start() - 1 : match.start()] == "\\"
        if follows_escape or not (token in self._words or (token.isdigit() and len(token) > 5)):
            return token
        return self._hole("s", lambda it: it.token(token), shared_as=token)

    def _hole(self, kind: str, filler: Filler, shared_as: object = None) -> str:
        index = len(self._fillers) if shared_as is None else self._shared.setdefault(shared_as, len(self._fillers))
        if index == len(self._fillers):
            self._fillers.append(filler)
        return f"\ue000{kind}{index}\ue000"


def _is_style(node: Json) -> bool:
    return bool(node.get("isStyle")) or node.get("tagName") == "style"


def _shown(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict) and not _is_style(value):
        for name, member in value.items():
            yield from _shown(member, name)
    elif isinstance(value, list):
        for item in value:
            yield from _shown(item, key)
    elif isinstance(value, str) and key in SHOWN:
        yield value


def _iso(epoch_ms: int) -> str:
    return datetime.fromtimestamp(epoch_ms / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
