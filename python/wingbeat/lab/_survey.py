"""Games to play, the native pass over them, and what it counted."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias

from wingbeat import Game, OptionError, _native
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._run.runner import Runner

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Rows: TypeAlias = "dict[str, NDArray[np.int64]]"

CHUNK = 1 << 15  # The most games whose rows are held at once.
MAX_BOTS = 64
_SAMPLE = 2048  # The first games of a run, among which repeats are looked for.


class Run(NamedTuple):
    """Games to play, with every argument checked."""

    game: Game
    bots: tuple[Any, ...]  # By seat: a spec or a function.
    seed: int
    games: int
    threads: Any
    varied: bool = False  # Whether chance makes the first few decisions.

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
        run = Run.checked(self.game, bots, self.seed, self.games, self.threads)
        return run._replace(varied=self.varied)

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
    play: Callable[..., Counted], tables: Any, run: Run, seeds: int, first: int = 0, **settings: Any
) -> Task:
    """A task that works from a row for each game, and so takes a chunk at a time."""
    return Task(play, tables, run.seed, seeds, first, {"varied": run.varied, **settings}, CHUNK)


@cache
def names_of(game: str) -> dict[str, list[str]]:
    """A game's `endings`, truncation last; its `measures`; and its `kinds` of action."""
    found = _native.survey(_native.Job(_native.load_game(game), "random", 0, 0, 0, 1))
    names = {key: list(found[key]) for key in ("endings", "measures", "kinds")}
    return names | {"endings": [*names["endings"], "truncated"]}


def kinds_of(game: Game) -> list[str]:
    return names_of(game.name)["kinds"]


class Counts:
    """The totals of some games."""

    def __init__(self, game: Game, games: int, sums: dict[str, Any]) -> None:
        shortest, longest, truncated = (sums[name] and sums[name]["least"] for name in _EXTREMES)
        survey = _native.survey(_native.Job(game, "random", 0, 0, 0, 1))
        self.games, empty = games, survey["parts"][0]["tables"]
        self.about = survey["about"]  # What the entries of the game's own tables stand for.
        self.distinct = distinct(sums["seen"], games)
        self.tables: dict[str, list[int]] = {
            name: [table.get(str(index), 0) for index in range(len(empty[name]))]
            for name, table in sums["tables"].items()
        }
        self.kinds: list[list[int]] | None = sums["kinds"]  # For each, the sums that `ratio` takes.
        # These three leave truncated games out. The last two are a length and a game's number.
        self.lengths = Counter({int(length): times for length, times in sums["lengths"].items()})
        self.shortest = shortest
        self.longest = longest and (-longest[0], longest[1])
        self.first_truncated: int | None = truncated

    @property
    def widening(self) -> float:
        """What an interval's z must be multiplied by, for a repeated game to count once."""
        return float((self.games / self.distinct) ** 0.5)


_EXTREMES = ("shortest", "longest", "first_truncated")
_COMMON_TABLES = ("winners", "endings", "choices", "length", "truncated_length")


def survey_task(run: Run, games: int, first: int = 0, **how: bool) -> Task:
    """A task for `count_games`."""
    task = by_rows(count_games, [(run.game, run.bots)], run, games, first, **how)
    if not (how.get("rows") or how.get("detail")):
        task = task._replace(largest_part=10**15)
    return task._replace(repeats=len(run.bots) if how.get("experiment") else 1)


def survey(
    runner: Runner, stage: str, run: Run, keep: Callable[[Rows], object] | None = None, **how: bool
) -> Counts | None:
    """Count the games, or as many as come before a stop. `keep` gets their rows."""
    task = survey_task(run, run.games, rows=keep is not None, **how)
    [(games, sums, _)] = runner.play(stage, [task], keep)
    return Counts(run.game, games, sums) if games else None


