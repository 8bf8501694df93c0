"""Times the acknowledgement of lone uploads, on an idle server and on one that SQL keeps busy."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from playhead_bench import BenchmarkError
from playhead_bench.harness import process_usage
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server, serve
from playhead_bench.harness.uploads import only_project_id, prepare_upload

from . import loading
from .sessions import ORIGIN, Session, sessions
from .stores import Store

QUERIES = 4
ROUNDS, UPLOADS_PER_ROUND = 3, 10
SETTINGS = {**loading.SETTINGS, "PLAYHEAD_SQL_SECONDS": "3600", "PLAYHEAD_SQL_QUERIES": str(QUERIES)}
# It needs little memory, and would take years even on a small store.
ENDLESS = "SELECT sum(e.seq + n.value) FROM (SELECT seq FROM events LIMIT 1000) e, range(1000000000000000) n"
BUSY_CORES = 0.2
SAMPLE_SECONDS, PATIENCE_SECONDS = 0.5, 60


@dataclass(frozen=True)
class Acknowledgements:
    idle_seconds: list[float]
    busy_seconds: list[float]


def measure(binary: Path, store: Store, random: Random) -> Acknowledgements:
    # On a copy, since a server that takes uploads also compacts, which would change the store for a later run.
    with tempfile.TemporaryDirectory(dir=store.folder) as copy:
        shutil.copytree(store.folder / "data", Path(copy, "data"))
        with serve(binary, SETTINGS, Path(copy)) as server, closing(Client(server)) as client:
            loading.wait_until_compacted(client)
            return _in_rounds(server, client, sessions(random))


def _in_rounds(server: Server, client: Client, made: Iterator[Session]) -> Acknowledgements:
    queried_id = only_project_id(client)
    project_id = client.call("projects.create", name="Lone uploads", origins=[ORIGIN])["id"]
    # The first upload to a project pays for what later ones find cached.
    _time_upload(client, project_id, next(made))
    idle, busy = [], []
    for _ in range(ROUNDS):
        _wait_for_cpu(server, is_busy=False)
        idle += [_time_upload(client, project_id, session) for session in islice(made, UPLOADS_PER_ROUND)]
        with _endless_queries(server, queried_id):
            busy += [_time_upload(client, project_id, session) for session in islice(made, UPLOADS_PER_ROUND)]
    return Acknowledgements(idle, busy)


def _time_upload(client: Client, project_id: str, session: Session) -> float:
    upload = prepare_upload(client, project_id, session.outline.id, ORIGIN, session.recording)
    started = time.perf_counter()
    client.post("recordings.upload", upload.body)
    seconds = time.perf_counter() - started
    client.wait_until_indexed(upload.recording_id)
    return seconds


@contextmanager
def _endless_queries(server: Server, project_id: str) -> Iterator[None]:
    """They end when their connections close."""
    with ExitStack() as stack:
        analysts = [stack.enter_context(closing(Client(server))) for _ in range(QUERIES)]
        for analyst in analysts:
            analyst.start("sql.query", query=ENDLESS, projectId=project_id)
        time.sleep(SAMPLE_SECONDS)
        _check_running(analysts)
        _wait_for_cpu(server, is_busy=True)
        yield
        _check_running(analysts)


def _check_running(analysts: list[Client]) -> None:
    for analyst in analysts:
        if (answer := analyst.early_answer()) is not None:
            raise BenchmarkError(f"an endless query ended: {answer.decode()}")


def _wait_for_cpu(server: Server, is_busy: bool) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        before = process_usage.cpu_seconds(server.pid)
        time.sleep(SAMPLE_SECONDS)
        cores = (process_usage.cpu_seconds(server.pid) - before) / SAMPLE_SECONDS
        if (cores >= BUSY_CORES) == is_busy:
            return
    raise BenchmarkError(f"the server did not become {'busy' if is_busy else 'idle'}")
