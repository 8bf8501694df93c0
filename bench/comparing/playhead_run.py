"""One run of Playhead: a bulk load, windowed reads, then lone uploads."""

import time
from contextlib import closing
from pathlib import Path

from . import back_ends, process_usage
from .client import Client
from .live_files import live_files
from .results import Figures, Run
from .server import serve
from .uploads import Upload, only_project_id, prepare_upload, upload_in_parallel
from .windows import read_window
from .workload import Recording, Workload


def measure(binary: Path, settings: back_ends.Settings, work: Workload, clients: int, folder: Path) -> Run:
    with serve(binary, settings, folder) as server, closing(Client(server)) as client:
        # Once a recording has passed, the consumers have joined their groups.
        _time_lone_upload(client, _prepare(client, work.warm_up))
        uploads = [_prepare(client, recording) for recording in work.bulk]
        client.close()

        cpu_before, started = process_usage.cpu_seconds(server.pid), time.perf_counter()
        throttled_requests = upload_in_parallel(server, uploads, clients)
        for upload in uploads:
            client.wait_until_indexed(upload.recording_id)
        load_seconds = time.perf_counter() - started
        load_cpu_seconds = process_usage.cpu_seconds(server.pid) - cpu_before
        peak_memory_bytes = process_usage.peak_memory_bytes(server.pid)

        reads = [read_window(client, window) for window in work.windows]
        client.close()
        figures = Figures(
            load_seconds=load_seconds,
            load_cpu_seconds=load_cpu_seconds,
            peak_memory_bytes=peak_memory_bytes,
            parquet_bytes=live_files(client).size,
            window_seconds=[seconds for seconds, _ in reads],
            log_bytes=back_ends.log_bytes(settings, server.data),
            # After the sizes, which are those of the bulk load.
            lone_upload_seconds=[_time_lone_upload(client, _prepare(client, recording)) for recording in work.lone],
            throttled_requests=throttled_requests,
        )
        return Run(figures, _event_counts(client), [events for _, events in reads], _redaction_counts(client))


def _prepare(client: Client, recording: Recording) -> Upload:
    return prepare_upload(client, only_project_id(client), recording.id, recording.url, recording.file.read_bytes())


def _time_lone_upload(client: Client, upload: Upload) -> float:
    started = time.perf_counter()
    client.post("recordings.upload", upload.body)
    client.wait_until_indexed(upload.recording_id)
    client.call("recordings.events", recordingId=upload.recording_id, limit=1)
    return time.perf_counter() - started


def _event_counts(client: Client) -> dict[str, int]:
    rows = client.call("sql.query", query="SELECT recording_id, count(*) AS n FROM events GROUP BY 1")["rows"]
    return {row["recording_id"]: row["n"] for row in rows}


def _redaction_counts(client: Client) -> dict[tuple[str, str], int]:
    query = "SELECT recording_id, channel, sum(count) AS n FROM redactions GROUP BY 1, 2"
    return {(row["recording_id"], row["channel"]): row["n"] for row in client.call("sql.query", query=query)["rows"]}
