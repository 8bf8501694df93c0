"""Erasure and policies over gRPC, with their status codes."""

import json

import grpc
from grpc import StatusCode

import samples
from grpc_client import Client, refused
from server import ADMIN_KEY, Server, new_id


def test_each_target_is_erased_unless_it_is_held(server: Server, channel: grpc.Channel) -> None:
    client, project_id, recording = Client(channel, ADMIN_KEY), server.create_project(), samples.recording([])
    thread_id = client.create_thread(project_id).id
    server.call("recordings.upload", threadId=thread_id, idempotencyKey=new_id(), recording=recording, subjectId="a")
    hold = server.call("holds.create", projectId=project_id, reason="Case 12")
    subject = {"project_id": project_id, "subject_id": "a"}
    for target in (
        {"recording_id": recording["id"]},
        {"thread_id": thread_id},
        {"subject": subject},
        {"whole_project_id": project_id},
    ):
        plan = client.ask("Erasures", "Erase", dry_run=True, **target).erasure
        assert (plan.state, plan.recording_ids, plan.hold_ids) == ("planned", [recording["id"]], [hold["id"]])
        with refused(StatusCode.FAILED_PRECONDITION, "LEGAL_HOLD", hold["id"]):
            client.ask("Erasures", "Erase", **target)
    with refused(StatusCode.INVALID_ARGUMENT, "VALIDATION", "target"):
        client.ask("Erasures", "Erase")
    with refused(StatusCode.PERMISSION_DENIED, "FORBIDDEN", "threads.delete"):
        Client(channel, server.create_key(project_id, "recordings.delete")).ask(
            "Erasures", "Erase", thread_id=thread_id
        )

    server.call("holds.release", holdId=hold["id"])
    begun = client.ask("Erasures", "Erase", subject=subject).erasure
    done = client.ask("Erasures", "GetErasure", erasure_id=begun.id, wait_ms=30_000).erasure
    assert (done.state, json.loads(done.receipt_json)["threads"]) == ("erased", [thread_id])
    with refused(StatusCode.NOT_FOUND, "NOT_FOUND"):
        client.ask("Threads", "GetThread", thread_id=thread_id)


def test_a_policy_is_set_and_applied(server: Server, channel: grpc.Channel) -> None:
    client, project = Client(channel, ADMIN_KEY), {"project_id": server.create_project()}
    source = "[privacy]\nmask_text = true\n"
    with refused(StatusCode.INVALID_ARGUMENT, "VALIDATION", "line 1"):
        client.ask("Policies", "SetPolicy", source="[privacy", **project)

    stored = client.ask("Policies", "SetPolicy", source=source, **project).policy
    assert (stored.version, stored.source, stored.author_name) == (1, source, "administrator")
    assert client.ask("Policies", "GetPolicy", **project).policy == stored
    assert not client.ask("Policies", "GetPolicy", version=0, **project).policy.HasField("author_name")
    assert client.ask("Policies", "ApplyPolicy", **project).progress.version == 1
    assert client.ask("Policies", "GetPolicyProgress", **project).progress.version == 1
