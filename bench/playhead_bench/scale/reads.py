"""The kinds of read, as Playhead and DuckDB are asked for them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from random import Random
from typing import Any

from playhead_bench.harness import duckdb_peer
from playhead_bench.harness.client import Client
from playhead_bench.harness.duckdb_peer import Database
from playhead_bench.harness.windows import WINDOW_MS, random_window, read_window

from .sessions import Outline, start_of

# The seconds that a read took, and its rows.
Answer = tuple[float, list[Any]]

REQUESTS_BY_STATUS = """
SELECT status, count(*) AS requests, max(duration_ms) AS slowest_ms
FROM network WHERE recording_id = $1 GROUP BY status ORDER BY status
"""
# DuckDB has only the events, where a request's last phase holds the same facts.
REQUESTS_BY_STATUS_FROM_EVENTS = """
SELECT (data->>'status')::BIGINT AS status, count(*), max((data->>'durationMs')::DOUBLE)
FROM events WHERE recording_id = $1 AND type = 'network' AND (data->>'phase') = 'finished'
GROUP BY status ORDER BY status
"""
PAYLOADS_BY_CHANNEL = """
SELECT type, count(*) AS events, sum(length(data)) AS characters, max(data) AS greatest
FROM events WHERE recording_id = $1 GROUP BY type ORDER BY type
"""
REQUESTS_IN_RANGE = """
SELECT status, count(*) AS requests FROM network
WHERE ts >= TIMESTAMP '{start}' AND ts < TIMESTAMP '{end}' GROUP BY status
"""
SLOWEST_ENDPOINTS = """
SELECT method, host, url_template, count(*) AS requests, percentile_cont(duration_ms, 0.95) AS p95_ms
FROM network WHERE duration_ms IS NOT NULL
GROUP BY method, host, url_template ORDER BY p95_ms DESC, url_template LIMIT 20
"""


@dataclass(frozen=True)
class Read:
    subject: str
    by_playhead: Callable[[Client], Answer]
    by_duckdb: Callable[[Database], Answer] | None = None


@dataclass(frozen=True)
class Kind:
    name: str
    # Makes the read for the recording at a place in the order of upload.
    read: Callable[[int, Outline, Random], Read]
    has_target: bool = False
    most_reads: int | None = None


def _window(_place: int, recording: Outline, random: Random) -> Read:
    window = random_window(recording.id, recording.duration_ms, random)
    return Read(str(window), partial(read_window, window=window), partial(duckdb_peer.read_window, window=window))


def _of_one_recording(ours: str, theirs: str, _place: int, recording: Outline, _random: Random) -> Read:
    parameters = [recording.id]
    return Read(recording.id, partial(_ask_playhead, ours, parameters), partial(_ask_duckdb, theirs, parameters))


def _ten_minutes(place: int, _recording: Outline, _random: Random) -> Read:
    start, end = (start_of(place) + timedelta(minutes=minutes) for minutes in (-5, 5))
    query = REQUESTS_IN_RANGE.format(start=start.isoformat(), end=end.isoformat())
    return Read(f"from {start}", partial(_ask_playhead, query, []))


def _whole_store(ask: Callable[[Client], Answer], _place: int, _recording: Outline, _random: Random) -> Read:
    return Read("the whole store", ask)


def _ask_playhead(query: str, parameters: list[str], client: Client) -> Answer:
    return client.timed_query(query, parameters=parameters)


def search_for_errors(client: Client) -> Answer:
    seconds, page = client.timed_call("recordings.search", signals=["error"])
    return seconds, page["items"]


def _ask_duckdb(query: str, parameters: list[str], database: Database) -> Answer:
    return duckdb_peer.timed_query(database, query, parameters)


KINDS = [
    Kind(f"a {WINDOW_MS // 1000}-second window", _window, has_target=True),
    Kind(
        "one recording's requests by status",
        partial(_of_one_recording, REQUESTS_BY_STATUS, REQUESTS_BY_STATUS_FROM_EVENTS),
        has_target=True,
    ),
    Kind(
        "one recording's payloads by channel",
        partial(_of_one_recording, PAYLOADS_BY_CHANNEL, PAYLOADS_BY_CHANNEL),
        has_target=True,
    ),
    Kind("ten minutes' requests by status", _ten_minutes, most_reads=100),
    Kind(
        "slowest endpoints, a full scan",
        partial(_whole_store, partial(_ask_playhead, SLOWEST_ENDPOINTS, [])),
        most_reads=10,
    ),
    Kind("first page of a search for errors", partial(_whole_store, search_for_errors), most_reads=100),
]
