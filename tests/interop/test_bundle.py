"""Standard tools open and check a thread's bundle, whether it came over HTTP or over gRPC."""

import io
import json
import shlex
import subprocess
import tarfile
from pathlib import Path
from typing import Any

import grpc
import pytest

import evidence
from evidence import Evidence, sha256
from grpc_client import Client
from samples import MIB, SECRET
from server import ADMIN_KEY, DEADLINE_SECONDS, Server

CHANNELS = ("activity", "console", "network", "performance", "replay")
GRPC_MESSAGE_LIMIT = 4 * MIB
SEALS = ["checksums.sha256", "manifest.sig", "manifest.json"]

Files = dict[str, bytes]


@pytest.fixture(scope="module")
def stored(server: Server) -> Evidence:
    return evidence.store(server, video_bytes=GRPC_MESSAGE_LIMIT + 2 * MIB)


@pytest.fixture(scope="module", params=["http", "grpc"])
def bundle(request: pytest.FixtureRequest, server: Server, channel: grpc.Channel, stored: Evidence) -> bytes:
    if request.param == "http":
        reply = server.send("GET", f"/api/threads/{stored.thread_id}/archive")
        assert (reply.status, reply.headers["Content-Type"]) == (200, "application/gzip")
        name, length, content = reply.headers.get_filename(), int(reply.headers["Content-Length"]), reply.body
    else:
        first, *rest = Client(channel, ADMIN_KEY).ask("Threads", "DownloadBundle", thread_id=stored.thread_id)
        name, length, content = first.header.file_name, first.header.bytes, b"".join(part.data for part in rest)
    assert (name, length) == (f"feedbacks-thread-{stored.thread_id}.tar.gz", len(content))
    assert length > GRPC_MESSAGE_LIMIT
    return content


@pytest.fixture(scope="module")
def files(bundle: bytes) -> Files:
    return read_as_stream(bundle)


@pytest.fixture
def unpacked(bundle: bytes, tmp_path: Path) -> Path:
    (tmp_path / "bundle.tar.gz").write_bytes(bundle)
    folder = tmp_path / "unpacked"
    folder.mkdir()
    finished = run(folder, "tar", "xzf", "../bundle.tar.gz")
    assert (finished.returncode, finished.stderr) == (0, "")
    return folder


@pytest.fixture
def key_file(server: Server, tmp_path: Path) -> Path:
    path = tmp_path / "key.pem"
    path.write_bytes(server.signing_key())
    return path


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=DEADLINE_SECONDS, check=False)


def run_openssl_as_the_readme_says(folder: Path, key_file: Path) -> subprocess.CompletedProcess[str]:
    (line,) = [line for line in (folder / "readme.md").read_text().splitlines() if line.startswith("    openssl ")]
    return run(folder, *(str(key_file) if word == "key.pem" else word for word in shlex.split(line)))


def read_as_stream(packed: bytes) -> Files:
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r|gz") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def json_lines(content: bytes) -> list[Any]:
    return [json.loads(line) for line in content.splitlines()]


def test_the_bundle_has_the_documented_files_and_ends_with_its_manifest(files: Files, stored: Evidence) -> None:
    recording_files = ["recording.json", "timeline.jsonl", *(f"{channel}.jsonl" for channel in CHANNELS)]
    assert set(files) == {
        "thread.json",
        "readme.md",
        *(f"recordings/{stored.recording['id']}/{name}" for name in recording_files),
        f"assets/{stored.video_id}.webm",
        f"assets/{stored.first_frame_id}.png",
        f"assets/{stored.revised_frame_id}.png",
        "assets.json",
        f"diagnostics/{stored.archive_id}.tar.gz",
        "diagnostics.json",
        *SEALS,
    }
    assert list(files)[-1] == "manifest.json"


def test_tar_unpacks_what_python_reads(unpacked: Path, files: Files) -> None:
    on_disk = {str(it.relative_to(unpacked)): sha256(it.read_bytes()) for it in unpacked.rglob("*") if it.is_file()}
    assert on_disk == {path: sha256(content) for path, content in files.items()}


def test_sha256sum_checks_every_file_and_names_a_changed_one(unpacked: Path, files: Files) -> None:
    whole = run(unpacked, "sha256sum", "--strict", "-c", "checksums.sha256")
    (unpacked / "thread.json").write_text("{}")
    changed = run(unpacked, "sha256sum", "--quiet", "-c", "checksums.sha256")

    assert (whole.returncode, whole.stdout.splitlines()) == (0, [f"{path}: OK" for path in files if path not in SEALS])
    assert (changed.returncode, changed.stdout) == (1, "thread.json: FAILED\n")


