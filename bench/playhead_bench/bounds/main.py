"""Gives each input to a new server with default settings, at one size and at ten times that.

It fails if a server passes its memory budget or the cap on time, or if it refuses an ordinary input.
"""

import json
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPException
from pathlib import Path

from playhead_bench import MIB, BenchmarkError, prerequisites, report
from playhead_bench.harness.client import Client
from playhead_bench.harness.server import serve
from playhead_bench.harness.uploads import only_project_id

from . import files
from .cap import Usage, capped

BUDGET_MIB = 1024
DONE = "done"
ROW_BYTES = 200

Request = Callable[[Client], None]
Case = Callable[[int], Request]


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    ordinary = {name: _importing(make) for name, make in files.ordinary(options.input).items()} | _large_queries()
    hostile = {name: _importing(make) for name, make in files.hostile().items()} | _hostile_queries()
    sizes = [options.mebibytes * MIB // 10, options.mebibytes * MIB]
    rows: list[report.Row] = []
    failed = []
    for name, case in (ordinary | hostile).items():
        if options.only and not any(part in name for part in options.only):
            continue
        (_, small), (answer, large) = outcomes = [_measure(binary, case(size), options.seconds) for size in sizes]
        rows.append([name, small.seconds, large.seconds, small.peak_bytes / MIB, large.peak_bytes / MIB, answer])
        report.progress(str(rows[-1]))
        if any(usage.was_killed or name in ordinary and answer != DONE for answer, usage in outcomes):
            failed.append(name)
    report.show(
        f"Inputs of {sizes[0] / MIB:.0f} and {sizes[1] / MIB:.0f} MiB, on {report.machine()}.",
        report.Table(["input", "small, s", "large, s", "small, MiB", "large, MiB", "the large one's answer"], rows),
    )
    if failed:
        raise BenchmarkError(f"killed at a cap, or wrongly refused: {', '.join(failed)}")


def _measure(binary: Path, request: Request, most_seconds: int) -> tuple[str, Usage]:
    with (
        prerequisites.scratch_folder() as folder,
        serve(binary, {"PLAYHEAD_SQL_SECONDS": str(most_seconds // 2)}, folder) as server,
        closing(Client(server)) as client,
        capped(server.pid, BUDGET_MIB * MIB, most_seconds) as usage,
    ):
        try:
            request(client)
        except BenchmarkError as refusal:
            _, _, body = str(refusal).partition(": ")
            return (json.loads(body)["error"]["message"] if body.startswith("{") else body), usage
        except (OSError, HTTPException):
            usage.was_killed = True
            return "the server died", usage
        return DONE, usage


def _importing(make: files.Maker) -> Case:
    def send(file: bytes, client: Client) -> None:
        answer = json.loads(client.post(f"recordings.import?projectId={only_project_id(client)}", file))
        client.wait_until_indexed(answer["data"]["recording"]["id"])

    return lambda size: partial(send, make(size))


def _asking(write: Callable[[int], str]) -> Case:
    return lambda size: lambda client: client.call("sql.query", query=write(size))


def _large_queries() -> dict[str, Case]:
    def table(size: int) -> str:
        rows = 2 * size // ROW_BYTES
        return f"(SELECT value AS n, concat(value * 7919 % {rows}, repeat('x', {ROW_BYTES})) AS t FROM range({rows}))"

    ranked = "SELECT sum(place), max(t) FROM (SELECT t, row_number() OVER (ORDER BY t) AS place FROM {})"
    return {
        "a sort of twice the size": _asking(lambda size: ranked.format(table(size))),
        "a join of twice the size": _asking(
            lambda size: f"SELECT sum(a.n) FROM {table(size)} a JOIN {table(size)} b ON a.t = b.t"
        ),
    }


def _hostile_queries() -> dict[str, Case]:
    return {
        "a value copied for each row": _asking(
            lambda size: f"SELECT array_append(range({size // 50}), value) FROM range(8192)"
        ),
        "one string": _asking(lambda size: f"SELECT length(repeat('ab', {4 * size}))"),
    }
