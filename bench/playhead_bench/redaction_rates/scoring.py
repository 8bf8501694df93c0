"""Compares a tool's output with the labels and with the input."""

from collections import Counter
from dataclasses import dataclass, field

from .corpus import Sample, Secret
from .documents import Json, values_in
from .reading import readable


@dataclass
class Score:
    secrets_by_kind: Counter[str] = field(default_factory=Counter)
    leaks: list[tuple[str, Secret]] = field(default_factory=list)
    decoys: int = 0
    losses: list[tuple[str, str]] = field(default_factory=list)
    bystanders: int = 0
    changed_bystanders: int = 0

    def add(self, sample: Sample, bystanders: Counter[str], output: Json) -> None:
        text = readable(output)
        self.secrets_by_kind.update(secret.kind for secret in sample.secrets)
        self.leaks += [(sample.name, secret) for secret in sample.secrets if secret.value in text]
        self.decoys += len(sample.decoys)
        self.losses += [(sample.name, decoy) for decoy in sample.decoys if decoy not in text]
        self.bystanders += bystanders.total()
        # Counted rather than matched by position, so that sorting events is not a change.
        self.changed_bystanders += (bystanders - _strings(output)).total()


def bystanders_in(sample: Sample) -> Counter[str]:
    """The string values in which no labelled secret is readable."""
    bystanders: Counter[str] = Counter()
    for value, count in _strings(sample.document).items():
        text = readable(value)
        if not any(secret.value in text for secret in sample.secrets):
            bystanders[value] = count
    return bystanders


def _strings(document: Json) -> Counter[str]:
    return Counter(value for value in values_in(document) if isinstance(value, str))
