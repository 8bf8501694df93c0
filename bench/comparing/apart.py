"""Runs a function in a new process, which has its own peak memory, its own caches and its own interpreter lock."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def new_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def apart(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    with new_process() as process:
        return process.submit(function, *arguments, **named).result()
