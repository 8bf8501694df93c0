"""Calls Playhead's operations over one HTTP connection that stays open."""

import json
import select
import time
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any

from playhead_bench import BenchmarkError

from .server import Server
from .timing import timed

PATIENCE_SECONDS = 600


class Client:
    def __init__(self, server: Server) -> None:
        self._connection = HTTPConnection(server.address, timeout=PATIENCE_SECONDS)
        self._headers = {"Authorization": f"Bearer {server.key}", "Content-Type": "application/json"}
        self.throttled_requests = 0

    def call(self, operation: str, **fields: Any) -> Any:
        return self.timed_call(operation, **fields)[1]

    def timed_call(self, operation: str, **fields: Any) -> tuple[float, Any]:
        """Also gives the seconds until the answer had come, without the writing and parsing of JSON."""
        body = json.dumps(fields).encode()
        seconds, answer = timed(lambda: self.post(operation, body))
        return seconds, json.loads(answer)["data"]

    def timed_query(self, query: str, **fields: Any) -> tuple[float, list[tuple[Any, ...]]]:
        seconds, table = self.timed_call("sql.query", query=query, **fields)
        return seconds, [tuple(row.values()) for row in table["rows"]]

    def post(self, operation: str, body: bytes) -> bytes:
        return self.send("POST", f"/api/{operation}", body)

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        """Gives the answer unparsed. When the server pushes back, waits as long as it asks and sends again."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            self._connection.request(method, path, body, self._headers)
            response = self._connection.getresponse()
            answer = response.read()
            if response.status == HTTPStatus.OK:
                return answer
            if response.status != HTTPStatus.TOO_MANY_REQUESTS or time.monotonic() > deadline:
                raise BenchmarkError(f"{path} gave {response.status}: {answer.decode()}")
            self.throttled_requests += 1
            self.close()
            time.sleep(float(response.getheader("Retry-After", "1")))

    def start(self, operation: str, **fields: Any) -> None:
        """Sends a request and leaves its answer unread."""
        self._connection.request("POST", f"/api/{operation}", json.dumps(fields).encode(), self._headers)

    def early_answer(self) -> bytes | None:
        """The answer to what was started, if it has come."""
        readable, _, _ = select.select([self._connection.sock], [], [], 0)
        return self._connection.getresponse().read() if readable else None

    def wait_until_indexed(self, recording_id: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            summary = self.call("recordings.status", recordingId=recording_id, waitMs=10_000)
            if summary["state"] == "indexed":
                return
            if summary["state"] == "rejected" or time.monotonic() > deadline:
                raise BenchmarkError(f"recording {recording_id} is {summary['state']}: {summary.get('rejection')}")

    def close(self) -> None:
        """The next call connects again."""
        self._connection.close()
