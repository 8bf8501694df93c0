"""The scale of 0 to 3 that given names, surnames and ordinary words share."""

from collections import Counter
from collections.abc import Iterable, Mapping

Levels = Counter[str]


def level(value: float, steps: tuple[float, ...]) -> int:
    """How many of the steps a value reaches."""
    return sum(value >= step for step in steps)


def graded(values: Mapping[str, float], steps: tuple[float, ...]) -> Levels:
    """The level of every word that reaches the first step."""
    return Counter({key: level(value, steps) for key, value in values.items() if value >= steps[0]})


def fixed(keys: Iterable[str], value: int) -> Levels:
    """The same level for all the words."""
    return Counter(dict.fromkeys(keys, value))


def highest(*opinions: Levels) -> Levels:
    """Each word's highest level."""
    result: Levels = Counter()
    for opinion in opinions:
        result |= opinion
    return result
