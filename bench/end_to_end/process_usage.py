"""What a process has used so far, from Linux's /proc."""

import os
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    fields_after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = fields_after_name[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def peak_memory_bytes(pid: int) -> int:
    kibibytes = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return int(kibibytes) * 1024