def count_games(
    jobs: list[_native.Job],
    check: Check,
    rows: bool = False,
    detail: bool = False,
    repeats: bool = False,
    brief: bool = False,
    **how: Any,
) -> Counted:
    """A survey's sums. `detail` adds the kinds of action, and with it `repeats` adds the games'
    digests. `brief` leaves out the tables that no named figure needs.
    """
    [job] = jobs
    found = _native.survey(job, rows=rows or detail, detail=detail, progress=check, **how)
    [part] = found["parts"]
    longest = part["longest"] and [-part["longest"][0], part["longest"][1]]
    extremes = (part["shortest"] and list(part["shortest"]), longest, part["first_truncated"])
    wanted = (*_COMMON_TABLES, *found["measures"]) if brief else part["tables"]
    tables = {name: part["tables"][name] for name in wanted}
    sums: dict[str, Any] = {
        "tables": {name: {str(i): n for i, n in enumerate(t) if n} for name, t in tables.items()},
        "lengths": {str(length): times for length, times in part["lengths"].items()},
        "kinds": None,
        "seen": None,
        **{
            n: None if v is None else {"least": v} for n, v in zip(_EXTREMES, extremes, strict=True)
        },
    }
    table = rows_of(found, job.game.num_players(), detail) if "rows" in part else {}
    if detail:
        kinds = [table.pop(f"action_{kind}") for kind in found["kinds"]]
        digests = table.pop("digest")
        n: Any = sum(kinds)
        sums["kinds"] = [[int(s.sum()) for s in (n, n * n, y, n * y, y * y)] for y in kinds]
        sums["seen"] = sample(digests, job.first) if repeats else None
    return sums, table if rows else None


def sample(digests: NDArray[np.int64], first: int) -> dict[str, int]:
    """How often each game came, among those of these that are early enough in the run."""
    return dict(Counter(f"{d >> 24:x}" for d in digests[: max(_SAMPLE - first, 0)].tolist()))


def distinct(seen: dict[str, int] | None, games: int) -> int:
    """How many of the games differ. Past the sample, new ones come at Good and Turing's rate."""
    if not seen:
        return games
    sampled, once = sum(seen.values()), list(seen.values()).count(1)
    return len(seen) + (games - sampled) * once // sampled


def rows_of(found: dict[str, Any], players: int, detail: bool = False) -> Rows:
    """The columns of a native survey, with the games in order."""
    import numpy as np

    names = [*found["columns"], *(f"score_{seat}" for seat in range(players)), *found["measures"]]
    names += ["digest", *(f"action_{kind}" for kind in found["kinds"])] if detail else []
    rows = found["parts"][0]["rows"].reshape(-1, len(names))
    return dict(zip(names, rows[np.argsort(rows[:, 0])].T, strict=True))


class Wins(NamedTuple):
    parts: NDArray[np.int64]  # Each game's `win_parts`.
    truncated: int
    digests: Any  # By game, with `detail`.
    work: list[int]  # If `metered`: each seat's nanoseconds, decisions, searches and slices.


def play_for_wins(job: _native.Job, check: Check, **how: Any) -> Wins:
    found, players = _native.survey(job, rows=True, progress=check, **how), job.game.num_players()
    rows, tables = rows_of(found, players, how.get("detail", False)), found["parts"][0]["tables"]
    parts = win_parts_by_game(rows["winners"], players)
    return Wins(parts, tables["endings"][-1], rows.get("digest"), tables.get("work", []))


def win_parts(winners: int, players: int) -> list[int]:
    """Each seat's share of the win, in parts of `WIN`, for a set of winners as bits."""
    each = _native.WIN // max(winners.bit_count(), 1)
    return [each * (winners >> seat & 1) for seat in range(players)]


def win_parts_by_game(winners: NDArray[np.int64], players: int) -> NDArray[np.int64]:
    """`win_parts` for many games: a row a game."""
    import numpy as np

    table = np.array([win_parts(bits, players) for bits in range(1 << players)], dtype=np.int64)
    return table[winners]
