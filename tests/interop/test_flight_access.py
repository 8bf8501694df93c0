"""Over Flight SQL a key reads its own projects, and nothing can be written."""

from dataclasses import dataclass

import pyarrow as pa
import pytest
from adbc_driver_flightsql import dbapi

import runs
import samples
from flight_client import connect, rows, table
from segments import Page, segment
from server import ADMIN_KEY, Server

UNKNOWN_KEY = "a-key-that-the-server-never-made"
RECORDING_IDS = "SELECT DISTINCT recording_id FROM events"
TABLES = ["events", "console", "network", "activity", "performance", "vitals", "recordings", "coverage", "redactions"]


@dataclass(frozen=True)
class Tenant:
    project_id: str
    recording_id: str
    key: str


def new_tenant(server: Server) -> Tenant:
    """It has a row in every table but `runs` and `sessions`."""
    steps = [*samples.every_channel(1), samples.sign_in(), ("performance", {"name": "LCP", "value": 1200})]
    project_id, recording = server.create_project(), samples.recording(steps)
    server.upload(project_id, recording)
    server.wait_until_indexed(recording["id"])
    return Tenant(project_id, recording["id"], server.create_key(project_id, "sql.query"))


@pytest.fixture(scope="module")
def ours(server: Server) -> Tenant:
    return new_tenant(server)


@pytest.fixture(scope="module")
def theirs(server: Server) -> Tenant:
    return new_tenant(server)


def test_the_key_can_be_the_password_of_any_user(server: Server, ours: Tenant, theirs: Tenant) -> None:
    with connect(server, None, username="anyone", password=ours.key) as connection:
        assert rows(connection, RECORDING_IDS) == [(ours.recording_id,)]


def test_a_wrong_password_is_refused(server: Server) -> None:
    with pytest.raises(dbapi.Error, match="(?i)unauthenticated"):
        connect(server, None, username=ADMIN_KEY, password=UNKNOWN_KEY)


@pytest.mark.parametrize("key", [None, UNKNOWN_KEY])
def test_queries_and_metadata_need_a_known_key(server: Server, key: str | None) -> None:
    with connect(server, key) as connection:
        with pytest.raises(dbapi.Error, match="UNAUTHENTICATED"):
            table(connection, "SELECT 1")
        with pytest.raises(dbapi.Error, match="UNAUTHENTICATED"):
            connection.adbc_get_table_schema("events")


def test_a_key_without_the_scope_is_told_which_it_lacks(server: Server, ours: Tenant) -> None:
    with connect(server, server.create_key(ours.project_id, "recordings.list")) as connection:
        with pytest.raises(dbapi.Error, match="UNAUTHORIZED.*sql.query"):
            table(connection, "SELECT 1")
        with pytest.raises(dbapi.Error, match="UNAUTHORIZED.*sql.query"):
            connection.adbc_get_table_schema("events")


def test_an_open_connection_ends_with_its_key(server: Server, ours: Tenant) -> None:
    key = server.call("keys.create", role="analyst", projectIds=[ours.project_id])
    with connect(server, None, username="anyone", password=key["key"]) as connection:
        assert rows(connection, RECORDING_IDS) == [(ours.recording_id,)]
        server.call("keys.revoke", keyId=key["id"])
        with pytest.raises(dbapi.Error, match="UNAUTHENTICATED"):
            table(connection, RECORDING_IDS)


def test_runs_are_only_those_of_the_key(server: Server) -> None:
    projects = [server.create_project(), server.create_project()]
    ids = [runs.store(server, project_id, "passed") for project_id in projects]
    with connect(server, server.create_key(projects[0], "sql.query")) as connection:
        assert rows(connection, "SELECT recording_id FROM runs") == [(ids[0],)]


def test_sessions_are_only_those_of_the_key(server: Server) -> None:
    projects = [server.create_project(), server.create_project()]
    for project_id in projects:
        Page.of(server, project_id).send(segment("morning", "left", 0, []))
    with connect(server, server.create_key(projects[0], "sql.query")) as connection:
        assert rows(connection, "SELECT project_id, session_id FROM sessions") == [(projects[0], "morning")]


@pytest.mark.parametrize("name", TABLES)
def test_a_table_holds_only_the_projects_of_the_key(server: Server, ours: Tenant, theirs: Tenant, name: str) -> None:
    query = f"SELECT DISTINCT project_id FROM {name}"
    with connect(server, ours.key) as connection:
        assert rows(connection, query) == [(ours.project_id,)]
        assert rows(connection, f"{query} WHERE project_id = $1", theirs.project_id) == []
        assert rows(connection, f"{query} WHERE recording_id = '{theirs.recording_id}'") == []


def test_the_header_narrows_the_tables_to_a_project(server: Server, ours: Tenant, theirs: Tenant) -> None:
    with connect(server, ADMIN_KEY) as everything, connect(server, ADMIN_KEY, theirs.project_id) as narrowed:
        assert set(rows(everything, RECORDING_IDS)) >= {(ours.recording_id,), (theirs.recording_id,)}
        assert rows(narrowed, RECORDING_IDS) == [(theirs.recording_id,)]


def test_the_header_reaches_no_other_project(server: Server, ours: Tenant, theirs: Tenant) -> None:
    with connect(server, ours.key, theirs.project_id) as connection, pytest.raises(dbapi.Error, match="NOT_FOUND"):
        table(connection, RECORDING_IDS)


def test_the_header_must_be_an_id(server: Server, ours: Tenant) -> None:
    with connect(server, ours.key, "garden") as connection, pytest.raises(dbapi.Error, match="playhead-project"):
        table(connection, RECORDING_IDS)


def test_a_ticket_gives_what_the_key_of_its_reader_may_read(server: Server, ours: Tenant, theirs: Tenant) -> None:
    with connect(server, theirs.key, theirs.project_id) as connection, connection.cursor() as cursor:
        (ticket,), _ = cursor.adbc_execute_partitions(RECORDING_IDS)

    def read(key: str | None) -> list[tuple[str]]:
        with connect(server, key) as connection, connection.cursor() as cursor:
            cursor.adbc_read_partition(ticket)
            return cursor.fetchall()

    assert read(theirs.key) == [(theirs.recording_id,)]
    assert read(ours.key) == [(ours.recording_id,)]
    with pytest.raises(dbapi.Error, match="UNAUTHENTICATED"):
        read(None)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET data = '{}'",
        "DELETE FROM events",
        "INSERT INTO events SELECT * FROM events",
        "CREATE TABLE copied AS SELECT * FROM events",
        "DROP TABLE events",
    ],
)
def test_a_write_is_refused_as_a_query_and_as_an_update(server: Server, ours: Tenant, statement: str) -> None:
    everything = "SELECT * FROM events ORDER BY recording_id, seq"
    with connect(server, ADMIN_KEY) as connection, connection.cursor() as cursor:
        before = table(connection, everything)
        with pytest.raises(dbapi.Error, match="read-only"):
            table(connection, statement)
        cursor.adbc_statement.set_sql_query(statement)
        with pytest.raises(dbapi.Error, match="read-only"):
            cursor.adbc_statement.execute_update()
        assert table(connection, everything) == before


@pytest.mark.parametrize(("name", "mode"), [("events", "append"), ("plants", "create")])
def test_ingestion_is_refused(server: Server, name: str, mode: str) -> None:
    with (
        connect(server, ADMIN_KEY) as connection,
        connection.cursor() as cursor,
        pytest.raises(dbapi.Error, match="read-only"),
    ):
        cursor.adbc_ingest(name, pa.table({"seq": [1]}), mode)
