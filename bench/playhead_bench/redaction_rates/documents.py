"""JSON documents: parsing them and walking their values."""

import gzip
import json
from collections.abc import Iterator
from typing import TypeAlias

Json: TypeAlias = "dict[str, Json] | list[Json] | str | int | float | bool | None"

GZIP_MAGIC = b"\x1f\x8b"


def parse(content: bytes) -> Json:
    """Reads JSON or JSON Lines, gzipped or not. Anything else is a ValueError."""
    if content.startswith(GZIP_MAGIC):
        content = gzip.decompress(content)
    try:
        document: Json = json.loads(content)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        return [json.loads(line) for line in content.splitlines() if line.strip()]
    return document


def values_in(document: Json) -> Iterator[Json]:
    """The document and everything nested in it, in no particular order."""
    unvisited = [document]
    while unvisited:
        value = unvisited.pop()
        yield value
        if isinstance(value, dict):
            unvisited.extend(value.values())
        elif isinstance(value, list):
            unvisited.extend(value)
