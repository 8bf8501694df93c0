"""Nothing is lost, doubled, leaked, brought back or left stalled while processes, services and the network fail."""

import time
import warnings
from pathlib import Path
from random import Random

import pytest

from faults import checks, injection
from faults.deployment import Deployment, deploy
from faults.load import load
from faults.parts import Part, parts_of_run
from faults.recovery import await_recovery
from faults.workload import History
from small_disk import CANNOT_MOUNT, can_mount


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "part" in metafunc.fixturenames:
        parts = parts_of_run(metafunc.config)
        metafunc.parametrize("part", parts, ids=[f"part{number}" for number in range(1, len(parts) + 1)])


def endure(deployment: Deployment, faults: list[injection.Fault], seed: str) -> History:
    random = Random(seed)
    with load(deployment, seed) as history:
        for number, fault in enumerate(faults, 1):
            time.sleep(random.uniform(0.5, 2))
            deployment.note(f"fault {number}: {fault.name}, after {len(history.entries)} uploads")
            fault.inject(deployment, random)
            if fault.is_crash:
                deployment.heal()
            else:
                await_recovery(deployment, history, random)
    deployment.note(f"Answers, where 0 is none: {sorted(history.answers.items())}")
    return history


def test_the_history_holds(tmp_path: Path, part: Part) -> None:
    if part.has_passed():
        pytest.skip(f"{part.progress} says that it has passed")
    if not can_mount():
        warnings.warn(f"no disk is filled, since {CANNOT_MOUNT}", stacklevel=1)
    began = time.monotonic()
    with deploy(tmp_path, part.brokers, {}) as deployment:
        deployment.note(part.name)
        history = endure(deployment, part.faults, part.seed)
        assert checks.violations(deployment, history) == []

        erased = sum(entry.erasure_id is not None for entry in history.entries)
        acknowledged = sum(entry.is_acknowledged for entry in history.entries)
        assert acknowledged > erased > 0 and history.answers["recordings.get", 200] > 0
        erased_visits = sum(visit.erasure_id is not None for visit in history.visits)
        assert erased_visits > 0 and any(visit.is_identified and not visit.erasure_id for visit in history.visits)
        assert any(status != 200 for operation, status in history.answers if operation != "recordings.get")
    counts = f"{len(history.entries)} uploads, {acknowledged} acknowledged, {erased} erased"
    counts += f", and {len(history.visits)} sessions, {erased_visits} erased"
    summary = f"in {time.monotonic() - began:.0f} s, with {counts}"
    deployment.note(f"Passed {summary}")
    part.note_passed(summary)


def test_the_checks_find_an_offset_that_is_committed_before_its_effect(tmp_path: Path) -> None:
    faults = [fault for fault in injection.crashes(brokers=1) if fault.name == "stop S3"] * 2
    with deploy(tmp_path, 1, {"PLAYHEAD_FAIL_POINT": "bug:offset-before-effect"}) as deployment:
        violations = checks.violations(deployment, endure(deployment, faults, seed="1"))
        assert any("is lost" in it and "LOG_LOST" in it for it in violations), violations
