"""Measures leaks and over-redaction of Playhead and of Sentry Relay's scrubber on labelled folders."""

import argparse
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import corpus
import playhead
import relay
import relay_rules
import report
from corpus import BenchmarkError, Skipped
from scoring import Score, bystanders_in

RECURSION_LIMIT = 20_000  # Each DOM level is two JSON levels, and each of those two calls.


def compare(binary: Path, folder: Path, with_details: bool) -> Iterator[str]:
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

    yield f"## {folder.resolve().name}"
    if skipped:
        yield "\n".join(f"- Skipped `{file.name}`: {file.reason}." for file in skipped)
    if not compared:
        raise BenchmarkError(f"{folder} has no file that both tools take")
    yield f"Files compared: {compared}. Relay is sentry-relay {version('sentry-relay')}."
    yield report.rates(scores)
    yield report.COLLATERAL_NOTE
    yield report.leaks_by_kind(scores)
    if with_details:
        yield from report.details(scores)


def main() -> None:
    parser = argparse.ArgumentParser(prog="redaction_rates", description=__doc__)
    parser.add_argument("--bin", required=True, type=Path, metavar="PATH", help="the playhead binary")
    parser.add_argument("--details", action="store_true", help="list each leak and each loss")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="has labels.json or labels.json.gz")
    arguments = parser.parse_args()
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        for folder in arguments.folders:
            for block in compare(arguments.bin.absolute(), folder, arguments.details):
                print(block, end="\n\n")
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
