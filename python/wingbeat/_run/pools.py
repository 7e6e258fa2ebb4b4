"""The two kinds of executor: Python's own, and Dask's."""

import os
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, wait
from functools import partial
from operator import getitem
from typing import Any

from wingbeat._errors import OptionError


class Pool:
    """A `concurrent.futures.Executor`."""

    def __init__(self, executor: Any) -> None:
        self.executor = executor

    def workers(self) -> int:
        """An estimate, which grows if more workers than this answer."""
        return getattr(self.executor, "_max_workers", None) or os.cpu_count() or 1

    def send(self, value: Any) -> Any:
        """What stands for a value in the arguments of `submit`."""
        return value

    def submit(self, task: Callable[..., object], *arguments: Any) -> Any:
        return self.executor.submit(task, *arguments)

    def cancel(self, futures: list[Any], can_stop: bool) -> None:
        """Give up these parts, and wait for those under way if they have been told to stop."""
        running = [future for future in futures if not future.cancel()]
        if can_stop:
            wait(running)

    def release(self, futures: list[Any]) -> None:
        """Let go of parts that have been counted, and of values that were sent."""


class _Dask(Pool):
    """A Dask client. Its scheduler gives a lost worker's parts to others."""

    def workers(self) -> int:
        return max(1, sum(self.executor.nthreads().values()))

    def send(self, value: Any) -> Any:
        # Dask would pickle the value with every task. As a task's result it is sent once, and
        # unlike scattered data it outlives its worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.submit(partial(getitem, [value], 0))

    def submit(self, task: Callable[..., object], *arguments: Any) -> Any:
        return self.executor.submit(task, *arguments, pure=False)

    def cancel(self, futures: list[Any], can_stop: bool) -> None:
        # Releasing a future cancels it. Dask's `cancel` could arrive before the task itself does.
        self.release(futures)

    def release(self, futures: list[Any]) -> None:
        for future in futures:
            future.release()


def pool_of(executor: object) -> Pool:
    if isinstance(executor, Executor):
        return Pool(executor)
    dask = sys.modules.get("distributed")
    if dask is None or not isinstance(executor, dask.Client):
        raise TypeError(
            "executor must be a Dask client or a concurrent.futures.Executor, "
            f"not {type(executor).__name__}"
        )
    if executor.asynchronous or executor.status != "running":
        state = "asynchronous" if executor.asynchronous else executor.status
        raise OptionError(f"the Dask client is {state}; give one that is running and blocks")
    return _Dask(executor)
