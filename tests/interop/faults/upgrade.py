"""A rolling upgrade. A debug build plays the next version, which writes another schema and reads both."""

import functools
import json
import time
from contextlib import closing
from random import Random

from confluent_kafka import Consumer, TopicPartition
from fastavro.schema import fingerprint, to_parsing_canonical_form

from sealed_frames import SINGLE_OBJECT_MARKER
from server import DEADLINE_SECONDS, REPOSITORY, eventually

from .deployment import PARTITIONS, Deployment, Node, at_once


def upgrade_and_roll_back(deployment: Deployment, random: Random) -> None:
    change, order = (
        random.choice(["next:frame", "next:payload", "next:segment"]),
        random.sample(deployment.nodes, len(deployment.nodes)),
    )
    deployment.note(f"  to {change}: {[node.name for node in order]}")
    for node in order:
        node.replace(PLAYHEAD_FAIL_POINT=change)
        time.sleep(random.uniform(0, 0.5))
    deployment.note("  and back")
    # A reader goes back only once it has read all that the next version wrote.
    at_once(Node.replace, deployment.of("ingest"))
    if change == "next:segment":
        _await_consumption(deployment, "segments", "assembler")
    _await_consumption(deployment, "raw", "sanitizer")
    at_once(Node.replace, deployment.of("sanitizer"))
    _await_consumption(deployment, "clean", "indexer")
    at_once(Node.replace, [node for node in deployment.nodes if node.role not in ("ingest", "sanitizer")])


def as_current_version(schema_file: str, message: bytes) -> bytes:
    """The next version differs only in its schema's fingerprint, of which each byte is inverted."""
    current, following = _headers(schema_file)
    return current + message[len(following) :] if message.startswith(following) else message


@functools.cache
def _headers(schema_file: str) -> tuple[bytes, bytes]:
    schema = json.loads((REPOSITORY / "proto/avro" / schema_file).read_text())
    current = bytes.fromhex(fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO"))
    return SINGLE_OBJECT_MARKER + current, SINGLE_OBJECT_MARKER + bytes(byte ^ 0xFF for byte in current)


def _await_consumption(deployment: Deployment, topic: str, group: str) -> None:
    """Of what the topic holds now, since the uploads go on."""
    settings = deployment.back_ends.settings
    prefix = settings["PLAYHEAD_KAFKA_TOPIC_PREFIX"]
    partitions = [TopicPartition(f"{prefix}.{topic}", number) for number in range(PARTITIONS)]
    options = {"bootstrap.servers": settings["PLAYHEAD_KAFKA_BROKERS"], "group.id": f"{prefix}.{group}"}
    with closing(Consumer(options | {"enable.auto.commit": False})) as observer:
        ends = [observer.get_watermark_offsets(partition, DEADLINE_SECONDS)[1] for partition in partitions]

        def is_consumed() -> bool:
            return all(
                max(it.offset, 0) >= ends[it.partition] for it in observer.committed(partitions, DEADLINE_SECONDS)
            )

        eventually(f"the {group}s to read the {topic} topic", is_consumed)
