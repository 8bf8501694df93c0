"""Arrow's C++ reader finds in the lake what the server's SQL finds."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import samples
from samples import Json
from server import Server

EVENT_COLUMNS = ["project_id", "recording_id", "seq", "at_ms", "ts", "type", "data"]


@pytest.fixture(scope="module")
def uploads(server: Server) -> list[tuple[str, Json]]:
    """Projects' ids, each with one of its recordings."""
    first, second = server.create_project(), server.create_project()
    uploads = [
        (first, samples.recording(samples.every_channel(300))),
        (first, samples.recording([samples.console("No replay in this one")])),
        (second, samples.recording([samples.snapshot(300 * samples.KIB), *samples.every_channel(2)])),
    ]
    for project_id, recording in uploads:
        server.upload(project_id, recording)
    for _, recording in uploads:
        server.wait_until_indexed(recording["id"])
    return uploads


@pytest.fixture(scope="module")
def files(server: Server, uploads: list[tuple[str, Json]]) -> list[Path]:
    found = sorted((server.data / "lake").rglob("*.parquet"))
    assert found
    return found


def in_order(rows: list[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: (row["recording_id"], row["seq"]))


def rows_of(files: list[Path]) -> list[Json]:
    return in_order([row for file in files for row in pq.ParquetFile(file).read(EVENT_COLUMNS).to_pylist()])


def test_the_files_hold_the_rows_of_the_events_table(server: Server, files: list[Path]) -> None:
    answered = server.command("sql", "SELECT * FROM events ORDER BY recording_id, seq")
    assert rows_of(files) == [{**row, "ts": datetime.fromisoformat(row["ts"])} for row in answered]


def test_the_files_hold_the_uploaded_events(uploads: list[tuple[str, Json]], files: list[Path]) -> None:
    expected = [
        {
            "project_id": project_id,
            "recording_id": recording["id"],
            "seq": event["seq"],
            "at_ms": event["atMs"],
            "ts": samples.started_at() + timedelta(milliseconds=event["atMs"]),
            "type": event["type"],
            "data": event["data"],
        }
        for project_id, recording in uploads
        for event in recording["events"]
    ]
    assert [{**row, "data": json.loads(row["data"])} for row in rows_of(files)] == in_order(expected)


def test_only_the_files_without_replay_have_further_columns(files: list[Path]) -> None:
    tables = [pq.ParquetFile(file).read() for file in files]

    kinds = {
        (kind, table.column_names != EVENT_COLUMNS) for table in tables for kind in table["type"].unique().to_pylist()
    }

    assert kinds == {("replay", False), *((kind, True) for kind in ("activity", "console", "network", "performance"))}


@pytest.mark.parametrize("channel", ["activity", "console", "network", "performance"])
def test_the_files_hold_the_columns_of_a_typed_table(server: Server, files: list[Path], channel: str) -> None:
    answered = server.command("sql", f"SELECT * EXCLUDE (ts) FROM {channel} ORDER BY recording_id, seq")

    stored = [row for file in files for row in pq.ParquetFile(file).read().to_pylist() if row["type"] == channel]

    assert in_order([{name: row[name] for name in answered[0]} for row in stored]) == answered


def test_each_file_is_sorted_and_lies_in_the_folder_of_its_project(server: Server, files: list[Path]) -> None:
    for file in files:
        rows = pq.ParquetFile(file).read().to_pylist()
        assert rows == in_order(rows)
        assert {row["project_id"] for row in rows} == {file.relative_to(server.data / "lake").parts[0]}


def test_each_file_has_a_schema_version_utc_times_and_zstd(files: list[Path]) -> None:
    for file in files:
        parquet = pq.ParquetFile(file)
        first_group = parquet.metadata.row_group(0)
        assert parquet.metadata.metadata[b"playhead.schema_version"] == b"4"
        assert parquet.schema_arrow.field("ts").type == pa.timestamp("us", "UTC")
        assert {first_group.column(at).compression for at in range(first_group.num_columns)} == {"ZSTD"}
