"""What must be true of a history, once the faults have ended."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from server import Server, eventually, run_with

from . import recovery, stores
from .deployment import Deployment, at_once
from .session_checks import of_sessions
from .workload import ECHO, MARKER, SECRET, WORD_LETTERS, Entry, History

SETTLING_SECONDS = 180
IN_FLIGHT = "SELECT 1 FROM recordings WHERE state IN ('pending', 'sanitized') OR knowledge_due > 0"
# Files with rows that have been erased, or redacted again.
OUTDATED_FILES = """
    SELECT 1 FROM files f JOIN file_rows r ON r.file_id = f.id
    WHERE f.state <> 'deleted' AND r.attempt_id NOT IN (SELECT id FROM attempts)"""
OF_SESSIONS = "SELECT recording_id FROM recordings WHERE session_id IS NOT NULL"
# The test does not wait these out. It puts the clocks forward.
ATTEMPT_LAPSES_SECONDS, WRITE_LAPSES_SECONDS = 60, 600


def violations(deployment: Deployment, history: History) -> list[str]:
    reader, rows = deployment.of("review")[0], deployment.back_ends.catalog_rows
    eventually("the pipeline", lambda: not rows(IN_FLIGHT), SETTLING_SECONDS)
    recovery.await_receipts(deployment, SETTLING_SECONDS)
    found = [*history.violations, *_of_recordings(reader.server, history), *of_sessions(reader.server, history)]
    eventually("the outdated files to go", lambda: not rows(OUTDATED_FILES), SETTLING_SECONDS)
    if rows(recovery.UNCOMMITTED):
        ahead = {"PLAYHEAD_CLOCK_AHEAD_SECONDS": str(ATTEMPT_LAPSES_SECONDS)}
        at_once(lambda node: node.replace(**ahead), deployment.of("exporter"))
        eventually("the attempts to lapse", lambda: not rows(recovery.UNCOMMITTED), SETTLING_SECONDS)
    doctor = run_with(deployment.nodes[0].settings, "doctor", "--data", deployment.nodes[0].data)
    found += [f"doctor: {doctor.stdout}{doctor.stderr}"] if doctor.returncode else []
    if waiting := rows(recovery.UNDER_WAY):
        # Old files lapse too, and must first be searched for what has its receipt already.
        found += _of_stores(deployment, history)
        deployment.note(f"{len(waiting)} receipts wait for a write to lapse, so the clocks are put forward")
        at_once(lambda node: node.start(PLAYHEAD_CLOCK_AHEAD_SECONDS=str(WRITE_LAPSES_SECONDS)), deployment.nodes)
        eventually("the last receipts", lambda: not rows(recovery.UNDER_WAY), SETTLING_SECONDS)
    found += [*_of_receipts(reader.server, history), *_of_changes(reader.server, history)]
    return [*found, *_of_stores(deployment, history)]


def _of_recordings(server: Server, history: History) -> Iterator[str]:
    query = f"SELECT recording_id, count(*) AS n FROM events WHERE recording_id NOT IN ({OF_SESSIONS}) GROUP BY 1"
    rows = Counter({row["recording_id"]: row["n"] for row in server.call("sql.query", query=query)["rows"]})
    for entry in history.entries:
        yield from (f"{entry.id} {fault}" for fault in _of_recording(server, entry, rows.pop(entry.id, 0)))
    yield from (f"{unknown} has rows, and was never sent" for unknown in rows)


def _of_recording(server: Server, entry: Entry, rows: int) -> Iterator[str]:
    reply = server.send("POST", "/api/recordings.get", json.dumps({"recordingId": entry.id}).encode())
    if entry.erasure_id:
        if reply.status != 404 or rows:
            yield "is back after its erasure"
    elif reply.status == 200:
        if not entry.is_whole(events := reply.json()["data"]["recording"]["events"]) or rows != len(events):
            yield f"is not there once and whole: it has {len(events)} events and {rows} rows"
    elif entry.is_acknowledged or reply.status != 404 or rows:
        yield f"is lost: {reply.body.decode()}"


def _of_receipts(server: Server, history: History) -> Iterator[str]:
    for entry in filter(lambda it: it.erasure_id, [*history.entries, *history.visits]):
        if not server.call("erasures.get", erasureId=entry.erasure_id)["receipt"]:
            yield f"{entry.id} has no receipt"


def _of_changes(server: Server, history: History) -> Iterator[str]:
    kinds: dict[str, list[str]] = defaultdict(list)
    page = {"cursor": history.first_cursor}
    while (page := server.call("recordings.changes", cursor=page["cursor"], limit=1000, waitMs=2000))["items"]:
        for change in page["items"]:
            kinds[change["recordingId"]].append(change["kind"])
    for entry in filter(lambda it: it.is_acknowledged, history.entries):
        allowed = [["indexed", "erasing", "erased"], ["erasing", "erased"]] if entry.erasure_id else [["indexed"]]
        if kinds[entry.id] not in allowed:
            yield f"{entry.id} has the changes {kinds[entry.id]}"
    for row in server.call("sql.query", query=OF_SESSIONS)["rows"]:
        if [kind for kind in kinds[row["recording_id"]] if kind != "reredacted"] != ["indexed"]:
            yield f"{row['recording_id']}, of a session, has the changes {kinds[row['recording_id']]}"


def _of_stores(deployment: Deployment, history: History) -> Iterator[str]:
    """Ends the processes first, so that nothing moves."""
    for node in deployment.nodes:
        node.kill()
    receipted = {it for (it,) in deployment.back_ends.catalog_rows("SELECT id FROM erasures WHERE receipt IS NOT NULL")}
    erased = {entry.marker for entry in history.entries if entry.erasure_id in receipted}
    kept = {entry.marker for entry in history.entries if entry.is_acknowledged and not entry.erasure_id}
    revealed = set()
    for visit in history.visits:
        if visit.erasure_id in receipted:
            erased |= {visit.password, *(sent.marker for sent in visit.segments)}
        elif not visit.erasure_id:
            kept |= {sent.marker for sent in visit.segments if sent.is_acknowledged}
            revealed.add(visit.password)
    in_lake, in_log = set(), set()
    for place, text in stores.contents(deployment):
        markers = set(re.findall(f"(?:{MARKER}|{ECHO})[a-z]{{{WORD_LETTERS}}}", text))
        if place != stores.OPENED_SEGMENT and (SECRET in text or markers & revealed):
            yield f"{place} holds a secret"
        if markers & erased:
            yield f"{place} holds what was erased"
        in_lake |= markers if place.startswith("the object") else set()
        in_log |= markers if place.startswith("the clean attempt") else set()
    # This also shows that the search can see into both.
    if missing := kept - (in_lake & in_log):
        yield f"{len(missing)} recordings or segments are missing from the bucket or from the clean topic"
