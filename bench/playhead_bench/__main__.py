"""Runs the benchmark that the command line names."""

import importlib
import shlex
import signal
import subprocess
import sys

from . import BenchmarkError, prerequisites
from .options import parse


def main() -> None:
    options = parse(sys.argv[1:])
    # Unwinding stops the servers that the run has started.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if options.requirements:
            prerequisites.install_python_packages(options.requirements)
        # Imported only now, since the benchmark needs those packages.
        module, _, function = options.entry.rpartition(".")
        getattr(importlib.import_module(f"{__package__}.{module}"), function)(options)
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {shlex.join(map(str, error.cmd))} exited with status {error.returncode}")
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
