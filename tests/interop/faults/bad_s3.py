"""What the relay does to S3's traffic. A connection has one request at a time, so each answer is to the latest."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, field
from random import Random

from relay import CHUNK_BYTES, Connection

REQUEST_LINE = re.compile(rb"([A-Z]+) /\S* HTTP/1\.1\r\n")
ERRORS = {"InternalError": "500 Internal Server Error", "SlowDown": "503 Slow Down"}
CUT_ANSWER, LOST_ANSWER = "a cut answer", "a write whose answer is lost"
FAILURES = (*ERRORS, CUT_ANSWER, LOST_ANSWER)


@dataclass
class Slow:
    random: Random
    longest_delay: float
    bytes_per_second: int
    requests: int = 0

    async def __call__(self, connection: Connection, chunk: bytes, is_request: bool) -> None:
        if is_request and REQUEST_LINE.match(chunk):
            self.requests += 1
            await asyncio.sleep(self.random.uniform(0, self.longest_delay))
        await asyncio.sleep(len(chunk) / self.bytes_per_second)


@dataclass
class Failing:
    random: Random
    share: float
    failures: Counter[str] = field(default_factory=Counter)
    _doomed: dict[Connection, str] = field(default_factory=dict)

    async def __call__(self, connection: Connection, chunk: bytes, is_request: bool) -> None:
        if is_request and (line := REQUEST_LINE.match(chunk)) and self.random.random() < self.share:
            method = line[1].decode()
            failure = self.random.choice([*ERRORS, *[CUT_ANSWER if method in ("GET", "HEAD") else LOST_ANSWER] * 2])
            if failure in ERRORS:
                self.failures[failure] += 1
                await _refuse(connection, method, failure)
            self._doomed[connection] = failure
        elif not is_request and (failure := self._doomed.pop(connection, None)):
            self.failures[failure] += 1
            if failure == CUT_ANSWER:
                # Within the body if there is one, since a client takes a whole head for success.
                head, gap, body = chunk.partition(b"\r\n\r\n")
                has_body_to_come = len(chunk) == len(head + gap) and b" 206 " in head[:16]
                connection.to_client.write(head + gap + body[: len(body) // 2] if body or has_body_to_come else head)
            raise ConnectionAbortedError


async def _refuse(connection: Connection, method: str, code: str) -> None:
    body = f"<Error><Code>{code}</Code><Message>Try again.</Message></Error>"
    head = f"HTTP/1.1 {ERRORS[code]}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    connection.to_client.write((head if method == "HEAD" else head + body).encode())
    # Closing on a request that is unread would reset the connection, and the answer with it.
    while await connection.from_client.read(CHUNK_BYTES):
        pass
    raise ConnectionAbortedError
