"""The exported network.har meets the HAR 1.2 schema of the npm package `har-schema`."""

import copy
import json
import subprocess
from pathlib import Path

import pytest
from jsonschema import Draft6Validator, FormatChecker
from referencing import Registry, Resource

import samples
from samples import PAGE, Json, Step, network
from server import Server

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def validator() -> Draft6Validator:
    folder = HERE / "node_modules/har-schema/lib"
    if not folder.is_dir():
        subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=HERE, check=True)
    schemas = {file.name: json.loads(file.read_text()) for file in folder.glob("*.json")}
    registry = Registry().with_resources((name, Resource.from_contents(it)) for name, it in schemas.items())
    return Draft6Validator(schemas["har.json"], registry=registry, format_checker=FormatChecker(["date-time", "uri"]))


def traffic() -> list[Step]:
    search, form, old, new = f"{PAGE}?kind=fern&light=half%20shade", f"{PAGE}/notes", f"{PAGE}/old", f"{PAGE}/new"
    marks = {"dnsStart": 0.5, "dnsEnd": 2, "connectStart": 2, "connectEnd": 9, "sslStart": 4, "sslEnd": 9}
    timing = {**marks, "sendStart": 9.25, "sendEnd": 9.5, "receiveHeadersEnd": 20.125}
    headers = {"Content-Type": "application/json", "Set-Cookie": "visit=k3jd83hs0dk2; Path=/\nshade=dark"}
    return [
        network("request", "1", search, method="GET", requestHeaders={"Cookie": "visit=k3jd83hs0dk2"}),
        network("request", "2", form, method="POST", requestHeaders={"Content-Type": "text/plain"}, requestBody="Dry"),
        network("response", "1", search, status=200, responseHeaders=headers, protocol="h2", timing=timing),
        network("finished", "1", search, status=200, durationMs=31.5, encodedDataLength=90, responseBody='{"n":1}'),
        network("failed", "2", form, status=None, durationMs=40, error="net::ERR_FAILED", responseBody=None),
        network("request", "3", old, method="GET", requestBody=None),
        network("request", "3", new, method="GET", redirectResponse={"status": 302, "url": old}),
        network("finished", "3", new, status=204, durationMs=18, responseBody=None),
        network("request", "4", f"{PAGE}/never-answered", method="GET"),
        ("network", {"phase": "timing", "url": f"{PAGE}/fern.png", "entryType": "resource", "durationMs": 7.5}),
        samples.sign_in(),
    ]


def exported_har(server: Server, steps: list[Step], folder: Path) -> Json:
    recording = samples.recording(steps)
    server.upload(server.create_project(), recording)
    server.wait_until_indexed(recording["id"])
    server.command("export", recording["id"], "--out", folder / "evidence")
    return json.loads((folder / "evidence/network.har").read_text())


@pytest.fixture(scope="module")
def har(server: Server, tmp_path_factory: pytest.TempPathFactory) -> Json:
    return exported_har(server, traffic(), tmp_path_factory.mktemp("har"))


def problems(validator: Draft6Validator, har: Json) -> list[str]:
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(har)]


def test_the_export_is_valid(validator: Draft6Validator, har: Json) -> None:
    assert har["log"]["version"] == "1.2"
    assert problems(validator, har) == []


def test_an_export_without_traffic_is_valid(validator: Draft6Validator, server: Server, tmp_path: Path) -> None:
    har = exported_har(server, [samples.console("Offline")], tmp_path)
    assert (problems(validator, har), har["log"]["entries"]) == ([], [])


def test_a_redacted_url_is_still_valid(validator: Draft6Validator, server: Server, tmp_path: Path) -> None:
    url = f"{PAGE}?access_token={samples.SECRET}&owner=ada.gardener%40mail.example.org&page=2"
    har = exported_har(server, [network("request", "1", url, method="GET")], tmp_path)

    assert samples.SECRET not in json.dumps(har)
    assert problems(validator, har) == []


def test_the_validator_looks_inside_entries(validator: Draft6Validator, har: Json) -> None:
    damaged = copy.deepcopy(har)
    del damaged["log"]["entries"][0]["response"]["content"]["size"]
    assert problems(validator, damaged) == ["$.log.entries[0].response.content: 'size' is a required property"]


def test_each_request_and_redirect_hop_has_an_entry(har: Json) -> None:
    entries = [(it["request"]["url"].removeprefix(PAGE), it["response"]["status"]) for it in har["log"]["entries"]]
    assert entries == [
        ("?kind=fern&light=half%20shade", 200),
        ("/notes", 0),
        ("/old", 302),
        ("/new", 204),
        ("/never-answered", 0),
        ("/fern.png", 0),
        ("/sign-in", 0),
    ]


def test_timings_follow_the_rules_that_the_schema_cannot_state(har: Json) -> None:
    for entry in har["log"]["entries"]:
        timings = entry["timings"]
        assert min(timings["send"], timings["wait"], timings["receive"]) >= 0
        # `ssl` is a part of `connect`, and -1 stands for a phase that did not happen.
        assert entry["time"] == pytest.approx(sum(ms for phase, ms in timings.items() if phase != "ssl" and ms != -1))
