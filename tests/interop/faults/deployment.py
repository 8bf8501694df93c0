"""Two processes of each role, on services of their own that may be stopped, and that they reach through a relay."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from back_ends import Cluster
from relay import Relay, Route, relaying
from server import (
    ADMIN_KEY,
    BINARY,
    DEADLINE_SECONDS,
    Server,
    dev_services,
    environment,
    eventually,
    new_cluster_settings,
    run_with,
)
from small_disk import Disk, can_mount, mounted

T = TypeVar("T")
ROLES = ("ingest", "sanitizer", "indexer", "exporter", "review")
BACK_ENDS = POSTGRES, KAFKA, S3 = "postgres", "kafka", "s3"
PARTITIONS = 4
# The least that a broker allows.
SESSION_SECONDS = 6
KAFKA_OPTIONS = f"session.timeout.ms={SESSION_SECONDS * 1000};heartbeat.interval.ms=1000"
SETTINGS = {
    "PLAYHEAD_ADMIN_KEY": ADMIN_KEY,
    "PLAYHEAD_KAFKA_PARTITIONS": str(PARTITIONS),
    "PLAYHEAD_COMPACT_SECONDS": "5",
    "PLAYHEAD_SWEEP_SECONDS": "20",
    "PLAYHEAD_LOG": "debug",
    "PLAYHEAD_LISTEN": "127.0.0.1:0",
}


@dataclass
class Node:
    role: str
    data: Path
    settings: dict[str, str]
    server: Server = field(init=False)
    process: subprocess.Popen[bytes] | None = None

    @property
    def name(self) -> str:
        return self.data.name

    @property
    def log(self) -> Path:
        return self.data.with_suffix(".log")

    def start(self, **more_settings: str) -> None:
        """A server that finds a back end still recovering exits, and is started again as a supervisor would."""
        lock = self.data / "server.lock"
        lock.unlink(missing_ok=True)

        def url() -> str | None:
            if self.process is None or self.process.poll() is not None:
                with self.log.open("ab") as output:
                    command = [BINARY, "serve", "--data", self.data, "--role", self.role]
                    variables = environment(self.settings | more_settings)
                    self.process = subprocess.Popen(command, env=variables, stdout=output, stderr=output)
            announced = lock.read_text() if lock.exists() else ""
            return announced.strip() if announced.endswith("\n") else None

        self.server = Server(eventually(f"the start of {self.name}", url), self.data)

    def replace(self, **more_settings: str) -> None:
        assert self.process
        self.process.terminate()
        assert self.process.wait(DEADLINE_SECONDS) == 0, f"{self.name} did not stop cleanly"
        self.start(**more_settings)

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def is_ready(self) -> bool:
        assert self.process and self.process.poll() is None, f"{self.name} has ended by itself"
        with suppress(OSError):
            return self.server.send("GET", "/readyz").status == 200
        return False


@dataclass(frozen=True)
class Deployment:
    folder: Path
    services_folder: str
    brokers: int
    back_ends: Cluster
    nodes: list[Node]
    relay: Relay
    # By the name of a process or a back end. There are none if this user may not mount them.
    disks: dict[str, Disk]

    def of(self, role: str) -> list[Node]:
        return [node for node in self.nodes if node.role == role]

    def services(self, *arguments: str) -> None:
        dev_services(*arguments, DEV_SERVICES_DIR=self.services_folder)

    def note(self, event: str) -> None:
        """In UTC, like the processes' logs."""
        line = f"{time.strftime('%T', time.gmtime())} {event}"
        print(line, flush=True)
        with (self.folder / "faults.log").open("a") as log:
            print(line, file=log)

    def heal(self) -> None:
        """Starts what was killed."""
        self.services("start")
        at_once(Node.start, [node for node in self.nodes if node.process is None])
        self.await_readiness(DEADLINE_SECONDS)

    def await_readiness(self, seconds: float) -> None:
        at_once(lambda node: eventually(f"{node.name} to be ready", node.is_ready, seconds), self.nodes)


