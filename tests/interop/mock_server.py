"""An HTTP server on loopback that answers as a test tells it to, and notes what it was asked."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True)
class Mock:
    url: str
    requests: list[Request]

    @property
    def paths(self) -> list[str]:
        return [request.path for request in self.requests]


@contextmanager
def mock(answer_for: Callable[[str], Answer]) -> Iterator[Mock]:
    """`answer_for` takes a path. A body ends with its connection, so a client cannot know its length beforehand."""
    requests: list[Request] = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(Request(self.path, dict(self.headers), body))
            answer = answer_for(self.path)
            self.send_response(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            # A client may hang up on a body that is too long.
            with suppress(ConnectionError):
                self.wfile.write(answer.body)

        do_GET = do_HEAD = do_POST = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, kwargs={"poll_interval": 0.02}).start()
        try:
            yield Mock(f"http://127.0.0.1:{listener.server_port}", requests)
        finally:
            listener.shutdown()
