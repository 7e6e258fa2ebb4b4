"""Sharing a simulation among an executor's workers, as ranges of game numbers."""

from __future__ import annotations

import os
import platform
import sys
import threading
import time
from concurrent.futures import CancelledError, Executor, wait
from contextlib import suppress
from functools import lru_cache, partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, SupportsIndex

from wingbeat import _native
from wingbeat._errors import OptionError, WingbeatError

if TYPE_CHECKING:
    from collections.abc import Callable

    from wingbeat._native import _Totals

# A part should take long enough to make sending it cheap, and end soon after a cancellation.
_PART_SECONDS = 0.5
_LAST_PART_SECONDS = 0.05  # Parts shrink towards this, so that the workers finish together.
_SECONDS_PER_WORKER = 0.02  # With many workers parts grow, or the caller could not keep up.
_GROWTH = 16  # A part is at most this many times the largest so far, as games vary in cost.
_MAX_RECORDED = 1 << 20  # Games in a part that brings back a record.
_PARTS_PER_WORKER = 2  # One to play, and one waiting.
_MAX_WORKERS = 4096
_POLL_SECONDS = 0.05


class _Stop:
    """A cancellation flag for worker threads. A copy sent to another process is never set."""

    def __init__(self) -> None:
        self.is_set = False
        self.is_shared = False

    def check(self, _finished: int = 0) -> None:
        self.is_shared = True
        if self.is_set:
            raise CancelledError

    def __reduce__(self) -> tuple[type[_Stop], tuple[()]]:
        return _Stop, ()


@lru_cache(maxsize=2)
def _cached_game(game: _native.Game) -> _native.Game:
    """Reuse an equal game from an earlier part, so that its solver's tables are not rebuilt."""
    return game


def play_part(
    version: str, order: dict[str, Any], first: int, games: int
) -> tuple[_Totals, float, str]:
    """On a worker, play a range of games. Gives the totals, the seconds taken and who played.

    Other versions call this, so its name and its check of the version must not change.
    """
    worker = f"{platform.node()}, process {os.getpid()}"
    if version != _native.__version__:
        raise WingbeatError(
            f"a worker ({worker}) has wingbeat {_native.__version__}, but the caller has "
            f"{version}; their games could differ, so install the same version on both"
        )
    order["stop"].check()
    game = _cached_game(_native.load_game(order["game"], **order["options"]))
    job = _native.Job(game, order["bots"], order["seed"], first, games, order["threads"])
    began = time.perf_counter()
    totals = job.run(order["record"], order["stop"].check)
    return totals, time.perf_counter() - began, f"{worker}, thread {threading.get_ident()}"


class _Pool:
    """A `concurrent.futures.Executor`."""

    def __init__(self, executor: Any) -> None:
        self.executor = executor

    def workers(self) -> int:
        """An estimate, which `_PartSizer` raises if more workers than this answer."""
        return getattr(self.executor, "_max_workers", None) or os.cpu_count() or 1

    def submit(self, task: Callable[..., object], first: int, games: int) -> Any:
        return self.executor.submit(task, first, games)

    def forget(self, future: Any) -> None:
        """Let go of a part that has been counted."""

    def cancel(self, futures: list[Any], stop: _Stop) -> None:
        running = [future for future in futures if not future.cancel()]
        if stop.is_shared:
            wait(running)


class _Dask(_Pool):
    """A Dask client. Its scheduler gives a lost worker's parts to others."""

    def workers(self) -> int:
        return max(1, sum(self.executor.nthreads().values()))

    def submit(self, task: Callable[..., object], first: int, games: int) -> Any:
        return self.executor.submit(task, first, games, pure=False)

    def forget(self, future: Any) -> None:
        future.release()

    def cancel(self, futures: list[Any], stop: _Stop) -> None:
        # Releasing a future cancels it. Dask's `cancel` could arrive before the task itself does.
        for future in futures:
            self.forget(future)


def _pool(executor: object) -> _Pool:
    if isinstance(executor, Executor):
        return _Pool(executor)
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


