"""Visitors' sessions over gRPC."""

import grpc
import pytest
from grpc import StatusCode

import samples
from grpc_client import Client, refused
from segments import Page, segment
from server import ADMIN_KEY, Server


@pytest.fixture
def client(channel: grpc.Channel) -> Client:
    return Client(channel, ADMIN_KEY)


@pytest.fixture
def project_id(server: Server) -> str:
    """Its session `morning` has a subject, and two tabs of which one has a gap. `evening` began later."""
    project_id = server.create_project()
    page, said = Page.of(server, project_id), [samples.console("Watered")]
    page.send(segment("morning", "left", 0, samples.every_channel(1), tags={"bed": "north"}))
    page.send(segment("morning", "right", 0, said))
    page.send(segment("morning", "right", 3, said, subjectId="gardener"))
    page.send(segment("evening", "left", 0, said))
    return project_id


def test_a_flush_makes_every_segment_readable(client: Client, project_id: str) -> None:
    name = {"project_id": project_id, "session_id": "morning"}
    assert not client.ask("Sessions", "GetSession", flush=False, **name).recordings

    assert client.ask("Sessions", "FlushSession", **name).rejected_recordings == 0

    whole = client.ask("Sessions", "GetSession", flush=False, **name)
    session = whole.session
    assert (session.state, session.tab_count, session.event_count, session.has_subject) == ("running", 2, 8, True)
    assert (session.url, dict(session.tags)) == (samples.PAGE, {"bed": "north"})
    gaps = {tab.tab_id: [(gap.from_index, gap.to_index) for gap in tab.gaps] for tab in whole.tabs}
    assert gaps == {"left": [], "right": [(1, 2)]}
    read = {it.tab_id: (it.last_index, it.has_page, len(client.read_events(it.id))) for it in whole.recordings}
    assert read == {"left": (0, True, 6), "right": (3, False, 2)}


def test_sessions_are_listed_in_pages_and_by_subject(client: Client, project_id: str) -> None:
    first = client.ask("Sessions", "ListSessions", project_id=project_id, limit=1)
    second = client.ask("Sessions", "ListSessions", project_id=project_id, limit=1, after=first.next_after)
    theirs = client.ask("Sessions", "ListSessions", project_id=project_id, subject_id="gardener")

    names = [[it.session_id for it in page.sessions] for page in (first, second, theirs)]
    assert names == [["evening"], ["morning"], ["morning"]]
    assert not second.HasField("next_after")


def test_watch_names_the_session_of_a_recording(client: Client, project_id: str) -> None:
    cursor = client.ask("Recordings", "ListRecordings", project_id=project_id).cursor
    stream = client.ask("Recordings", "Watch", project_id=project_id, cursor=cursor)

    client.ask("Sessions", "FlushSession", project_id=project_id, session_id="evening")

    change = next(change for reply in stream for change in reply.changes)
    stream.cancel()
    assert (change.kind, change.session_id) == ("indexed", "evening")


def test_a_session_is_erased_whole_and_alone(client: Client, project_id: str) -> None:
    name = {"project_id": project_id, "session_id": "morning"}
    client.ask("Sessions", "FlushSession", **name)
    recording_ids = [it.id for it in client.ask("Sessions", "GetSession", **name).recordings]

    begun = client.ask("Erasures", "Erase", session=name).erasure

    done = client.ask("Erasures", "GetErasure", erasure_id=begun.id, wait_ms=30_000).erasure
    assert (done.state, sorted(done.recording_ids), len(recording_ids)) == ("erased", sorted(recording_ids), 2)
    with refused(StatusCode.NOT_FOUND, "NOT_FOUND"):
        client.ask("Sessions", "GetSession", **name)
    left = client.ask("Sessions", "ListSessions", project_id=project_id).sessions
    assert [it.session_id for it in left] == ["evening"]


def test_a_recorder_key_reads_nothing(server: Server, channel: grpc.Channel, project_id: str) -> None:
    key = server.call("keys.create", role="recorder", projectIds=[project_id])["key"]
    with refused(StatusCode.PERMISSION_DENIED, "FORBIDDEN"):
        Client(channel, key).ask("Sessions", "ListSessions", project_id=project_id)
