"""Running a long job: here or on an executor, with a checkpoint, and stopping at Ctrl-C.

A job is a function that calls `Runner.play` some times, and builds its result from the sums that
it gets. Sums are integers, so they do not depend on how the games were cut into parts. A resumed
job runs from the top, and the checkpoint answers for the games that were played before.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, NamedTuple, TypeAlias, TypeVar

from wingbeat._bots.digests import check_digest, extended
from wingbeat._native import Job
from wingbeat._run import cluster
from wingbeat._run.checkpoint import Checkpoint, pack, unpack
from wingbeat._run.cluster import Task
from wingbeat._run.pools import pool_of

# Called with a stage's name, its games finished, and its games in all.
Progress: TypeAlias = Callable[[str, int, int], object]
_Result = TypeVar("_Result")

_SAVE_SECONDS = 1.0
_SAVE_RATIO = 20  # A large checkpoint is written less often, so that writing stays this cheap.


class Played(NamedTuple):
    """The sums of a task's first seeds, which are all of them unless the job was stopped."""

    seeds: int
    sums: Any  # None if no seed was played.
    rows: Sequence[str] = ()  # Each part's packed rows, if a checkpoint must keep them.


class _Counted(NamedTuple):
    """All that a checkpoint keeps of a task."""

    seeds: int = 0
    sums: Any = None
    rows: Sequence[str] = ()
    digests: Sequence[list[str]] = ()  # By table.


def add_sums(one: Any, other: Any) -> Any:
    """Add integers, within lists and dicts. Under the key "least" the smaller value is kept."""
    if one is None or other is None:
        return other if one is None else one
    if isinstance(one, list):
        return [add_sums(*pair) for pair in zip(one, other, strict=True)]
    if not isinstance(one, dict):
        return one + other
    if "least" in one:
        return {"least": min(one["least"], other["least"])}
    return {key: add_sums(one.get(key), other.get(key)) for key in one | other}


class Runner:
    """Plays one job's tasks. `job` holds all that the result depends on."""

    def __init__(
        self,
        job: dict[str, Any],
        threads: Any,
        executor: object,
        checkpoint: str | os.PathLike[str] | None,
        progress: Progress | None,
    ) -> None:
        if progress is not None and not callable(progress):
            raise TypeError(f"progress must be a function, not {type(progress).__name__}")
        self._threads, self._progress = threads, progress
        self._pool = None if executor is None else pool_of(executor)
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint, job)
        self._played: list[_Counted] = []  # For every task so far, in order.
        self._begun = 0  # How many tasks this run has come to.
        self._save_at = time.monotonic() + _SAVE_SECONDS
        self._write_error: OSError | None = None
        self.stopped: BaseException | None = None  # Ctrl-C, or whatever else ended the games.
        self.new_games = 0  # Those that did not come from the checkpoint.
        if self._checkpoint is not None:
            self._played = [_Counted(*saved) for saved in self._checkpoint.read()]
            self._checkpoint.write(self._played)  # A file that cannot be written is refused now.

    def play(
        self, stage: str, tasks: Sequence[Task], keep: Callable[[Any], object] | None = None
    ) -> list[Played]:
        """Play the tasks side by side. `keep` gets their rows, in order.

        Whatever stops the games is held for `finish`, unless the job has nothing to show yet.
        """
        start, self._begun = self._begun, self._begun + len(tasks)
        self._played += [_Counted()] * (self._begun - len(self._played))
        if self.stopped is not None:
            return [Played(0, None)] * len(tasks)
        for task, counted in zip(tasks, self._played[start:], strict=False):
            self._check_bots(task, counted.digests)
        try:
            self._play(stage, tasks, start, keep)
        except BaseException as error:
            self.stopped = error
        self._save()
        if self.stopped is not None and not any(done.seeds for done in self._played):
            raise self.stopped
        return [Played(*counted[:3]) for counted in self._played[start : self._begun]]

    def digest(self) -> list[str]:
        """What Python's bots chose at the first task's first table, for checking a replay."""
        return next((digest for counted in self._played[:1] for digest in counted.digests), [])

    def _check_bots(self, task: Task, digests: Sequence[list[str]]) -> None:
        """Refuse a checkpoint whose games the task's bots would not play now."""
        if self._checkpoint is None or not (games := max(map(len, digests), default=0)):
            return
        jobs = [Job(*table, task.seed, task.first, games, 1, games) for table in task.tables]
        task.play(jobs, lambda _: None, **task.settings)
        refusal = f"Give another checkpoint than {self._checkpoint.path}, or delete it"
        for job, digest in zip(jobs, digests, strict=True):
            check_digest(job, digest, refusal)

    def _play(self, stage: str, tasks: Sequence[Task], start: int, keep: Any) -> None:
        before = self._played[start:]
        for packed in (packed for done in before[: len(tasks)] for packed in done.rows):
            self._write(keep, unpack(packed))
        total = sum(task.seeds * task.games_a_seed for task in tasks)
        finished = sum(d.seeds * task.games_a_seed for d, task in zip(before, tasks, strict=False))

        def tick(_: int = 0) -> None:
            if self._progress is not None:
                self._progress(stage, finished, total)

        done = [done.seeds for done in before[: len(tasks)]]
        with closing(cluster.parts(tasks, done, self._pool, self._threads, tick)) as parts:
            for index, seeds, sums, rows, noted in parts:
                old = self._played[start + index]
                held = [*old.rows, pack(rows)] if rows and self._checkpoint else ()
                if rows:
                    self._write(keep, rows)
                digests = list(map(extended, old.digests or [[] for _ in noted], noted))
                # One assignment, so that Ctrl-C cannot leave a part half counted.
                new = _Counted(old.seeds + seeds, add_sums(old.sums, sums), held, digests)
                self._played[start + index] = new
                finished += seeds * tasks[index].games_a_seed
                self.new_games += seeds * tasks[index].games_a_seed
                if time.monotonic() >= self._save_at:
                    self._save()
                if finished < total:
                    tick()
        tick()

    def _write(self, write: Callable[[Any], object], what: Any) -> None:
        """A file that fails does not stop the games, as their result can still be shown."""
        try:
            write(what)
        except BrokenPipeError:
            raise
        except OSError as error:
            self._write_error = self._write_error or error

    def _save(self) -> None:
        began = time.monotonic()
        if self._checkpoint is not None:
            self._write(self._checkpoint.write, self._played)
        self._save_at = began + max(_SAVE_SECONDS, _SAVE_RATIO * (time.monotonic() - began))

    def finish(self, result: _Result) -> _Result:
        """Give the result, or raise what went wrong with what is known as its `result`."""
        error: Any = self.stopped or self._write_error
        if error is None:
            return result
        error.result = result
        raise error
