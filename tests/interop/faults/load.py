"""Keeps the clients at work while the faults strike."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from threading import Event

from segments import segments_path

from .deployment import Deployment
from .visitor import Visitor
from .workload import Client, History


@contextmanager
def load(deployment: Deployment, seed: str) -> Iterator[History]:
    server, is_over = deployment.nodes[0].server, Event()
    project_id = server.call("projects.list")["items"][0]["id"]
    history = History(server.call("recordings.list")["cursor"], project_id, segments_path(server, project_id))
    pauses = [(Client.upload, 0.9)] * 3 + [(Client.read, 0.3)] * 2 + [(Client.erase, 2.0)]
    pauses += [(lambda client: Visitor(client).visit(), 1.5)] * 2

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
