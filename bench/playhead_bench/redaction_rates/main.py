"""Redacts each labelled file with each tool, and scores what is left."""

import sys
from argparse import Namespace
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from playhead_bench import BenchmarkError, prerequisites, report
from playhead_bench.report import Row, Share, Table

from . import corpus, playhead, relay, relay_rules
from .corpus import Skipped
from .scoring import Score, bystanders_in

RECURSION_LIMIT = 20_000  # Each DOM level is two JSON levels, and each of those two calls.
COLLATERAL_NOTE = (
    "Collateral change is the share of string values that hold no labelled secret and were changed. "
    "Labels are not exhaustive and removing an unlabelled secret counts too, so it is an upper bound."
)


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    sys.setrecursionlimit(RECURSION_LIMIT)
    for folder in options.folders:
        scores, compared, skipped = _score(binary, folder)
        report.show(f"## {folder.name}")
        if skipped:
            report.show(report.bullets(f"Skipped `{file.name}`: {file.reason}." for file in skipped))
        if not compared:
            raise BenchmarkError(f"{folder} has no file that both tools take")
        summary = f"Files compared: {compared}. Relay is sentry-relay {version('sentry-relay')}."
        report.show(summary, _rates(scores), COLLATERAL_NOTE, _leaks_by_kind(scores))
        if options.details:
            for tool, score in scores.items():
                report.show(f"### {tool}", report.bullets(_findings(score)) or "No leak and no loss.")


def _score(binary: Path, folder: Path) -> tuple[dict[str, Score], int, list[Skipped]]:
    """Gives each tool's score, the number of files compared, and the files left out."""
    configurations = relay_rules.configurations()
    scores = {tool: Score() for tool in ["Playhead", *configurations]}
    skipped: list[Skipped] = []
    compared = 0
    for sample in corpus.load(folder):
        if isinstance(sample, Skipped):
            skipped.append(sample)
        elif not relay.carries_unchanged(sample.document):
            skipped.append(Skipped(sample.name, "Relay refuses or alters it even with no rule on"))
        else:
            compared += 1
            bystanders = bystanders_in(sample)
            scores["Playhead"].add(sample, bystanders, playhead.redact(binary, sample))
            for tool, configuration in configurations.items():
                scores[tool].add(sample, bystanders, relay.scrub(configuration, sample.document))
    return scores, compared, skipped


def _rates(scores: dict[str, Score]) -> Table:
    rows: list[Row] = [
        [
            tool,
            Share(len(score.leaks), score.secrets_by_kind.total()),
            Share(len(score.losses), score.decoys),
            Share(score.changed_bystanders, score.bystanders, decimals=2),
        ]
        for tool, score in scores.items()
    ]
    return Table(["Tool", "Secrets leaked", "Decoys lost", "Collateral change"], rows)


def _leaks_by_kind(scores: dict[str, Score]) -> Table:
    planted = next(iter(scores.values())).secrets_by_kind
    leaked = [Counter(secret.kind for _, secret in score.leaks) for score in scores.values()]
    rows: list[Row] = [[kind, *(Share(it[kind], total) for it in leaked)] for kind, total in planted.most_common()]
    return Table(["Leaked, by kind", *scores], rows)


def _findings(score: Score) -> list[str]:
    leaks = [f"{name}: leaked {secret.kind} `{secret.value!r}` ({secret.where})" for name, secret in score.leaks]
    return leaks + [f"{name}: lost `{decoy!r}`" for name, decoy in score.losses]
