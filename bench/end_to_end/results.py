"""An event as any system gives it back."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self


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
