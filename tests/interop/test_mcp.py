"""The official MCP client lists and calls the tools, over HTTP and over standard input."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial

import pytest
from jsonschema import Draft202012Validator

import evidence
import media
import samples
from evidence import Evidence
from mcp_client import MATERIALIZE, UNTRUSTED, Agent, launch, over_http, over_stdio
from samples import Json
from server import ADMIN_KEY, Server, new_id

Connect = Callable[..., AbstractContextManager[Agent]]

TRANSPORTS = {"http": over_http, "stdio": over_stdio}
GENERAL_TOOLS = {f"feedbacks_{name}" for name in ("describe", "execute", "asset", "start", "thread", "guide")}
WRITES = {"threads.create", "threads.reply", "threads.publish", "assets.upload", "assets.uploadVideo"}
READS = {
    "auth.me",
    "errors.list",
    "recordings.stack",
    "releases.list",
    "sql.query",
    *(f"projects.{verb}" for verb in ("get", "list")),
    *(f"threads.{verb}" for verb in ("get", "list")),
    *(f"assets.{verb}" for verb in ("get", "list")),
    *(f"sessions.{verb}" for verb in ("get", "list")),
    *(f"runs.{verb}" for verb in ("get", "list", "compare")),
    *(f"diagnostics.{verb}" for verb in ("list", "describe", "read")),
    *(f"recordings.{verb}" for verb in ("status", "list", "search", "digest", "events", "locate", "get", "export")),
}
OPERATIONS = READS | WRITES

# Each input is one that the HTTP API would act on.
NOT_FOR_AGENTS: dict[str, Callable[[Evidence], Json]] = {
    "recordings.delete": lambda it: {"recordingId": it.recording["id"]},
    "threads.delete": lambda it: {"threadId": it.thread_id},
    "subjects.delete": lambda it: {"projectId": it.project_id, "subjectId": "gardener"},
    "projects.delete": lambda it: {"projectId": it.project_id},
    "recorder.set": lambda it: {"projectId": it.project_id, "enabled": False},
    "retention.sweep": lambda it: {"projectId": it.project_id},
    "index.rebuild": lambda it: {"projectId": it.project_id},
    "keys.create": lambda it: {"projectIds": [it.project_id], "role": "viewer"},
    "keys.list": lambda _: {},
    "notes.create": lambda it: {"threadId": it.thread_id, "idempotencyKey": new_id(), "body": "A note"},
    "notes.list": lambda it: {"threadId": it.thread_id},
    "assets.review": lambda it: {"assetId": it.video_id, "redaction": "rejected"},
    "assets.approveAll": lambda it: {"threadId": it.thread_id},
    "subjects.get": lambda it: {"projectId": it.project_id, "subjectId": "gardener"},
    "retention.confirm": lambda _: {},
}


@pytest.fixture(scope="module")
def stored(server: Server) -> Evidence:
    return evidence.store(server)


@pytest.fixture(scope="module", params=TRANSPORTS)
def transport(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture(scope="module")
def connect(server: Server, transport: str) -> Connect:
    return partial(TRANSPORTS[transport], server.url)


@pytest.fixture(scope="module")
def agent(connect: Connect) -> Iterator[Agent]:
    """It has the administrator's key, so only MCP's own rules can refuse it anything."""
    with connect(ADMIN_KEY) as connected:
        yield connected


def general_tools(transport: str) -> set[str]:
    return GENERAL_TOOLS | {MATERIALIZE} if transport == "stdio" else GENERAL_TOOLS


def tool_of(operation: str) -> str:
    return operation.replace(".", "_")


def nested(depth: int) -> Json:
    return {"child": nested(depth - 1)} if depth else {"leaf": "The root"}


def upload_console_argument(server: Server, argument: object) -> Json:
    sent = samples.recording([("console", {"level": "log", "source": "debugger", "args": [argument]})])
    server.upload(server.create_project(), sent)
    server.wait_until_indexed(sent["id"])
    return sent


@pytest.mark.parametrize(("profile", "operations"), [(None, OPERATIONS), ("full", OPERATIONS), ("compact", set())])
def test_a_profile_lists_its_tools(connect: Connect, transport: str, profile: str | None, operations: set[str]) -> None:
    with connect(ADMIN_KEY, profile) as agent:
        assert set(agent.tools()) == general_tools(transport) | set(map(tool_of, operations))
        assert all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in agent.tools())


def test_a_client_of_the_initialize_handshake_is_served(connect: Connect, transport: str, stored: Evidence) -> None:
    with connect(ADMIN_KEY, "compact", mode="legacy") as agent:
        assert set(agent.tools()) == general_tools(transport)
        assert agent.read("feedbacks_thread", threadId=stored.thread_id)["thread"]["body"] == evidence.REPORT


def test_each_tool_has_a_valid_schema_and_says_whether_it_writes(agent: Agent) -> None:
    tools = agent.tools()

    for tool in tools.values():
        Draft202012Validator.check_schema(tool.input_schema)
    assert {name for name in OPERATIONS if tools[tool_of(name)].annotations.read_only_hint} == READS
    assert tools["recordings_events"].input_schema["required"] == ["recordingId"]


def test_describe_gives_schemas_that_a_real_call_fits(agent: Agent, stored: Evidence) -> None:
    described = agent.read("feedbacks_describe", operation="recordings.events")
    arguments = {"recordingId": stored.recording["id"], "type": "console"}

    assert (described["operation"], described["readOnly"]) == ("recordings.events", True)
    Draft202012Validator(described["inputSchema"]).validate(arguments)
    Draft202012Validator(described["outputSchema"]).validate(agent.read("recordings.events", **arguments))
    assert described["outputSchema"]["required"] == ["items", "total"]


def test_describe_finds_the_operations_that_hold_every_word(agent: Agent) -> None:
    found = agent.read("feedbacks_describe", search="WEBM thread")
    assert ([item["operation"] for item in found["items"]], found["total"]) == (["assets.uploadVideo"], 1)


def test_describe_pages_list_each_operation_once(agent: Agent) -> None:
    pages = [agent.read("feedbacks_describe", limit=10)]
    while (offset := pages[-1]["nextOffset"]) is not None:
        pages.append(agent.read("feedbacks_describe", limit=10, offset=offset))

    assert [(len(page["items"]), page["total"]) for page in pages] == [(10, 32), (10, 32), (10, 32), (2, 32)]
    assert {item["operation"] for page in pages for item in page["items"]} == OPERATIONS


@pytest.mark.parametrize("tool", ["recordings_events", "recordings.events"])
def test_a_tool_gives_the_events_marked_as_untrusted(agent: Agent, stored: Evidence, tool: str) -> None:
    events = stored.recording["events"]
    expected = {"trust": UNTRUSTED, "items": events[2:5], "nextOffset": 5, "total": len(events)}
    assert agent.read(tool, recordingId=stored.recording["id"], offset=2, limit=3) == expected


@pytest.mark.parametrize("operation", ["recordings.digest", "recordings.export"])
def test_execute_gives_what_the_http_api_gives(
    server: Server, connect: Connect, stored: Evidence, operation: str
) -> None:
    fields = {"recordingId": stored.recording["id"]}
    with connect(ADMIN_KEY, "compact") as agent:
        result = agent.read("feedbacks_execute", operation=operation, input=fields)

    assert result == {"trust": UNTRUSTED, **server.call(operation, **fields)}
    assert "The valve is stuck" in json.dumps(result)


def test_execute_can_write(server: Server, agent: Agent) -> None:
    fields = {"projectId": server.create_project(), "body": "From an agent", "context": evidence.CONTEXT}
    created = agent.read("feedbacks_execute", operation="threads.create", input={**fields, "idempotencyKey": new_id()})
    assert server.call("threads.get", threadId=created["id"])["body"] == "From an agent"


@pytest.mark.parametrize("tool", ["feedbacks_thread", "feedbacks_start"])
def test_a_thread_comes_with_its_evidence_and_without_its_notes(agent: Agent, stored: Evidence, tool: str) -> None:
    overview = agent.read(tool, threadId=stored.thread_id)

    assert overview["trust"] == UNTRUSTED
    assert [reply["body"] for reply in overview["thread"]["replies"]] == [evidence.REPLY]
    assert [it["id"] for it in overview["recordings"]["items"]] == [stored.recording["id"]]
    assert [it["id"] for it in overview["diagnostics"]["items"]] == [stored.archive_id]
    assert evidence.NOTE not in json.dumps(overview)


@pytest.mark.parametrize(
    ("tool", "arguments", "code", "naming"),
    [
        ("recordings.events", {"recordingId": "7b0f6c1e-52c1-4c5e-9d53-0c2f6a1d8e44"}, "NOT_FOUND", "recording"),
        ("recordings.events", {}, "VALIDATION", "recordingId"),
        ("feedbacks_describe", {"limit": 21}, "VALIDATION", "limit"),
        ("feedbacks_execute", {"operation": "gardens.water"}, "NOT_FOUND", "feedbacks_describe"),
        ("gardens.water", {}, "NOT_FOUND", "feedbacks_describe"),
    ],
)
def test_an_error_is_flagged_with_its_code(agent: Agent, tool: str, arguments: Json, code: str, naming: str) -> None:
    error = agent.error(tool, **arguments)
    assert error["code"] == code
    assert naming in error["message"]


def test_an_asset_comes_as_an_image_block(agent: Agent, stored: Evidence) -> None:
    result = agent.call("feedbacks_asset", assetId=stored.revised_frame_id, includeImage=True)

    text, image = result.content
    picture, about = base64.b64decode(image.data), result.structured_content
    assert (image.type, image.mime_type, picture[:4], picture[8:12]) == ("image", "image/webp", b"RIFF", b"WEBP")
    assert (about["trust"], about["width"], about["markup"]) == (UNTRUSTED, media.WIDTH, evidence.MARKUP)
    assert json.loads(text.text) == about
    assert "image" not in about


def test_pending_media_is_never_shown_even_to_an_administrator(server: Server, agent: Agent) -> None:
    wanted = {"assetId": evidence.store(server, redaction="pending").revised_frame_id, "includeImage": True}
    assert server.call("assets.get", **wanted)["image"]["mimeType"] == "image/webp"

    errors = [
        agent.error("feedbacks_asset", **wanted),
        agent.error("assets.get", **wanted),
        agent.error("feedbacks_execute", operation="assets.get", input=wanted),
    ]

    withheld = ("FORBIDDEN", {"reason": "media_withheld", "redaction": "pending"})
    assert [(error["code"], error["details"]) for error in errors] == [withheld] * 3
    assert agent.read("feedbacks_asset", assetId=wanted["assetId"])["redaction"] == "pending"


@pytest.mark.parametrize("operation", NOT_FOR_AGENTS)
def test_erasing_keys_notes_and_review_are_refused(
    server: Server, agent: Agent, stored: Evidence, operation: str
) -> None:
    fields, before = NOT_FOR_AGENTS[operation](stored), server.call("threads.get", threadId=stored.thread_id)

    errors = [
        agent.error(operation, **fields),
        agent.error("feedbacks_execute", operation=operation, input=fields),
        agent.error("feedbacks_describe", operation=operation),
    ]

    refusal = ("FORBIDDEN", f"{operation} is not offered over MCP")
    assert [(error["code"], error["message"]) for error in errors] == [refusal] * 3
    assert server.call("threads.get", threadId=stored.thread_id) == before


def test_a_key_without_the_scope_is_told_which_it_lacks(server: Server, connect: Connect, stored: Evidence) -> None:
    with connect(server.create_key(stored.project_id, "threads.get")) as agent:
        error = agent.error("recordings.events", recordingId=stored.recording["id"])
        overview = agent.read("feedbacks_thread", threadId=stored.thread_id)

    assert (error["code"], error["details"]["requiredScopes"]) == ("FORBIDDEN", ["recordings.events"])
    assert overview["thread"]["body"] == evidence.REPORT
    assert [overview[part]["error"]["code"] for part in ("recordings", "diagnostics")] == ["FORBIDDEN"] * 2


def test_a_key_of_another_project_finds_nothing(server: Server, connect: Connect, stored: Evidence) -> None:
    with connect(server.create_key(server.create_project(), *READS)) as agent:
        errors = [
            agent.error("recordings.events", recordingId=stored.recording["id"]),
            agent.error("feedbacks_thread", threadId=stored.thread_id),
            agent.error("feedbacks_asset", assetId=stored.revised_frame_id, includeImage=True),
        ]
        listed = agent.read("recordings.list")["items"]

    assert [error["code"] for error in errors] == ["NOT_FOUND"] * 3
    assert listed == []


def test_a_lone_surrogate_is_exact_in_the_text_and_replaced_in_the_structure(server: Server, agent: Agent) -> None:
    sent = upload_console_argument(server, "Cut within \ud83c")

    result = agent.call("recordings.events", recordingId=sent["id"])

    assert json.loads(result.content[0].text)["items"] == sent["events"]
    assert result.structured_content["items"][0]["data"]["args"] == ["Cut within \ufffd"]


def test_deep_nesting_is_exact_in_the_text_and_ends_as_text_in_the_structure(server: Server, agent: Agent) -> None:
    sent = upload_console_argument(server, nested(200))

    result = agent.call("recordings.events", recordingId=sent["id"])

    assert json.loads(result.content[0].text)["items"] == sent["events"]
    (rest,), levels = result.structured_content["items"][0]["data"]["args"], 0
    while isinstance(rest, dict):
        rest, levels = rest["child"], levels + 1
    assert json.loads(rest) == nested(200 - levels)


@pytest.mark.parametrize("method", ["GET", "DELETE"])
def test_http_takes_only_post(server: Server, method: str) -> None:
    reply = server.send(method, "/mcp")
    assert (reply.status, reply.headers["Allow"]) == (405, "POST")


@pytest.mark.parametrize("key", [None, "a-key-that-the-server-never-made"])
def test_http_needs_a_known_key(server: Server, key: str | None) -> None:
    reply = server.send("POST", "/mcp", samples.compact({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}), key)
    assert (reply.status, reply.json()["error"]["code"]) == (401, "UNAUTHENTICATED")


def test_stdio_reports_an_unknown_key_in_the_result(server: Server) -> None:
    with over_stdio(server.url, "a-key-that-the-server-never-made") as agent:
        assert agent.error("auth.me")["code"] == "UNAUTHENTICATED"


@pytest.mark.parametrize(("options", "operations"), [([], set()), (["--profile", "full"], OPERATIONS)])
def test_stdio_takes_the_feedbacks_variables(
    server: Server, stored: Evidence, options: list[str], operations: set[str]
) -> None:
    key = server.create_key(stored.project_id, "threads.get")
    variables = {"FEEDBACKS_URL": server.url, "FEEDBACKS_TOKEN": key, "FEEDBACKS_MCP_PROFILE": "compact"}

    with launch(variables, *options) as agent:
        assert set(agent.tools()) == general_tools("stdio") | set(map(tool_of, operations))
        assert agent.read("feedbacks_execute", operation="auth.me")["projectIds"] == [stored.project_id]
