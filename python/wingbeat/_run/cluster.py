"""Cutting tasks into ranges of game numbers, and playing those here or on an executor."""

from __future__ import annotations

import operator
import os
import platform
import sys
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import lru_cache, partial
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

from wingbeat import _native
from wingbeat._bots.files import is_batched, load_bot, origin_of
from wingbeat._errors import OptionError, WingbeatError

Check: TypeAlias = Callable[[int], object]  # For native calls. It raises to stop them.
Counted: TypeAlias = tuple[Any, dict[str, Any] | None]  # Sums, and perhaps arrays by game.
Part: TypeAlias = tuple[int, int, Any, Any]  # A task's index, the seeds played, and a `Counted`.

# A part should take long enough to make sending it cheap, and end soon after a cancellation.
_PART_SECONDS = 0.5
_LAST_PART_SECONDS = 0.05  # Parts shrink towards this, so that the workers finish together.
_SECONDS_PER_WORKER = 0.02  # With many workers parts grow, or the caller could not keep up.
_GROWTH = 16  # A part is at most this many times the largest so far, as games vary in cost.
_BATCHED_SEEDS = 256  # The fewest in a part with a batched bot, whose calls should stay large.
_PARTS_PER_WORKER = 2  # One to play, and one waiting.
_MAX_WORKERS = 4096
_POLL_SECONDS = 0.05


class Task(NamedTuple):
    """Some tables, each a game and its bots, to be played on the same numbered games of a seed.

    `play(jobs, check, **settings)` plays a range of them, given as a native job for each table.
    """

    play: Callable[..., Counted]
    tables: Sequence[tuple[_native.Game, Sequence[Any]]]
    seed: int
    seeds: int  # How many game numbers.
    first: int = 0
    settings: Mapping[str, Any] = MappingProxyType({})
    largest_part: int = 10**15  # It bounds the memory of a task that holds a row for each game.
    repeats: int = 1  # How often it plays each game.

    @property
    def games_a_seed(self) -> int:
        return len(self.tables) * self.repeats

    @property
    def bots(self) -> list[Any]:
        return [bot for _, bots in self.tables for bot in bots]

    def fit(self, size: int, left: int) -> int:
        """The nearest size of a part that suits this task."""
        least = _BATCHED_SEEDS if any(map(is_batched, self.bots)) else 1
        return min(max(size, least), left, self.largest_part)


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


@lru_cache(maxsize=8)
def _cached_game(game: _native.Game) -> _native.Game:
    """Reuse an equal game from an earlier part, so that its solver's tables are not rebuilt."""
    return game


def play_part(
    version: str, order: dict[str, Any], first: int, games: int
) -> tuple[Counted, float, str]:
    """On a worker, play a range of games. Gives the counts, the seconds taken and who played.

    Other versions call this, so its name and its check of the version must not change.
    """
    worker = f"{platform.node()}, process {os.getpid()}"
    if version != _native.__version__:
        raise WingbeatError(
            f"a worker ({worker}) has wingbeat {_native.__version__}, but the caller has "
            f"{version}; their games could differ, so install the same version on both"
        )
    order["stop"].check()
    jobs = []
    for name, options, bots in order["tables"]:
        game = _cached_game(_native.load_game(name, **options))
        seats = [load_bot(bot) if isinstance(bot, tuple) else bot for bot in bots]
        jobs.append(_native.Job(game, seats, order["seed"], first, games, order["threads"]))
    began = time.perf_counter()
    counted = resolve_name(order["play"])(jobs, order["stop"].check, **order["settings"])
    return counted, time.perf_counter() - began, f"{worker}, thread {threading.get_ident()}"


def _order(task: Task, threads: Any, stop: _Stop) -> dict[str, Any]:
    """A task as plain data, so that any version can get as far as comparing versions."""
    return {
        "play": f"{task.play.__module__}:{task.play.__name__}",
        "tables": [
            (game.name, game.options, [origin_of(bot) or bot for bot in bots])
            for game, bots in task.tables
        ],
        "seed": task.seed,
        "settings": dict(task.settings),
        "threads": 1 if threads is None else threads,
        "stop": stop,
    }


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


