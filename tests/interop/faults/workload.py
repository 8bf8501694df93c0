"""Clients that upload, read and erase without rest, and note what they were told."""

import functools
import json
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from random import Random
from threading import Event
from typing import Any

import samples
from samples import Json
from server import ADMIN_KEY, new_id

from .deployment import PARTITIONS, Deployment, Node

# Redaction leaves a marker, and removes a secret. Each can be found by its first letters.
MARKER, SECRET = "mrkqz", "scrtqz"
WORD_LETTERS = 12
NO_ANSWER = 0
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
class History:
    first_cursor: str
    entries: list[Entry] = field(default_factory=list)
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
        entry = Entry(new_id(), self._word(MARKER), self._word(SECRET), size)
        fields = self._prepare(entry)
        status, _ = self._send("recordings.upload", fields)
        # Some clients give up, and never learn whether their upload counts.
        if status in TO_RETRY and self.random.random() < 0.3:
            return
        if status != 200 or self.random.random() < 0.1:
            self._insist("recordings.upload", **fields)
        entry.is_acknowledged = True

    def upload_to(self, partition: int) -> Entry:
        """Kafka's client picks the partition by the CRC-32 of the recording's id."""
        recording_id = next(it for it in iter(new_id, None) if zlib.crc32(it.encode()) % PARTITIONS == partition)
        entry = Entry(recording_id, self._word(MARKER), self._word(SECRET), samples.KIB, is_probe=True)
        self._insist("recordings.upload", **self._prepare(entry))
        entry.is_acknowledged = True
        return entry

    def read(self) -> None:
        if not (entry := self._pick(lambda it: it.is_acknowledged)):
            return
        was_erased = entry.erasure_id is not None
        status, data = self._send("recordings.get", {"recordingId": entry.id})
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
        entry.erasure_id = self._insist("recordings.delete", recordingId=entry.id)["id"]

    def _prepare(self, entry: Entry) -> Json:
        """Makes a thread, and gives the fields of the upload."""
        context = {"url": samples.PAGE, "viewport": {"width": 1280, "height": 720}}
        thread = self._insist(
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

    def _word(self, start: str) -> str:
        return start + "".join(self.random.choices("ghjklmnqrstvxz", k=WORD_LETTERS))

    def _insist(self, operation: str, **fields: Any) -> Any:
        deadline = time.monotonic() + self.patience_seconds
        while (answer := self._send(operation, fields))[0] in TO_RETRY and time.monotonic() < deadline:
            time.sleep(0.3)
        assert answer[0] == 200, f"{operation} gave {answer}"
        return answer[1]

    def _send(self, operation: str, fields: Json) -> tuple[int, Any]:
        node = self.random.choice([it for it in self.nodes if it.role == "ingest" or operation != "recordings.upload"])
        address, timeout = node.server.url.removeprefix("http://"), self.random.choice(TIMEOUTS_SECONDS)
        try:
            with closing(HTTPConnection(address, timeout=timeout)) as connection:
                connection.request("POST", f"/api/{operation}", json.dumps(fields).encode(), HEADERS)
                reply = connection.getresponse()
                status, data = reply.status, json.load(reply)["data" if reply.status == 200 else "error"]
        except (OSError, HTTPException):
            status, data = NO_ANSWER, None
        self.history.answers[operation, status] += 1
        return status, data


@contextmanager
def load(deployment: Deployment, seed: str) -> Iterator[History]:
    server = deployment.nodes[0].server
    history, is_over = History(server.call("recordings.list")["cursor"]), Event()
    project_id = server.call("projects.list")["items"][0]["id"]
    pauses = [(Client.upload, 0.9)] * 3 + [(Client.read, 0.3)] * 2 + [(Client.erase, 2.0)]

    def repeat(number: int, step: Callable[[Client], None], mean_pause: float) -> None:
        client = Client(project_id, history, Random(f"{seed} {number}"), deployment.nodes)
        while not is_over.wait(client.random.uniform(0, 2 * mean_pause)):
            step(client)

    with ThreadPoolExecutor(len(pauses)) as pool:
        clients = [pool.submit(repeat, number, *it) for number, it in enumerate(pauses)]
        try:
            yield history
        finally:
            is_over.set()
    history.violations += [f"a client failed: {error!r}" for client in clients if (error := client.exception())]
