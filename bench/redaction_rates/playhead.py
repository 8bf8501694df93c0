"""Runs Playhead's built-in policy through its command line."""

import subprocess
from pathlib import Path

from corpus import BenchmarkError, Sample
from documents import Json, parse


def redact(binary: Path, sample: Sample) -> Json:
    # Conversion to a Recording leaves fields out, which would pass for redaction.
    command = [str(binary), "redact", "--keep-format", str(sample.path.absolute())]
    finished = subprocess.run(command, capture_output=True, check=False)
    if finished.returncode != 0:
        complaint = finished.stderr.decode(errors="replace").strip()
        raise BenchmarkError(f"Playhead exited with status {finished.returncode} on {sample.path}. {complaint}")
    return parse(finished.stdout)