def test_openssl_accepts_the_signature_until_the_manifest_changes(unpacked: Path, key_file: Path) -> None:
    whole = run_openssl_as_the_readme_says(unpacked, key_file)
    with (unpacked / "manifest.json").open("a") as manifest:
        manifest.write("\n")
    changed = run_openssl_as_the_readme_says(unpacked, key_file)

    assert (whole.returncode, whole.stdout) == (0, "Signature Verified Successfully\n")
    assert (changed.returncode, changed.stdout) == (1, "Signature Verification Failure\n")


def test_playhead_verifies_it_packed_and_unpacked(server: Server, unpacked: Path, key_file: Path) -> None:
    for path in (unpacked.parent / "bundle.tar.gz", unpacked):
        verdicts = server.command("verify", path, "--public-key", key_file)
        assert verdicts == [{"ok": True, "problems": [], "signature": "valid"}]


def test_the_signed_manifest_covers_every_other_file(files: Files, stored: Evidence) -> None:
    manifest = json.loads(files["manifest.json"])

    covered = {path: content for path, content in files.items() if path not in ("manifest.json", "manifest.sig")}
    assert manifest["files"] == [{"path": path, "size": len(it), "sha256": sha256(it)} for path, it in covered.items()]
    assert (manifest["threadId"], manifest["complete"], manifest["warnings"]) == (stored.thread_id, True, [])
    assert [(it["id"], it["mode"], it["videoAssetId"]) for it in manifest["recordings"]] == [
        (stored.recording["id"], "video", stored.video_id)
    ]


def test_the_recording_equals_the_upload_in_each_of_its_forms(files: Files, stored: Evidence) -> None:
    folder, events = f"recordings/{stored.recording['id']}", stored.recording["events"]

    whole = json.loads(files[f"{folder}/recording.json"])

    assert {name: whole[name] for name in stored.recording} == stored.recording
    assert json_lines(files[f"{folder}/timeline.jsonl"]) == events
    for channel in CHANNELS:
        assert json_lines(files[f"{folder}/{channel}.jsonl"]) == [it for it in events if it["type"] == channel]


def test_the_video_and_both_versions_of_the_frame_equal_the_uploads(files: Files, stored: Evidence) -> None:
    assets = {asset["id"]: asset for asset in json.loads(files["assets.json"])}
    first, revised = assets[stored.first_frame_id], assets[stored.revised_frame_id]

    assert sha256(files[assets[stored.video_id]["path"]]) == sha256(stored.video)
    assert (files[first["path"]], files[revised["path"]]) == (evidence.FIRST_FRAME, evidence.REVISED_FRAME)
    assert (first["supersededBy"], revised["baseAssetId"]) == (revised["id"], first["id"])
    assert (revised["recordingFrame"]["atMs"], revised["markup"]) == (evidence.FRAME_AT_MS, evidence.MARKUP)


def test_the_nested_archive_holds_the_sanitized_diagnostics(files: Files, stored: Evidence) -> None:
    (listed,) = json.loads(files["diagnostics.json"])
    path = f"console/{stored.archive_file_id}.jsonl"

    inner = read_as_stream(files[listed["path"]])

    assert (listed["status"], list(inner)) == ("complete", [path, "manifest.json"])
    harmless, secret = json_lines(inner[path])
    assert (harmless, set(secret)) == (evidence.CONSOLE_LINES[0], {"level", "password"})
    assert SECRET.encode() not in inner[path]
    assert [file["sha256"] for file in json.loads(inner["manifest.json"])["files"]] == [sha256(inner[path])]


def test_the_reply_is_there_and_the_private_note_is_nowhere(server: Server, files: Files, stored: Evidence) -> None:
    (note,) = server.call("notes.list", threadId=stored.thread_id)["items"]
    everything = [*files.items(), *read_as_stream(files[f"diagnostics/{stored.archive_id}.tar.gz"]).items()]

    assert [reply["body"] for reply in json.loads(files["thread.json"])["replies"]] == [evidence.REPLY]
    assert note["body"] == evidence.NOTE
    assert [path for path, it in everything if evidence.NOTE.encode() in it or note["id"].encode() in it] == []


def test_pending_media_is_left_out_and_named(server: Server) -> None:
    pending = evidence.store(server, redaction="pending")

    files = read_as_stream(server.download(f"/api/threads/{pending.thread_id}/archive"))

    manifest, ids = (
        json.loads(files["manifest.json"]),
        [pending.video_id, pending.first_frame_id, pending.revised_frame_id],
    )
    assert [path for path in files if path.startswith("assets/")] == []
    assert manifest["complete"] is False
    assert set(manifest["warnings"]) == {f"The asset {it} is not here: its redaction state is pending." for it in ids}
