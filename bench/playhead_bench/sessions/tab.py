"""Sends one tab's segments as the SDK does: in order, one at a time, and again after a back-off.

It speaks HTTP by itself, since a library would take more of the cores than the server does.
"""

import asyncio
import random
import re
import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import cast

from . import ORIGIN
from .site import Site
from .visitors import Visit

STORED = b'{"isStored":true}'
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 1, 60
TO_RETRY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
CONTENT_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
RETRY_AFTER = re.compile(rb"\r\nretry-after: *(\d+)", re.IGNORECASE)


@dataclass
class Tally:
    """Of all tabs."""

    queued: int = 0
    plain_bytes: int = 0
    sent_bytes: int = 0
    connections: int = 0
    # For each acknowledged segment, from when it was due.
    latencies: list[float] = field(default_factory=list)
    retries: Counter[str] = field(default_factory=Counter)
    # An answer after which the SDK would give the segment up.
    fatal_answer: str | None = None

    @property
    def acknowledged(self) -> int:
        return len(self.latencies)


class Tab(asyncio.Protocol):
    def __init__(self, site: Site, visit: Visit, tally: Tally, clock_ms: Callable[[], int]) -> None:
        """`clock_ms` is the tab's own clock, on which its script's times lie."""
        self._address, self._visit, self._tally, self._clock_ms = site.server.address, visit, tally, clock_ms
        headers = f"Host: {self._address}\r\nOrigin: {ORIGIN}\r\nContent-Length: %d"
        self._request = (
            f"POST {site.segments_path.replace('%', '%%')}&sentAt=%d HTTP/1.1\r\n{headers}\r\n\r\n%b".encode()
        )
        self._due_times: deque[float] = deque()
        self._transport: asyncio.Transport | None = None
        self._connecting: asyncio.Task[None] | None = None
        self._received = b""
        self._index = self._failures = 0
        # The JSON of the request that awaits its answer.
        self._plain_bytes: int | None = None
        self.closed = asyncio.Event()

    def queue(self, due: float) -> None:
        """Adds the next segment. `due` is by the monotonic clock."""
        self._tally.queued += 1
        self._due_times.append(due)
        if len(self._due_times) == 1:
            self._send()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport, self._received = cast(asyncio.Transport, transport), b""
        self._tally.connections += 1
        self._send()

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        if self._plain_bytes is not None:
            self._retry("a broken connection")

    def data_received(self, data: bytes) -> None:
        reply = self._received = self._received + data
        if reply.endswith(STORED):
            return self._acknowledge()
        head, is_whole, body = reply.partition(b"\r\n\r\n")
        if not is_whole or len(body) < _number(CONTENT_LENGTH, head):
            return
        status = int(head.split(maxsplit=2)[1])
        if status in TO_RETRY or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            self._retry(f"status {status}", _number(RETRY_AFTER, head))
        else:
            self._tally.fatal_answer = f"{status}: {body.decode()}"

    def _send(self) -> None:
        if self._transport is None:
            self._connecting = asyncio.create_task(self._connect())
            return
        body, self._plain_bytes = self._visit.body(self._index)
        self._tally.sent_bytes += len(body)
        self._transport.write(self._request % (self._clock_ms(), len(body), body))

    async def _connect(self) -> None:
        host, _, port = self._address.rpartition(":")
        try:
            await asyncio.get_running_loop().create_connection(lambda: self, host, int(port))
        except OSError as error:
            self._retry(f"no connection ({type(error).__name__})")

    def _acknowledge(self) -> None:
        self._tally.latencies.append(time.monotonic() - self._due_times.popleft())
        self._tally.plain_bytes += self._plain_bytes or 0
        self._received, self._plain_bytes, self._failures = b"", None, 0
        self._index += 1
        if self._due_times:
            self._send()
        elif self._index == self._visit.segments and self._transport:
            self._transport.close()
            self.closed.set()

    def _retry(self, cause: str, asked_seconds: int = 0) -> None:
        self._tally.retries[cause] += 1
        own_seconds = min(FIRST_WAIT_SECONDS * 2**self._failures, LONGEST_WAIT_SECONDS)
        self._received, self._plain_bytes, self._failures = b"", None, self._failures + 1
        asyncio.get_running_loop().call_later(max(own_seconds, asked_seconds) * random.uniform(1, 1.5), self._send)


def _number(header: re.Pattern[bytes], head: bytes) -> int:
    return int(found[1]) if (found := header.search(head)) else 0
