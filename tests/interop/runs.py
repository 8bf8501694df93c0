"""A run, as an executor of another language uploads it."""

import samples
from samples import Json
from server import Server, new_id


def store(server: Server, project_id: str, status: str, release: str = "4.2") -> str:
    server.call("retention.set", projectId=project_id, events="30d", media="30d")
    server.call("keys.create", role="viewer", name="viewers", projectIds=[project_id])
    recording = samples.recording([])
    scenario = {
        "name": "Checkout",
        "goal": "Buy a mug",
        "url": recording["url"],
        "fixture": "empty",
        "release": release,
        "locale": "en",
        "viewport": {"width": 800, "height": 600},
        "network": "none",
        "criticality": "standard",
        "assertions": [{"title": "The order exists"}],
    }
    plan = {"scenario": scenario, "agent": {"id": "robot", "executor": "other"}, "capture": []}
    run_id = server.call("runs.start", projectId=project_id, plan=plan, idempotencyKey=new_id())["runId"]
    data: list[Json] = [
        {"kind": "start", "plan": plan},
        {"kind": "goal"},
        {"kind": "agentEnd", "ending": "finished"},
        {"kind": "assertion", "index": 0, "status": status},
        {"kind": "verified"},
    ]
    events = [{"seq": seq, "atMs": 100 * seq, "type": "run", "data": it} for seq, it in enumerate(data)]
    file = samples.compact({**recording, "id": run_id, "durationMs": 500, "events": events})
    assert server.send("POST", "/api/runs.upload", file).status == 200
    server.call("runs.finish", runId=run_id, runMs=700)
    return str(run_id)
