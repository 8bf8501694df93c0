"""Prints a benchmark's results as Markdown. A benchmark gives rows of numbers, and they are formatted only here."""

import os
import platform
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Runs:
    """One figure from each of several runs. It is shown as their median, lowest and highest."""

    values: Sequence[float]


@dataclass(frozen=True)
class Ratio:
    value: float


@dataclass(frozen=True)
class Share:
    part: int
    whole: int
    decimals: int = 1


Cell = str | float | Runs | Ratio | Share | None
Row = Sequence[Cell]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    # A row may be shorter than the header.
    rows: Sequence[Row]


def ratio_row(name: str, ours: Sequence[float], *others: Sequence[float]) -> Row:
    """Ends with our median over the lowest of the others' medians."""
    return [name, Runs(ours), *map(Runs, others), Ratio(median(ours) / min(map(median, others)))]


def show(*blocks: str | Table) -> None:
    for block in blocks:
        print(block if isinstance(block, str) else _table(block), end="\n\n", flush=True)


def progress(message: str) -> None:
    print(message, file=sys.stderr)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def machine() -> str:
    return f"{len(os.sched_getaffinity(0))} cores, {platform.machine()}"


def _table(table: Table) -> str:
    rows = [[*row, *[""] * (len(table.header) - len(row))] for row in table.rows]
    is_text = [all(isinstance(row[column], str) for row in rows) for column in range(len(table.header))]
    header, *body = (f"| {' | '.join(map(_cell, row))} |" for row in [table.header, *rows])
    return "\n".join([header, "|" + "".join("---|" if it else "--:|" for it in is_text), *body])


def _cell(cell: Cell) -> str:
    match cell:
        case None:
            return "n/a"
        case str():
            return cell
        case Runs(values):
            middle, lowest, highest = map(_cell, (median(values), min(values), max(values)))
            return middle if lowest == highest else f"{middle} ({lowest} to {highest})"
        case Ratio(value):
            return f"{value:.2f}"
        case Share(part, whole, decimals):
            return f"{part:,}/{whole:,} ({part / whole:.{decimals}%})" if whole else "none to count"
        case _:
            return f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}"
