"""The recordings to load and the windows to read, which are the same for every run and every system."""

import gzip
import json
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Self

from playhead_bench import MEGABYTE, BenchmarkError, Json
from playhead_bench.harness.windows import Window, random_window
from playhead_bench.synthetic.vocabulary import Vocabulary

from .variation import Template

WARM_UP_WINDOWS = 30
LONE_UPLOADS = 20
# What is uploaded beside the reads, as a part of the bulk.
BACKGROUND_SHARE = 0.4


@dataclass(frozen=True)
class Recording:
    id: str
    url: str
    duration_ms: int
    event_count: int
    file: Path


@dataclass(frozen=True)
class Workload:
    bulk: list[Recording]
    background: list[Recording]
    lone: list[Recording]
    warm_up: Recording
    window_count: int

    @property
    def megabytes(self) -> float:
        return sum(recording.file.stat().st_size for recording in self.bulk) / MEGABYTE

    @property
    def description(self) -> str:
        events = sum(recording.event_count for recording in self.bulk)
        return f"{len(self.bulk):,} recordings, {self.megabytes:,.0f} MB, {events:,} events"

    @property
    def windows(self) -> list[Window]:
        return self.other_windows(self.window_count, seed=1)

    @property
    def warm_up_windows(self) -> list[Window]:
        return self.other_windows(WARM_UP_WINDOWS, seed=2)

    def other_windows(self, count: int, seed: int) -> list[Window]:
        random = Random(seed)
        return [random_window(it.id, it.duration_ms, random) for it in random.choices(self.bulk, k=count)]

    def tenth(self) -> Self:
        # A sample, since every tenth recording could be of a few sources only.
        return replace(self, bulk=Random(0).sample(self.bulk, max(len(self.bulk) // 10, 1)))


def prepare(source: Path, megabytes: int, window_count: int, seed: int, folder: Path) -> Workload:
    """Writes each recording to `folder` as compact JSON."""
    folder.mkdir()
    random = Random(seed)
    recordings = _recordings(source, random, folder)
    bulk = _up_to(megabytes, recordings)
    background, lone = _up_to(megabytes * BACKGROUND_SHARE, recordings), list(islice(recordings, LONE_UPLOADS))
    one_event = {"seq": 0, "atMs": 0, "type": "console", "data": {"level": "log", "args": ["warm-up"]}}
    warm_up = _write_as_it_is({**_read(source_files(source)[0]), "events": [one_event]}, random, folder)
    return Workload(bulk, background, lone, warm_up, window_count)


def source_files(source: Path) -> list[Path]:
    files = sorted(file for file in source.iterdir() if file.name.endswith((".json", ".json.gz")))
    if not files:
        raise BenchmarkError(f"{source} has no .json or .json.gz file")
    return files


def _up_to(megabytes: float, recordings: Iterator[Recording]) -> list[Recording]:
    taken, size = [], 0
    while size < megabytes * MEGABYTE:
        taken.append(next(recordings))
        size += taken[-1].file.stat().st_size
    return taken


def _recordings(source: Path, random: Random, folder: Path) -> Iterator[Recording]:
    """The source's own recordings, and then other visits of each without end."""
    for file in source_files(source):
        yield _write_as_it_is(_read(file), random, folder)
    vocabulary = Vocabulary(random)
    for url, event_count, template in cycle(map(_template, source_files(source))):
        recording_id = _new_id(random)
        text, duration_ms = template.fill(recording_id, random, vocabulary)
        yield Recording(recording_id, url, duration_ms, event_count, _write(recording_id, text, folder))


def _template(file: Path) -> tuple[str, int, Template]:
    content = _read(file)
    return content["url"], len(content["events"]), Template(content)


def _read(file: Path) -> Json:
    try:
        content = json.loads(gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes())
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise BenchmarkError(f"{file}: {error}") from None
    if not isinstance(content, dict) or not content.keys() >= {"schemaVersion", "url", "durationMs", "events"}:
        raise BenchmarkError(f"{file} is not a Recording v1")
    # A recording may name a video only once that is uploaded, and media is not measured here.
    content.pop("video", None)
    return {**content, "mode": "session"}


def _write_as_it_is(content: Json, random: Random, folder: Path) -> Recording:
    recording_id = _new_id(random)
    text = json.dumps({**content, "id": recording_id}, separators=(",", ":"), ensure_ascii=False)
    file = _write(recording_id, text, folder)
    return Recording(recording_id, content["url"], content["durationMs"], len(content["events"]), file)


def _new_id(random: Random) -> str:
    return str(uuid.UUID(int=random.getrandbits(128), version=4))


def _write(recording_id: str, text: str, folder: Path) -> Path:
    file = folder / f"{recording_id}.json"
    # A lone surrogate becomes its JSON escape again.
    file.write_bytes(text.encode(errors="backslashreplace"))
    return file
