"""Times one kind of read on both stores in turn, and checks the answers against DuckDB's."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from statistics import median_low

from playhead_bench import BenchmarkError
from playhead_bench.harness.client import Client

from . import peer
from .reads import Answer, Kind, Read
from .stores import Store, serve_reads


@dataclass(frozen=True)
class Timings:
    small: list[float]
    large: list[float]

    @property
    def ratio(self) -> float:
        return median_low(self.large) / median_low(self.small)


@dataclass(frozen=True)
class Comparison:
    kind: Kind
    playhead: Timings
    duckdb: Timings | None


def compare(binary: Path, kind: Kind, stores: Sequence[Store], most_reads: int, random: Random) -> Comparison:
    count = min(most_reads, kind.most_reads or most_reads, *(len(store.recordings) for store in stores))
    reads = [_each_of_another_recording(kind, store, count, random) for store in stores]
    ours = _ask_playhead(binary, stores, reads)
    if not all(any(rows for _, rows in answers) for answers in ours):
        raise BenchmarkError(f"{kind.name}: every answer of a store is empty")
    if reads[0][0].by_duckdb is None:
        return Comparison(kind, _timings(ours), None)
    theirs = _ask_duckdb(stores, reads)
    for of_store in zip(reads, ours, theirs, strict=True):
        for read, (_, our_rows), (_, their_rows) in zip(*of_store, strict=True):
            if our_rows != their_rows:
                raise BenchmarkError(f"{kind.name}: Playhead and DuckDB differ on {read.subject}")
    return Comparison(kind, _timings(ours), _timings(theirs))


def _each_of_another_recording(kind: Kind, store: Store, count: int, random: Random) -> list[Read]:
    places = random.sample(range(len(store.recordings)), count)
    return [kind.read(place, store.recordings[place], random) for place in places]


def _ask_playhead(binary: Path, stores: Sequence[Store], reads: list[list[Read]]) -> list[list[Answer]]:
    """On new servers, so that no kind of read finds what another has cached."""
    with ExitStack() as stack:
        servers = [stack.enter_context(serve_reads(binary, store.folder)) for store in stores]
        clients = [stack.enter_context(closing(Client(server))) for server in servers]
        pairs = zip(clients, reads, strict=True)
        return _in_turn([[partial(it.by_playhead, client) for it in of_store] for client, of_store in pairs])


def _ask_duckdb(stores: Sequence[Store], reads: list[list[Read]]) -> list[list[Answer]]:
    with ExitStack() as stack:
        pairs = zip([stack.enter_context(peer.reading(store.peer_file)) for store in stores], reads, strict=True)
        return _in_turn(
            [[partial(it.by_duckdb, database) for it in of_store if it.by_duckdb] for database, of_store in pairs]
        )


def _in_turn(requests: list[list[Callable[[], Answer]]]) -> list[list[Answer]]:
    """Alternates between the stores, so that a drift of the machine's speed falls on both alike."""
    rounds = [[ask() for ask in of_round] for of_round in zip(*requests, strict=True)]
    return [list(of_store) for of_store in zip(*rounds, strict=True)]


def _timings(answers: list[list[Answer]]) -> Timings:
    small, large = ([seconds for seconds, _ in of_store] for of_store in answers)
    return Timings(small, large)
