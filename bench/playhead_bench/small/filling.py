"""Fills a store with small recordings, each on a thread of its own."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from playhead_bench import BenchmarkError
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server
from playhead_bench.harness.uploads import only_project_id
from playhead_bench.synthetic.sized import Contents

CLIENTS = 32


def fill(server: Server, contents: Contents, count: int) -> list[str]:
    """Gives their ids, once all are indexed."""

    def upload_share(first: int) -> list[str]:
        with closing(Client(server)) as client:
            ids = []
            for number in range(first, count, CLIENTS):
                upload = contents.upload(client, project_id, number)
                client.post("recordings.upload", upload.body)
                ids.append(upload.recording_id)
            if ids:
                client.wait_until_indexed(ids[-1])
            return ids

    with closing(Client(server)) as client:
        project_id = only_project_id(client)
    with ThreadPoolExecutor(CLIENTS) as pool:
        return [it for share in pool.map(upload_share, range(CLIENTS)) for it in share]


def check_count(server: Server, count: int) -> None:
    with closing(Client(server)) as client:
        for _ in range(100):
            _, ((indexed,),) = client.timed_query("SELECT count(*) AS n FROM recordings")
            if indexed == count:
                return
            time.sleep(0.1)
    raise BenchmarkError(f"SQL has {indexed} of {count} recordings")
