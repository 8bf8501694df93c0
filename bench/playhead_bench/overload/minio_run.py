"""The peer: an object store on loopback, which only has to stream each body to disk."""

import io
import secrets
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from minio import Minio
from urllib3 import PoolManager, Retry

from playhead_bench import MIB, REPOSITORY
from playhead_bench.harness import process_usage
from playhead_bench.synthetic.sized import Contents

from . import Outcome

BUCKET = "recordings"


def measure(folder: Path, contents: Contents, clients: int, seconds: int) -> Outcome:
    program = subprocess.check_output([REPOSITORY / "deploy/fetch-tool", "minio"], text=True).strip()
    with socket.create_server(("127.0.0.1", 0)) as free:
        address, secret = f"127.0.0.1:{free.getsockname()[1]}", secrets.token_hex(16)
    environment = {"HOME": str(folder), "MINIO_ROOT_USER": "bench", "MINIO_ROOT_PASSWORD": secret}
    environment |= {f"MINIO_{name}": "off" for name in ("UPDATE", "CALLHOME_ENABLE", "BROWSER")}
    command = [program, "server", "--quiet", "--address", address, str(folder / "data")]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            # The retries also wait for its start.
            http = PoolManager(maxsize=clients, retries=Retry(10, backoff_factor=0.2, status_forcelist=[503]))
            s3 = Minio(address, "bench", secret, secure=False, region="us-east-1", http_client=http)
            s3.make_bucket(BUCKET)
            started = time.monotonic()

            def send(number: int) -> int:
                body, count = contents.texts[number % len(contents.texts)], 0
                while time.monotonic() < started + seconds:
                    s3.put_object(BUCKET, str(number), io.BytesIO(body), len(body), part_size=32 * MIB)
                    count += 1
                return count

            with ThreadPoolExecutor(clients) as pool:
                stored = sum(pool.map(send, range(clients)))
            return Outcome(process_usage.peak_memory_bytes(process.pid), stored, time.monotonic() - started, 0)
        finally:
            process.kill()
