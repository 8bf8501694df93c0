"""Clients that upload, read and erase, and the history of what they were told."""

import functools
import json
import time
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from random import Random
from typing import Any

import samples
from samples import Json
from server import ADMIN_KEY, new_id

from .deployment import PARTITIONS, Node

# Redaction leaves a marker, and removes a secret. Each can be found by its first letters.
MARKER, SECRET = "mrkqz", "scrtqz"
# A password that may be stored until a later segment of its session shows it to be one.
ECHO = "echqz"
WORD_LETTERS = 12
# In place of an operation's name.
SEGMENT = "a segment"
# A flush is written to the log too, so an upgrade needs it to come from a known role.
FOR_INGEST = ("recordings.upload", SEGMENT, "sessions.flush")
NO_ANSWER = 0
NOT_YET_READABLE = 409
TO_RETRY = (NO_ANSWER, 429, 503)
PATIENCE_SECONDS = 300
# Clients hang up on a process that hangs, or it would soon hold them all, and the others would have no load.
TIMEOUTS_SECONDS = (2, 2, 10)
HEADERS = {"Content-Type": "application/json", "Authorization": f"Bearer {ADMIN_KEY}"}

cached_snapshot = functools.cache(samples.snapshot)


@dataclass
class Entry:
    id: str
    marker: str
    secret: str
    filler_bytes: int
    is_acknowledged: bool = False
    is_erasure_asked: bool = False
    erasure_id: str | None = None
    # It shows that the deployment has recovered, so no other client erases it.
    is_probe: bool = False

    def steps(self) -> list[samples.Step]:
        body = json.dumps({"password": self.secret})
        return [
            samples.console(self.marker),
            cached_snapshot(self.filler_bytes),
            samples.replay(3, {"source": 0, "texts": [{"id": 3, "value": self.marker}], "attributes": [], "adds": []}),
            samples.network("request", "9.1", samples.PAGE, method="POST", requestBody=body),
        ]

    def is_whole(self, events: list[Json]) -> bool:
        """All but the last event, which has the secret, are as they were sent."""
        sent = samples.recording(self.steps())["events"]
        return len(events) == len(sent) and events[:-1] == sent[:-1] and self.secret not in json.dumps(events)


@dataclass
class SentSegment:
    tab: str
    index: int
    marker: str
    is_acknowledged: bool = False


@dataclass
class Visit:
    """A session."""

    id: str
    password: str
    subject_id: str
    segments: list[SentSegment] = field(default_factory=list)
    is_identified: bool = False
    erasure_id: str | None = None


@dataclass
class History:
    first_cursor: str
    # The project that has the sessions, and where its segments go.
    project_id: str
    segments_path: str
    entries: list[Entry] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    answers: Counter[tuple[str, int]] = field(default_factory=Counter)
    violations: list[str] = field(default_factory=list)


@dataclass
class Client:
    project_id: str
    history: History
    random: Random
    # The processes that it calls.
    nodes: list[Node]
    patience_seconds: float = PATIENCE_SECONDS

    def upload(self) -> None:
        size = 1536 * samples.KIB if self.random.random() < 0.03 else self.random.randrange(1, 24) * samples.KIB
        entry = Entry(new_id(), self.word(MARKER), self.word(SECRET), size)
        fields = self._prepare(entry)
        status, _ = self.send("recordings.upload", fields)
        # Some clients give up, and never learn whether their upload counts.
        if status in TO_RETRY and self.random.random() < 0.3:
            return
        if status != 200 or self.random.random() < 0.1:
            self.insist("recordings.upload", **fields)
        entry.is_acknowledged = True

    def upload_to(self, partition: int) -> Entry:
        """Kafka's client picks the partition by the CRC-32 of the recording's id."""
        recording_id = next(it for it in iter(new_id, None) if zlib.crc32(it.encode()) % PARTITIONS == partition)
        entry = Entry(recording_id, self.word(MARKER), self.word(SECRET), samples.KIB, is_probe=True)
        self.insist("recordings.upload", **self._prepare(entry))
        entry.is_acknowledged = True
        return entry

    def read(self) -> None:
        if not (entry := self._pick(lambda it: it.is_acknowledged)):
            return
        was_erased = entry.erasure_id is not None
        status, data = self.send("recordings.get", {"recordingId": entry.id})
        if status == 200 and was_erased:
            self.history.violations.append(f"{entry.id} was read after its erasure")
        elif status == 200 and not entry.is_whole(data["recording"]["events"]):
            self.history.violations.append(f"{entry.id} was read, and not whole")
        elif status not in (200, 409, *TO_RETRY) and not (status == 404 and entry.is_erasure_asked):
            self.history.violations.append(f"reading {entry.id} gave {status}: {data}")

    def erase(self) -> None:
        if entry := self._pick(lambda it: it.is_acknowledged and not it.is_erasure_asked and not it.is_probe):
            self.erase_entry(entry)

    def erase_entry(self, entry: Entry) -> None:
        entry.is_erasure_asked = True
        entry.erasure_id = self.insist("recordings.delete", recordingId=entry.id)["id"]

    def _prepare(self, entry: Entry) -> Json:
        """Makes a thread, and gives the fields of the upload."""
        context = {"url": samples.PAGE, "viewport": {"width": 1280, "height": 720}}
        thread = self.insist(
            "threads.create", projectId=self.project_id, body="A report", context=context, idempotencyKey=new_id()
        )
        recording = samples.recording(entry.steps()) | {"id": entry.id}
        self.history.entries.append(entry)
        return {"threadId": thread["id"], "idempotencyKey": new_id(), "recording": recording}

    def _pick(self, is_fit: Callable[[Entry], bool]) -> Entry | None:
        """Half are of the newest, which may still be on their way."""
        among = self.history.entries[-self.random.choice([4, len(self.history.entries)]) :]
        fit = list(filter(is_fit, among))
        return self.random.choice(fit) if fit else None

    def word(self, start: str) -> str:
        return start + "".join(self.random.choices("ghjklmnqrstvxz", k=WORD_LETTERS))

    def insist(self, operation: str, **fields: Any) -> Any:
        deadline = time.monotonic() + self.patience_seconds
        to_retry = (*TO_RETRY, NOT_YET_READABLE) if operation == "sessions.flush" else TO_RETRY
        while (answer := self.send(operation, fields))[0] in to_retry and time.monotonic() < deadline:
            time.sleep(0.3)
        assert answer[0] == 200, f"{operation} gave {answer}"
        return answer[1]

    def send(self, operation: str, fields: Json) -> tuple[int, Any]:
        node = self.random.choice([it for it in self.nodes if it.role == "ingest" or operation not in FOR_INGEST])
        path = self.history.segments_path if operation == SEGMENT else f"/api/{operation}"
        address, timeout = node.server.url.removeprefix("http://"), self.random.choice(TIMEOUTS_SECONDS)
        try:
            with closing(HTTPConnection(address, timeout=timeout)) as connection:
                connection.request("POST", path, json.dumps(fields).encode(), {} if operation == SEGMENT else HEADERS)
                reply = connection.getresponse()
                status, answer = reply.status, json.load(reply)
                data = answer.get("data", answer) if status == 200 else answer["error"]
        except (OSError, HTTPException):
            status, data = NO_ANSWER, None
        self.history.answers[operation, status] += 1
        return status, data
