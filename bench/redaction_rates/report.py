"""Writes scores as Markdown."""

from collections import Counter
from collections.abc import Iterator

from scoring import Score

COLLATERAL_NOTE = (
    "Collateral change is the share of string values that hold no labelled secret and were changed. "
    "Labels are not exhaustive and removing an unlabelled secret counts too, so it is an upper bound."
)


def rates(scores: dict[str, Score]) -> str:
    rows = [
        [
            tool,
            _share(len(score.leaks), score.secrets_by_kind.total()),
            _share(len(score.losses), score.decoys),
            _share(score.changed_bystanders, score.bystanders, decimals=2),
        ]
        for tool, score in scores.items()
    ]
    return _table(["Tool", "Secrets leaked", "Decoys lost", "Collateral change"], rows)


def leaks_by_kind(scores: dict[str, Score]) -> str:
    planted = next(iter(scores.values())).secrets_by_kind
    leaked = [Counter(secret.kind for _, secret in score.leaks) for score in scores.values()]
    rows = [[kind, *(_share(leaks[kind], total) for leaks in leaked)] for kind, total in planted.most_common()]
    return _table(["Leaked, by kind", *scores], rows)


def details(scores: dict[str, Score]) -> Iterator[str]:
    for tool, score in scores.items():
        lines = [f"- {name}: leaked {secret.kind} `{secret.value!r}` ({secret.where})" for name, secret in score.leaks]
        lines += [f"- {name}: lost `{decoy!r}`" for name, decoy in score.losses]
        yield f"### {tool}"
        yield "\n".join(lines) or "No leak and no loss."


def _share(part: int, whole: int, decimals: int = 1) -> str:
    return f"{part:,}/{whole:,} ({part / whole:.{decimals}%})" if whole else "none to count"


def _table(header: list[str], rows: list[list[str]]) -> str:
    alignment = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, alignment, *rows])
