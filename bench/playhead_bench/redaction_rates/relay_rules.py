"""The Relay configurations under test."""

from typing import Any

from sentry_relay.processing import convert_datascrubbing_config

from playhead_bench import BenchmarkError

from .relay import scrub

# Each rule comes with a text that it must change, because Relay ignores unknown rule names.
SECRET_RULES = {
    "@bearer:replace": "Bearer abc123",
    "@creditcard:replace": "4111 1111 1111 1111",
    "@email:replace": "someone@example.com",
    "@iban:replace": "DE89370400440532013000",
    "@password:replace": "password=abc123",
    "@pemkey:replace": "-----BEGIN PRIVATE KEY-----\nabc123\n-----END PRIVATE KEY-----",
    "@urlauth:replace": "https://user:abc123@example.com/",
    "@userpath:replace": "/home/someone/notes",
    "@usssn:replace": "078-05-1120",
}
IDENTIFIER_RULES = {
    "@imei:replace": "356938035643809",
    "@ip:replace": "192.0.2.1",
    "@mac:replace": "00:00:5e:00:53:01",
    "@uuid:replace": "123e4567-e89b-12d3-a456-426614174000",
}


def configurations() -> dict[str, Any]:
    return {
        "Relay, defaults": _defaults(),
        "Relay, all secret rules": _defaults_and(SECRET_RULES),
        "Relay, also IP, MAC, IMEI, UUID": _defaults_and(SECRET_RULES | IDENTIFIER_RULES),
    }


def _defaults() -> Any:
    return convert_datascrubbing_config({"scrubData": True, "scrubDefaults": True})


def _defaults_and(rules: dict[str, str]) -> Any:
    for rule, example in rules.items():
        if scrub({"applications": {"$string": [rule]}}, example) == example:
            raise BenchmarkError(f"Relay's rule {rule} has no effect")
    configuration = _defaults()
    configuration["applications"]["$string"] = list(rules)
    return configuration
