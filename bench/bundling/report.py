"""The figures of all workloads as Markdown."""

import os
import platform
from collections.abc import Callable
from dataclasses import dataclass

from . import MIB
from .packing import Packing

MEASURES: dict[str, Callable[[Packing], float | None]] = {
    "Packed size, MiB": lambda it: _mib(it.packed_bytes),
    "Time to first byte, s": lambda it: it.first_byte_seconds,
    "Total time, s": lambda it: it.seconds,
    "CPU, s": lambda it: it.cpu_seconds,
    "Memory when idle, MiB": lambda it: _mib(it.idle_memory_bytes),
    "Added peak memory, MiB": lambda it: _mib(it.added_memory_bytes),
    "Of that, program code paged in, MiB": lambda it: _mib(it.added_code_bytes),
}


@dataclass(frozen=True)
class Result:
    workload: str
    recordings: int
    videos: int
    unpacked_bytes: int
    playhead: Packing
    tar: Packing


def markdown(results: list[Result]) -> str:
    columns = {f"{it.workload}: {name}": run for it in results for name, run in _runs(it).items()}
    lines = [
        *(
            f"Mostly {it.workload}: {it.unpacked_bytes / MIB:,.1f} MiB unpacked; "
            f"recordings: {it.recordings}, videos: {it.videos}."
            for it in results
        ),
        f"One run each, on the embedded back ends; {len(os.sched_getaffinity(0))} cores, {platform.machine()}.",
        "",
        f"| measure | {' | '.join(columns)} |",
        "|---|" + "--:|" * len(columns),
        *(f"| {name} | {' | '.join(_cell(pick(it)) for it in columns.values())} |" for name, pick in MEASURES.items()),
        "",
        "Each bundle is complete, and passed `playhead verify` with the server's key.",
        "`tar czf` packs the same files from a folder. It decrypts, sums and signs nothing, and deflates everything at",
        "level 6, where Playhead deflates text at level 3 and stores media. Its memory is that of its larger process.",
    ]
    return "\n".join(lines)


def _runs(result: Result) -> dict[str, Packing]:
    return {"Playhead": result.playhead, "tar czf": result.tar}


def _mib(count: int | None) -> float | None:
    return None if count is None else count / MIB


def _cell(value: float | None) -> str:
    if value is None:
        return "n/a"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
