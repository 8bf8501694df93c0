"""The MCP tool that writes a recording's evidence folder on the agent's machine."""

import json
import stat
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import pytest

import evidence
from evidence import Evidence
from mcp_client import MATERIALIZE, UNTRUSTED, Agent, launch, over_http
from mock_server import Answer, Mock, mock
from samples import MIB, Json, compact
from server import ADMIN_KEY, Server

EXPORT = "/api/recordings.export"
FRAME = f"frames/frame-001-{evidence.FRAME_AT_MS}ms.png"
MOCK_KEY = "a-key-for-the-mock"


@pytest.fixture(scope="module")
def stored(server: Server) -> Evidence:
    return evidence.store(server)


@pytest.fixture
def export(server: Server, stored: Evidence) -> Json:
    return server.call("recordings.export", recordingId=stored.recording["id"])


@pytest.fixture
def elsewhere() -> Iterator[Mock]:
    """Another origin, which must get neither a request nor the key."""
    with mock(lambda _: Answer(200, b"Not the file")) as listening:
        yield listening


def agent_writing_in(parent: Path, url: str, key: str) -> AbstractContextManager[Agent]:
    return launch({"PLAYHEAD_URL": url, "PLAYHEAD_KEY": key, "TMPDIR": str(parent)}, "--profile", "compact")


def materialize(parent: Path, url: str, key: str, source: Evidence, **options: Any) -> Json:
    with agent_writing_in(parent, url, key) as agent:
        return agent.read(MATERIALIZE, recordingId=source.recording["id"], **options)


def serving(export: Json, answer_for_asset: Callable[[str], Answer]) -> AbstractContextManager[Mock]:
    exported = Answer(200, compact({"ok": True, "data": export}))
    return mock(lambda path: exported if path == EXPORT else answer_for_asset(path))


def media_by_path(stored: Evidence) -> dict[str, bytes]:
    return {
        f"/api/assets/{stored.video_id}": stored.video,
        f"/api/assets/{stored.revised_frame_id}": evidence.REVISED_FRAME,
    }


def with_urls_at(origin: str, export: Json) -> Json:
    for asset in [export["video"], *export["thread"]["frames"]]:
        asset["url"] = origin + asset["url"]
    return export


def manifest_of(result: Json) -> Json:
    return json.loads(Path(result["manifest"]).read_text())


def assert_verifies(server: Server, result: Json) -> None:
    (verdict,) = server.command("verify", result["directory"])
    assert (verdict["ok"], verdict["problems"]) == (True, [])


def assert_lacks_media(server: Server, result: Json, reason: str) -> None:
    folder, manifest = Path(result["directory"]), manifest_of(result)
    assert (result["complete"], manifest["complete"]) == (False, False)
    assert (manifest["videoState"], [it["status"] for it in manifest["frames"]]) == ("unavailable", ["unavailable"])
    assert manifest["warnings"] == result["warnings"]
    for warning, subject in zip(result["warnings"], ["The video", FRAME], strict=True):
        assert warning.startswith(subject)
        assert reason in warning
    assert not (folder / "video.webm").exists()
    assert not (folder / FRAME).exists()
    assert_verifies(server, result)


def test_the_folder_holds_the_events_the_video_and_the_latest_frame(
    server: Server, stored: Evidence, tmp_path: Path
) -> None:
    key = server.create_key(stored.project_id, "recordings.export", "threads.get", "assets.get")

    result = materialize(tmp_path, server.url, key, stored)

    folder, events = Path(result["directory"]), stored.recording["events"]
    assert (result["trust"], result["complete"], result["warnings"]) == (UNTRUSTED, True, [])
    assert (result["eventCount"], manifest_of(result)["videoState"]) == (len(events), "downloaded")
    assert [json.loads(line) for line in (folder / "timeline.jsonl").read_bytes().splitlines()] == events
    assert (folder / "video.webm").read_bytes() == stored.video
    assert (folder / FRAME).read_bytes() == evidence.REVISED_FRAME
    assert set(result["files"]) == {str(path) for path in folder.rglob("*") if path.is_file()}
    assert not any(evidence.NOTE.encode() in Path(file).read_bytes() for file in result["files"])
    assert_verifies(server, result)


def test_only_the_owner_can_read_the_folder(server: Server, stored: Evidence, tmp_path: Path) -> None:
    folder = Path(materialize(tmp_path, server.url, ADMIN_KEY, stored)["directory"])

    assert list(tmp_path.iterdir()) == [folder]
    assert folder.name.startswith("feedbacks-recording-")
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in tmp_path.rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_a_folder_without_its_video_by_choice_is_complete(server: Server, stored: Evidence, tmp_path: Path) -> None:
    result = materialize(tmp_path, server.url, ADMIN_KEY, stored, includeVideo=False)

    folder = Path(result["directory"])
    assert (result["complete"], manifest_of(result)["videoState"]) == (True, "omitted")
    assert not (folder / "video.webm").exists()
    assert (folder / FRAME).read_bytes() == evidence.REVISED_FRAME
    assert_verifies(server, result)


