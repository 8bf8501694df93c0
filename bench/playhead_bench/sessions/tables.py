"""The figures of the report."""

from itertools import pairwise

from playhead_bench import MEGABYTE, MIB, report
from playhead_bench.harness import roles
from playhead_bench.harness.timing import percentile_ms

from .held import SERVER, Aftermath, Hold, Plan
from .saturated import Rush

BACKLOG_ROWS = 20


def of_hold(plan: Plan, hold: Hold, has_back_ends: bool) -> report.Table:
    first, last, tally = hold.readings[0], hold.readings[-1], hold.tally
    seconds, latencies = last.at - first.at, tally.latencies[first.acknowledged : last.acknowledged]
    middle = hold.readings[(len(hold.readings) - 1) // 2]
    cores = {name: (last.cpu_seconds[name] - used) / seconds for name, used in first.cpu_seconds.items()}
    # No tab is cut in its first three minutes, so the start of a run flatters the server.
    late_cores = (last.cpu_seconds[SERVER] - middle.cpu_seconds[SERVER]) / (last.at - middle.at)
    rows: list[report.Row] = [
        ["segments a second", len(latencies) / seconds],
        ["JSON, MB/s", (last.plain_bytes - first.plain_bytes) / MEGABYTE / seconds],
        ["JSON of a segment, kB", tally.plain_bytes / tally.acknowledged / 1000],
        ["a segment as sent, kB", tally.sent_bytes / tally.acknowledged / 1000],
        ["from due until acknowledged, p50, ms", percentile_ms(latencies, 50) if latencies else None],
        ["from due until acknowledged, p99, ms", percentile_ms(latencies, 99) if latencies else None],
        ["tries that were refused or failed", tally.retries.total()],
        *((f"of those, with {cause}", count) for cause, count in sorted(tally.retries.items())),
        ["connections opened", tally.connections],
        ["connections that the server evicted", hold.evicted_connections],
        ["the server's peak memory, MiB", hold.peak_memory_bytes / MIB],
        ["the server's cores", cores[SERVER]],
        ["the server's cores, in the second half", late_cores],
        ["tabs a core, in the second half", plan.tabs / late_cores],
        ["the generator's cores", (last.own_cpu_seconds - first.own_cpu_seconds) / seconds],
    ]
    if has_back_ends:
        rows.append([f"cores of {roles.BACK_ENDS}", cores[roles.BACK_ENDS]])
    return report.Table([f"{plan.tabs:,} tabs, held for {seconds:.0f} s", ""], rows)


def of_backlog(hold: Hold) -> report.Table:
    *earlier, last = hold.readings
    shown = [*earlier[:: max(1, len(earlier) // BACKLOG_ROWS)], last]
    header = ["second", "segments/s", "server's cores", "MiB", "unacknowledged", "due sessions", "oldest uncut, s"]
    rows = [
        [
            round(it.at - shown[0].at),
            (it.acknowledged - before.acknowledged) / (it.at - before.at),
            (it.cpu_seconds[SERVER] - before.cpu_seconds[SERVER]) / (it.at - before.at),
            it.memory_bytes / MIB,
            it.unacknowledged,
            it.backlog.due_sessions,
            it.backlog.oldest_uncut_seconds,
            it.backlog.pending_recordings,
            it.backlog.oldest_pending_seconds,
            it.backlog.withheld_recordings,
        ]
        for before, it in pairwise(shown)
    ]
    return report.Table([*header, "pending recordings", "oldest pending, s", "withheld recordings"], rows)


def of_aftermath(after: Aftermath, segments: int, memory_mb: int) -> report.Table:
    rows: list[report.Row] = [
        ["segments acknowledged, each of which SQL finds once", segments],
        ["from the last tab's close until all is queryable, s", after.seconds_to_queryable],
        ["the server's peak memory, MiB", after.peak_memory_bytes / MIB],
        ["--memory-mb", memory_mb],
    ]
    if after.transactions:
        rows.append(["catalog transactions a segment, beyond the idle rate", after.transactions.all / segments])
        rows.append(["of those, ones that write", after.transactions.writing / segments])
    return report.Table(["once all tabs have closed", ""], rows)


def of_rushes(megabytes: float, segments: Rush, recordings: Rush) -> report.Table:
    def figures(it: Rush) -> dict[str, float]:
        return {
            "until queryable, MB/s": megabytes / it.queryable_seconds,
            "until acknowledged, MB/s": megabytes / it.acknowledged_seconds,
            "the server's CPU, s for each GB": it.server_cpu_seconds * 1000 / megabytes,
            "the server's cores": it.server_cpu_seconds / it.queryable_seconds,
            "the generator's cores while it sends": it.own_cpu_seconds / it.acknowledged_seconds,
            "the server's peak memory, MiB": it.peak_memory_bytes / MIB,
        }

    ours, peers = figures(segments), figures(recordings)
    rows = [report.ratio_row(name, [ours[name]], [peers[name]]) for name in ours]
    rows.append(["tries that were refused or failed", segments.retries, recordings.retries])
    return report.Table([f"{megabytes:,.0f} MB, saturated", "as segments", "as whole recordings", "ratio"], rows)
