"""Runs Playhead's built-in policy through its command line."""

from pathlib import Path

from playhead_bench.harness.programs import run_program

from .corpus import Sample
from .documents import Json, parse


def redact(binary: Path, sample: Sample) -> Json:
    # Conversion to a Recording leaves fields out, which would pass for redaction.
    return parse(run_program(binary, "redact", "--keep-format", sample.path.absolute()))
