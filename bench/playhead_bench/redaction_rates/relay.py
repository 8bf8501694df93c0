"""Runs Sentry Relay's PII scrubber over a whole document.

On a replay, Relay scrubs only Sentry's own events (rrweb type 5) and passes the DOM through. Here
the document goes in an event's `extra`, where the rules reach every value. The normalizer, which
trims long and deep values, is not run.
"""

from typing import Any

from sentry_relay.exceptions import RelayError
from sentry_relay.processing import pii_strip_event

from .documents import Json
from .relay_shapes import reshape

MAX_DEPTH = 100  # Relay's JSON parser refuses 128 levels.


def scrub(configuration: Any, document: Json) -> Json:
    view, restore = reshape(document)
    return restore(_scrub_in_slices(configuration, "document", view))


def carries_unchanged(document: Json) -> bool:
    """Whether the trip through Relay alone, with no rule on, leaves the document as it was."""
    try:
        return scrub({}, document) == document
    except RelayError:
        return False


def _scrub_in_slices(configuration: Any, key: str, value: Json) -> Json:
    event = pii_strip_event(configuration, {"extra": {key: _top_slice(value, MAX_DEPTH)}})
    return _with_deeper_slices(configuration, key, value, event["extra"].get(key), MAX_DEPTH)


def _top_slice(value: Json, levels: int) -> Json:
    if isinstance(value, dict):
        return {key: _top_slice(member, levels - 1) for key, member in value.items()} if levels else {}
    if isinstance(value, list):
        return [_top_slice(item, levels - 1) for item in value] if levels else []
    return value


def _with_deeper_slices(configuration: Any, key: str, original: Json, scrubbed: Json, levels: int) -> Json:
    if levels == 0 and isinstance(scrubbed, dict | list):
        return _scrub_in_slices(configuration, key, original)
    if isinstance(original, dict) and isinstance(scrubbed, dict):
        return {
            name: _with_deeper_slices(configuration, name, member, scrubbed.get(name), levels - 1)
            for name, member in original.items()
        }
    if isinstance(original, list) and isinstance(scrubbed, list):
        return [
            _with_deeper_slices(configuration, key, before, after, levels - 1)
            for before, after in zip(original, scrubbed, strict=True)
        ]
    return scrubbed
