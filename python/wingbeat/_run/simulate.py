"""Playing many games."""

from __future__ import annotations

from wingbeat._bots.digests import NOTED_GAMES, digest_of
from wingbeat._native import Game, Job
from wingbeat._results import Results

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Executor
    from os import PathLike
    from typing import Any, Protocol, SupportsIndex

    from wingbeat._native import _Bots
    from wingbeat._run.cluster import Check, Counted
    from wingbeat._run.runner import Runner

    class _DaskClient(Protocol):
        def get_executor(self) -> object: ...


_MAX_RECORDED = 1 << 20  # Games in a part that brings back a record.


def simulate(
    game: Game,
    games: SupportsIndex,
    bots: _Bots = "random",
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    record: bool = False,
    progress: Callable[[int], object] | None = None,
    executor: Executor | _DaskClient | None = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Results:
    """Play many games natively, and count who wins.

    Game `k` depends only on the game, the bots, `seed` and `k`.

    Args:
        game: What to play.
        games: How many games.
        bots: One bot for all seats, or a list with one a seat. Each is a spec such as
            "mcts:iterations=2000", a `Bot` (whose own seed is not used), or a function
            `(state, seed) -> action`. With a function, all games run on the calling thread,
            or on the executor's.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use; with an executor, one a task.
        record: Keep `Results.per_game`. Without it, memory is constant.
        progress: Called every so often, and at the end, with the number of games finished.
        executor: A Dask client or a `concurrent.futures.Executor`, whose workers play the games.
            The results are the same as without it.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    if checkpoint is not None:
        from wingbeat._run.checkpoint import seed_of

        seed = seed_of(checkpoint, seed)
    job = Job(game, bots, seed, 0, games, threads, NOTED_GAMES)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {type(progress).__name__}")
    if job.games and (executor is not None or checkpoint is not None):
        runner = runner_of(job, record, threads, executor, checkpoint, progress)
        return run_in_parts(job, record, runner)
    totals = job.run(record, progress)
    if progress is not None:
        progress(totals["games"])
    return Results(job, totals, digest_of(job))


def runner_of(
    job: Job, record: bool, threads: Any, executor: object, checkpoint: Any, progress: Any
) -> Runner:
    from wingbeat._run.runner import Runner

    if record:
        job.check_record()
    about = {"command": "simulate", "game": job.game, "bots": job.bots, "seed": job.seed}
    about |= {"games": job.games, "rows": bool(record)}
    show = None if progress is None else lambda _stage, finished, _total: progress(finished)
    return Runner(about, threads, executor, checkpoint, show)


def run_in_parts(job: Job, record: bool, runner: Runner) -> Results:
    """What `job.run` would give."""
    from wingbeat._run.cluster import Task

    arrays: dict[str, Any] = {}
    kept = 0

    def keep(rows: dict[str, Any]) -> None:
        import numpy as np

        nonlocal kept
        for name, part in rows.items():
            if name not in arrays:
                arrays[name] = np.empty((job.games, *part.shape[1:]), part.dtype)
            arrays[name][kept : kept + len(part)] = part
        kept += len(rows["steps"])

    task = Task(count_wins, [(job.game, job.bots)], job.seed, job.games)
    if record:
        task = task._replace(settings={"record": True}, largest_part=_MAX_RECORDED)
    [(games, sums, _)] = runner.play("games", [task], keep)
    totals: Any = {**sums, "per_game": {name: a[:games] for name, a in arrays.items()} or None}
    played = Job(job.game, job.bots, job.seed, 0, games, None)
    return runner.finish(Results(played, totals, runner.digest()))


def count_wins(jobs: list[Job], check: Check, record: bool = False) -> Counted:
    totals: Any = jobs[0].run(record, check)
    return totals, totals.pop("per_game")
