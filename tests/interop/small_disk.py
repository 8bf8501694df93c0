"""A folder on a file system of its own, which a test can fill."""

import errno
import functools
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# It takes only as much memory as it holds.
ROOMY_BYTES = 4 << 30
BALLAST_BYTES = 1 << 20
CANNOT_MOUNT = "this user may not mount a tmpfs"


@dataclass(frozen=True)
class Disk:
    folder: Path

    @contextmanager
    def full(self) -> Iterator[None]:
        """The disk shrinks first, to keep the ballast small. The ballast also takes what others free meanwhile."""
        ballast, is_over = self.folder / "ballast", threading.Event()

        def keep_full() -> None:
            while not is_over.wait(0.05):
                _fill(ballast)

        # It fails if the disk has come to hold more meanwhile.
        while not self._resize(shutil.disk_usage(self.folder).used + BALLAST_BYTES):
            assert self._resize(ROOMY_BYTES)
        _fill(ballast)
        filler = threading.Thread(target=keep_full)
        filler.start()
        try:
            yield
        finally:
            is_over.set()
            filler.join()
            ballast.unlink()
            assert self._resize(ROOMY_BYTES)

    def _resize(self, size: int) -> bool:
        return _succeeds("mount", "-o", f"remount,size={size}", self.folder)


@contextmanager
def mounted(folder: Path) -> Iterator[Disk]:
    folder.mkdir(parents=True, exist_ok=True)
    if not _succeeds("mount", "-t", "tmpfs", "-o", f"size={ROOMY_BYTES},mode=755", "tmpfs", folder):
        raise PermissionError(CANNOT_MOUNT)
    try:
        yield Disk(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@functools.cache
def can_mount() -> bool:
    try:
        with tempfile.TemporaryDirectory() as folder, mounted(Path(folder)):
            return True
    except PermissionError:
        return False


def _fill(ballast: Path) -> None:
    with ballast.open("ab", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1 << 16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise


def _succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