class _PartSizer:
    """Sizes the parts by how long those before took."""

    def __init__(self, workers: int) -> None:
        self._guess = workers
        self._seen: set[str] = set()
        self._largest = 0
        self._games = self._seconds = 0.0

    @property
    def workers(self) -> int:
        return min(max(self._guess, len(self._seen)), _MAX_WORKERS)

    def record(self, games: int, seconds: float, worker: str) -> None:
        if len(self._seen) < _MAX_WORKERS:
            self._seen.add(worker)
        self._largest = max(self._largest, games)
        # A moving average forgets one-off costs, such as solving the game in a worker's first part.
        self._games = self._games / 2 + games
        self._seconds = self._seconds / 2 + seconds

    def size(self, left: int) -> int:
        rate = self._games / max(self._seconds, 1e-9)
        usual = rate * max(_PART_SECONDS, _SECONDS_PER_WORKER * self.workers)
        last = max(left / (_PARTS_PER_WORKER * self.workers), rate * _LAST_PART_SECONDS)
        return max(1, int(min(usual, last, _GROWTH * self._largest, left)))


def _add(totals: _Totals, part: _Totals, first: int, games: int) -> None:
    """Add the part that begins with game `first` to the totals of a run of `games`."""
    for count in ("games", "steps", "truncated", "no_winner"):
        totals[count] += part[count]
    totals["shares"] = [sum(pair) for pair in zip(totals["shares"], part["shares"], strict=True)]
    if part["per_game"] is None:
        return
    arrays = totals["per_game"]
    if arrays is None:
        import numpy as np

        arrays = totals["per_game"] = {
            name: np.empty((games, *array.shape[1:]), array.dtype)
            for name, array in part["per_game"].items()
        }
    for name, array in part["per_game"].items():
        arrays[name][first : first + len(array)] = array


def run(
    job: _native.Job,
    executor: object,
    threads: SupportsIndex,
    record: bool,
    progress: Callable[[int], object] | None,
) -> _Totals:
    """What `job.run` would give, from an executor's workers with so many threads each."""
    pool = _pool(executor)
    if not job.games:
        return job.run(record)
    if record:
        job.check_record()
    stop = _Stop()
    # The game goes as plain data, so that any version can get as far as comparing versions.
    order = {"game": job.game.name, "options": job.game.options, "bots": job.bots, "seed": job.seed}
    order |= {"threads": threads, "record": record, "stop": stop}
    task = partial(play_part, _native.__version__, order)
    totals: _Totals = {
        "games": 0,
        "steps": 0,
        "truncated": 0,
        "no_winner": 0,
        "shares": [0] * job.game.num_players(),
        "per_game": None,
    }
    sizer, sent = _PartSizer(pool.workers()), 0
    firsts: dict[Any, int] = {}  # The number of the first game of each part in flight.
    finished: SimpleQueue[Any] = SimpleQueue()
    try:
        while totals["games"] < job.games:
            while sent < job.games and len(firsts) < _PARTS_PER_WORKER * sizer.workers:
                size = sizer.size(job.games - sent)
                size = min(size, _MAX_RECORDED) if record else size
                future = pool.submit(task, sent, size)
                firsts[future], sent = sent, sent + size
                future.add_done_callback(finished.put)
            with suppress(Empty):
                future = finished.get(timeout=_POLL_SECONDS)
                part, seconds, worker = _result(future)
                _add(totals, part, firsts.pop(future), job.games)
                pool.forget(future)
                sizer.record(part["games"], seconds, worker)
            if progress is not None and totals["games"] < job.games:
                progress(totals["games"])
    finally:
        stop.is_set = True
        pool.cancel(list(firsts), stop)
    return totals


def _result(future: Any) -> tuple[_Totals, float, str]:
    try:
        return future.result()  # type: ignore[no-any-return]
    except CancelledError as error:
        raise WingbeatError(
            "the executor cancelled the games: it was shut down, or its scheduler was lost"
        ) from error
