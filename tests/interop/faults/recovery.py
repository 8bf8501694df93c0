"""Sees that a deployment is at work again, before a later restart could hide a stall."""

import time
from dataclasses import replace
from random import Random

from server import eventually, new_id

from .deployment import PARTITIONS, Deployment, at_once
from .visitor import Visitor
from .workload import Client, Entry, History

RECOVERY_SECONDS = 120
UNCOMMITTED = "SELECT 1 FROM attempts WHERE committed = 0"
UNDER_WAY = "SELECT id, waiting_for FROM erasures WHERE receipt IS NULL"
# A file whose writer may yet write it is deleted once more when the write lapses. Only then is a receipt due, and no
# later erasure in the project passes it.
HELD_UP_BY_A_WRITE = """
    SELECT e.project_id FROM erasures e JOIN tombstones t ON t.erasure_id = e.id
        JOIN file_rows r ON r.recording_id = t.id JOIN files f ON f.id = r.file_id
    WHERE e.receipt IS NULL AND e.waiting_for LIKE '%a writer has begun%'
        AND f.state = 'deleted' AND f.expires_at > extract(epoch FROM now()) * 1000"""


def await_recovery(deployment: Deployment, history: History, random: Random) -> None:
    """The work comes first and `/readyz` last, since its probes could clear away what the work is stuck on."""
    began, rows = time.monotonic(), deployment.back_ends.catalog_rows
    deadline, ended_at, steps = began + RECOVERY_SECONDS, _now(), []

    def note(step: str) -> None:
        steps.append(f"{step} after {time.monotonic() - began:.1f} s")

    # A new project, in which no earlier erasure holds up a receipt.
    project_id = _create_project(deployment)
    ingests, probes = deployment.of("ingest"), list[Entry]()
    clients = [
        Client(project_id, history, Random(random.random()), [ingests[at % len(ingests)]], RECOVERY_SECONDS)
        for at in range(PARTITIONS)
    ]
    uploads = [lambda at=at: probes.append(clients[at].upload_to(at)) for at in range(PARTITIONS)]
    # A keyed hash picks a session's partition, so these reach each one only by chance.
    sessions = [Visitor(replace(client, project_id=history.project_id)).probe for client in clients]
    at_once(lambda probe: probe(), uploads + sessions)
    note("uploads and sessions")
    waiting = f"SELECT 1 FROM recordings WHERE state IN ('pending', 'sanitized') AND created_at <= {_now()}"
    eventually("the pipeline to recover", lambda: not rows(waiting), deadline - time.monotonic())
    states = rows(f"SELECT state, rejection FROM recordings WHERE project_id = '{project_id}'")
    assert states == [("indexed", None)] * PARTITIONS, states
    note("indexing")
    clients[0].erase_entry(probes[0])
    await_receipts(deployment, deadline - time.monotonic())
    overdue = f"{UNCOMMITTED} AND expires_at < {ended_at - 10_000}"
    eventually("the sweep of lapsed attempts", lambda: not rows(overdue), deadline - time.monotonic())
    note("erasure")
    deployment.await_readiness(deadline - time.monotonic())
    note("readiness")
    deployment.note(f"  recovered: {', '.join(steps)}")


def await_receipts(deployment: Deployment, seconds: float) -> None:
    """Of the erasures so far, but for those that may take ten minutes."""
    due = f"{UNDER_WAY} AND requested_at <= {_now()} AND project_id NOT IN ({HELD_UP_BY_A_WRITE})"
    try:
        eventually("the receipts", lambda: not deployment.back_ends.catalog_rows(due), seconds)
    except AssertionError as failure:
        failure.add_note(f"They wait for: {deployment.back_ends.catalog_rows(f'{due} ORDER BY requested_at LIMIT 5')}")
        raise


def _create_project(deployment: Deployment) -> str:
    """Each try has a name of its own, since one that got no answer may have made its project."""

    def create() -> str | None:
        body = f'{{"name": "probe-{new_id()}"}}'.encode()
        reply = deployment.of("review")[0].server.send("POST", "/api/projects.create", body)
        assert reply.status in (200, 503), reply.body
        return reply.json()["data"]["id"] if reply.status == 200 else None

    return eventually("a new project", create, RECOVERY_SECONDS)


def _now() -> int:
    return int(time.time() * 1000)
