"""What waits in the server, by its metrics, and whether that has grown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from http.client import HTTPException
from statistics import median

from playhead_bench import BenchmarkError
from playhead_bench.harness.client import Client

# The server cuts a tab every four and a half minutes, and at the latest after five.
MEAN_CUT_SECONDS, LATEST_CUT_SECONDS = 270, 300
# A backlog starts at nothing. It has not grown if it ends within this many seconds of work.
ALLOWED_SECONDS = 10
# So many are under way at once even in a small run.
ALLOWED_RECORDINGS = 16
UNCUT_FRAMES = 'playhead_consumer_lag_frames{stage="assembler"}'
READ_TRIES = 20


@dataclass(frozen=True)
class Backlog:
    """Each field is named as its gauge."""

    due_sessions: float
    oldest_uncut_seconds: float
    pending_recordings: float
    oldest_pending_seconds: float
    withheld_recordings: float

    @staticmethod
    def of(metrics: dict[str, float]) -> "Backlog":
        return Backlog(*(metrics[f"playhead_{field.name}"] for field in fields(Backlog)))

    @property
    def waiting(self) -> float:
        return self.due_sessions + self.pending_recordings + self.withheld_recordings


def read_metrics(client: Client) -> dict[str, float]:
    """Each series under its full name, and each sum over labels under the bare name."""
    for _ in range(READ_TRIES):
        try:
            metrics = _parse(client.send("GET", "/metrics"))
        except (OSError, HTTPException):
            # A server with no place left for a tab closes an idle connection, which may be this one.
            client.close()
            continue
        # A busy server leaves out what its back ends did not tell it in time.
        if {UNCUT_FRAMES, "playhead_pending_recordings"} <= metrics.keys():
            return metrics
    raise BenchmarkError(f"the server did not give its backlog in {READ_TRIES} tries")


def _parse(text: bytes) -> dict[str, float]:
    metrics: dict[str, float] = defaultdict(float)
    for line in text.decode().splitlines():
        if line and not line.startswith("#"):
            series, _, value = line.rpartition(" ")
            for name in {series, series.partition("{")[0]}:
                metrics[name] += float(value)
    return dict(metrics)


def growth(last: Sequence[Backlog], tabs: int) -> list[str]:
    """Names what has grown, by the medians of a run's last readings."""
    waiting = median(it.waiting for it in last)
    overdue = median(it.oldest_uncut_seconds for it in last) - LATEST_CUT_SECONDS
    pending = median(it.oldest_pending_seconds for it in last)
    signs = {
        f"{waiting:,.0f} cuts and recordings wait": (
            waiting > max(ALLOWED_RECORDINGS, ALLOWED_SECONDS * tabs / MEAN_CUT_SECONDS)
        ),
        f"a cut is {overdue:.0f} s overdue": overdue > ALLOWED_SECONDS,
        f"a recording has been pending for {pending:.0f} s": pending > ALLOWED_SECONDS,
    }
    return [sign for sign, is_shown in signs.items() if is_shown]
