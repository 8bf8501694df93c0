"""Holds many tabs open, and then compares segments with whole recordings, each time on an empty server.

It fails at once if a segment is lost or doubled. It fails at its end if the server passed `--memory-mb`, if the backlog
grew, or if segments were too slow.
"""

import math
import resource
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from random import Random
from statistics import median

from playhead_bench import MEGABYTE, MIB, BenchmarkError, prerequisites, report
from playhead_bench.harness import back_ends

from . import SEGMENT_SECONDS, backlog, saturated, tables
from .held import HeldRun, Hold, Plan
from .saturated import SEGMENTS_PER_TAB
from .scripts import SEGMENT_BYTES, Script, write_scripts
from .site import fresh_site
from .visitors import deal

SCRIPT_PAIRS = 48
DEFAULT_MEMORY_MB = 1024
SPARE_DESCRIPTORS = 64
LEAST_RATIO = 1 / 3
# The generator is one thread. Past this share of a core, it may be what limits the rate.
BUSIEST_GENERATOR = 0.8


def run(options: Namespace) -> None:
    binary = options.bin or prerequisites.release_build()
    plan = Plan(options.tabs, math.ceil(options.seconds / SEGMENT_SECONDS))
    rushed_tabs = math.ceil(options.megabytes * MEGABYTE / (SEGMENTS_PER_TAB * SEGMENT_BYTES))
    _allow_connections(max(plan.tabs, saturated.TABS_AT_ONCE))
    report.progress("Writing the tabs' scripts")
    pairs = min(SCRIPT_PAIRS, max(plan.tabs, rushed_tabs))
    scripts = write_scripts(pairs, max(plan.rounds, SEGMENTS_PER_TAB), Random(options.seed))
    misses = []
    with prerequisites.dev_services() if options.dev_services else nullcontext():
        if options.only != "saturated":
            misses += _hold(binary, options.dev_services, plan, scripts)
        if options.only != "held":
            misses += _saturate(binary, options.dev_services, rushed_tabs, scripts)
    if misses:
        raise BenchmarkError("; ".join(misses))


def _allow_connections(count: int) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < count + SPARE_DESCRIPTORS:
        raise BenchmarkError(f"{count} tabs need more file descriptors than the {most} that `ulimit -Hn` allows")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _hold(binary: Path, use_dev_services: bool, plan: Plan, scripts: list[Script]) -> list[str]:
    with fresh_site(binary, use_dev_services) as site:
        report.progress(f"Opening {plan.tabs:,} tabs over {plan.opening_rounds * SEGMENT_SECONDS} s, and holding them")
        held = HeldRun(site, plan, scripts)
        hold = held.hold()
        growth = _growth(plan, hold)
        report.show(
            f"On {back_ends.describe(site.settings)}; {report.machine()}.",
            tables.of_hold(plan, hold, use_dev_services),
            tables.of_backlog(hold),
            _verdict(plan, growth),
        )
        after = held.settle()
    memory_mb = int(site.settings.get("PLAYHEAD_MEMORY_MB", DEFAULT_MEMORY_MB))
    report.show(tables.of_aftermath(after, hold.tally.acknowledged, memory_mb))
    return growth + (["the server passed --memory-mb"] if after.peak_memory_bytes > memory_mb * MIB else [])


def _growth(plan: Plan, hold: Hold) -> list[str]:
    """In the last tenth of the run."""
    last = hold.readings[-math.ceil(len(hold.readings) / 10) :]
    unacknowledged = median(it.unacknowledged for it in last)
    at_the_door = [f"{unacknowledged:,.0f} segments are unacknowledged"] if unacknowledged > plan.tabs / 2 else []
    return at_the_door + backlog.growth([it.backlog for it in last], plan.tabs)


def _verdict(plan: Plan, growth: list[str]) -> str:
    if growth:
        return f"The backlog grows: {', and '.join(growth)}."
    if plan.held_rounds * SEGMENT_SECONDS <= backlog.LATEST_CUT_SECONDS:
        return "The run ended before every tab had been cut once, so it does not show whether the backlog grows."
    return "The backlog does not grow."


def _saturate(binary: Path, use_dev_services: bool, tabs: int, scripts: list[Script]) -> list[str]:
    visits = deal(scripts, [SEGMENTS_PER_TAB] * tabs)
    megabytes = sum(visit.body(index)[1] for visit in visits for index in range(visit.segments)) / MEGABYTE
    report.progress(f"Sending {megabytes:,.0f} MB as segments, and then as whole recordings")
    with fresh_site(binary, use_dev_services) as site:
        segments = saturated.as_segments(site, visits)
    with fresh_site(binary, use_dev_services) as site:
        recordings = saturated.as_recordings(site, visits)
    report.show(tables.of_rushes(megabytes, segments, recordings))
    busiest = max(it.own_cpu_seconds / it.queryable_seconds for it in (segments, recordings))
    misses = {
        "segments reach less than a third of the rate of whole recordings": (
            recordings.queryable_seconds / segments.queryable_seconds < LEAST_RATIO
        ),
        "the generator was too busy to saturate the server": busiest > BUSIEST_GENERATOR,
    }
    return [miss for miss, is_missed in misses.items() if is_missed]
