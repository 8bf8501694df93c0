"""ADBC's Flight SQL driver binds parameters, reads metadata and gets errors that it can show."""

from collections.abc import Iterator
from datetime import UTC, timedelta, timezone
from typing import Any

import pyarrow as pa
import pytest
from adbc_driver_flightsql import dbapi

import samples
from flight_client import connect, rows, table
from server import ADMIN_KEY, BINARY, Server

MESSAGES = ["Watered", "It's \"dry\"; -- isn't it?", "' OR '1'='1", "$1 or ?", "Größe 庭 🌱"]
TABLES = {
    "events",
    "console",
    "network",
    "activity",
    "performance",
    "vitals",
    "recordings",
    "coverage",
    "redactions",
    "runs",
    "sessions",
}
EVENTS = pa.schema(
    {
        "project_id": pa.string(),
        "recording_id": pa.string(),
        "seq": pa.int64(),
        "at_ms": pa.float64(),
        "ts": pa.timestamp("us", "UTC"),
        "type": pa.string(),
        "data": pa.string(),
    }
)
THIRD_TIME = samples.started_at() + timedelta(milliseconds=2 * samples.STEP_MS)


@pytest.fixture(scope="module")
def connection(server: Server) -> Iterator[dbapi.Connection]:
    recording = samples.recording([samples.console(message) for message in MESSAGES])
    server.upload(server.create_project(), recording)
    server.wait_until_indexed(recording["id"])
    with connect(server, ADMIN_KEY) as connected:
        yield connected


@pytest.mark.parametrize("mark", ["$1", "?"])
@pytest.mark.parametrize(
    ("condition", "value", "seqs"),
    [
        *(("message = {}", message, [seq]) for seq, message in enumerate(MESSAGES)),
        ("seq > {}", 2, [3, 4]),
        ("seq > {}", 2.5, [3, 4]),
        ("seq = {}", 2.5, []),
        ("at_ms = {}", 12.5, [1]),
        ("at_ms = {}", 25, [2]),
        ("ts >= {}", THIRD_TIME, [2, 3, 4]),
        ("ts = {}", THIRD_TIME.astimezone(timezone(timedelta(hours=2))), [2]),
        ("ts < {}", THIRD_TIME.astimezone(UTC).replace(tzinfo=None), [0, 1]),
        ("message = {}", None, []),
        ("seq = coalesce({}, 4)", None, [4]),
        ("is_duplicate = {} AND seq < 2", False, [0, 1]),
    ],
)
def test_a_parameter_is_a_value(
    connection: dbapi.Connection, mark: str, condition: str, value: Any, seqs: list[int]
) -> None:
    query = f"SELECT seq FROM console WHERE {condition.format(mark)} ORDER BY seq"
    assert table(connection, query, value)["seq"].to_pylist() == seqs


def test_parameters_come_back_as_they_were_sent(connection: dbapi.Connection) -> None:
    values = (MESSAGES[1], 2**62 + 1, 0.1, THIRD_TIME, True, None)
    assert rows(connection, "SELECT ? AS a, ? AS b, ? AS c, ? AS d, ? AS e, ? AS f", *values) == [values]


def test_a_numbered_parameter_can_be_used_twice_and_out_of_order(connection: dbapi.Connection) -> None:
    query = "SELECT seq FROM console WHERE message = $2 OR seq IN ($1, $1 + 1) ORDER BY seq"
    assert rows(connection, query, 3, "Watered") == [(0,), (3,), (4,)]


def test_a_mark_in_a_string_or_a_comment_is_no_parameter(connection: dbapi.Connection) -> None:
    assert rows(connection, "SELECT seq /* ? */ FROM console WHERE message = '$1 or ?' AND seq > ?", 0) == [(3,)]


def test_a_statement_runs_again_with_other_values(connection: dbapi.Connection) -> None:
    query = "SELECT message FROM console WHERE seq = $1"
    with connection.cursor() as cursor:
        assert cursor.adbc_prepare(query).types == [pa.int64()]
        answers = [cursor.execute(query, (seq,)).fetchall() for seq in (4, 0, 9, 1)]
    assert answers == [[(MESSAGES[4],)], [(MESSAGES[0],)], [], [(MESSAGES[1],)]]