def test_http_does_not_have_the_tool(server: Server, stored: Evidence) -> None:
    with over_http(server.url, ADMIN_KEY) as agent:
        error = agent.error(MATERIALIZE, recordingId=stored.recording["id"])

    assert error["code"] == "NOT_FOUND"
    assert "playhead mcp" in error["message"]


def test_the_caller_cannot_choose_the_place(server: Server, stored: Evidence, tmp_path: Path) -> None:
    with agent_writing_in(tmp_path, server.url, ADMIN_KEY) as agent:
        error = agent.error(MATERIALIZE, recordingId=stored.recording["id"], directory=str(tmp_path / "chosen"))

    assert error["code"] == "VALIDATION"
    assert list(tmp_path.iterdir()) == []


def test_a_key_that_cannot_export_leaves_no_folder(server: Server, stored: Evidence, tmp_path: Path) -> None:
    with agent_writing_in(tmp_path, server.url, server.create_key(stored.project_id, "threads.get")) as agent:
        error = agent.error(MATERIALIZE, recordingId=stored.recording["id"])

    assert error["code"] == "FORBIDDEN"
    assert list(tmp_path.iterdir()) == []


def test_media_that_the_key_cannot_read_is_named_as_missing(server: Server, stored: Evidence, tmp_path: Path) -> None:
    key = server.create_key(stored.project_id, "recordings.export", "threads.get")
    assert_lacks_media(server, materialize(tmp_path, server.url, key, stored), reason="assets.get")


def test_pending_media_is_named_as_missing_even_for_an_administrator(server: Server, tmp_path: Path) -> None:
    pending = evidence.store(server, redaction="pending")
    assert_lacks_media(server, materialize(tmp_path, server.url, ADMIN_KEY, pending), reason="state is pending")


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(
    server: Server, stored: Evidence, export: Json, elsewhere: Mock, tmp_path: Path, status: int
) -> None:
    with serving(export, lambda path: Answer(status, headers={"Location": elsewhere.url + path})) as origin:
        result = materialize(tmp_path, origin.url, MOCK_KEY, stored)

    assert (origin.paths, elsewhere.paths) == ([EXPORT, *media_by_path(stored)], [])
    assert_lacks_media(server, result, reason=f"status {status}")


@pytest.mark.parametrize("excess", [1, 8 * MIB])
def test_a_file_with_too_many_bytes_is_dropped(
    server: Server, stored: Evidence, export: Json, tmp_path: Path, excess: int
) -> None:
    with serving(export, lambda path: Answer(200, media_by_path(stored)[path] + bytes(excess))) as origin:
        result = materialize(tmp_path, origin.url, MOCK_KEY, stored)

    assert_lacks_media(server, result, reason="sent more than")


def test_a_file_with_too_few_bytes_is_dropped(server: Server, stored: Evidence, export: Json, tmp_path: Path) -> None:
    with serving(export, lambda path: Answer(200, media_by_path(stored)[path][:-1])) as origin:
        result = materialize(tmp_path, origin.url, MOCK_KEY, stored)

    assert_lacks_media(server, result, reason="the server sent")


def test_a_foreign_url_is_no_fallback_for_a_missing_file(
    server: Server, stored: Evidence, export: Json, elsewhere: Mock, tmp_path: Path
) -> None:
    missing = Answer(404, compact({"ok": False, "error": {"code": "NOT_FOUND", "message": "no such asset"}}))

    with serving(with_urls_at(elsewhere.url, export), lambda _: missing) as origin:
        result = materialize(tmp_path, origin.url, MOCK_KEY, stored)

    assert (origin.paths, elsewhere.paths) == ([EXPORT, *media_by_path(stored)], [])
    assert_lacks_media(server, result, reason="no such asset")


def test_a_file_with_a_foreign_url_is_fetched_from_the_server_by_its_id(
    stored: Evidence, export: Json, elsewhere: Mock, tmp_path: Path
) -> None:
    with serving(with_urls_at(elsewhere.url, export), lambda path: Answer(200, media_by_path(stored)[path])) as origin:
        result = materialize(tmp_path, origin.url, MOCK_KEY, stored)

    assert (result["complete"], elsewhere.paths) == (True, [])
    assert Path(result["directory"], "video.webm").read_bytes() == stored.video
