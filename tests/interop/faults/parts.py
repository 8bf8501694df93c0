"""A long run is split into parts, each on a deployment of its own, so that it can go on after it was cut off."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest

from .injection import Fault, schedule


@dataclass(frozen=True)
class Part:
    # All that decides its faults.
    name: str
    seed: str
    brokers: int
    faults: list[Fault]
    progress: Path | None

    def has_passed(self) -> bool:
        lines = self.progress.read_text().splitlines() if self.progress and self.progress.exists() else []
        return any(line.startswith(f"{self.name}: passed") for line in lines)

    def note_passed(self, summary: str) -> None:
        if self.progress:
            with self.progress.open("a") as file:
                print(f"{self.name}: passed {summary}", file=file)


def parts_of_run(config: pytest.Config) -> list[Part]:
    options = ("faults", "fault_seed", "brokers", "fault_part_size", "fault_progress")
    count, seed, brokers, size, progress = map(config.getoption, options)
    faults, parts = schedule(brokers, count, Random(seed)), []
    for start in range(0, len(faults), size):
        own = faults[start : start + size]
        name = f"faults {start + 1} to {start + len(own)} of {count or 'one round'}, seed {seed}, brokers {brokers}"
        parts.append(Part(name, f"{seed} {start}", brokers, own, progress))
    return parts
