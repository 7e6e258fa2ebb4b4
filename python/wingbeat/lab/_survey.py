"""Games to play, the native pass over them, and what it counted."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from wingbeat import Game, OptionError, _native
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._run.runner import Runner

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Rows: TypeAlias = "dict[str, NDArray[np.int64]]"

CHUNK = 1 << 15  # The most games whose rows are held at once.
MAX_BOTS = 64


@dataclass(frozen=True)
class Run:
    """Games to play, with every argument checked."""

    game: Game
    bots: tuple[Any, ...]  # By seat: a spec or a function.
    seed: int
    games: int
    threads: Any

    @classmethod
    def checked(cls, game: Game, bots: Any, seed: Any, games: Any, threads: Any) -> Run:
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, such as wb.Ducks(), not {type(game).__name__}")
        job = _native.Job(game, plain(bots), seed, 0, games, threads)
        if job.games == 0:
            raise OptionError("games must be at least 1, not 0")
        run = cls(game, tuple(job.bots), job.seed, job.games, threads)
        run.job(0, 0).run()  # A bot that cannot play this game says so now.
        return run

    def job(self, first: int, games: int) -> _native.Job:
        return _native.Job(self.game, self.bots, self.seed, first, games, self.threads)

    def seated(self, bots: Any) -> Run:
        """The same games with other bots, if they can play them."""
        return Run.checked(self.game, bots, self.seed, self.games, self.threads)

    def about(self) -> dict[str, Any]:
        """What tells these games from others, for a checkpoint."""
        return {"game": self.game, "bots": self.bots, "seed": self.seed, "games": self.games}


def checked_count(name: str, value: SupportsIndex, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    number, most = operator.index(value), 10**15
    if not least <= number <= most:
        shown = number if abs(number) < 10**40 else "one of that size"
        raise OptionError(f"{name} must be from {least} to {most}, not {shown}")
    return number


def checked_bots(run: Run, name: str, bots: Any) -> list[Any]:
    """A list of bots as specs and objects, if each can play the game."""
    bots = plain(bots)
    if not isinstance(bots, list | tuple):
        raise TypeError(f"{name} must be a list of bots, not {type(bots).__name__}")
    if len(bots) > MAX_BOTS:
        raise OptionError(f"{name} may have up to {MAX_BOTS} bots, not {len(bots)}")
    return [run.seated([bot]).bots[0] for bot in bots]


def plain(value: Any) -> Any:
    """A NumPy array or scalar as Python's own, and anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") and hasattr(value, "dtype") else value


def by_rows(
    play: Callable[..., Counted], tables: Any, seed: int, seeds: int, first: int = 0
) -> Task:
    """A task that works from a row for each game, and so takes a chunk at a time."""
    return Task(play, tables, seed, seeds, first, largest_part=CHUNK)


class Counts:
    """The totals of some games. Whatever is about length leaves truncated games out."""

    def __init__(self, run: Run, games: int, sums: dict[str, Any]) -> None:
        empty = _native.survey(run.job(0, 0))
        shortest, longest, truncated = (sums[name] and sums[name]["least"] for name in _EXTREMES)
        self.games = games
        self.endings: list[str] = [*empty["endings"], "truncated"]
        self.about = empty["about"]  # What the entries of the game's own tables stand for.
        self.tables: dict[str, list[int]] = sums["tables"]
        self.lengths = Counter({int(length): times for length, times in sums["lengths"].items()})
        # A length and a game's number. Ties go to the lowest number.
        self.shortest = shortest
        self.longest = longest and (-longest[0], longest[1])
        self.first_truncated: int | None = truncated


_EXTREMES = ("shortest", "longest", "first_truncated")


def survey(
    runner: Runner, stage: str, run: Run, keep: Callable[[Rows], object] | None = None, **how: bool
) -> Counts | None:
    """Count the games, or as many as come before a stop. `keep` gets their rows."""
    task = Task(count_games, [(run.game, run.bots)], run.seed, run.games, settings=how)
    if keep is not None:
        task = task._replace(settings={"rows": True}, largest_part=CHUNK)
    if how.get("experiment"):
        task = task._replace(repeats=len(run.bots))
    [(games, sums, _)] = runner.play(stage, [task], keep)
    return Counts(run, games, sums) if games else None


def count_games(jobs: list[_native.Job], check: Check, **how: bool) -> Counted:
    found = _native.survey(jobs[0], progress=check, **how)
    [part] = found["parts"]
    longest = part["longest"] and [-part["longest"][0], part["longest"][1]]
    extremes = (part["shortest"] and list(part["shortest"]), longest, part["first_truncated"])
    sums = {
        "tables": part["tables"],
        "lengths": {str(length): times for length, times in part["lengths"].items()},
        **{
            n: None if v is None else {"least": v} for n, v in zip(_EXTREMES, extremes, strict=True)
        },
    }
    return sums, rows_of(found, jobs[0].game.num_players()) if "rows" in part else None


def rows_of(found: dict[str, Any], players: int) -> Rows:
    """The columns of a native survey, with the games in order."""
    import numpy as np

    names = [*found["columns"], *(f"score_{seat}" for seat in range(players)), *found["measures"]]
    rows = found["parts"][0]["rows"].reshape(-1, len(names))
    return dict(zip(names, rows[np.argsort(rows[:, 0])].T, strict=True))


def play_for_wins(job: _native.Job, check: Check) -> tuple[NDArray[np.int64], int]:
    """Each game's `win_parts`, and the number of truncated games."""
    import numpy as np

    totals, players = job.run(True, check), job.game.num_players()
    assert totals["per_game"] is not None
    winners = totals["per_game"]["winners"] @ (1 << np.arange(players))
    return win_parts_by_game(winners, players), totals["truncated"]


def win_parts(winners: int, players: int) -> list[int]:
    """Each seat's share of the win, in parts of `WIN`, for a set of winners as bits."""
    each = _native.WIN // max(winners.bit_count(), 1)
    return [each * (winners >> seat & 1) for seat in range(players)]


def win_parts_by_game(winners: NDArray[np.int64], players: int) -> NDArray[np.int64]:
    """`win_parts` for many games: a row a game."""
    import numpy as np

    table = np.array([win_parts(bits, players) for bits in range(1 << players)], dtype=np.int64)
    return table[winners]
