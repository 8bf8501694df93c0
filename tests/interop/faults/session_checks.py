"""What the API must say of the sessions in a history. Each that was kept has been flushed."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from samples import Json
from server import Server

from .workload import MARKER, History, Visit

MESSAGES = """
    SELECT r.session_id, r.tab_id, r.subject_hash, c.message
    FROM console c JOIN recordings r ON r.recording_id = c.recording_id WHERE r.session_id IS NOT NULL"""


def of_sessions(server: Server, history: History) -> Iterator[str]:
    rows = defaultdict(list)
    for row in server.call("sql.query", query=MESSAGES)["rows"]:
        rows[row["session_id"]].append(row)
    for visit in history.visits:
        check = _of_erased if visit.erasure_id else _of_kept
        yield from (f"{visit.id} {fault}" for fault in check(server, history.project_id, visit, rows.pop(visit.id, [])))
    yield from (f"{unknown} has rows, and was never sent" for unknown in rows)


def _of_erased(server: Server, project_id: str, visit: Visit, rows: list[Json]) -> Iterator[str]:
    name = json.dumps({"projectId": project_id, "sessionId": visit.id}).encode()
    if rows or server.send("POST", "/api/sessions.get", name).status != 404:
        yield "is back after its erasure"


def _of_kept(server: Server, project_id: str, visit: Visit, rows: list[Json]) -> Iterator[str]:
    found = Counter((row["tab_id"], row["message"]) for row in rows if row["message"].startswith(MARKER))
    for sent in visit.segments:
        if (copies := found.pop((sent.tab, sent.marker), 0)) > 1 or copies < sent.is_acknowledged:
            yield f"has segment {sent.index} of its {sent.tab} tab {copies} times"
    if found:
        yield "has segments that its tabs did not send"
    if any(visit.password in row["message"] for row in rows):
        yield "shows the password that a later segment revealed"
    if visit.is_identified:
        listed = server.call("sessions.list", projectId=project_id, subjectId=visit.subject_id)["items"]
        hashes = {row["subject_hash"] for row in rows}
        if [it["sessionId"] for it in listed] != [visit.id] or len(hashes) != 1 or None in hashes:
            yield "is not its subject's from start to end"
