"""Reads the log, the catalog and the bucket directly, with clients other than the server's."""

import sqlite3
import syslog
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource, NewTopic, ResourceType
from minio import Minio

from server import DEADLINE_SECONDS, eventually


@dataclass(frozen=True)
class Embedded:
    data: Path

    def frames(self, topic: str) -> list[bytes]:
        rows = self._select("log.sqlite", "SELECT bytes FROM frames WHERE topic = ? ORDER BY position", topic)
        return [frame for (frame,) in rows]

    def catalog_rows(self, query: str) -> list[Any]:
        return self._select("catalog.sqlite", query)

    def _select(self, file: str, query: str, *parameters: str) -> list[Any]:
        with closing(sqlite3.connect(f"{(self.data / file).as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(query, parameters).fetchall()


@dataclass(frozen=True)
class Cluster:
    settings: dict[str, str]

    def frames(self, topic: str) -> list[bytes]:
        return [message.value() for message in self.messages(topic)]

    def catalog_rows(self, query: str) -> list[Any]:
        with psycopg.connect(self.settings["PLAYHEAD_CATALOG_URL"]) as database:
            return database.execute(query).fetchall()

    def messages(self, topic: str) -> list[Any]:
        name = self._topic_name(topic)
        options = {"group.id": f"{name}.interop", "enable.auto.commit": False, "enable.partition.eof": True}
        with closing(Consumer({**self._brokers(), **options})) as consumer:
            unread = set(consumer.list_topics(name, DEADLINE_SECONDS).topics[name].partitions)
            consumer.assign([TopicPartition(name, partition, OFFSET_BEGINNING) for partition in unread])
            messages, deadline = [], time.monotonic() + DEADLINE_SECONDS
            while unread:
                message = consumer.poll(max(deadline - time.monotonic(), 0))
                assert message is not None, f"{name} was not read to its end in time"
                if (error := message.error()) is None:
                    messages.append(message)
                else:
                    assert error.name() == "_PARTITION_EOF", error
                    unread.discard(message.partition())
            return messages

    def create_topic(self, topic: str, settings: dict[str, str]) -> None:
        admin = AdminClient(self._brokers())
        (answer,) = admin.create_topics([NewTopic(self._topic_name(topic), 1, config=settings)]).values()
        answer.result(DEADLINE_SECONDS)
        eventually("the new topic", lambda: topic in self.replicas())

    def replicas(self) -> dict[str, int]:
        """Of each topic that exists."""
        prefix, topics = self._topic_name(""), AdminClient(self._brokers()).list_topics(timeout=DEADLINE_SECONDS).topics
        own = {name.removeprefix(prefix): topic for name, topic in topics.items() if name.startswith(prefix)}
        return {name: len(topic.partitions[0].replicas) for name, topic in own.items()}

    def topic_settings(self, topic: str) -> dict[str, str]:
        admin = AdminClient(self._brokers())
        (answer,) = admin.describe_configs([ConfigResource(ResourceType.TOPIC, self._topic_name(topic))]).values()
        return {name: entry.value for name, entry in answer.result(DEADLINE_SECONDS).items()}

    def leader(self, topic: str, partition: int) -> int:
        name = self._topic_name(topic)
        return (
            AdminClient(self._brokers()).list_topics(name, DEADLINE_SECONDS).topics[name].partitions[partition].leader
        )

    def set_on_topic(self, topic: str, setting: str, value: str) -> None:
        entry = ConfigEntry(setting, value, incremental_operation=AlterConfigOpType.SET)
        resource = ConfigResource(ResourceType.TOPIC, self._topic_name(topic), incremental_configs=[entry])
        admin = AdminClient(self._brokers())
        admin.incremental_alter_configs([resource])[resource].result(DEADLINE_SECONDS)

    @property
    def bucket(self) -> str:
        return self.settings["PLAYHEAD_STORE_URL"].removeprefix("s3://")

    def s3(self) -> Minio:
        return Minio(
            endpoint=self.settings["PLAYHEAD_S3_ENDPOINT"].removeprefix("http://"),
            access_key=self.settings["PLAYHEAD_S3_ACCESS_KEY_ID"],
            secret_key=self.settings["PLAYHEAD_S3_SECRET_ACCESS_KEY"],
            region=self.settings["PLAYHEAD_S3_REGION"],
            secure=False,
        )

    def objects(self) -> Iterator[tuple[str, bytes]]:
        s3 = self.s3()
        for listed in s3.list_objects(bucket_name=self.bucket, recursive=True):
            with s3.get_object(bucket_name=self.bucket, object_name=listed.object_name) as response:
                yield listed.object_name, response.read()

    def _brokers(self) -> dict[str, Any]:
        return {"bootstrap.servers": self.settings["PLAYHEAD_KAFKA_BROKERS"], "log_level": syslog.LOG_WARNING}

    def _topic_name(self, topic: str) -> str:
        return f"{self.settings['PLAYHEAD_KAFKA_TOPIC_PREFIX']}.{topic}"
