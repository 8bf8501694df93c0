"""The subcommands and their options. This needs no installed package, so help and mistakes are answered at once."""

import os
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

DEFAULT_SUBCOMMAND = "pipeline"
PEERS, RELAY = "requirements.txt", "requirements-relay.txt"
BUNDLE_SIZES_MIB = range(16, 511)


def parse(arguments: list[str]) -> Namespace:
    """Also gives `entry`, the function that runs the subcommand, and `requirements`, the file of its packages."""
    parser = ArgumentParser(
        prog="bench/run",
        description=f"Sets up and runs a benchmark, and prints Markdown. The default is {DEFAULT_SUBCOMMAND}.",
    )
    subcommands = parser.add_subparsers(metavar="SUBCOMMAND", required=True)

    def add(name: str, entry: str, requirements: str | None, summary: str) -> ArgumentParser:
        subcommand = subcommands.add_parser(name, help=summary, description=f"Measures {summary}.")
        subcommand.set_defaults(entry=entry, requirements=requirements)
        return subcommand

    _pipeline(add("pipeline", "pipeline.main.run", PEERS, "loads, reads and size, beside DuckDB, ClickHouse and zstd"))
    _compare(add("compare", "compare.main.run", PEERS, "two binaries in turn, on the same workload"))
    _scale(add("scale", "scale.main.run", PEERS, "the same reads on a small and a large store"))
    _small(add("small", "small.main.run", PEERS, "what a small upload costs, and whether an erasure holds it up"))
    _growth(add("growth", "pipeline.growth.run", PEERS, "a load, windows and a search, against a tenth of the data"))
    _overload(add("overload", "overload.main.run", PEERS, "memory under more uploads than a server can take"))
    _sessions(add("sessions", "sessions.main.run", PEERS, "many open tabs, and segments beside whole recordings"))
    _bounds(add("bounds", "bounds.main.run", None, "large and hostile files and queries, under a cap"))
    _bundle(add("bundle", "bundle.main.run", None, "the memory and time of a large bundle, beside tar"))
    _binary(add("sizing", "sizing.main.run", PEERS, "what one recording costs each part of a cluster"))
    _rates(add("redaction-rates", "redaction_rates.main.run", RELAY, "leaks and over-redaction, beside Sentry Relay"))
    _engine(add("engine", "launchers.engine", None, "the speed of the redaction engine on one core"))
    _viewer(add("viewer", "launchers.viewer", None, "the viewer's first frame, beside rrweb's bare player"))
    _browser_rounds(add("capture", "launchers.capture", None, "what recording costs a page, beside bare rrweb"))
    _browser_rounds(add("sdk", "launchers.sdk", None, "what the SDK costs a page that mutates, beside bare rrweb"))
    _fidelity(add("fidelity", "launchers.fidelity", None, "how much replays of real apps differ from screenshots"))

    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = [DEFAULT_SUBCOMMAND, *arguments]
    return parser.parse_args(arguments)


def _pipeline(parser: ArgumentParser) -> None:
    _binary(parser)
    _workload(parser, megabytes=1000)
    _count(parser, "--repeats", 3, "runs, each on an empty store")
    _dev_services(parser, True, "also load through")
    parser.add_argument("--no-engine", action="store_true", help="leave out the redaction engine, as --bin does too")


def _growth(parser: ArgumentParser) -> None:
    _binary(parser)
    _workload(parser, megabytes=3000)
    _count(parser, "--repeats", 1, "runs, each on an empty store")


def _compare(parser: ArgumentParser) -> None:
    purpose = "give it twice: the binary to compare with (A), and then the changed one (B)"
    parser.add_argument("--bin", type=_executable, action="append", required=True, metavar="PATH", help=purpose)
    _workload(parser, megabytes=150)
    _count(parser, "--rounds", 6, "runs of each binary, each on an empty store")
    _count(parser, "--seconds", 330, "start no further round that would end later than this")


def _scale(parser: ArgumentParser) -> None:
    _binary(parser)
    _store_sizes(parser, "--events", 1_000_000, 10_000_000)
    parser.add_argument(
        "--folder", type=Path, metavar="DIR", help="keep the stores here, and reuse those of the same size and seed"
    )
    _count(parser, "--reads", 500, "most reads of a kind")
    _seed(parser)


def _small(parser: ArgumentParser) -> None:
    _binary(parser)
    _store_sizes(parser, "--recordings", 2000, 20_000)
    _dev_services(parser, False, "run on")
    _seed(parser)


