"""Each stall is seen and named within a minute, and ends without a restart. They mostly wait, so all run at once."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pytest

import samples
from back_ends import Cluster
from relay import Relay, relaying
from samples import Json
from server import Reply, Server, eventually, new_cluster_settings, new_id, run_with, serve
from small_disk import CANNOT_MOUNT, can_mount, mounted

MINUTE = 60
WAITING_FOR_A_LOCK = """
    SELECT query, pid, query_start FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"""


@dataclass(frozen=True)
class Site:
    """Processes that share their back ends."""

    folder: Path
    settings: dict[str, str]

    @staticmethod
    def create(folder: Path) -> "Site":
        keys = folder / "master-keys.json"
        run_with({}, "master-keys", "generate", "--out", keys).check_returncode()
        # With one partition, no recording can go round another.
        own = {"PLAYHEAD_MASTER_KEYS_FILE": str(keys), "PLAYHEAD_KAFKA_PARTITIONS": "1"}
        return Site(folder, new_cluster_settings() | own)

    def serve(self, name: str, **settings: str) -> AbstractContextManager[Server]:
        (self.folder / name).mkdir(exist_ok=True)
        return serve(self.folder / name, self.settings | settings)

    def through(self, relay: Relay) -> dict[str, str]:
        return {"PLAYHEAD_CATALOG_URL": relay.url_for(self.settings["PLAYHEAD_CATALOG_URL"], "postgres", "server")}

    def transaction(self) -> psycopg.Connection:
        return psycopg.connect(self.settings["PLAYHEAD_CATALOG_URL"])

    def blocked_statements(self) -> list[tuple]:
        return Cluster(self.settings).catalog_rows(WAITING_FOR_A_LOCK)


def new_upload(server: Server, filler_bytes: int = samples.KIB) -> Json:
    context = {"url": samples.PAGE, "viewport": {"width": 1280, "height": 720}}
    project_id = server.call("projects.list")["items"][0]["id"]
    thread = server.call(
        "threads.create", projectId=project_id, body="A report", context=context, idempotencyKey=new_id()
    )
    recording = samples.recording([samples.snapshot(filler_bytes)])
    return {"threadId": thread["id"], "idempotencyKey": new_id(), "recording": recording}


def send(server: Server, upload: Json) -> Reply:
    return server.send("POST", "/api/recordings.upload", json.dumps(upload).encode())


def store(server: Server) -> str:
    upload = new_upload(server)
    server.call("recordings.upload", **upload)
    return upload["recording"]["id"]


def state_of(server: Server, recording_id: str) -> str:
    return server.call("recordings.status", recordingId=recording_id)["state"]


def await_indexed(server: Server, recording_id: str) -> None:
    eventually("the recording to be indexed", lambda: state_of(server, recording_id) == "indexed", MINUTE)


def await_unready(server: Server, reason: str) -> str:
    def complaint() -> str | None:
        reply = server.send("GET", "/readyz")
        return reply.body.decode() if reply.status == 503 and f"not ready: {reason}" in reply.body.decode() else None

    return eventually(f"/readyz to name {reason}", complaint, MINUTE)


def await_ready(server: Server) -> None:
    eventually("readiness", lambda: server.send("GET", "/readyz").status == 200, MINUTE)


def failed_checks(settings: dict[str, str], server: Server) -> dict[str, str]:
    doctor = run_with(settings, "doctor", "--json", "--data", server.data)
    lines = [json.loads(line) for line in doctor.stdout.splitlines()]
    failed = {line["check"]: line["detail"] for line in lines if line["verdict"] == "failed"}
    assert lines and doctor.returncode == (1 if failed else 0), doctor.stderr
    return failed


def postgres_fails_over_in_the_middle_of_statements(folder: Path) -> None:
    site = Site.create(folder)
    with (
        relaying() as relay,
        site.serve("front", PLAYHEAD_ROLE="ingest") as front,
        site.serve("worker", PLAYHEAD_ROLE="sanitizer,indexer,exporter", **site.through(relay)) as worker,
    ):
        await_indexed(front, to_erase := store(front))
        # The locks keep the indexer and the periodic jobs within a statement until the failover.
        with site.transaction() as locks:
            locks.execute("LOCK TABLE files, leases IN SHARE MODE")
            pending = store(front)
            # Each job asks for its lease every second or so.
            time.sleep(2)
            for part in ("INSERT INTO files", "leases"):
                eventually(part, lambda part=part: any(part in it[0] for it in site.blocked_statements()), MINUTE)
            assert relay.silence("postgres") >= 2
        erasure_id = front.call("recordings.delete", recordingId=to_erase)["id"]
        await_indexed(front, pending)
        eventually("the receipt", lambda: front.call("erasures.get", erasureId=erasure_id)["receipt"], MINUTE)
        await_ready(worker)


def postgres_keeps_a_statement_waiting_for_a_lock(folder: Path) -> None:
    site = Site.create(folder)
    with site.serve("server") as server, ThreadPoolExecutor(1) as pool:
        upload = new_upload(server)
        with site.transaction() as lock:
            lock.execute("SELECT 1 FROM threads WHERE id = %s FOR UPDATE", [upload["threadId"]])
            reply = pool.submit(send, server, upload)
            statement = eventually("the upload to wait", site.blocked_statements, MINUTE)[0]
            time.sleep(8)
            assert statement in site.blocked_statements() and not reply.done()
        assert reply.result().status == 200
        await_indexed(server, upload["recording"]["id"])


def postgres_is_wholly_silent(folder: Path) -> None:
    site = Site.create(folder)
    with relaying() as relay, site.serve("server", **(relayed := site.through(relay))) as server:
        await_indexed(server, store(server))
        with relay.partition(["server"], ["postgres"]):
            await_unready(server, "the catalog")
            began = time.monotonic()
            assert set(failed_checks(site.settings | relayed, server)) == {"catalog", "server"}
            assert time.monotonic() - began < MINUTE
            relay.silence("postgres")
        await_ready(server)
        await_indexed(server, store(server))
        assert not failed_checks(site.settings | relayed, server)


def the_data_folder_is_full(folder: Path) -> None:
    if not can_mount():
        pytest.skip(CANNOT_MOUNT)
    with mounted(folder / "data") as disk, serve(folder) as server:
        uploads = [new_upload(server, 256 * samples.KIB) for _ in range(12)]
        assert send(server, uploads[0]).status == 200
        with disk.full():
            # The databases may have room left within their files.
            statuses = [200, *(send(server, upload).status for upload in uploads[1:])]
            assert set(statuses) == {200, 503}
            await_unready(server, "the data folder's disk is full")
            assert "data folder" in failed_checks({}, server)
        await_ready(server)
        for upload, status in zip(uploads, statuses, strict=True):
            assert status == 200 or send(server, upload).status == 200
            await_indexed(server, recording_id := upload["recording"]["id"])
            stored = server.call("recordings.get", recordingId=recording_id)["recording"]
            assert stored["events"] == upload["recording"]["events"]
        assert not failed_checks({}, server)


def await_stall(site: Site, server: Server, stage: str) -> None:
    assert "it waits for a newer version of Playhead" in await_unready(server, f"the {stage} is stalled: ")

    def is_named() -> bool:
        time.sleep(2)
        return stage in failed_checks(site.settings, server).get("pipeline", "")

    eventually("doctor to name the stage", is_named, MINUTE / 2)


def the_sanitizer_meets(change: str, folder: Path) -> None:
    site = Site.create(folder)
    with site.serve("front", PLAYHEAD_ROLE="ingest", PLAYHEAD_FAIL_POINT=change) as newer:
        with site.serve("worker") as older:
            waiting = store(newer)
            await_indexed(older, store(older))
            await_stall(site, older, "sanitizer")
            assert state_of(newer, waiting) == "pending"
        with site.serve("worker", PLAYHEAD_FAIL_POINT=change) as replacement:
            await_indexed(newer, waiting)
            await_ready(replacement)
            assert not failed_checks(site.settings, replacement)


def the_sanitizer_meets_a_newer_frame(folder: Path) -> None:
    the_sanitizer_meets("next:frame", folder)


def the_sanitizer_meets_a_newer_payload(folder: Path) -> None:
    the_sanitizer_meets("next:payload", folder)


def the_indexer_meets_a_newer_payload(folder: Path) -> None:
    site = Site.create(folder)
    with site.serve("front", PLAYHEAD_ROLE="ingest,sanitizer", PLAYHEAD_FAIL_POINT="next:payload") as newer:
        with site.serve("worker", PLAYHEAD_ROLE="indexer") as older:
            waiting = store(newer)
            await_stall(site, older, "indexer")
            assert state_of(newer, waiting) == "sanitized"
        with site.serve("worker", PLAYHEAD_ROLE="indexer", PLAYHEAD_FAIL_POINT="next:payload"):
            await_indexed(newer, waiting)


Stall = Callable[[Path], None]
STALLS: list[Stall] = [
    postgres_fails_over_in_the_middle_of_statements,
    postgres_keeps_a_statement_waiting_for_a_lock,
    postgres_is_wholly_silent,
    the_data_folder_is_full,
    the_sanitizer_meets_a_newer_frame,
    the_sanitizer_meets_a_newer_payload,
    the_indexer_meets_a_newer_payload,
]


@pytest.fixture(scope="module")
def outcomes(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[dict[Stall, Future]]:
    chosen = [item.callspec.params["stall"] for item in request.session.items if item.path == request.path]
    with ThreadPoolExecutor(len(chosen)) as pool:
        yield {stall: pool.submit(stall, tmp_path_factory.mktemp(stall.__name__)) for stall in chosen}


@pytest.mark.parametrize("stall", STALLS)
def test_playhead_recovers_when(stall: Stall, outcomes: dict[Stall, Future]) -> None:
    outcomes[stall].result()
