"""Runs over gRPC and MCP."""

import json

import grpc
from grpc import StatusCode

import runs
from grpc_client import Client, refused
from mcp_client import over_http
from server import ADMIN_KEY, Server


def test_runs_are_read_and_compared_over_grpc(server: Server, channel: grpc.Channel) -> None:
    client, project_id = Client(channel, ADMIN_KEY), server.create_project()
    ids = [runs.store(server, project_id, status) for status in ("passed", "failed", "passed")]

    detail = client.ask("Runs", "GetRun", run_id=ids[1])
    assert (detail.run.outcome, detail.run.goal_to_verification_ms, detail.run.run_ms) == ("failed", 300, 700)
    assert (detail.run.HasField("cls"), dict(detail.run.time_ms)) == (False, {"agent": 200, "verification": 200})
    assert [(it.title, it.status) for it in detail.assertions] == [("The order exists", "failed")]
    assert json.loads(detail.manifest_json)["artifacts"][0]["id"] == "events.jsonl"
    page = client.ask("Runs", "ListRuns", project_id=project_id, limit=2)
    assert ([run.id for run in page.runs], page.next_after) == ([ids[2], ids[1]], ids[1])
    [standing] = client.ask("Runs", "CompareRuns", run_ids=ids).agents
    assert (standing.verdict, standing.success_rate, standing.median_ms) == ("one-off", 2 / 3, 300)
    with refused(StatusCode.FAILED_PRECONDITION, "NOT_COMPARABLE", "release"):
        client.ask("Runs", "CompareRuns", run_ids=[ids[0], runs.store(server, project_id, "passed", "4.3")])


def test_an_agent_reads_runs_and_cannot_make_one(server: Server) -> None:
    project_id = server.create_project()
    run_id = runs.store(server, project_id, "failed")
    with over_http(server.url, ADMIN_KEY) as agent:
        assert {name for name in agent.tools() if name.startswith("runs_")} == {"runs_list", "runs_get", "runs_compare"}
        assert agent.read("runs.get", runId=run_id)["run"]["cls"] == "unsupported"
        assert [run["outcome"] for run in agent.read("runs.list", projectId=project_id)["items"]] == ["failed"]
