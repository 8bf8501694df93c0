"""Picks the figures from the runs, and says which are compared with which. Each list has one item for each run."""

from collections.abc import Iterator

from playhead_bench import MEGABYTE
from playhead_bench.harness.timing import percentile_ms
from playhead_bench.report import Row, Runs, Table, ratio_row

from .playhead_run import SERVER, Store
from .repeat import PEERS, Repeat
from .results import Load, Reads, Windows
from .workload import Workload


def tables(work: Workload, zstd_bytes: int, repeats: list[Repeat]) -> Iterator[Table]:
    reads = [[it.playhead.reads for it in repeats], *([it.peers[name] for it in repeats] for name in PEERS)]
    yield _load(repeats)
    yield _windows(reads, [it.duckdb_parquet_windows for it in repeats])
    yield _queries(reads)
    yield _store(work, zstd_bytes, [it.playhead.store for it in repeats])
    yield _beside_uploads(repeats)
    if on_kafka := [it.kafka for it in repeats if it.kafka]:
        yield _kafka(on_kafka, [it.playhead.load for it in repeats])


def _load(repeats: list[Repeat]) -> Table:
    ours, theirs = [it.playhead.load for it in repeats], [it.duckdb_load for it in repeats]
    lone_upload_ms = [percentile_ms(it.playhead.lone_upload_seconds, 50) for it in repeats]
    rows: list[Row] = [
        _rate_row(ours, theirs),
        ratio_row("CPU, s per GB", _cpu(ours, SERVER), _cpu(theirs, "DuckDB")),
        _memory_row(ours, theirs),
        ["a lone upload until readable, ms", Runs(lone_upload_ms)],
    ]
    return Table(["", "Playhead", "DuckDB", "ratio"], rows)


def _windows(reads: list[list[Reads]], from_parquet: list[Windows]) -> Table:
    systems = [*([it.windows for it in runs] for runs in reads), from_parquet]
    rows = [_window_row("a 10-second window", percent, *systems) for percent in (50, 99)]
    return Table(["", "Playhead", *PEERS, "DuckDB on Parquet", "to the fastest"], rows)


def _queries(reads: list[list[Reads]]) -> Table:
    rows = [
        ratio_row(f"{name}, ms", *([1000 * it.answers[name].seconds for it in runs] for runs in reads))
        for name in reads[0][0].answers
    ]
    means = [[it.mean_query_ms for it in runs] for runs in reads]
    first_means = [[it.mean_first_query_ms for it in runs] for runs in reads]
    rows += [ratio_row("geometric mean, ms", *means), ratio_row("the same of each query's first run, ms", *first_means)]
    return Table(["", "Playhead", *PEERS, "to the faster"], rows)


def _store(work: Workload, zstd_bytes: int, stores: list[Store]) -> Table:
    files = [zstd_bytes / MEGABYTE]
    rows: list[Row] = [
        ratio_row("the lake after compaction, MB", [it.compacted_bytes / MEGABYTE for it in stores], files),
        ratio_row("the lake as first written, MB", [it.fresh_bytes / MEGABYTE for it in stores], files),
        ratio_row("the log until it is trimmed, MB", [it.log_bytes / MEGABYTE for it in stores], files),
        ["compaction, CPU s per GB", Runs([it.compaction_cpu_seconds * 1000 / work.megabytes for it in stores])],
    ]
    return Table(["", "Playhead", "a zstd file for each", "ratio"], rows)


def _beside_uploads(repeats: list[Repeat]) -> Table:
    beside = [percentile_ms(it.playhead.window_seconds_beside_uploads, 99) for it in repeats]
    alone = [percentile_ms(it.playhead.reads.windows.seconds, 99) for it in repeats]
    return Table(["", "beside uploads", "alone", "ratio"], [ratio_row("a window, p99, ms", beside, alone)])


def _kafka(on_kafka: list[Load], embedded: list[Load]) -> Table:
    stages = on_kafka[0].cpu_seconds_per_gigabyte
    rows: list[Row] = [[f"{stage}, CPU s per GB", Runs(_cpu(on_kafka, stage))] for stage in stages]
    return Table(["", "on Kafka", "embedded", "ratio"], [_rate_row(on_kafka, embedded), *rows])


def _rate_row(*systems: list[Load]) -> Row:
    return ratio_row("upload to queryable, MB/s", *([it.megabytes_per_second for it in runs] for runs in systems))


def _memory_row(*systems: list[Load]) -> Row:
    return ratio_row("peak memory, MB", *([it.peak_memory_bytes / MEGABYTE for it in runs] for runs in systems))


def _window_row(name: str, percent: int, *systems: list[Windows]) -> Row:
    times = ([percentile_ms(it.seconds, percent) for it in runs] for runs in systems)
    return ratio_row(f"{name}, p{percent}, ms", *times)


def _cpu(runs: list[Load], process: str) -> list[float]:
    return [it.cpu_seconds_per_gigabyte[process] for it in runs]
