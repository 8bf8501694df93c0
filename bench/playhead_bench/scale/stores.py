"""A loaded store in a folder, which a later run can use again."""

import json
import shutil
from contextlib import AbstractContextManager, closing
from dataclasses import asdict, dataclass
from pathlib import Path

from playhead_bench import BenchmarkError
from playhead_bench.harness.client import Client
from playhead_bench.harness.live_files import LiveFiles, live_files
from playhead_bench.harness.server import Server, serve
from playhead_bench.report import progress

from . import loading, peer
from .sessions import Outline

# Without the indexer's role nothing is compacted, so the files stay as the load left them, however old the store is.
FOR_READING = {"PLAYHEAD_ROLE": "review", "PLAYHEAD_SQL_SECONDS": "3600"}


@dataclass(frozen=True)
class Store:
    folder: Path
    recordings: list[Outline]
    load: loading.Load
    is_reused: bool
    files: LiveFiles
    payload_bytes: int
    peer_file: Path

    @property
    def event_count(self) -> int:
        return sum(recording.event_count for recording in self.recordings)


def serve_reads(binary: Path, folder: Path) -> AbstractContextManager[Server]:
    return serve(binary, FOR_READING, folder)


def prepare(binary: Path, parent: Path, events: int, seed: int) -> Store:
    folder = parent / f"{events}-events-seed-{seed}"
    manifest, peer_file = folder / "loaded.json", folder / "duckdb.parquet"
    is_reused = manifest.exists()
    progress(f"{'Reusing' if is_reused else 'Loading'} the store of {events:,} events")
    if not is_reused:
        _load_afresh(binary, manifest, events, seed)
    saved = json.loads(manifest.read_bytes())
    recordings = [Outline(**fields) for fields in saved["recordings"]]
    with serve_reads(binary, folder) as server, closing(Client(server)) as client:
        if not peer_file.exists():
            progress("Writing its events for DuckDB")
            peer.write_file(binary, server, peer_file)
        files, payload_bytes = live_files(client), _checked_payload_bytes(client, recordings)
    return Store(folder, recordings, loading.Load(**saved["load"]), is_reused, files, payload_bytes, peer_file)


def _load_afresh(binary: Path, manifest: Path, events: int, seed: int) -> None:
    """The manifest comes last, so a folder without one is what an interrupted load left."""
    folder = manifest.parent
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    with serve(binary, loading.SETTINGS, folder) as server:
        recordings, load = loading.load(server, events, seed)
    manifest.write_text(json.dumps({"load": asdict(load), "recordings": [asdict(it) for it in recordings]}))


def _checked_payload_bytes(client: Client, recordings: list[Outline]) -> int:
    """This reads every file, so a reused store is as warm in the kernel's cache as a new one."""
    query = "SELECT recording_id, count(*) AS events, sum(octet_length(data)) AS size FROM events GROUP BY 1"
    rows = client.call("sql.query", query=query)["rows"]
    held = {(row["recording_id"], row["events"]) for row in rows}
    if differing := held ^ {(it.id, it.event_count) for it in recordings}:
        raise BenchmarkError(f"the store does not hold the uploaded events of recording {min(differing)[0]}")
    return sum(row["size"] for row in rows)
