"""An erasure's receipt can be checked with an Ed25519 library and the server's public key alone."""

import base64
import json
import time
from pathlib import Path

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.serialization import load_pem_public_key

import evidence
from evidence import Evidence
from samples import Json, compact
from server import DEADLINE_SECONDS, Server

# It stands in the receipt, so the signed text has characters that JSON writers escape in different ways.
KEY_NAME = 'Gärtnerin "庭" 🌱'


@pytest.fixture(scope="module")
def erased(server: Server) -> Evidence:
    return evidence.store(server)


@pytest.fixture(scope="module")
def receipt(server: Server, erased: Evidence) -> Json:
    key = server.call("keys.create", name=KEY_NAME, projectIds=[erased.project_id], scopes=["threads.delete"])["key"]
    erasure = server.send("POST", "/api/threads.delete", compact({"threadId": erased.thread_id}), key).json()["data"]
    deadline = time.monotonic() + DEADLINE_SECONDS
    while erasure["receipt"] is None:
        assert time.monotonic() < deadline, f"the erasure waits for {erasure['waitingFor']}"
        erasure = server.call("erasures.get", erasureId=erasure["id"], waitMs=10_000)
    return erasure["receipt"]


def verify(receipt: Json, pem: bytes) -> None:
    fields = {name: value for name, value in receipt.items() if name != "signature"}
    signed = json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    load_pem_public_key(pem).verify(base64.b64decode(receipt["signature"], validate=True), signed)


def test_a_receipt_verifies(server: Server, erased: Evidence, receipt: Json) -> None:
    verify(receipt, server.signing_key())

    assert (receipt["kind"], receipt["state"]) == ("erasure_receipt", "erased")
    assert (receipt["scope"], receipt["target"]) == ("thread", erased.thread_id)
    assert receipt["requestedBy"]["name"] == KEY_NAME
    assert server.send("GET", f"/api/threads/{erased.thread_id}/archive").status == 404


def test_a_changed_receipt_does_not_verify(server: Server, receipt: Json) -> None:
    with pytest.raises(InvalidSignature):
        verify({**receipt, "notReached": []}, server.signing_key())


def test_playhead_verifies_a_receipt_that_python_reformatted(server: Server, receipt: Json, tmp_path: Path) -> None:
    (tmp_path / "receipt.json").write_text(json.dumps(dict(reversed(receipt.items())), indent=4, ensure_ascii=True))
    (tmp_path / "key.pem").write_bytes(server.signing_key())

    verdicts = server.command("verify", tmp_path / "receipt.json", "--public-key", tmp_path / "key.pem")

    assert verdicts == [{"ok": True, "problems": [], "signature": "valid"}]
