"""Uploads of one size, without end."""

import json
import uuid
from dataclasses import dataclass
from random import Random

from playhead_bench.harness.client import Client
from playhead_bench.harness.uploads import Upload, prepare_upload

from . import generated

PAGE = "https://sized.test/"


@dataclass(frozen=True)
class Contents:
    """Recordings without their ids, which are put in as each is sent."""

    texts: list[bytes]

    @classmethod
    def generate(cls, count: int, size: int, random: Random) -> "Contents":
        sessions = generated.recordings(random)
        recordings = ({**generated.overlaid(sessions, size), "url": PAGE} for _ in range(count))
        return cls([json.dumps(it, separators=(",", ":")).encode() for it in recordings])

    @property
    def mean_bytes(self) -> float:
        return sum(map(len, self.texts)) / len(self.texts)

    def upload(self, client: Client, project_id: str, number: int) -> Upload:
        recording_id, text = str(uuid.uuid4()), self.texts[number % len(self.texts)]
        return prepare_upload(
            client, project_id, recording_id, PAGE, b'{"id":"%s",%s' % (recording_id.encode(), text[1:])
        )
