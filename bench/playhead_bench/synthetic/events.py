"""The data of the extension's events, for the generators of sessions."""

from random import Random

from playhead_bench import Json

VIEWPORT = {"width": 1440, "height": 900}


def place_on_screen(random: Random) -> Json:
    return {"x": random.randrange(VIEWPORT["width"]), "y": random.randrange(VIEWPORT["height"]), "viewport": VIEWPORT}


def click(place: Json, label: str) -> Json:
    return {"action": "click", "tag": "BUTTON", "label": label, **place}


def long_task(start_ms: float, duration_ms: int) -> Json:
    span = {"durationMs": duration_ms, "startTime": round(start_ms, 1)}
    return {"phase": "timing", "name": "self", "entryType": "longtask", **span}


def request_phases(request: Json, sent: Json, received: Json, ending: Json) -> list[tuple[Json, float]]:
    """Gives each phase with the milliseconds after which it comes. `sent` and `received` are headers."""
    status, took_ms = ending["status"], ending["durationMs"]
    return [
        ({"phase": "request", **request, "method": "GET", "requestHeaders": sent}, 0),
        ({"phase": "response", **request, "status": status, "responseHeaders": received}, 0.8 * took_ms),
        ({"phase": "finished", **request, **ending}, took_ms),
    ]
