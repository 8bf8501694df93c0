"""An empty server whose project takes segments."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playhead_bench import prerequisites
from playhead_bench.harness import back_ends
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server, serve
from playhead_bench.harness.uploads import only_project_id

from . import PAGE_URL
from .scripts import compact


@dataclass(frozen=True)
class Site:
    server: Server
    settings: back_ends.Settings
    project_id: str
    # With the recorder key.
    segments_path: str


@contextmanager
def fresh_site(binary: Path, use_dev_services: bool) -> Iterator[Site]:
    with (
        prerequisites.scratch_folder() as folder,
        back_ends.fresh(use_dev_services) as settings,
        serve(binary, settings, folder) as server,
    ):
        with closing(Client(server)) as client:
            project_id = only_project_id(client)
            key = client.call("keys.create", role="recorder", projectIds=[project_id])["key"]
            site = Site(server, settings, project_id, f"/ingest/v1/segments?key={key}")
            _warm_up(site, client)
        yield site


def _warm_up(site: Site, client: Client) -> None:
    """Once a segment has passed, the consumers have joined their groups."""
    now = int(time.time() * 1000)
    event = {"timestamp": now, "type": "console", "data": {"level": "log", "args": ["warm"]}}
    segment = {"sessionId": "warm-up", "tabId": "warm-up", "index": 0, "url": PAGE_URL, "sentAt": now}
    client.send("POST", site.segments_path, compact({**segment, "events": [event]}))
    client.call("sessions.flush", projectId=site.project_id, sessionId="warm-up")
