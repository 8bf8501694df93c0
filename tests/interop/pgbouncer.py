"""A PgBouncer of a test's own, in front of its catalog."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from server import eventually

# Debian keeps it outside an ordinary user's path.
PROGRAM = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"


@contextmanager
def pgbouncer(folder: Path, catalog_url: str, settings: dict[str, str]) -> Iterator[str]:
    """Gives the catalog's URL through it."""
    catalog, config, log = urlsplit(catalog_url), folder / "pgbouncer.ini", folder / "pgbouncer.log"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    own = {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
    database = f"pooled = host={catalog.hostname} port={catalog.port} user={catalog.username} dbname={catalog.path[1:]}"
    lines = ["[databases]", database, "[pgbouncer]", *(f"{name} = {it}" for name, it in (own | settings).items())]
    config.write_text("\n".join(lines) + "\n")
    # It refuses to run as root.
    user = ["--user", "nobody"] if os.geteuid() == 0 else []
    with log.open("wb") as output:
        process = subprocess.Popen([PROGRAM, *user, config], stdout=output, stderr=output)
    try:
        eventually("PgBouncer", lambda: process.poll() is not None or "process up" in log.read_text())
        assert process.poll() is None, log.read_text()
        yield f"postgres://{catalog.username}@127.0.0.1:{port}/pooled"
    finally:
        process.kill()
        process.wait()
