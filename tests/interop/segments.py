"""Segments for the tests, and a page that sends them."""

import time
from dataclasses import dataclass
from typing import Any

from samples import PAGE, Json, Step, compact
from server import Server

# Without bodies, a password in a request would be dropped unread.
PRIVACY = {"maskText": False, "maskInputs": True, "networkBodies": True}


def segment(session_id: str, tab_id: str, index: int, steps: list[Step], **fields: Any) -> Json:
    """Its events happen now."""
    now = int(time.time() * 1000)
    events = [{"timestamp": now, "type": kind, "data": data} for kind, data in steps]
    ids = {"sessionId": session_id, "tabId": tab_id, "index": index}
    return {**ids, "url": PAGE, "sentAt": now, "privacy": PRIVACY, "events": events, **fields}


def segments_path(server: Server, project_id: str) -> str:
    """With a new recorder key."""
    return f"/ingest/v1/segments?key={server.call('keys.create', role='recorder', projectIds=[project_id])['key']}"


@dataclass(frozen=True)
class Page:
    server: Server
    path: str

    @staticmethod
    def of(server: Server, project_id: str) -> "Page":
        return Page(server, segments_path(server, project_id))

    def send(self, sent: Json | bytes) -> None:
        reply = self.server.send("POST", self.path, sent if isinstance(sent, bytes) else compact(sent), key=None)
        assert (reply.status, reply.json()) == (200, {"isStored": True})
