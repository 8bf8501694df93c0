"""The OpenAPI document is valid, and real requests and replies fit its schemas."""

import json
from dataclasses import dataclass, field
from typing import Any

import pytest
from jsonschema import Draft202012Validator, ValidationError
from openapi_spec_validator import OpenAPIV31SpecValidator

import evidence
import media
import runs
import samples
from evidence import Evidence
from mock_server import Answer, mock
from samples import KIB, Json, compact
from segments import Page, segment
from server import Server, new_id

JSON = "application/json"


@dataclass(frozen=True)
class Document:
    content: Json

    def check_request(self, operation: str, fields: Json) -> None:
        self._check(self.content["paths"][f"/api/{operation}"]["post"]["requestBody"], fields)

    def check_reply(self, path: str, status: int, reply: Json, method: str = "post") -> None:
        responses = self.content["paths"][path][method]["responses"]
        response = responses.get(str(status), responses["default"])
        if "$ref" in response:
            response = self.content["components"]["responses"][response["$ref"].rpartition("/")[2]]
        self._check(response, reply)

    def _check(self, message: Json, value: Json) -> None:
        # References are relative to the document, so its components go beside the schema.
        schema = {**message["content"][JSON]["schema"], "components": self.content["components"]}
        Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


@dataclass(frozen=True)
class CheckedServer(Server):
    """Checks the request and the reply of each call against the document."""

    document: Document
    called: set[str] = field(default_factory=set)

    def call(self, operation: str, **fields: Any) -> Any:
        body = compact(fields)
        self.document.check_request(operation, json.loads(body))
        reply = self.send("POST", f"/api/{operation}", body)
        assert reply.status == 200, reply.body.decode()
        self.document.check_reply(f"/api/{operation}", reply.status, reply.json())
        self.called.add(operation)
        return reply.json()["data"]


@pytest.fixture(scope="module")
def document(server: Server) -> Document:
    return Document(json.loads(server.download("/openapi.json")))


@pytest.fixture(scope="module")
def stored(server: Server) -> Evidence:
    return evidence.store(server)


@pytest.fixture
def api(server: Server, document: Document) -> CheckedServer:
    return CheckedServer(server.url, server.data, document)


def read_everything(api: Server, stored: Evidence) -> None:
    for operation in ("threads.get", "notes.list", "assets.list", "diagnostics.list", "recordings.list"):
        api.call(operation, threadId=stored.thread_id)
    for operation in ("recordings.get", "recordings.events", "recordings.digest", "recordings.export"):
        api.call(operation, recordingId=stored.recording["id"])
    api.call("recordings.changes", cursor="0.0", projectId=stored.project_id, waitMs=30_000)
    api.call("threads.list", projectId=stored.project_id, text="garden", limit=1)
    assert api.call("recordings.problems", threadIds=[stored.thread_id])["items"]
    api.call("recordings.locate", recordingId=stored.recording["id"], atMs=12.5)
    api.call("assets.get", assetId=stored.revised_frame_id, includeImage=True)
    api.call("diagnostics.read", evidenceId=stored.archive_id, fileId=stored.archive_file_id, limitBytes=16)
    api.call("sql.query", query="select count(*) as total from events", projectId=stored.project_id)
    api.call("sql.query", query="select $1, $2, $3, $4", parameters=["Water", 1.5, True, None])
    assert api.call("recordings.search", projectId=stored.project_id, text="valve", to="2100-01-01T00:00:00Z")["items"]
    for status in (404, "5xx"):
        api.call("recordings.search", status=status, signals=["rage_click"], tags={"release": "4.2"}, limit=1)