def _overload(parser: ArgumentParser) -> None:
    _binary(parser)
    _count(parser, "--clients", 64, "clients that upload at once")
    _count(parser, "--mebibytes", 12, "the size of each recording")
    _count(parser, "--seconds", 300, "the length of Playhead's load")
    _count(parser, "--peer-seconds", 60, "the length of MinIO's load")
    _dev_services(parser, False, "run on")


def _sessions(parser: ArgumentParser) -> None:
    _binary(parser)
    _count(parser, "--tabs", 10_000, "tabs that each send 10 kB every five seconds")
    _count(parser, "--seconds", 600, "how long all of them are held open")
    _count(parser, "--megabytes", 1000, "JSON to send at full speed, in each of the two forms")
    parser.add_argument("--only", choices=["held", "saturated"], help="run only this part")
    _dev_services(parser, False, "run on")
    _seed(parser)


def _bounds(parser: ArgumentParser) -> None:
    _binary(parser)
    purpose = "recordings and HAR files to make the ordinary files from (default: made-up sessions)"
    parser.add_argument("--input", type=_folder, metavar="FOLDER", help=purpose)
    parser.add_argument("--only", action="append", metavar="TEXT", help="only the inputs with this in their name")
    _count(parser, "--mebibytes", 250, "the larger of the two sizes")
    _count(parser, "--seconds", 240, "the cap on each input's time")


def _bundle(parser: ArgumentParser) -> None:
    _binary(parser)
    purpose = "a bundle's size before gzip (default: %(default)s)"
    parser.add_argument("--mib", type=_bundle_size, default=500, metavar="N", help=purpose)
    _seed(parser)


def _rates(parser: ArgumentParser) -> None:
    _binary(parser)
    parser.add_argument("--details", action="store_true", help="list each leak and each loss")
    parser.add_argument("folders", nargs="+", type=_folder, metavar="FOLDER", help="has labels.json or labels.json.gz")


def _engine(parser: ArgumentParser) -> None:
    purpose = "recordings to redact beside PostHog's anonymizer (default: time hostile inputs)"
    parser.add_argument("--input", type=_folder, metavar="FOLDER", help=purpose)


def _viewer(parser: ArgumentParser) -> None:
    _binary(parser)
    _browser_rounds(parser)


def _fidelity(parser: ArgumentParser) -> None:
    _binary(parser)
    parser.add_argument("pictures", type=Path, metavar="FOLDER", help="gets each screenshot beside its replay")
    parser.add_argument("apps", nargs="*", metavar="APP", help="measure only these (default: all)")


def _browser_rounds(parser: ArgumentParser) -> None:
    parser.add_argument("--rounds", type=_positive, metavar="N", help="alternating rounds, whose median counts")


def _binary(parser: ArgumentParser) -> None:
    purpose = "measure this playhead binary, and build nothing (default: make a release build)"
    parser.add_argument("--bin", type=_executable, metavar="PATH", help=purpose)


def _workload(parser: ArgumentParser, megabytes: int) -> None:
    purpose = "Recording v1 files (.json, .json.gz) to make the workload from (default: scripted visits)"
    parser.add_argument("--input", type=_folder, metavar="FOLDER", help=purpose)
    _count(parser, "--megabytes", megabytes, "JSON to upload")
    _count(parser, "--windows", 500, "windows to read in a run")
    _seed(parser)


def _dev_services(parser: ArgumentParser, default: bool, use: str) -> None:
    purpose = f"start Kafka, PostgreSQL and S3, and {use} them (default: {'yes' if default else 'no'})"
    parser.add_argument("--dev-services", action=BooleanOptionalAction, default=default, help=purpose)


def _seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="decides the content (default: %(default)s)")


def _count(parser: ArgumentParser, name: str, default: int, purpose: str) -> None:
    parser.add_argument(name, type=_positive, default=default, metavar="N", help=f"{purpose} (default: %(default)s)")


def _store_sizes(parser: ArgumentParser, name: str, small: int, large: int) -> None:
    purpose = f"the stores' sizes (default: {small} {large})"
    parser.add_argument(name, type=_positive, nargs=2, default=[small, large], metavar=("SMALL", "LARGE"), help=purpose)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number from 1")
    return int(text)


def _bundle_size(text: str) -> int:
    if _positive(text) not in BUNDLE_SIZES_MIB:
        raise ArgumentTypeError(f"must be from {BUNDLE_SIZES_MIB[0]} to {BUNDLE_SIZES_MIB[-1]}")
    return int(text)


def _executable(text: str) -> Path:
    if not os.path.isfile(text) or not os.access(text, os.X_OK):
        raise ArgumentTypeError(f"{text} is not an executable file")
    return Path(text).resolve()


def _folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()
