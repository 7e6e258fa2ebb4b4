"""Cutting tasks into ranges of game numbers, and playing those here or on an executor."""

from __future__ import annotations

import operator
import os
import platform
import sys
import threading
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

from wingbeat import _native
from wingbeat._bots.digests import NOTED_GAMES, digest_of
from wingbeat._bots.files import is_batched, is_native, load_bot, origin_of
from wingbeat._errors import WingbeatError
from wingbeat._run.pools import Pool

Check: TypeAlias = Callable[[int], object]  # For native calls. It raises to stop them.
Counted: TypeAlias = tuple[Any, dict[str, Any] | None]  # Sums, and perhaps arrays by game.
# A task's index, the seeds played, a `Counted`, and each table's digest.
Part: TypeAlias = tuple[int, int, Any, Any, list[list[str]]]

# A part should take long enough to make sending it cheap, and end soon after a cancellation.
_PART_SECONDS = 0.5
_LAST_PART_SECONDS = 0.05  # Parts shrink towards this, so that the workers finish together.
_SECONDS_PER_WORKER = 0.02  # With many workers parts grow, or the caller could not keep up.
_GROWTH = 16  # A part is at most this many times one before it, as games vary in cost.
_BATCHED_SEEDS = 256  # The fewest in a part with a batched bot, whose calls should stay large.
_PARTS_PER_WORKER = 2  # One to play, and one waiting.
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


def _play(
    play: Callable[..., Counted], jobs: list[_native.Job], check: Check, settings: Mapping[str, Any]
) -> tuple[tuple[Any, Any, list[list[str]]], float]:
    """A part's sums, rows and digests, and the seconds that it took."""
    began = time.perf_counter()
    sums, rows = play(jobs, check, **settings)
    return (sums, rows, list(map(digest_of, jobs))), time.perf_counter() - began


def play_part(
    version: str, orders: list[dict[str, Any]], index: int, first: int, games: int
) -> tuple[Any, float, str]:
    """On a worker, play a range of one task's games. Gives what `_play` does, and who played."""
    worker = f"{platform.node()}, process {os.getpid()}"
    if version != _native.__version__:
        raise WingbeatError(
            f"a worker ({worker}) has wingbeat {_native.__version__}, but the caller has "
            f"{version}; their games could differ, so install the same version on both"
        )
    order, jobs = orders[index], []
    order["stop"].check()
    noted = max(0, order["first"] + NOTED_GAMES - first)
    for name, options, bots in order["tables"]:
        game = _cached_game(_native.load_game(name, **options))
        seats = [load_bot(bot) if isinstance(bot, tuple) else bot for bot in bots]
        jobs.append(_native.Job(game, seats, order["seed"], first, games, order["threads"], noted))
    played = _play(resolve_name(order["play"]), jobs, order["stop"].check, order["settings"])
    return *played, f"{worker}, thread {threading.get_ident()}"


def _order(task: Task, threads: Any, stop: _Stop) -> dict[str, Any]:
    """A task as plain data, so that any version can get as far as comparing versions."""
    return {
        "play": f"{task.play.__module__}:{task.play.__name__}",
        "tables": [
            (game.name, game.options, [origin_of(bot) or bot for bot in bots])
            for game, bots in task.tables
        ],
        "seed": task.seed,
        "first": task.first,
        "settings": dict(task.settings),
        "threads": 1 if threads is None else threads,
        "stop": stop,
    }


def _next_size(games: int, seconds: float, left: int, workers: int) -> int:
    """A part's games, given how long one before it took."""
    rate = games / max(seconds, 1e-9)
    usual = rate * max(_PART_SECONDS, _SECONDS_PER_WORKER * workers)
    last = max(left / (_PARTS_PER_WORKER * workers), rate * _LAST_PART_SECONDS)
    return int(min(usual, last if workers > 1 else left, _GROWTH * games))


def parts(
    tasks: Sequence[Task], done: Sequence[int], pool: Pool | None, threads: Any, tick: Check
) -> Generator[Part]:
    """Play what is left of each task after its first `done` seeds.

    The tasks advance evenly, and each one's parts come in order.
    """
    cores = _cores() if threads is None else operator.index(threads)
    if pool is not None:
        yield from _pooled_parts(tasks, list(done), pool, threads, tick)
    elif cores > 1 and all(is_native(bot) for task in tasks for bot in task.bots):
        # Each thread takes whole parts, so that none waits for another's last game.
        with ThreadPoolExecutor(cores) as own:
            yield from _pooled_parts(tasks, list(done), Pool(own), 1, tick)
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
    timed = [(0, 0.0)] * len(tasks)
    while (index := _furthest_behind(tasks, done)) is not None:
        task, left = tasks[index], tasks[index].seeds - done[index]
        size, first = task.fit(_next_size(*timed[index], left, 1), left), task.first + done[index]
        noted = max(0, NOTED_GAMES - done[index])
        jobs = [
            _native.Job(*table, task.seed, first, size, threads, noted) for table in task.tables
        ]
        played, seconds = _play(task.play, jobs, tick, task.settings)
        timed[index] = size, seconds
        done[index] += size
        yield index, size, *played


def _pooled_parts(
    tasks: Sequence[Task], done: list[int], pool: Pool, threads: Any, tick: Check
) -> Generator[Part]:
    stop, sent, workers = _Stop(), list(done), pool.workers()
    orders = [_order(task, threads, stop) for task in tasks]
    timed, seen = [(0, 0.0)] * len(tasks), set()
    # A part is known by its task's index and by the seeds of that task before it.
    flying: dict[Any, tuple[int, int, int]] = {}
    early: dict[tuple[int, int], Part] = {}  # Parts that came back before an earlier one.
    finished: SimpleQueue[Any] = SimpleQueue()
    shared = pool.send(orders)
    try:
        while True:
            while len(flying) < _PARTS_PER_WORKER * workers:
                if (index := _furthest_behind(tasks, sent)) is None:
                    break
                task, left = tasks[index], tasks[index].seeds - sent[index]
                size = task.fit(_next_size(*timed[index], left, workers), left)
                # An executor that keeps nothing between tasks is sent this task's order alone.
                order = ([orders[index]], 0) if shared is orders else (shared, index)
                first = task.first + sent[index]
                future = pool.submit(play_part, _native.__version__, *order, first, size)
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
            (sums, rows, digests), seconds, worker = _result(future)
            index, before, size = flying.pop(future)
            pool.release([future])
            timed[index] = size, seconds
            seen.add(worker)
            workers = max(workers, len(seen))
            early[index, before] = index, size, sums, rows, digests
            while part := early.pop((index, done[index]), None):
                done[index] += part[1]
                yield part
    finally:
        stop.is_set = True
        pool.cancel(list(flying), stop.is_shared)
        pool.release([shared])


def _result(future: Any) -> tuple[Any, float, str]:
    try:
        return future.result()  # type: ignore[no-any-return]
    except CancelledError as error:
        raise WingbeatError(
            "the executor cancelled the games: it was shut down, or its scheduler was lost"
        ) from error