def at_once(action: Callable[[T], object], subjects: Sequence[T]) -> None:
    with ThreadPoolExecutor(len(subjects) or 1) as pool:
        list(pool.map(action, subjects))


@contextmanager
def deploy(folder: Path, brokers: int, more_settings: dict[str, str]) -> Iterator[Deployment]:
    whole, without_raw = folder / "master-keys.json", folder / "without-raw.json"
    run_with({}, "master-keys", "generate", "--out", whole).check_returncode()
    run_with({}, "master-keys", "without-raw", whole, "--out", without_raw).check_returncode()
    # Not under pytest's folder, which PostgreSQL's user may not enter.
    services = tempfile.mkdtemp()
    names = {f"{role}-{number}": role for role in ROLES for number in (1, 2)}
    with ExitStack() as stack:
        relay = stack.enter_context(relaying())
        stack.callback(dev_services, "stop", DEV_SERVICES_DIR=services)
        places = {name: folder / name for name in names} | {name: Path(services, name) for name in (POSTGRES, S3)}
        disks = {name: stack.enter_context(mounted(place)) for name, place in places.items() if can_mount()}
        # Their process ids are noted on those disks, so they must end before the disks go.
        for name in (POSTGRES, S3):
            stack.callback(dev_services, "kill", name, DEV_SERVICES_DIR=services)
        stack.enter_context(_logs_kept_on_failure(folder, Path(services)))
        direct, relayed_brokers = _start_services(services, brokers, relay)
        nodes = []
        for name, role in names.items():
            own = {
                "PLAYHEAD_MASTER_KEYS_FILE": str(whole if role in ("ingest", "sanitizer") else without_raw),
                "PLAYHEAD_CATALOG_URL": relay.url_for(direct["PLAYHEAD_CATALOG_URL"], POSTGRES, name),
                "PLAYHEAD_S3_ENDPOINT": relay.url_for(direct["PLAYHEAD_S3_ENDPOINT"], S3, name),
                "PLAYHEAD_KAFKA_BROKERS": relayed_brokers,
                "PLAYHEAD_KAFKA_OPTION": f"{KAFKA_OPTIONS};client.id={name}",
            }
            nodes.append(Node(role, folder / name, direct | SETTINGS | own | more_settings))
            stack.callback(nodes[-1].kill)
        deployment = Deployment(folder, services, brokers, Cluster(direct), nodes, relay, disks)
        # The first makes the tables and the topics.
        nodes[0].start()
        deployment.heal()
        yield deployment


def _start_services(folder: str, brokers: int, relay: Relay) -> tuple[dict[str, str], str]:
    """Gives the settings that lead straight to them, and the brokers' addresses on the relay."""
    routes = [relay.open(Route(KAFKA, process=None)) for _ in range(brokers)]
    advertised = ",".join(str(route.port) for route in routes)
    dev_services("start", DEV_SERVICES_DIR=folder, DEV_BROKERS=str(brokers), DEV_KAFKA_ADVERTISED_PORTS=advertised)
    direct = new_cluster_settings(DEV_SERVICES_DIR=folder)
    for route, address in zip(routes, direct["DEV_KAFKA_RELAYED_BROKERS"].split(","), strict=True):
        route.target_port = int(address.rpartition(":")[2])
    return direct, ",".join(f"127.0.0.1:{route.port}" for route in routes)


@contextmanager
def _logs_kept_on_failure(folder: Path, services: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as failure:
        kept = Path(tempfile.mkdtemp(prefix="playhead-fault-logs-"))
        for log in folder.glob("*.log"):
            shutil.copy(log, kept)
        for log in services.glob("*/server.log"):
            shutil.copy(log, kept / f"{log.parent.name}.log")
        failure.add_note(f"The logs are kept in {kept}")
        raise
