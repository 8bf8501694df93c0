"""What a process has used so far, from Linux's /proc."""

import os
import time
from pathlib import Path

IDLE_SECONDS, IDLE_SHARE = 3, 0.05


def cpu_seconds(pid: int) -> float:
    fields_after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = fields_after_name[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def cpu_seconds_once_idle(pid: int) -> float:
    used = 0.0
    while True:
        time.sleep(IDLE_SECONDS)
        before, used = used, cpu_seconds(pid)
        if used - before < IDLE_SECONDS * IDLE_SHARE:
            return used


def written_bytes(pid: int) -> int:
    """What it has given the kernel to write to a disk. A page counts again each time that it changes after a sync."""
    return int(Path(f"/proc/{pid}/io").read_text().partition("\nwrite_bytes:")[2].split()[0])


def peak_memory_bytes(pid: int) -> int:
    return _status_bytes(pid, "VmHWM")


def resident_memory_bytes(pid: int) -> int:
    return _status_bytes(pid, "VmRSS")


def file_memory_bytes(pid: int) -> int:
    """The part of the resident memory that maps files, such as the program's own code."""
    return _status_bytes(pid, "RssFile")


def family_memory_bytes(pid: int) -> int:
    """What a process and its children hold, without the files that they map. Zero once it has ended."""
    try:
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")).split()
        return _status_bytes(pid, "RssAnon") + sum(family_memory_bytes(int(child)) for child in children)
    except (OSError, IndexError):
        return 0


def reset_peak_memory(pid: int) -> None:
    """The peak starts again from what is resident now."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def _status_bytes(pid: int, field: str) -> int:
    kibibytes = Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]
    return int(kibibytes) * 1024
