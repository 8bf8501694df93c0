"""Webhooks get each event, in a form that the Standard Webhooks library verifies, and reach nothing else."""

import json
import threading
from pathlib import Path
from typing import Any

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

import samples
from mock_server import Answer, Mock, mock
from segments import Page, segment
from server import BINARY, PUBLIC_URL, WITH_WEBHOOKS, Server, eventually, new_cluster_settings, run_with, serve

EVENTS = "session.ended,error_group.new,erasure.finished"
ERROR = "The valve is stuck"


def add(server: Server, url: str, project_id: str, *options: str, events: str = EVENTS) -> Any:
    return server.command("webhook", "add", url, "--event", events, "--project", project_id, *options)[0]


def with_error(server: Server, project_id: str, message: str = ERROR) -> str:
    error = "console", {"level": "error", "source": "debugger", "args": [message]}
    recording = samples.recording([samples.console("Watered"), samples.console("Again"), error])
    server.upload(project_id, recording, subjectId="gardener")
    server.wait_until_indexed(recording["id"])
    return str(recording["id"])


def listed(server: Server, webhook: Any) -> Any:
    return next(it for it in server.call("webhooks.list")["items"] if it["id"] == webhook["id"])


def received(server: Server, webhook: Any, target: Mock, count: int) -> list[Any]:
    """All that the target has got, once nothing waits for it."""
    eventually("the messages", lambda: len(target.requests) >= count and listed(server, webhook)["waiting"] == 0)
    return [Webhook(webhook["secret"]).verify(it.body, it.headers) for it in target.requests]


@pytest.mark.parametrize("back_ends", ["embedded", "cluster"])
def test_each_event_arrives_once_with_ids_and_a_link(tmp_path: Path, back_ends: str) -> None:
    settings = {**WITH_WEBHOOKS, "PLAYHEAD_SWEEP_SECONDS": "1"}
    settings |= new_cluster_settings() if back_ends == "cluster" else {}
    with mock(lambda _: Answer(204)) as target:
        with serve(tmp_path, settings) as server:
            project_id, other_id = server.create_project(), server.create_project()
            with_error(server, project_id, "An old fault")
            webhook = add(server, f"{target.url}/hook?token=marigold", project_id)
            first = with_error(server, project_id)
            for project, message in (project_id, "An old fault"), (project_id, ERROR), (other_id, "Elsewhere"):
                with_error(server, project, message)
            query = "select error_group from console where recording_id = $1 and level = 'error'"
            group = server.command("sql", query.replace("$1", f"'{first}'"))[0]["error_group"]
            received(server, webhook, target, 1)
            erasure = server.call("subjects.delete", projectId=project_id, subjectId="gardener")
            received(server, webhook, target, 2)
            Page.of(server, project_id).send(segment("a/visit", "left", 0, samples.every_channel(1)))
            server.call("sessions.flush", projectId=project_id, sessionId="a/visit")
            thread_id = server.call("sessions.get", projectId=project_id, sessionId="a/visit")["session"]["threadId"]
            messages = received(server, webhook, target, 2)

        with serve(tmp_path, {**settings, "PLAYHEAD_CLOCK_AHEAD_SECONDS": "2200"}) as server:
            eventually("the session's end", lambda: len(target.requests) == 3)
        messages.append(json.loads(target.requests[2].body))

    def data(path: str, **fields: Any) -> Any:
        return {**fields, "projectId": project_id, "url": f"{PUBLIC_URL}/{path}"}

    receipt = f"settings/erasures?project={project_id}&erasure={erasure['id']}"
    assert [(it["type"], it["data"]) for it in messages] == [
        ("error_group.new", data(f"recordings/{first}?t=25", errorGroup=group, recordingId=first, atMs=25)),
        ("erasure.finished", data(receipt, erasureId=erasure["id"], scope="subject")),
        ("session.ended", data(f"sessions/{project_id}/a%2Fvisit", sessionId="a/visit", threadId=thread_id)),
    ]
    assert [it["id"] for it in messages] == [it.headers["webhook-id"] for it in target.requests]
    with pytest.raises(WebhookVerificationError):
        Webhook(webhook["secret"]).verify(target.requests[0].body + b" ", target.requests[0].headers)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"token=marigold" not in stored and webhook["secret"][6:].encode() not in stored


def test_a_message_waits_through_failures_and_a_restart(tmp_path: Path) -> None:
    answer = Answer(503)
    with mock(lambda _: answer) as target:
        with serve(tmp_path, WITH_WEBHOOKS) as server:
            project_id = server.create_project()
            webhook = add(server, target.url, project_id)
            with_error(server, project_id)
            eventually("a second try", lambda: len(target.requests) >= 2)
            state = listed(server, webhook)
            assert (state["waiting"], state["lastFailure"]["cause"]) == (1, "it answered 503 Service Unavailable")
        answer = Answer(200)
        with serve(tmp_path, WITH_WEBHOOKS) as server:
            messages = received(server, webhook, target, 3)
            assert all(it == messages[0] for it in messages) and listed(server, webhook)["deliveredAt"]


