"""Runs a function in a new process, which has its own peak memory, its own caches and its own interpreter lock."""

import importlib
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def new_process() -> ProcessPoolExecutor:
    # It loads every peer's library, as in the runs of docs/performance.md. That adds about 130 MB to its peak memory.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, importlib.import_module, (f"{__package__}.main",))


def apart(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    with new_process() as process:
        return process.submit(function, *arguments, **named).result()
