"""Playing many games."""

from __future__ import annotations

from wingbeat._native import Game, Job
from wingbeat._results import Results

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Executor
    from typing import Protocol, SupportsIndex

    from wingbeat._native import _Bots

    class _DaskClient(Protocol):
        def get_executor(self) -> object: ...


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
    """
    job = Job(game, bots, seed, 0, games, threads)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function, not {type(progress).__name__}")
    if executor is None:
        totals = job.run(record, progress)
    else:
        from wingbeat import _cluster

        totals = _cluster.run(job, executor, 1 if threads is None else threads, record, progress)
    if progress is not None:
        progress(totals["games"])
    return Results(job, totals)