def follow_an_error(api: Server, stored: Evidence) -> None:
    project, script, sheet = {"projectId": stored.project_id}, "https://garden.test/a.js", "https://garden.test/a.css"
    release = {"release": "4.2", **project}
    source_map = {"version": 3, "sources": ["valve.js"], "sourcesContent": ["open()"], "names": [], "mappings": "AAAA"}
    api.call("releases.uploadMap", url=script, mapBase64=evidence.encoded(compact(source_map)), **release)
    api.call("releases.uploadAsset", url=sheet, fileBase64=evidence.encoded(b"a{}"), **release)
    api.call("releases.list", **project)
    error = {"level": "error", "source": "page-error", "args": [f"Error: stuck\n    at t ({script}:1:1)"]}
    recording = samples.recording([("console", error), samples.network("request", "1", script)])
    upload = {"threadId": stored.thread_id, "idempotencyKey": new_id(), "tags": {"release": "4.2"}}
    api.call("recordings.upload", recording=recording, **upload)
    api.wait_until_indexed(recording["id"])
    assert api.call("recordings.stack", recordingId=recording["id"], seq=0)["frames"][0]["source"]
    api.call("recordings.tracing", recordingId=recording["id"], seq=1)
    assert api.call("recordings.assets", recordingId=recording["id"], urls=[sheet])["items"]
    group = api.call("errors.list", **project)["items"][0]
    api.call("errors.resolve", errorGroup=group["errorGroup"], isResolved=True, **project)
    api.call("releases.delete", **release)


def place_and_remove_a_point(api: Server, stored: Evidence) -> None:
    image = {"threadId": stored.thread_id, "imageBase64": evidence.encoded(evidence.FIRST_FRAME)}
    point = {"id": new_id(), "body": "Here", "x": 0.5, "y": 0.5}
    asset_id = api.call("assets.upload", idempotencyKey=new_id(), **image)["asset"]["id"]
    api.call("assets.upload", idempotencyKey=new_id(), replacesAssetId=asset_id, point=point, **image)
    api.call("threads.removePoint", threadId=stored.thread_id, pointId=point["id"])
    api.call("assets.delete", assetId=asset_id)


def read_runs(api: Server, stored: Evidence) -> None:
    run_id = runs.store(api, stored.project_id, "failed")
    api.call("runs.get", runId=run_id)
    api.call("runs.list", projectId=stored.project_id)
    api.call("runs.compare", runIds=[run_id])
    api.call("runs.report", runIds=[run_id], baseUrl=api.url)


def record_a_session(api: Server, stored: Evidence) -> None:
    project = {"projectId": stored.project_id}
    session = {"sessionId": "morning", **project}
    api.call("projects.update", origins=[], **project)
    api.call("recorder.set", sampleRate=0.5, maskSelectors=[".price"], **project)
    # The missing index makes a gap.
    Page.of(api, stored.project_id).send(segment("morning", "left", 1, samples.every_channel(1)))
    for operation in ("sessions.flush", "sessions.get"):
        api.call(operation, **session)
    for operation in ("sessions.list", "recorder.get"):
        api.call(operation, **project)
    api.call("sessions.delete", dryRun=True, **session)


def administer(api: Server, stored: Evidence) -> None:
    project = {"projectId": stored.project_id}
    api.call("projects.create", name=f"project-{new_id()}", origins=["https://garden.test"])
    api.call("keys.revoke", keyId=api.call("keys.create", role="viewer", projectIds=[stored.project_id])["id"])
    share = api.call("shares.create", threadId=stored.thread_id, expiresInSeconds=60)
    api.call("shares.list", threadId=stored.thread_id)
    api.call("shares.revoke", shareId=share["id"])
    api.call("threads.publish", threadId=stored.thread_id)
    api.call("assets.approveAll", threadId=stored.thread_id)
    api.call("assets.review", assetId=stored.first_frame_id, redaction="rejected")
    api.call("policies.set", source=api.call("policies.get", **project)["source"], **project)
    api.call("retention.set", events="30d", media="forever", **project)
    for operation in ("projects.get", "policies.apply", "policies.progress", "retention.get", "retention.sweep"):
        api.call(operation, **project)
    api.call("quotas.set", uploadsPerMinute=600, storageBytes=None, **project)
    api.call("recordings.retry", recordingId=stored.recording["id"])
    for operation in ("quotas.get", "index.rebuild"):
        api.call(operation, **project)
    for operation in ("auth.me", "projects.list", "keys.list", "audit.list", "metrics.get", "retention.confirm"):
        api.call(operation)


def use_a_webhook(api: Server, stored: Evidence) -> None:
    with mock(lambda _: Answer(500)) as target:
        webhook = api.call("webhooks.create", projectId=stored.project_id, url=target.url, events=["session.ended"])
        api.call("webhooks.list")
        for operation in ("webhooks.test", "webhooks.remove"):
            api.call(operation, webhookId=webhook["id"])


