"""What one run of either system gives."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Figures:
    load_seconds: float
    load_cpu_seconds: float
    peak_memory_bytes: int
    parquet_bytes: int
    window_seconds: list[float]
    # DuckDB has nothing like the rest.
    log_bytes: int | None = None
    lone_upload_seconds: list[float] | None = None
    throttled_requests: int | None = None


@dataclass(frozen=True)
class SeenEvent:
    seq: int
    at_ms: float
    type: str
    data_digest: bytes

    @classmethod
    def of(cls, seq: int, at_ms: float, kind: str, data: Any) -> Self:
        """Takes parsed data, so that the spelling of its JSON does not count."""
        if isinstance(data, dict):
            # Playhead also sets this flag on an empty value, where there is no redaction to report.
            data = {name: value for name, value in data.items() if name != "valueMasked"}
        return cls(seq, at_ms, kind, hashlib.sha256(json.dumps(data, sort_keys=True).encode()).digest())


@dataclass(frozen=True)
class Run:
    figures: Figures
    event_counts: dict[str, int]
    windows: list[list[SeenEvent]]
    # By recording id and channel.
    redaction_counts: dict[tuple[str, str], int]