def pool_of(executor: object) -> _Pool:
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

    def size(self, left: int, alone: bool = False) -> int:
        """The next part's games. A worker that is `alone` has no others to finish with."""
        rate = self._games / max(self._seconds, 1e-9)
        usual = rate * max(_PART_SECONDS, _SECONDS_PER_WORKER * self.workers)
        last = max(left / (_PARTS_PER_WORKER * self.workers), rate * _LAST_PART_SECONDS)
        return max(1, int(min(usual, left if alone else last, _GROWTH * self._largest, left)))


def parts(
    tasks: Sequence[Task], done: Sequence[int], pool: _Pool | None, threads: Any, tick: Check
) -> Generator[Part]:
    """Play what is left of each task after its first `done` seeds.

    The tasks advance evenly, and each one's parts come in order.
    """
    cores = _cores() if threads is None else operator.index(threads)
    if pool is not None:
        yield from _pooled_parts(tasks, list(done), pool, threads, tick)
    elif cores > 1 and all(isinstance(bot, str) for task in tasks for bot in task.bots):
        # Each thread takes whole parts, so that none waits for another's last game.
        with ThreadPoolExecutor(cores) as own:
            yield from _pooled_parts(tasks, list(done), _Pool(own), 1, tick)
    else:
        yield from _local_parts(tasks, list(done), threads, tick)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _furthest_behind(tasks: Sequence[Task], sent: list[int]) -> int | None:
    waiting = (index for index, task in enumerate(tasks) if sent[index] < task.seeds)
    return min(waiting, key=lambda index: sent[index] / tasks[index].seeds, default=None)


def _local_parts(
    tasks: Sequence[Task], done: list[int], threads: Any, tick: Check
) -> Generator[Part]:
    sizers = [_PartSizer(1) for _ in tasks]
    while (index := _furthest_behind(tasks, done)) is not None:
        task, left = tasks[index], tasks[index].seeds - done[index]
        size, first = task.fit(sizers[index].size(left, alone=True), left), task.first + done[index]
        jobs = [_native.Job(*table, task.seed, first, size, threads) for table in task.tables]
        began = time.perf_counter()
        sums, rows = task.play(jobs, tick, **task.settings)
        sizers[index].record(size, time.perf_counter() - began, "")
        done[index] += size
        yield index, size, sums, rows


def _pooled_parts(
    tasks: Sequence[Task], done: list[int], pool: _Pool, threads: Any, tick: Check
) -> Generator[Part]:
    stop, sent, workers = _Stop(), list(done), pool.workers()
    calls = [partial(play_part, _native.__version__, _order(task, threads, stop)) for task in tasks]
    sizers = [_PartSizer(workers) for _ in tasks]
    # A part is known by its task's index and by the seeds of that task before it.
    flying: dict[Any, tuple[int, int, int]] = {}
    early: dict[tuple[int, int], Part] = {}  # Parts that came back before an earlier one.
    finished: SimpleQueue[Any] = SimpleQueue()
    try:
        while True:
            while len(flying) < _PARTS_PER_WORKER * workers:
                if (index := _furthest_behind(tasks, sent)) is None:
                    break
                task, left = tasks[index], tasks[index].seeds - sent[index]
                size = task.fit(sizers[index].size(left), left)
                future = pool.submit(calls[index], task.first + sent[index], size)
                flying[future] = index, sent[index], size
                sent[index] += size
                future.add_done_callback(finished.put)
            if not flying:
                return
            future = None
            with suppress(Empty):
                future = finished.get(timeout=_POLL_SECONDS)
            if future is None:
                tick(0)
                continue
            (sums, rows), seconds, worker = _result(future)
            index, before, size = flying.pop(future)
            pool.forget(future)
            sizers[index].record(size, seconds, worker)
            workers = max(workers, sizers[index].workers)
            early[index, before] = index, size, sums, rows
            while part := early.pop((index, done[index]), None):
                done[index] += part[1]
                yield part
    finally:
        stop.is_set = True
        pool.cancel(list(flying), stop)


def _result(future: Any) -> tuple[Counted, float, str]:
    try:
        return future.result()  # type: ignore[no-any-return]
    except CancelledError as error:
        raise WingbeatError(
            "the executor cancelled the games: it was shut down, or its scheduler was lost"
        ) from error
