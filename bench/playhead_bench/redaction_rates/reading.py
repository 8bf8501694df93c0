"""What a determined reader can get out of a document."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, unquote_plus

from .documents import Json, values_in

MAX_ENCODING_LAYERS = 4
BASE64_CANDIDATE = re.compile(r"[\w+/-]{11,}", re.ASCII)  # 11 characters hold the shortest label, 8 bytes.


def readable(document: Json) -> str:
    """All keys, strings and numbers, with their JSON, percent and base64 layers peeled off."""
    layer = set(_texts(document))
    known = set(layer)
    for _ in range(MAX_ENCODING_LAYERS):
        layer = {inner for text in layer for inner in _peel(text)} - known
        known |= layer
    # No label holds a NUL, so a match cannot span two texts.
    return "\0".join(known)


def _texts(document: Json) -> Iterator[str]:
    for value in values_in(document):
        if isinstance(value, dict):
            yield from value
        elif isinstance(value, str | int | float):
            yield str(value)


def _peel(text: str) -> Iterator[str]:
    if text.lstrip().startswith(("{", "[", '"')):
        with suppress(ValueError):
            yield from _texts(json.loads(text))
    if "%" in text:
        yield unquote(text)
    if "%" in text or "+" in text:
        yield unquote_plus(text)
    for candidate in BASE64_CANDIDATE.findall(text):
        with suppress(ValueError):
            yield base64.urlsafe_b64decode(candidate + "==").decode()
