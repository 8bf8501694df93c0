"""Recordings for the tests. Redaction leaves all of them alone, except for `SECRET`."""

import json
import random
from datetime import datetime
from typing import Any

from server import new_id

Json = dict[str, Any]
Step = tuple[str, Json]

KIB = 1 << 10
MIB = 1 << 20
PAGE = "https://garden.test/plants"
STARTED_AT = "2026-03-14T09:26:53.000Z"
SECRET = "marigold-Trellis-4471"
STEP_MS = 12.5


def recording(steps: list[Step]) -> Json:
    events = [{"seq": seq, "atMs": seq * STEP_MS, "type": kind, "data": data} for seq, (kind, data) in enumerate(steps)]
    return {
        "schemaVersion": 1,
        "id": new_id(),
        "startedAt": STARTED_AT,
        "durationMs": int(len(steps) * STEP_MS) + 1,
        "mode": "session",
        "url": PAGE,
        "environment": {"userAgent": "Interop/1.0", "viewport": {"width": 1280, "height": 720}},
        "privacy": {"maskText": False, "maskInputs": True, "networkBodies": True},
        "coverage": [
            {"channel": "console", "status": "complete"},
            {"channel": "replay", "status": "partial", "detail": "No canvas"},
        ],
        "events": events,
    }


def every_channel(rounds: int) -> list[Step]:
    steps = [snapshot(2 * KIB)]
    for number in range(rounds):
        change = {"source": 0, "texts": [{"id": 3, "value": f"Row {number}"}], "attributes": [], "adds": []}
        steps += [
            ("activity", {"action": "click", "tag": "BUTTON", "label": "Water", "x": number, "y": 40.25}),
            console(f'Watered bed {number}: "Größe" 庭 🌱\n'),
            network("request", f"7.{number}", f"{PAGE}/{number}", method="GET", requestBody=None),
            ("performance", {"phase": "timing", "entryType": "longtask", "name": "self", "durationMs": 51.5}),
            replay(3, change),
        ]
    return steps


def console(message: str) -> Step:
    return "console", {"level": "log", "source": "debugger", "args": [message]}


def network(phase: str, request_id: str, url: str, **fields: Any) -> Step:
    return "network", {"phase": phase, "requestId": request_id, "url": url, **fields}


def sign_in() -> Step:
    return network("request", "9.1", f"{PAGE}/sign-in", method="POST", requestBody=json.dumps({"password": SECRET}))


def replay(kind: int, data: Json) -> Step:
    return "replay", {"type": kind, "data": data, "timestamp": int(started_at().timestamp() * 1000)}


def snapshot(text_bytes: int) -> Step:
    texts = [{"type": 3, "id": 3 + at, "textContent": noise(KIB, seed=at)} for at in range(text_bytes // KIB)]
    body = {"type": 2, "id": 2, "tagName": "body", "attributes": {}, "childNodes": texts}
    return replay(2, {"node": {"type": 0, "id": 1, "childNodes": [body]}, "initialOffset": {"left": 0, "top": 0}})


def noise(length: int, seed: int) -> str:
    """Text that compresses badly. It has no vowels, so it spells nothing that redaction looks for."""
    return "".join(random.Random(seed).choices("bcdfghjklmnqrstvxz   ", k=length))


def started_at() -> datetime:
    return datetime.fromisoformat(STARTED_AT)


def compact(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()