@pytest.mark.parametrize("marks", ["$1, $2", "?, ?"])
@pytest.mark.parametrize("values", [(), (1,), (1, 2, 3)])
def test_a_wrong_count_of_parameters_is_refused(connection: dbapi.Connection, marks: str, values: tuple[int]) -> None:
    with pytest.raises(dbapi.ProgrammingError, match="INVALID_ARGUMENT.*parameter"):
        table(connection, f"SELECT seq FROM console WHERE seq IN ({marks})", *values)


def test_several_rows_of_parameters_are_refused(connection: dbapi.Connection) -> None:
    with connection.cursor() as cursor, pytest.raises(dbapi.ProgrammingError, match="one row"):
        cursor.execute("SELECT seq FROM console WHERE seq = $1", pa.record_batch({"seq": [1, 2]}))


def test_the_server_names_itself(server: Server, connection: dbapi.Connection) -> None:
    info, version = connection.adbc_get_info(), server.run(BINARY, "--version").stdout.decode().split()[1]
    assert (info["vendor_name"], info["vendor_version"]) == ("Playhead", version)


def test_the_objects_are_the_tables_with_their_columns(connection: dbapi.Connection) -> None:
    (catalog,) = connection.adbc_get_objects().read_all().to_pylist()
    (schema,) = catalog["catalog_db_schemas"]

    tables = schema["db_schema_tables"]
    assert {(it["table_name"], it["table_type"]) for it in tables} == {(name, "TABLE") for name in TABLES}
    assert connection.adbc_get_table_types() == ["TABLE"]
    for it in tables:
        full_name = f"{catalog['catalog_name']}.{schema['db_schema_name']}.{it['table_name']}"
        columns = [column["column_name"] for column in it["table_columns"]]
        assert columns == table(connection, f"SELECT * FROM {full_name}").column_names


def test_the_objects_can_be_filtered(connection: dbapi.Connection) -> None:
    (catalog,) = connection.adbc_get_objects(depth="tables", table_name_filter="re%").read_all().to_pylist()
    names = [it["table_name"] for it in catalog["catalog_db_schemas"][0]["db_schema_tables"]]
    assert sorted(names) == ["recordings", "redactions"]


@pytest.mark.parametrize("name", sorted(TABLES))
def test_a_table_is_described_as_it_is_read(connection: dbapi.Connection, name: str) -> None:
    read = table(connection, f"SELECT * FROM {name}").schema
    with connection.cursor() as cursor:
        assert cursor.adbc_execute_schema(f"SELECT * FROM {name}") == read
    assert connection.adbc_get_table_schema(name) == read


def test_an_unknown_table_has_no_schema(connection: dbapi.Connection) -> None:
    with pytest.raises(dbapi.Error, match="NOT_FOUND"):
        connection.adbc_get_table_schema("gardens")


def test_a_query_is_described_without_being_run(connection: dbapi.Connection) -> None:
    query = "SELECT 1 / (seq - seq) AS ratio, data->'args' AS arguments FROM console"
    with connection.cursor() as cursor:
        assert cursor.adbc_execute_schema(query) == pa.schema({"ratio": pa.int64(), "arguments": pa.string()})
    with pytest.raises(dbapi.Error, match="(?i)divide by zero"):
        table(connection, query)


def test_an_empty_answer_has_its_columns(connection: dbapi.Connection) -> None:
    answer = table(connection, "SELECT * FROM events WHERE seq < 0")
    assert (answer.num_rows, answer.schema) == (0, EVENTS)


@pytest.mark.parametrize(
    ("query", "naming"),
    [
        ("SELECT seq\nFROM console\nWHERE seq = = 1", "line 3, column 13"),
        ("SELECT seq,\n       mesage\nFROM console", "line 2, column 8"),
        ("SELECT seq\nFROM gardens", "line 2, column 6"),
    ],
)
def test_an_error_names_its_position(connection: dbapi.Connection, query: str, naming: str) -> None:
    with pytest.raises(dbapi.ProgrammingError, match=f"INVALID_ARGUMENT.*{naming}"):
        table(connection, query)
