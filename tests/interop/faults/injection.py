"""The faults. A crash leaves something for the test to start again. From the others, Playhead must recover alone."""

import itertools
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from random import Random

from samples import KIB
from server import eventually
from small_disk import can_mount

from . import bad_s3
from .deployment import BACK_ENDS, KAFKA, PARTITIONS, POSTGRES, ROLES, S3, SESSION_SECONDS, Deployment
from .upgrade import upgrade_and_roll_back

# Past a lease too, which lives for ten.
PAUSE_SECONDS = 2 * SESSION_SECONDS


@dataclass(frozen=True)
class Fault:
    name: str
    inject: Callable[[Deployment, Random], None]
    is_crash: bool


def kill(role: str, deployment: Deployment, random: Random) -> None:
    for node in random.sample(deployment.of(role), random.choice([1, 1, 2])):
        node.kill()
    time.sleep(random.uniform(0, 2))


def pause(roles: tuple[str, ...], deployment: Deployment, random: Random) -> None:
    process = random.choice(deployment.of(random.choice(roles))).process
    assert process
    process.send_signal(signal.SIGSTOP)
    time.sleep(PAUSE_SECONDS)
    process.send_signal(signal.SIGCONT)


def outage(service: str, stalled_role: str, deployment: Deployment, random: Random) -> None:
    """Processes that wait for the service hold the most unfinished work, so some are killed before it is back."""
    deployment.services("kill", service)
    time.sleep(random.uniform(3, 6))
    kill(stalled_role, deployment, random)


def lose_leader(deployment: Deployment, random: Random) -> None:
    """The broker stays down until the others have taken over, and have had uploads."""
    topic, partition = random.choice(["segments", "raw", "clean"]), random.randrange(PARTITIONS)
    lost = deployment.back_ends.leader(topic, partition)
    deployment.services("kill", "kafka" if lost == 1 else f"kafka{lost}")
    eventually("a new leader", lambda: deployment.back_ends.leader(topic, partition) not in (lost, -1))
    time.sleep(random.uniform(3, 6))


def silence(back_ends: tuple[str, ...], deployment: Deployment, random: Random) -> None:
    """As in a failover. What is in flight at that moment matters most, so it is held up first to gather some."""
    with deployment.relay.partition([node.name for node in deployment.nodes], back_ends):
        time.sleep(random.uniform(0, 0.5))
        struck = {back_end: deployment.relay.silence(back_end) for back_end in back_ends}
    deployment.note(f"  silent connections: {struck}")
    assert all(struck.values())


def partition(deployment: Deployment, random: Random) -> None:
    """One process of each role stays in touch."""
    names = [random.choice(deployment.of(role)).name for role in random.sample(ROLES, random.randint(2, len(ROLES)))]
    back_ends = random.choice([BACK_ENDS, [random.choice(BACK_ENDS)]])
    seconds, drops = random.triangular(5, 20, 5), random.random() < 0.5
    deployment.note(f"  {names} lose {back_ends} for {seconds:.0f} s; the traffic is {'dropped' if drops else 'held'}")
    with deployment.relay.partition(names, back_ends, drops):
        time.sleep(seconds)


def fill_disks(of_all: bool, deployment: Deployment, random: Random) -> None:
    processes = [random.choice(deployment.of(role)).name for role in ROLES]
    names = [*processes, POSTGRES, S3] if of_all else [*processes, random.choice([POSTGRES, S3])]
    deployment.note(f"  full: {names}")
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(deployment.disks[name].full())
        time.sleep(random.uniform(3, 6))
    # PostgreSQL ends if it cannot write its log.
    deployment.services("start", POSTGRES)


def slow_s3(deployment: Deployment, random: Random) -> None:
    slow = bad_s3.Slow(Random(random.random()), random.uniform(0.5, 4), random.choice([16, 64, 256]) * KIB)
    with deployment.relay.meddling(S3, slow):
        time.sleep(random.uniform(4, 6))
        eventually("a slow request", lambda: slow.requests)


def failing_s3(deployment: Deployment, random: Random) -> None:
    failing = bad_s3.Failing(Random(random.random()), random.uniform(0.3, 0.8))
    with deployment.relay.meddling(S3, failing):
        time.sleep(random.uniform(3, 5))
        eventually("each kind of failure", lambda: failing.failures.keys() == set(bad_s3.FAILURES))
    deployment.note(f"  {dict(failing.failures)}")


def crashes(brokers: int) -> list[Fault]:
    kafka = {"lose a leader": lose_leader} if brokers > 1 else {"stop Kafka": partial(outage, KAFKA, "ingest")}
    kinds = {
        **{f"kill {role}": partial(kill, role) for role in ROLES},
        "stop PostgreSQL": partial(outage, POSTGRES, "sanitizer"),
        "stop S3": partial(outage, S3, "indexer"),
        **kafka,
    }
    return [Fault(name, inject, is_crash=True) for name, inject in kinds.items()]


def troubles(is_merged: bool) -> list[Fault]:
    """Merged, they strike all back ends at once, so that a single round reaches each."""
    silenced = [BACK_ENDS] if is_merged else [(back_end,) for back_end in BACK_ENDS]
    kinds = {
        "pause a consumer": partial(pause, ("sanitizer", "indexer")),
        "pause ingest or an exporter": partial(pause, ("ingest", "exporter")),
        **{f"silence {', '.join(back_ends)}": partial(silence, back_ends) for back_ends in silenced},
        "split the network": partition,
        **({"fill disks": partial(fill_disks, is_merged)} if can_mount() else {}),
        "slow S3": slow_s3,
        "failing S3": failing_s3,
        "upgrade": upgrade_and_roll_back,
    }
    return [Fault(name, inject, is_crash=False) for name, inject in kinds.items()]


def schedule(brokers: int, count: int, random: Random) -> list[Fault]:
    """Rounds of every kind, each in a new order. Without a count, it is one round."""
    deck = crashes(brokers) + troubles(is_merged=not count)
    # A kill is quick, and has to hit a brief moment to matter.
    deck += [fault for fault in deck if count and fault.name.startswith("kill")]
    rounds = (random.sample(deck, len(deck)) for _ in itertools.count())
    return list(itertools.islice(itertools.chain.from_iterable(rounds), count or len(deck)))
