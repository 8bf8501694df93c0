"""Playhead under the load, until all that it acknowledged is indexed."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from playhead_bench.harness import back_ends, process_usage
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import serve
from playhead_bench.harness.uploads import only_project_id
from playhead_bench.synthetic.sized import Contents

from . import Outcome


def measure(
    binary: Path, settings: back_ends.Settings, folder: Path, contents: Contents, clients: int, seconds: int
) -> Outcome:
    with serve(binary, settings, folder) as server:
        started, acknowledged = time.monotonic(), []

        def send(number: int) -> int:
            with closing(Client(server)) as client:
                project_id = only_project_id(client)
                while time.monotonic() < started + seconds:
                    upload = contents.upload(client, project_id, number)
                    client.post("recordings.upload", upload.body)
                    acknowledged.append(upload.recording_id)
                return client.throttled_requests

        with ThreadPoolExecutor(clients) as pool:
            throttled = sum(pool.map(send, range(clients)))
        with closing(Client(server)) as client:
            for recording_id in acknowledged:
                client.wait_until_indexed(recording_id)
        peak = process_usage.peak_memory_bytes(server.pid)
        return Outcome(peak, len(acknowledged), time.monotonic() - started, throttled)
