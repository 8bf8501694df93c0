"""A Playhead server of a test's own, and the ways to talk to it."""

import json
import os
import shlex
import subprocess
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any

from prometheus_client.parser import text_string_to_metric_families

REPOSITORY = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PLAYHEAD_BIN", REPOSITORY / "target/debug/playhead")).resolve()
ADMIN_KEY = "interop-tests-administrator-key"
DEADLINE_SECONDS = 120
PUBLIC_URL = "https://playhead.test"
WITH_WEBHOOKS = {"PLAYHEAD_PUBLIC_URL": PUBLIC_URL, "PLAYHEAD_WEBHOOK_PRIVATE_RANGE": "127.0.0.1"}

without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Server:
    url: str
    data: Path

    def send(self, method: str, path: str, body: bytes | None = None, key: str | None = ADMIN_KEY) -> Reply:
        headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
        request = urllib.request.Request(f"{self.url}{path}", body, headers, method=method)
        try:
            response = without_proxy.open(request, timeout=DEADLINE_SECONDS)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return Reply(response.status, response.headers, response.read())

    def call(self, operation: str, **fields: Any) -> Any:
        reply = self.send("POST", f"/api/{operation}", json.dumps(fields).encode())
        assert reply.status == 200, f"{operation} gave {reply.status}: {reply.body.decode()}"
        return reply.json()["data"]

    def download(self, path: str) -> bytes:
        reply = self.send("GET", path)
        assert reply.status == 200, f"{path} gave {reply.status}: {reply.body.decode()}"
        return reply.body

    def metrics(self) -> dict[str, float]:
        """By name, followed by the labels' values in the order of their names."""
        families = text_string_to_metric_families(self.download("/metrics").decode())
        samples = (sample for family in families for sample in family.samples)
        return {" ".join([it.name, *(it.labels[name] for name in sorted(it.labels))]): it.value for it in samples}

    def signing_key(self) -> bytes:
        """In PEM. Anyone may ask for it."""
        return self.send("GET", "/.well-known/playhead-signing-key.pem", key=None).body

    def client_environment(self, key: str = ADMIN_KEY) -> dict[str, str]:
        return environment({"PLAYHEAD_URL": self.url, "PLAYHEAD_KEY": key})

    def run(self, *command: str | Path, key: str = ADMIN_KEY) -> subprocess.CompletedProcess[bytes]:
        """Runs a program that finds this server by its environment."""
        variables = self.client_environment(key)
        return subprocess.run(command, env=variables, capture_output=True, timeout=DEADLINE_SECONDS, check=False)

    def command(self, *arguments: str | Path) -> list[Any]:
        """Runs a client command, and gives its JSON lines."""
        finished = self.run(BINARY, *arguments, "--json")
        assert finished.returncode == 0, finished.stderr.decode()
        return [json.loads(line) for line in finished.stdout.splitlines()]

    def create_project(self) -> str:
        return str(self.command("project", "create", f"project-{uuid.uuid4().hex}")[0]["id"])

    def create_key(self, project_id: str, *scopes: str) -> str:
        return str(self.call("keys.create", projectIds=[project_id], scopes=scopes)["key"])

    def upload(self, project_id: str, recording: Mapping[str, Any], **fields: Any) -> None:
        context = {"url": recording["url"], "viewport": {"width": 1280, "height": 720}}
        thread = self.call(
            "threads.create", projectId=project_id, body="A report", context=context, idempotencyKey=new_id()
        )
        self.call("recordings.upload", threadId=thread["id"], idempotencyKey=new_id(), recording=recording, **fields)

    def wait_until_indexed(self, recording_id: str) -> None:
        deadline = time.monotonic() + DEADLINE_SECONDS
        state = "pending"
        while state in ("pending", "sanitized") and time.monotonic() < deadline:
            state = self.call("recordings.status", recordingId=recording_id, waitMs=10_000)["state"]
        assert state == "indexed"


def new_id() -> str:
    return str(uuid.uuid4())


@contextmanager
def serve(folder: Path, settings: Mapping[str, str] | None = None, listen: str = "127.0.0.1:0") -> Iterator[Server]:
    """Keeps the data and the server's output in `folder`, which a later server may use again."""
    assert BINARY.is_file(), f"{BINARY} is missing; run `cargo build`, or set PLAYHEAD_BIN"
    data, log = folder / "data", folder / "server.log"
    (data / "server.lock").unlink(missing_ok=True)
    variables = environment({"PLAYHEAD_ADMIN_KEY": ADMIN_KEY, **(settings or {})})
    with log.open("ab") as output:
        command: list[str | Path] = [BINARY, "serve", "--data", data, "--listen", listen]
        process = subprocess.Popen(command, env=variables, stdout=output, stderr=output)
    try:
        yield Server(_announced_url(process, data, log), data)
        process.terminate()
        assert process.wait(DEADLINE_SECONDS) == 0, log.read_text()
    finally:
        process.kill()
        process.wait()


def dev_services(*arguments: str, **variables: str) -> str:
    command = [REPOSITORY / "deploy/dev-services", *arguments]
    printed = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, check=False)
    assert printed.returncode == 0, printed.stderr
    return printed.stdout


def new_cluster_settings(**variables: str) -> dict[str, str]:
    """Kafka topics, a PostgreSQL catalog and a bucket that nothing else uses."""
    return dict(word.split("=", 1) for word in shlex.split(dev_services("env", **variables)) if word != "export")


def run_with(settings: Mapping[str, str], *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs a command that takes a server's settings."""
    command, variables = [BINARY, *arguments], environment(settings)
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=DEADLINE_SECONDS, check=False)


def eventually(what: str, attempt: Callable[[], Any], seconds: float = DEADLINE_SECONDS) -> Any:
    deadline = time.monotonic() + seconds
    while not (outcome := attempt()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return outcome


def environment(settings: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PLAYHEAD_")}
    return {**inherited, **settings}


def _announced_url(process: subprocess.Popen[bytes], data: Path, log: Path) -> str:
    lock, deadline = data / "server.lock", time.monotonic() + DEADLINE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if lock.exists() and (announced := lock.read_text()).endswith("\n"):
            return announced.strip()
        time.sleep(0.02)
    raise AssertionError(f"the server did not start: {log.read_text()}")
