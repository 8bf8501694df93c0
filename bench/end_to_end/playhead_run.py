"""One run of Playhead: a bulk load, windowed reads, then lone uploads."""

import json
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from . import back_ends, process_usage
from .client import Client
from .results import Figures, Run, SeenEvent
from .server import Server, serve
from .workload import Recording, Window, Workload

LARGEST_PAGE = 500


@dataclass(frozen=True)
class _Upload:
    recording_id: str
    body: bytes


def measure(binary: Path, settings: back_ends.Settings, work: Workload, clients: int, folder: Path) -> Run:
    with serve(binary, settings, folder) as server, closing(Client(server)) as client:
        # Once a recording has passed, the consumers have joined their groups.
        _time_lone_upload(client, _prepare(client, work.warm_up))
        uploads = [_prepare(client, recording) for recording in work.bulk]
        client.close()

        cpu_before, started = process_usage.cpu_seconds(server.pid), time.perf_counter()
        throttled_requests = _upload_in_parallel(server, uploads, clients)
        for upload in uploads:
            client.wait_until_indexed(upload.recording_id)
        load_seconds = time.perf_counter() - started
        load_cpu_seconds = process_usage.cpu_seconds(server.pid) - cpu_before
        peak_memory_bytes = process_usage.peak_memory_bytes(server.pid)

        reads = [_read_window(client, window) for window in work.windows]
        client.close()
        figures = Figures(
            load_seconds=load_seconds,
            load_cpu_seconds=load_cpu_seconds,
            peak_memory_bytes=peak_memory_bytes,
            parquet_bytes=sum(file.stat().st_size for file in (server.data / "lake").rglob("*.parquet")),
            window_seconds=[seconds for seconds, _ in reads],
            log_bytes=back_ends.log_bytes(settings, server.data),
            # After the sizes, which are those of the bulk load.
            lone_upload_seconds=[_time_lone_upload(client, _prepare(client, recording)) for recording in work.lone],
            throttled_requests=throttled_requests,
        )
        return Run(figures, _event_counts(client), [events for _, events in reads], _redaction_counts(client))


def _prepare(client: Client, recording: Recording) -> _Upload:
    """Makes a thread for the recording, as the extension does, and the request's body."""
    (project,) = client.call("projects.list")["items"]
    context = {"url": recording.url, "viewport": {"width": 1440, "height": 900}}
    thread = client.call(
        "threads.create", projectId=project["id"], body="Benchmark", context=context, idempotencyKey=recording.id
    )
    opening = f'{{"threadId":"{thread["id"]}","idempotencyKey":"{recording.id}","recording":'
    return _Upload(recording.id, opening.encode() + recording.file.read_bytes() + b"}")


def _upload_in_parallel(server: Server, uploads: list[_Upload], clients: int) -> int:
    """Gives the number of requests that the server pushed back."""
    waiting = deque(uploads)

    def upload_until_none_is_left() -> int:
        with closing(Client(server)) as client:
            while True:
                try:
                    upload = waiting.popleft()
                except IndexError:
                    return client.throttled_requests
                client.post("recordings.upload", upload.body)

    with ThreadPoolExecutor(clients) as pool:
        workers = [pool.submit(upload_until_none_is_left) for _ in range(clients)]
        return sum(worker.result() for worker in workers)


def _time_lone_upload(client: Client, upload: _Upload) -> float:
    started = time.perf_counter()
    client.post("recordings.upload", upload.body)
    client.wait_until_indexed(upload.recording_id)
    client.call("recordings.events", recordingId=upload.recording_id, limit=1)
    return time.perf_counter() - started


def _read_window(client: Client, window: Window) -> tuple[float, list[SeenEvent]]:
    """The clock stops while Python parses a page, since DuckDB's time ends with JSON text too."""
    request = {"recordingId": window.recording_id, "fromMs": window.from_ms, "toMs": window.to_ms}
    seconds, events, offset = 0.0, [], 0
    while offset is not None:
        body = json.dumps({**request, "offset": offset, "limit": LARGEST_PAGE}).encode()
        started = time.perf_counter()
        answer = client.post("recordings.events", body)
        seconds += time.perf_counter() - started
        page = json.loads(answer)["data"]
        events += [SeenEvent.of(it["seq"], it["atMs"], it["type"], it["data"]) for it in page["items"]]
        offset = page["nextOffset"]
    return seconds, events


def _event_counts(client: Client) -> dict[str, int]:
    rows = client.call("sql.query", query="SELECT recording_id, count(*) AS n FROM events GROUP BY 1")["rows"]
    return {row["recording_id"]: row["n"] for row in rows}


def _redaction_counts(client: Client) -> dict[tuple[str, str], int]:
    query = "SELECT recording_id, channel, sum(count) AS n FROM redactions GROUP BY 1, 2"
    return {(row["recording_id"], row["channel"]): row["n"] for row in client.call("sql.query", query=query)["rows"]}
