"""Other Avro, AES, gzip and zstd libraries open the frames of the segments topic."""

import gzip
from dataclasses import dataclass

import pytest
from cryptography.exceptions import InvalidTag

import samples
from back_ends import Cluster, Embedded
from samples import KIB, MIB, SECRET, Json, compact
from sealed_frames import WrappedKey, decode_segment_frame, open_segment
from segments import Page, segment
from server import new_cluster_settings, serve


@dataclass(frozen=True)
class Trace:
    """What one session left in the topic: a segment with gzip, a large plain one, and a flush."""

    thread_id: str
    sent: list[bytes]
    messages: list[bytes]
    key_id: str
    key: bytes

    def frames(self) -> list[Json]:
        return [decode_segment_frame(message) for message in self.messages]

    def parts(self, index: int) -> list[Json]:
        return [frame for frame in self.frames() if not frame["flush"] and frame["index"] == index]


@pytest.fixture(scope="module", params=["embedded", "kafka"])
def trace(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Trace:
    folder = tmp_path_factory.mktemp(request.param)
    settings = new_cluster_settings() if request.param == "kafka" else {}
    back_ends = Cluster(settings) if settings else Embedded(folder / "data")
    sent = [
        compact(segment("morning", "left", 0, [samples.sign_in()])),
        compact(segment("morning", "left", 1, [samples.snapshot(2 * MIB)], final=True)),
    ]
    # With no assembler, nothing is trimmed from the topic.
    with serve(folder, {**settings, "PLAYHEAD_ROLE": "ingest,review"}) as server:
        project_id = server.create_project()
        page = Page.of(server, project_id)
        page.send(gzip.compress(sent[0]))
        page.send(sent[1])
        thread_id = server.call("sessions.get", projectId=project_id, sessionId="morning")["session"]["threadId"]
        (row,) = back_ends.catalog_rows("SELECT id, 'raw', master_key_id, wrapped_key FROM session_keys")
        key = WrappedKey(*row).unwrap(server.data / "master-keys.json")
        return Trace(thread_id, sent, back_ends.frames("segments"), row[0], key)


def test_frames_decode_with_the_published_schema(trace: Trace) -> None:
    *parts, flush = trace.frames()

    assert {(it["thread_id"], it["key_id"], it["flush"]) for it in parts} == {(trace.thread_id, trace.key_id, 0)}
    assert {(it["index"], it["is_final"], it["plain_bytes"]) for it in parts} == {
        (0, False, len(trace.sent[0])),
        (1, True, len(trace.sent[1])),
    }
    assert (flush["thread_id"], flush["flush"], flush["sealed"]) == (trace.thread_id, 1, b"")


def test_a_large_segment_is_cut_into_frames_of_at_most_512_kib(trace: Trace) -> None:
    parts, sizes = trace.parts(1), [len(message) for message in trace.messages]

    assert [(it["part"], it["parts"]) for it in parts] == [(at, len(parts)) for at in range(len(parts))]
    assert max(sizes) <= 512 * KIB < sum(sizes)


def test_the_key_of_the_session_opens_what_was_sent(trace: Trace) -> None:
    assert [open_segment(trace.parts(index), trace.key) for index in (0, 1)] == trace.sent


def test_a_segment_does_not_open_under_another_index(trace: Trace) -> None:
    with pytest.raises(InvalidTag):
        open_segment([part | {"index": 7} for part in trace.parts(0)], trace.key)


def test_the_frames_show_neither_content_nor_the_ids_that_the_client_chose(trace: Trace) -> None:
    compressed = gzip.compress(trace.sent[0])[20:36]
    sought = [SECRET.encode(), samples.PAGE.encode(), b"morning", compressed]

    assert [piece for piece in sought if any(piece in message for message in trace.messages)] == []
