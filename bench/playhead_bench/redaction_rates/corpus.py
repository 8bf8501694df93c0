"""Loads a labelled folder, and checks its labels against its files."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playhead_bench import BenchmarkError

from .documents import Json, parse
from .reading import readable


@dataclass(frozen=True)
class Secret:
    value: str
    kind: str
    where: str


@dataclass(frozen=True)
class Sample:
    name: str
    path: Path
    document: Json
    secrets: list[Secret]
    decoys: list[str]


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str


def load(folder: Path) -> Iterator[Sample | Skipped]:
    for name, label in sorted(json.loads(_label_bytes(folder)).items()):
        path = folder / name
        try:
            document = parse(path.read_bytes())
        except ValueError as error:
            if {".json", ".jsonl", ".har"} & set(path.suffixes):
                raise BenchmarkError(f"{path}: {error}") from error
            yield Skipped(name, "an archive or a media file, and Relay's scrubber takes JSON")
            continue
        if reason := _why_incomparable(document):
            yield Skipped(name, reason)
            continue
        secrets = [Secret(entry["value"], entry["kind"], entry["where"]) for entry in label["secrets"]]
        sample = Sample(name, path, document, secrets, label["keep"])
        _require_readable_labels(sample)
        yield sample


def _label_bytes(folder: Path) -> bytes:
    if (plain := folder / "labels.json").exists():
        return plain.read_bytes()
    if (gzipped := folder / "labels.json.gz").exists():
        return gzip.decompress(gzipped.read_bytes())
    raise BenchmarkError(f"{folder} has no labels.json or labels.json.gz")


def _why_incomparable(document: Json) -> str | None:
    if isinstance(document, dict) and document.get("mode") == "video":
        return "a video recording, whose pixels have no labels and are read by neither tool"
    events = document.get("events") if isinstance(document, dict) else document
    if isinstance(events, list) and any(isinstance(event, str) for event in events):
        return "packed rrweb events, which Relay does not unpack"
    return None


def _require_readable_labels(sample: Sample) -> None:
    """A secret that was never there would count as removed, and such a decoy as lost."""
    text = readable(sample.document)
    labelled = [secret.value for secret in sample.secrets] + sample.decoys
    if missing := [value for value in labelled if not value or value not in text]:
        raise BenchmarkError(f"{sample.path}: labelled, but not readable in the input: {missing}")
