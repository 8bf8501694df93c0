"""Runs each role of the pipeline as a process of its own, so that each one's processor time is known."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import process_usage
from .back_ends import Settings
from .programs import run_program
from .server import Server, serve

ROLES = ("ingest", "sanitizer", "indexer")
BACK_ENDS = "Kafka, PostgreSQL and S3"


@contextmanager
def serve_roles(binary: Path, settings: Settings, folder: Path) -> Iterator[dict[str, Server]]:
    keys = folder / "keys.json"
    run_program(binary, "master-keys", "generate", "--out", keys)
    # The roles share a catalog, so with a key each, only the last to start would keep its own.
    admin_key = secrets.token_hex(16)
    with ExitStack() as stack:
        servers = {}
        for role in ROLES:
            (folder / role).mkdir()
            own = {**settings, "PLAYHEAD_ROLE": role, "PLAYHEAD_MASTER_KEYS_FILE": str(keys)}
            servers[role] = stack.enter_context(serve(binary, own, folder / role, admin_key))
        yield servers


def cpu_seconds(servers: dict[str, Server]) -> dict[str, float]:
    """What the machine spent outside the servers and this process is taken to be the back ends'."""
    used = {role: process_usage.cpu_seconds(server.pid) for role, server in servers.items()}
    user, nice, system, _idle, _waiting, interrupts, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
    machine = (user + nice + system + interrupts + soft) / os.sysconf("SC_CLK_TCK")
    return {**used, BACK_ENDS: machine - sum(used.values()) - time.process_time()}
