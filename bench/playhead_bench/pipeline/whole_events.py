"""The events as a window gives them, for the peers' windows. In SQL, a reference stands for each large stylesheet."""

import json
from pathlib import Path

from playhead_bench.harness.client import Client
from playhead_bench.harness.duckdb_peer import connect

from .workload import Workload

TABLE = "whole_events"
TO_PARQUET = """
COPY (
    FROM read_json($lines, format = 'newline_delimited', maximum_object_size = 67108864, columns = {
        recording_id: 'VARCHAR', seq: 'BIGINT', at_ms: 'DOUBLE', type: 'VARCHAR', data: 'VARCHAR'
    })
) TO $parquet (FORMAT parquet, ROW_GROUP_SIZE 2048)
"""


def export(client: Client, work: Workload, folder: Path) -> None:
    lines = folder / f"{TABLE}.jsonl"
    with lines.open("w") as file:
        for recording in work.bulk:
            for event in client.call("recordings.get", recordingId=recording.id)["recording"]["events"]:
                text = json.dumps(event["data"], separators=(",", ":"), ensure_ascii=False)
                # A lone surrogate becomes its JSON escape again.
                data = text.encode(errors="backslashreplace").decode()
                row = {"recording_id": recording.id, "seq": event["seq"], "at_ms": event["atMs"], "type": event["type"]}
                print(json.dumps({**row, "data": data}), file=file)
    with connect(temp_directory=str(folder)) as database:
        database.execute(TO_PARQUET, {"lines": str(lines), "parquet": str(folder / f"{TABLE}.parquet")})
    lines.unlink()
