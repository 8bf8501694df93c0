"""The tutorial's commands print what the page shows, when they are typed in order into a checkout."""

import os
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from server import BINARY, DEADLINE_SECONDS, REPOSITORY, environment, eventually

STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
LEFT_OUT = "..."
END_OF_STEP = "--- end of step ---"
# What differs from run to run. The server makes ids of version 7, so the id in the tutorial's file must match exactly.
VARYING = {
    "ID": r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}",
    "HASH": r"[0-9a-f]{64}",
    "KEY": r"phk_[\w-]+",
    "SERVER": r"http://127\.0\.0\.1:\d+",
}


@dataclass(frozen=True)
class Step:
    commands: str
    shown: str


def steps_of(page: Path) -> list[Step]:
    """Each `sh` block, with the `text` block after it. A step without such a block must print nothing."""
    text = page.read_text()
    steps = [Step(commands, shown) for commands, shown in STEP.findall(text)]
    assert len(steps) == text.count("```sh") and sum(bool(it.shown) for it in steps) == text.count("```text")
    return steps


def comparable(output: str) -> str:
    for name, pattern in VARYING.items():
        output = re.sub(pattern, name, output)
    return "".join(f"{line.rstrip()}\n" for line in output.strip().splitlines())


def assert_prints(step: Step, printed: str) -> None:
    pattern = "(?:.*\n)*".join(map(re.escape, comparable(step.shown).split(f"{LEFT_OUT}\n")))
    assert re.fullmatch(pattern, comparable(printed)), f"{step.commands}printed\n{printed}but shows\n{step.shown}"


def stand_in_for_checkout(folder: Path) -> None:
    """The tutorial writes below `target`, which must not be the real one."""
    (folder / "target/debug").mkdir(parents=True)
    (folder / "target/debug/playhead").symlink_to(BINARY)
    (folder / "fuzz").symlink_to(REPOSITORY / "fuzz")


@contextmanager
def first_terminal(step: Step, checkout: Path) -> Iterator[str]:
    """Starts the server from the binary that is built already, on a free port, and gives what it printed."""
    assert step.commands.startswith("cargo run -- ")
    command = step.commands.replace("cargo run --", "exec target/debug/playhead")
    output, variables = checkout / "server.out", environment({"PLAYHEAD_LISTEN": "127.0.0.1:0"})
    with output.open("wb") as file:
        server = subprocess.Popen(["bash", "-c", command], cwd=checkout, env=variables, stdout=file)
    try:
        eventually("the demo's last line", lambda: "Ctrl-C" in output.read_text() or server.poll() is not None)
        yield output.read_text()
        server.send_signal(signal.SIGINT)
        assert server.wait(DEADLINE_SECONDS) == 0
    finally:
        server.kill()
        server.wait()


def second_terminal(steps: list[Step], checkout: Path) -> list[str]:
    """One shell runs all the steps, since they share variables and a working folder. Gives what each printed."""
    script = "".join(f"{step.commands}echo '{END_OF_STEP}'\n" for step in steps)
    finished = subprocess.run(
        ["bash", "-c", script],
        cwd=checkout,
        env=environment({"PATH": os.defpath}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=DEADLINE_SECONDS,
        check=True,
    )
    return finished.stdout.split(f"{END_OF_STEP}\n")[:-1]


def test_each_command_prints_what_the_tutorial_shows(tmp_path: Path) -> None:
    start, *steps = steps_of(REPOSITORY / "docs/tutorial.md")
    stand_in_for_checkout(tmp_path)

    with first_terminal(start, tmp_path) as greeting:
        printed = second_terminal(steps, tmp_path)

    assert_prints(start, greeting)
    for step, output in zip(steps, printed, strict=True):
        assert_prints(step, output)
    # "Clean up" promises that one folder holds all that was made.
    assert {it.name for it in tmp_path.iterdir()} == {"fuzz", "server.out", "target"}
    assert {it.name for it in (tmp_path / "target").iterdir()} == {"debug", "tutorial"}
