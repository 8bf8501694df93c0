"""Uploads recordings as the extension does, each to a thread of its own."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from threading import Lock

from playhead_bench.synthetic.events import VIEWPORT

from .client import Client
from .server import Server


@dataclass(frozen=True)
class Upload:
    recording_id: str
    body: bytes


def only_project_id(client: Client) -> str:
    (project,) = client.call("projects.list")["items"]
    return str(project["id"])


def create_thread(client: Client, project_id: str, url: str, idempotency_key: str) -> str:
    context = {"url": url, "viewport": VIEWPORT}
    thread = client.call(
        "threads.create", projectId=project_id, body="Benchmark", context=context, idempotencyKey=idempotency_key
    )
    return str(thread["id"])


def prepare_upload(client: Client, project_id: str, recording_id: str, url: str, recording: bytes) -> Upload:
    """Makes the thread and the request's body."""
    thread_id = create_thread(client, project_id, url, recording_id)
    opening = f'{{"threadId":"{thread_id}","idempotencyKey":"{recording_id}","recording":'
    return Upload(recording_id, opening.encode() + recording + b"}")


def upload_in_parallel(server: Server, uploads: Iterable[Upload], clients: int) -> int:
    """Takes each upload only when a client is free. Gives the number of requests that the server pushed back."""
    waiting, turn = iter(uploads), Lock()

    def upload_until_none_is_left() -> int:
        with closing(Client(server)) as client:
            while True:
                with turn:
                    upload = next(waiting, None)
                if upload is None:
                    return client.throttled_requests
                client.post("recordings.upload", upload.body)

    with ThreadPoolExecutor(clients) as pool:
        workers = [pool.submit(upload_until_none_is_left) for _ in range(clients)]
        try:
            return sum(worker.result() for worker in workers)
        finally:
            # After Ctrl-C, the pool would otherwise wait for all the rest to be sent.
            waiting = iter(())
