"""Puts data in the shapes that Relay's key rules understand, and puts the result back.

In a Sentry event, headers and cookies are keyed by name and JSON bodies are parsed. Left as HAR
pairs or as text, they would hide their keys from Relay.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from .documents import Json

JSON_WRITERS: list[Callable[[Json], str]] = [
    partial(json.dumps, separators=separators, indent=indent, ensure_ascii=ensure_ascii)
    for separators, indent in [((",", ":"), None), (None, None), (None, 2), (None, 4)]
    for ensure_ascii in (False, True)
]


class Reshaped(NamedTuple):
    view: Json
    restore: Callable[[Json], Json]


def reshape(value: Json, key: str = "") -> Reshaped:
    if isinstance(value, dict):
        return _object(value, key)
    if isinstance(value, list):
        return _array(value, key)
    if isinstance(value, str):
        if key.lower() in ("cookie", "set-cookie"):
            return _cookie_header(value)
        if body := _json_body(value):
            return body
    if isinstance(value, int | float):
        # Relay's parser can round a number's last digit, which is no redaction.
        return Reshaped(value, lambda scrubbed: value if isinstance(scrubbed, int | float) else scrubbed)
    return Reshaped(value, lambda scrubbed: scrubbed)


def _object(members: dict[str, Json], key: str) -> Reshaped:
    parts = {member: reshape(value, member) for member, value in members.items()}
    if isinstance(name := members.get("name"), str) and "value" in members:
        named = _nested_under(name, reshape(members["value"], name))
        parts["value"] = _nested_under("cookies", named) if key == "cookies" else named

    def restore(scrubbed: Json) -> Json:
        if not isinstance(scrubbed, dict):
            return scrubbed
        return {member: part.restore(scrubbed.get(member)) for member, part in parts.items()}

    return Reshaped({member: part.view for member, part in parts.items()}, restore)


def _array(items: list[Json], key: str) -> Reshaped:
    parts = [reshape(item, key) for item in items]

    def restore(scrubbed: Json) -> Json:
        if not isinstance(scrubbed, list):
            return scrubbed
        return [part.restore(item) for part, item in zip(parts, scrubbed, strict=True)]

    return Reshaped([part.view for part in parts], restore)


def _nested_under(key: str, inner: Reshaped) -> Reshaped:
    return Reshaped(
        {key: inner.view},
        lambda scrubbed: inner.restore(scrubbed.get(key) if isinstance(scrubbed, dict) else None),
    )


def _cookie_header(header: str) -> Reshaped:
    pairs = [pair.partition("=") for pair in header.split(";")]
    parts = [_nested_under("cookies", _nested_under(name.strip(), reshape(value))) for name, _, value in pairs]

    def restore(scrubbed: Json) -> Json:
        if not isinstance(scrubbed, list):
            return scrubbed
        values = [part.restore(item) or "" for part, item in zip(parts, scrubbed, strict=True)]
        return ";".join(f"{name}{equals}{value}" for (name, equals, _), value in zip(pairs, values, strict=True))

    return Reshaped([part.view for part in parts], restore)


def _json_body(text: str) -> Reshaped | None:
    """Only a body that can be written back byte for byte, as new spacing would count as a change."""
    if text.startswith(("{", "[")):
        with suppress(ValueError):
            parsed = json.loads(text)
            if write := next((writer for writer in JSON_WRITERS if writer(parsed) == text), None):
                body = reshape(parsed)
                return Reshaped(body.view, lambda scrubbed: None if scrubbed is None else write(body.restore(scrubbed)))
    return None
