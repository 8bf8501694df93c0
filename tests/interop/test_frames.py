"""Other Avro, Kafka, AES and zstd libraries read the log, and find in it only what they should."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidTag

import samples
from back_ends import Cluster, Embedded
from samples import KIB, MIB, SECRET, Json
from sealed_frames import WrappedKey, decode_frame, open_frame, open_recording
from server import new_cluster_settings, serve

TOPICS = ("raw", "clean")


@dataclass(frozen=True)
class Journey:
    """What one recording left behind on its way through the pipeline."""

    data: Path
    project_id: str
    sent: Json
    served: Json
    messages: dict[str, list[bytes]]
    # Copied while the recording was pending.
    raw_key: WrappedKey
    remaining_keys: list[WrappedKey]

    def frames(self, topic: str) -> list[Json]:
        return [decode_frame(message) for message in self.messages[topic]]

    def data_key(self, topic: str) -> bytes:
        (wrapped,) = {key for key in [self.raw_key, *self.remaining_keys] if key.topic == topic}
        return wrapped.unwrap(self.data / "master-keys.json")

    def opened(self, topic: str) -> Json:
        return open_recording(topic, self.frames(topic), self.data_key(topic))


def wrapped_keys(back_ends: Embedded | Cluster) -> list[WrappedKey]:
    rows = back_ends.catalog_rows("SELECT id, topic, master_key_id, wrapped_key FROM attempts")
    return [WrappedKey(*row) for row in rows]


def travel(folder: Path, back_ends: Embedded | Cluster, settings: dict[str, str]) -> Journey:
    sent = samples.recording([*samples.every_channel(3), samples.sign_in(), samples.snapshot(2 * MIB)])
    # Without a sanitizer the raw key stays, so the tests can show that it opened something.
    with serve(folder, {**settings, "PLAYHEAD_ROLE": "ingest,review"}) as server:
        project_id = server.create_project()
        server.upload(project_id, sent)
        (raw_key,) = wrapped_keys(back_ends)
        messages = {"raw": back_ends.frames("raw")}
    with serve(folder, settings) as server:
        server.wait_until_indexed(sent["id"])
        served = server.call("recordings.export", recordingId=sent["id"])
        messages["clean"] = back_ends.frames("clean")
        return Journey(server.data, project_id, sent, served, messages, raw_key, wrapped_keys(back_ends))


@pytest.fixture(scope="module")
def embedded(tmp_path_factory: pytest.TempPathFactory) -> Journey:
    folder = tmp_path_factory.mktemp("embedded")
    return travel(folder, Embedded(folder / "data"), {})


@pytest.fixture(scope="module")
def cluster() -> Cluster:
    return Cluster(new_cluster_settings())


@pytest.fixture(scope="module")
def kafka(tmp_path_factory: pytest.TempPathFactory, cluster: Cluster) -> Journey:
    return travel(tmp_path_factory.mktemp("kafka"), cluster, cluster.settings)


@pytest.fixture(params=["embedded", "kafka"])
def journey(request: pytest.FixtureRequest) -> Journey:
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("topic", TOPICS)
def test_frames_decode_with_the_published_schema(journey: Journey, topic: str) -> None:
    frames = journey.frames(topic)

    assert [(frame["index"], frame["count"]) for frame in frames] == [(at, len(frames)) for at in range(len(frames))]
    assert {(frame["project_id"], frame["recording_id"]) for frame in frames} == {
        (journey.project_id, journey.sent["id"])
    }


@pytest.mark.parametrize("topic", TOPICS)
def test_a_large_recording_is_cut_into_frames_of_at_most_512_kib(journey: Journey, topic: str) -> None:
    sizes = [len(message) for message in journey.messages[topic]]
    assert max(sizes) <= 512 * KIB < sum(sizes)


def test_the_raw_frames_hold_the_upload(journey: Journey) -> None:
    opened = journey.opened("raw")

    assert opened["events"] == journey.sent["events"]
    assert opened["report"] is None


def test_the_clean_frames_hold_what_the_server_serves(journey: Journey) -> None:
    opened, served = journey.opened("clean"), journey.served["recording"]

    assert opened["events"] == served["events"]
    assert opened["environment"] == served["environment"]
    assert opened["report"] == journey.served["redactions"]
    for name in ("startedAt", "durationMs", "mode", "url", "privacy", "coverage"):
        assert opened["outline"][name] == served[name]


def test_the_clean_frames_differ_from_the_upload_only_where_the_secret_was(journey: Journey) -> None:
    opened = journey.opened("clean")

    pairs = zip(journey.sent["events"], opened["events"], strict=True)
    assert [sent["data"] for sent, clean in pairs if sent != clean] == [samples.sign_in()[1]]
    assert SECRET.encode() not in samples.compact(opened)


def test_only_the_clean_key_remains(journey: Journey) -> None:
    remaining = [(key.topic, key.id) for key in journey.remaining_keys]

    assert remaining == [("clean", journey.frames("clean")[0]["attempt_id"])]
    with pytest.raises(InvalidTag):
        open_frame("raw", journey.frames("raw")[0], journey.data_key("clean"))


def test_no_file_of_the_data_folder_keeps_the_raw_key_or_the_secret(embedded: Journey) -> None:
    stored = b"".join(file.read_bytes() for file in embedded.data.rglob("*") if file.is_file())
    sought = {
        "the clean key, wrapped": embedded.remaining_keys[0].hex.encode(),
        "the raw key, wrapped": embedded.raw_key.hex.encode(),
        "the raw key": embedded.data_key("raw"),
        "the secret": SECRET.encode(),
    }

    assert [name for name, content in sought.items() if content in stored] == ["the clean key, wrapped"]


def test_the_raw_frames_show_neither_text_nor_its_compressed_form(journey: Journey) -> None:
    # Compression alone would hide most text from a search, so pieces of the compressed bytes are sought too.
    compressed = b"".join(open_frame("raw", frame, journey.data_key("raw")) for frame in journey.frames("raw"))
    pieces = [compressed[start : start + 16] for start in range(0, len(compressed) - 16, 16 * KIB)]
    log = b"".join(journey.messages["raw"])

    assert [piece for piece in [SECRET.encode(), samples.PAGE.encode(), *pieces] if piece in log] == []


@pytest.mark.parametrize("topic", TOPICS)
def test_kafka_messages_are_keyed_by_recording(kafka: Journey, cluster: Cluster, topic: str) -> None:
    assert {message.key() for message in cluster.messages(topic)} == {kafka.sent["id"].encode()}


@pytest.mark.usefixtures("kafka")
@pytest.mark.parametrize("topic", TOPICS)
def test_kafka_topics_expire_nothing(cluster: Cluster, topic: str) -> None:
    settings = cluster.topic_settings(topic)
    assert (settings["retention.ms"], settings["retention.bytes"], settings["cleanup.policy"]) == ("-1", "-1", "delete")
