"""Chooses the server's back ends for a run, and measures the log."""

import os
import shlex
import sqlite3
import syslog
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition
from confluent_kafka.admin import AdminClient

from playhead_bench import REPOSITORY, BenchmarkError

from .programs import run_program

BROKERS, PREFIX, CATALOG = "PLAYHEAD_KAFKA_BROKERS", "PLAYHEAD_KAFKA_TOPIC_PREFIX", "PLAYHEAD_CATALOG_URL"
PASSED_ON = (BROKERS, PREFIX, CATALOG, "PLAYHEAD_KAFKA_PARTITIONS", "PLAYHEAD_MEMORY_MB")
KAFKA_TIMEOUT_SECONDS = 30

Settings = dict[str, str]


@contextmanager
def fresh(use_dev_services: bool) -> Iterator[Settings]:
    """Gives the server's variables. Kafka topics are the run's own, and are deleted once it has succeeded."""
    settings = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    if use_dev_services:
        settings |= _from_dev_services()
    if BROKERS in settings:
        settings[PREFIX] = f"{settings.get(PREFIX, 'playhead')}-bench-{uuid.uuid4().hex[:12]}"
    yield settings
    if BROKERS in settings:
        admin = AdminClient({"bootstrap.servers": settings[BROKERS], "log_level": syslog.LOG_WARNING})
        topics = admin.list_topics(timeout=KAFKA_TIMEOUT_SECONDS).topics
        for deletion in admin.delete_topics([it for it in topics if it.startswith(f"{settings[PREFIX]}.")]).values():
            deletion.result(KAFKA_TIMEOUT_SECONDS)


def describe(settings: Settings) -> str:
    log = "Kafka" if BROKERS in settings else "the embedded log"
    store = "S3" if "PLAYHEAD_STORE_URL" in settings else "a folder"
    return f"{log}, {'PostgreSQL' if CATALOG in settings else 'SQLite'} and {store}"


def log_bytes(settings: Settings, data: Path) -> int:
    """The frames of both topics, without what the back end adds to them."""
    if BROKERS in settings:
        return sum(_topic_bytes(settings[BROKERS], topic) for topic in _topics(settings))
    with closing(sqlite3.connect(f"{(data / 'log.sqlite').as_uri()}?mode=ro", uri=True)) as log:
        return int(log.execute("SELECT total(length(bytes)) FROM frames").fetchone()[0])


def _from_dev_services() -> Settings:
    printed = run_program(REPOSITORY / "deploy/dev-services", "env").decode()
    return dict(word.split("=", 1) for word in shlex.split(printed) if word != "export")


def _topics(settings: Settings) -> list[str]:
    return [f"{settings[PREFIX]}.{topic}" for topic in ("raw", "clean")]


def _topic_bytes(brokers: str, topic: str) -> int:
    options = {"group.id": f"{topic}.size", "enable.auto.commit": False, "enable.partition.eof": True}
    with closing(Consumer({"bootstrap.servers": brokers, **options})) as consumer:
        partitions = consumer.list_topics(topic, KAFKA_TIMEOUT_SECONDS).topics[topic].partitions
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in partitions])
        size, unfinished = 0, len(partitions)
        while unfinished:
            message = consumer.poll(KAFKA_TIMEOUT_SECONDS)
            if message is None:
                raise BenchmarkError(f"Kafka stopped sending {topic}")
            if (error := message.error()) is None:
                size += len(message.value() or b"")
            elif error.name() == "_PARTITION_EOF":
                unfinished -= 1
            else:
                raise BenchmarkError(f"reading {topic}: {error}")
        return size
