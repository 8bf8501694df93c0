"""Writes a browser session as the extension would, and notes what happened in it for the tests to expect."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from samples import Json

HOST = "shop.test"
VIEWPORT = {"width": 1280, "height": 720}
# Longer than any rule looks ahead, so that one step does not change the meaning of the step before.
PAUSE_MS = 2500


@dataclass(frozen=True)
class Click:
    at_ms: float
    page: str
    label: str
    target: str
    rage: bool
    dead: bool
    error: bool


@dataclass(frozen=True)
class Error:
    """One error, however often it was reported. Errors of one `cause` belong in one group."""

    event: Json
    cause: str
    message: str


@dataclass(frozen=True)
class Request:
    at_ms: float
    method: str
    host: str
    template: str
    status: int | None
    duration_ms: float | None
    failed: bool = False


@dataclass
class Visit:
    chance: random.Random
    id: str
    started_at: datetime
    user_agent: str
    subject_id: str
    tags: dict[str, str]
    coverage: dict[str, str]
    first_page: str = "/"
    now_ms: float = 0
    events: list[Json] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    clicks: list[Click] = field(default_factory=list)
    errors: list[Error] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    vitals: list[tuple[str, float]] = field(default_factory=list)

    def time(self, at_ms: float) -> datetime:
        return self.started_at + timedelta(milliseconds=at_ms)

    def some_ms(self, least: int, most: int) -> float:
        """Halves add up exactly."""
        return self.chance.randint(2 * least, 2 * most) / 2

    def pause(self, least_ms: int = PAUSE_MS) -> None:
        self.now_ms += self.some_ms(least_ms, least_ms + 1500)

    def emit(self, channel: str, after_ms: float, /, **data: Any) -> Json:
        self.events.append({"atMs": self.now_ms + after_ms, "type": channel, "data": data})
        return self.events[-1]

    def begin_on(self, path: str) -> None:
        """The page is open already, so no navigation leads to it."""
        self.first_page = path
        self.pages.append(path)
        self.pause()

    def open(self, template: str, heading: str) -> None:
        url = self._url(HOST, template)
        self.pages.append(template)
        self.emit("activity", 0, action="document-start", url=url)
        body = {"type": 2, "id": 2, "tagName": "body", "attributes": {}}
        body["childNodes"] = [{"type": 3, "id": 3, "textContent": heading}]
        self._replay(5, 2, {"node": {"type": 0, "id": 1, "childNodes": [body]}, "initialOffset": {"left": 0, "top": 0}})
        self.emit("activity", 300, action="navigation", url=url)
        self.emit("console", 310, level="log", source="debugger", args=["Rendered", heading])

    def measure_load(self, slowness: int) -> None:
        ttfb = self.some_ms(50, 500) * slowness
        fcp = ttfb + self.some_ms(100, 600)
        lcp = fcp + self.some_ms(100, 1000) * slowness
        shifts = [self.chance.randint(1, 2 * slowness) / 64 for _ in range(2)]
        self._entry(400, "navigation", f"https://{HOST}/", durationMs=lcp + 50, responseStartMs=ttfb)
        self._entry(410, "paint", "first-paint", durationMs=0, startTime=fcp - 20)
        self._entry(420, "paint", "first-contentful-paint", durationMs=0, startTime=fcp)
        for after_ms, candidate in ((430, fcp), (440, lcp)):
            self._entry(after_ms, "largest-contentful-paint", "", durationMs=0, startTime=candidate)
        for after_ms, shift in zip((450, 460), shifts, strict=True):
            self._entry(after_ms, "layout-shift", "", value=shift, startTime=after_ms, hadRecentInput=False)
        self._entry(470, "layout-shift", "", value=0.5, startTime=470, hadRecentInput=True)
        self._entry(480, "longtask", "self", durationMs=self.some_ms(50, 400), startTime=480)
        self.vitals += [("TTFB", ttfb), ("FCP", fcp), ("LCP", lcp), ("CLS", sum(shifts))]

    def report_inp(self) -> None:
        self.vitals.append(("INP", self.some_ms(40, 450)))
        self.emit("performance", 0, name="INP", value=self.vitals[-1][1])

    def click(self, label: str, tag: str = "BUTTON", times: int = 1, answered: bool = True, **flags: bool) -> None:
        """`flags` says whether the first click is to be a `rage` click, and the last an `error` click."""
        test_id = label.split()[0].lower().replace("'", "")
        target = f"{tag.lower()}[testId={test_id}] '{label}'"
        dead = not answered and tag == "BUTTON" and self.coverage["replay"] != "unavailable"
        for number in range(times):
            self.now_ms += 180 if number else 0
            place = {"x": 400 + self.chance.randint(0, 9), "y": 300, "viewport": VIEWPORT}
            self.emit("activity", 0, action="click", tag=tag, testId=test_id, label=label, button=0, **place)
            rage, error = flags.get("rage", False) and number == 0, flags.get("error", False) and number == times - 1
            self.clicks.append(Click(self.now_ms, self.pages[-1], label, target, rage, dead, error))
        self._replay(20, 3, {"source": 1, "positions": [{"x": 410, "y": 305, "id": 2, "timeOffset": 0}]})
        if answered:
            self._replay(40, 3, {"source": 0, "texts": [{"id": 3, "value": "Done"}], "attributes": [], "adds": []})

    def fetch(self, method: str, template: str, status: int | None = 200, after_ms: float = 10, **options: Any) -> None:
        """Without a `status` it fails. It takes a `host`, a `body`, and the template that it is `redirected_from`."""
        host, shared = options.get("host", HOST), {"requestId": f"7.{len(self.requests)}"}
        asked = {"method": method, "resourceType": "Fetch", "requestBody": options.get("body"), **shared}
        redirect, total_ms = None, 0.0
        if first := options.get("redirected_from"):
            redirect, total_ms = {"status": 302, "url": self._url(host, first)}, self.some_ms(20, 80)
            self.emit("network", after_ms, phase="request", url=redirect["url"], redirectResponse=None, **asked)
            self.requests.append(Request(self.now_ms + after_ms, method, host, first, 302, total_ms))
        start, duration, shared["url"] = after_ms + total_ms, self.some_ms(30, 900), self._url(host, template)
        self.emit("network", start, phase="request", url=shared["url"], redirectResponse=redirect, **asked)
        ending = {"status": status, "durationMs": duration, **shared}
        if status:
            size = self.chance.randint(200, 90_000)
            answer = {"status": status, "mimeType": "application/json", "responseHeaders": {}, **shared}
            self.emit("network", start + duration - 5, phase="response", **answer)
            self.emit("network", start + duration, phase="finished", encodedDataLength=size, error=None, **ending)
        else:
            self.emit("network", start + duration, phase="failed", error="net::ERR_CONNECTION_RESET", **ending)
        self.requests.append(Request(self.now_ms + start, method, host, template, status, duration, failed=not status))

    def leave_unanswered(self, template: str) -> None:
        self.emit("network", 0, phase="request", requestId="8.1", url=self._url(HOST, template), method="POST")
        self.requests.append(Request(self.now_ms, "POST", HOST, template, None, None))

    def throw(self, after_ms: float, function: str, text: str) -> None:
        """The debugger and the page both report it, in either order. The script's name differs by release."""
        script = f"https://{HOST}/static/main.3f9a1c7b{self.tags['release'].replace('.', '')}.js"
        stack = f"{text}\n    at {function} ({script}:{self.chance.randint(1, 900)}:17)"
        event = self.emit("console", after_ms, level="error", source="exception", args=["Uncaught", stack])
        echo_ms = after_ms + self.chance.choice([-2, 3])
        self.emit("console", echo_ms, level="error", source="page-error", args=[f"Uncaught {text}"])
        self.errors.append(Error(event, function, f"Uncaught {text}"))

    def log_error(self, after_ms: float, source: str, pattern: str) -> None:
        message = pattern.format(id=self.chance.randint(1000, 9999))
        event = self.emit("console", after_ms, level="error", source=source, args=[message])
        self.errors.append(Error(event, pattern, message))

    def finish(self) -> Json:
        """Puts the events in order and numbers them, and gives a Recording v1."""
        self.events.sort(key=lambda event: event["atMs"])
        for seq, event in enumerate(self.events):
            event["seq"] = seq
        return {
            "schemaVersion": 1,
            "id": self.id,
            "startedAt": self.started_at.isoformat(),
            "durationMs": int(self.events[-1]["atMs"]) + PAUSE_MS,
            "mode": "session",
            "url": f"https://{HOST}{self.first_page}",
            "environment": {"userAgent": self.user_agent, "viewport": VIEWPORT},
            "privacy": {"maskText": False, "maskInputs": True, "networkBodies": True},
            "coverage": [{"channel": channel, "status": status} for channel, status in self.coverage.items()],
            "events": self.events,
        }

    def _url(self, host: str, template: str) -> str:
        return f"https://{host}{template.format(id=self.chance.randint(100, 99_999))}"

    def _entry(self, after_ms: float, entry_type: str, name: str, **fields: Any) -> None:
        self.emit("performance", after_ms, phase="timing", entryType=entry_type, name=name, **fields)

    def _replay(self, after_ms: float, kind: int, data: Json) -> None:
        if self.coverage["replay"] != "unavailable":
            timestamp = int(self.time(self.now_ms + after_ms).timestamp() * 1000)
            self.emit("replay", after_ms, type=kind, data=data, timestamp=timestamp)
