"""Uploads a workload to an empty Playhead, and times it until the last recording can be queried."""

import time
from contextlib import closing

from playhead_bench.harness import process_usage, roles
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import Server
from playhead_bench.harness.uploads import Upload, only_project_id, prepare_upload, upload_in_parallel

from .results import Load
from .workload import Recording, Workload

CLIENTS = 4


def load(servers: dict[str, Server], work: Workload) -> Load:
    """The first server takes the uploads."""
    entrance = next(iter(servers.values()))
    with closing(Client(entrance)) as client:
        # Once a recording has passed, the consumers have joined their groups.
        time_lone_upload(client, work.warm_up)
        uploads = prepared(client, work.bulk)

        cpu_before, started = roles.cpu_seconds(servers), time.perf_counter()
        upload_until_indexed(entrance, uploads)
        seconds, cpu = time.perf_counter() - started, roles.cpu_seconds(servers)
        peak_memory_bytes = sum(process_usage.peak_memory_bytes(server.pid) for server in servers.values())

        client.close()
        rows = client.call("sql.query", query="SELECT recording_id, count(*) AS n FROM events GROUP BY 1")["rows"]
    per_gigabyte = {name: (cpu[name] - cpu_before[name]) * 1000 / work.megabytes for name in cpu}
    return Load(work.megabytes / seconds, per_gigabyte, peak_memory_bytes, {it["recording_id"]: it["n"] for it in rows})


def prepared(client: Client, recordings: list[Recording]) -> list[Upload]:
    project_id = only_project_id(client)
    return [prepare_upload(client, project_id, it.id, it.url, it.file.read_bytes()) for it in recordings]


def upload_until_indexed(server: Server, uploads: list[Upload]) -> None:
    upload_in_parallel(server, uploads, CLIENTS)
    with closing(Client(server)) as client:
        for upload in uploads:
            client.wait_until_indexed(upload.recording_id)


def time_lone_upload(client: Client, recording: Recording) -> float:
    (upload,), started = prepared(client, [recording]), time.perf_counter()
    client.post("recordings.upload", upload.body)
    client.wait_until_indexed(upload.recording_id)
    client.call("recordings.events", recordingId=upload.recording_id, limit=1)
    return time.perf_counter() - started