def test_a_message_is_given_up_after_three_days_and_counted(tmp_path: Path) -> None:
    with mock(lambda _: Answer(429, headers={"Retry-After": "3000"})) as target:
        with serve(tmp_path, WITH_WEBHOOKS) as server:
            project_id = server.create_project()
            webhook = add(server, target.url, project_id)
            with_error(server, project_id)
            eventually("the refusal", lambda: listed(server, webhook)["lastFailure"])
        with serve(tmp_path, {**WITH_WEBHOOKS, "PLAYHEAD_CLOCK_AHEAD_SECONDS": str(73 * 3600)}) as server:
            eventually("the message's end", lambda: listed(server, webhook)["givenUp"] == 1)
            assert listed(server, webhook)["waiting"] == 0


def test_a_silent_target_holds_up_no_other_and_slack_gets_a_text(server: Server) -> None:
    release, project_id = threading.Event(), server.create_project()
    with mock(lambda _: release.wait() and Answer(200)) as silent, mock(lambda _: Answer(200, b"ok")) as slack:
        try:
            webhooks = [add(server, silent.url, project_id), add(server, slack.url, project_id, "--format", "slack")]
            recording_id = with_error(server, project_id)
            [message] = received(server, webhooks[1], slack, 1)
            assert listed(server, webhooks[0])["waiting"] == 1
        finally:
            release.set()
        for webhook in webhooks:
            server.call("webhooks.remove", webhookId=webhook["id"])
    assert message["text"].endswith(f". <{PUBLIC_URL}/recordings/{recording_id}?t=25|Open in Playhead>")
    assert ERROR not in message["text"]


def test_a_redirect_is_not_followed(server: Server) -> None:
    with mock(lambda path: Answer(307, headers={"Location": "/else"}) if path == "/" else Answer(200)) as target:
        webhook = add(server, target.url, server.create_project())
        tested = server.run(BINARY, "webhook", "test", webhook["id"])
        assert (tested.returncode, target.paths) == (1, ["/"]) and b"redirects are not followed" in tested.stderr


def test_a_private_address_is_reached_only_while_a_setting_names_it(tmp_path: Path) -> None:
    with mock(lambda _: Answer(200)) as target:
        by_name = target.url.replace("127.0.0.1", "localhost")
        with serve(tmp_path, WITH_WEBHOOKS) as server:
            project_id = server.create_project()
            webhooks = [add(server, url, project_id) for url in (target.url, by_name, by_name.replace("http", "https"))]
            assert [server.call("webhooks.test", webhookId=it["id"])["failure"] for it in webhooks[:2]] == [None] * 2
        # Nor does a proxy in the environment get the request.
        proxies = {"HTTP_PROXY": target.url, "HTTPS_PROXY": target.url, "NO_PROXY": "", "no_proxy": ""}
        for ranges in ("", "127.0.0.2"):
            with serve(tmp_path, {**WITH_WEBHOOKS, **proxies, "PLAYHEAD_WEBHOOK_PRIVATE_RANGE": ranges}) as server:
                for webhook in webhooks:
                    failure = server.call("webhooks.test", webhookId=webhook["id"])["failure"]
                    assert "--webhook-private-range" in failure["cause"]
                refused = server.run(BINARY, "webhook", "add", target.url, "--event", EVENTS)
                assert b"its address is private" in refused.stderr
        assert len(target.requests) == 2


def test_only_an_administrator_sets_a_target_and_only_for_their_projects(server: Server) -> None:
    own, other = server.create_project(), server.create_project()
    with mock(lambda _: Answer(200)) as target:
        foreign = add(server, target.url, other)

        def status(role: str, operation: str, **fields: Any) -> int:
            key = server.call("keys.create", role=role, projectIds=[own])["key"]
            return server.send("POST", f"/api/webhooks.{operation}", samples.compact(fields), key=key).status

        new = {"url": target.url, "events": ["session.ended"]}
        assert [status(role, "create", projectId=own, **new) for role in ("reviewer", "admin")] == [403, 200]
        assert status("admin", "create", projectId=other, **new) == 404
        assert status("admin", "create", allProjects=True, **new) == 403
        assert [status("admin", it, webhookId=foreign["id"]) for it in ("test", "remove")] == [404, 404]
        assert target.requests == []


def test_a_removed_webhook_stays_removed_after_a_restore(tmp_path: Path) -> None:
    data, backup = tmp_path / "data", tmp_path / "backup"
    with mock(lambda _: Answer(200)) as target, serve(tmp_path, WITH_WEBHOOKS) as server:
        kept, removed = (add(server, target.url, server.create_project()) for _ in range(2))
        assert run_with({}, "backup", "--out", backup, "--data", data).returncode == 0
        server.call("webhooks.remove", webhookId=removed["id"])
    restored = run_with({}, "restore", backup, "--data", data, "--replace")
    assert restored.returncode == 0, restored.stderr
    with serve(tmp_path, WITH_WEBHOOKS) as server:
        assert [it["id"] for it in server.call("webhooks.list")["items"]] == [kept["id"]]