def hold_and_erase(api: Server, stored: Evidence) -> None:
    hold = api.call("holds.create", threadId=stored.thread_id, reason="Case 12")
    api.call("holds.list", projectId=stored.project_id)
    api.call("threads.delete", threadId=stored.thread_id, dryRun=True)
    api.call("holds.release", holdId=hold["id"])
    api.call("subjects.get", projectId=stored.project_id, subjectId="gardener")
    api.call("subjects.delete", projectId=stored.project_id, subjectId="gardener", dryRun=True)
    api.call("projects.delete", projectId=stored.project_id, dryRun=True)
    erasure = api.call("recordings.delete", recordingId=stored.recording["id"])
    api.call("erasures.get", erasureId=erasure["id"], waitMs=30_000)
    api.call("erasures.list", projectId=stored.project_id)


def test_the_document_needs_a_key(server: Server) -> None:
    reply = server.send("GET", "/openapi.json", key=None)
    assert (reply.status, reply.json()["error"]["code"]) == (401, "UNAUTHENTICATED")


def test_the_document_is_valid_openapi(document: Document) -> None:
    assert [error.message for error in OpenAPIV31SpecValidator(document.content).iter_errors()] == []


def test_a_call_of_every_json_operation_fits(api: CheckedServer, document: Document) -> None:
    stored = evidence.store(api)
    read_everything(api, stored)
    follow_an_error(api, stored)
    place_and_remove_a_point(api, stored)
    read_runs(api, stored)
    record_a_session(api, stored)
    administer(api, stored)
    use_a_webhook(api, stored)
    hold_and_erase(api, stored)

    posts = [path["post"] for path in document.content["paths"].values() if "post" in path]
    takes_json = {post["operationId"] for post in posts if JSON in post["requestBody"]["content"]}
    # That one answers with a file.
    assert api.called == takes_json - {"subjects.bundle"}


def test_the_reply_to_an_import_fits(server: Server, document: Document, stored: Evidence) -> None:
    file = compact(samples.recording(samples.every_channel(1)))

    reply = server.send("POST", f"/api/recordings.import?projectId={stored.project_id}", file)

    assert reply.status == 200
    document.check_reply("/api/recordings.import", reply.status, reply.json())


def test_the_reply_to_a_streamed_video_fits(server: Server, document: Document, stored: Evidence) -> None:
    path = f"/api/threads/{stored.thread_id}/video?durationMs=1000&idempotencyKey={new_id()}"

    reply = server.send("PUT", path, media.webm(KIB))

    assert reply.status == 200
    document.check_reply("/api/threads/{id}/video", reply.status, reply.json(), method="put")


def test_failures_fit(server: Server, document: Document, stored: Evidence) -> None:
    path, unknown = "/api/recordings.get", compact({"recordingId": new_id()})

    replies = [
        server.send("POST", path, b"{}"),
        server.send("POST", path, unknown, key=None),
        server.send("POST", path, unknown, key=server.create_key(stored.project_id, "threads.get")),
        server.send("POST", path, unknown),
    ]

    assert [reply.status for reply in replies] == [400, 401, 403, 404]
    for reply in replies:
        document.check_reply(path, reply.status, reply.json())


@pytest.mark.parametrize("fields", [{}, {"recordingId": "not-a-uuid"}, {"recordingId": 7}])
def test_a_request_that_the_server_refuses_does_not_fit(server: Server, document: Document, fields: Json) -> None:
    assert server.send("POST", "/api/recordings.get", compact(fields)).status == 400
    with pytest.raises(ValidationError, match="recordingId"):
        document.check_request("recordings.get", fields)


def test_a_reply_with_a_wrong_value_behind_a_reference_does_not_fit(
    server: Server, document: Document, stored: Evidence
) -> None:
    reply = server.send("POST", "/api/threads.get", compact({"threadId": stored.thread_id})).json()
    reply["data"]["assets"][0]["redaction"] = "glanced-at"

    with pytest.raises(ValidationError) as raised:
        document.check_reply("/api/threads.get", 200, reply)

    assert raised.value.json_path == "$.data.assets[0].redaction"
