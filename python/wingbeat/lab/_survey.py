"""Running the native pass, and adding up what its threads counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from wingbeat import Game, OptionError, _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Called with a stage's name, its games finished, and its games in all.
Progress: TypeAlias = Callable[[str, int, int], object]
Rows: TypeAlias = "dict[str, NDArray[np.int64]]"

CHUNK = 1 << 15  # The most games whose rows are held at once.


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
        job = _native.Job(game, bots, seed, 0, games, threads)
        if job.games == 0:
            raise OptionError("games must be at least 1, not 0")
        run = cls(game, tuple(job.bots), job.seed, job.games, threads)
        run.job(0, 0).run()  # A bot that cannot play this game says so now.
        return run

    def job(self, first: int, games: int) -> _native.Job:
        return _native.Job(self.game, self.bots, self.seed, first, games, self.threads)

    def chunks(self) -> Iterator[tuple[int, int]]:
        """The games, as first numbers and counts."""
        return ((first, min(CHUNK, self.games - first)) for first in range(0, self.games, CHUNK))


def bot_name(bot: Any) -> str:
    return bot if isinstance(bot, str) else f"{getattr(bot, '__name__', type(bot).__name__)}()"


class Stage:
    """Tells a `Progress` about several native runs as one."""

    def __init__(self, progress: Progress | None, name: str, total: int) -> None:
        if progress is not None and not callable(progress):
            raise TypeError(f"progress must be a function, not {type(progress).__name__}")
        self._progress, self._name, self._total, self._done = progress, name, total, 0

    def __call__(self, finished: int) -> None:
        if self._progress is not None:
            self._progress(self._name, self._done + finished, self._total)

    def add(self, games: int) -> None:
        self._done += games
        self(0)


@dataclass
class Counts:
    """The totals of some games. Whatever is about length leaves truncated games out."""

    endings: list[str] = field(default_factory=list)  # The last is "truncated".
    tables: dict[str, list[int]] = field(default_factory=dict)
    about: Any = None  # What the entries of the game's own tables stand for.
    lengths: Counter[int] = field(default_factory=Counter)
    # A length and a game's number. Ties go to the lowest number.
    shortest: tuple[int, int] | None = None
    longest: tuple[int, int] | None = None
    first_truncated: int | None = None

    def add(self, found: dict[str, Any]) -> None:
        self.endings, self.about = [*found["endings"], "truncated"], found["about"]
        for part in found["parts"]:
            for name, table in part["tables"].items():
                old = self.tables.get(name) or [0] * len(table)
                self.tables[name] = [a + b for a, b in zip(old, table, strict=True)]
            self.lengths.update(part["lengths"])
            self.shortest = _least(self.shortest, part["shortest"])
            self.longest = _least(self.longest, part["longest"], lambda game: (-game[0], game[1]))
            self.first_truncated = _least(self.first_truncated, part["first_truncated"])


def _least(one: Any, other: Any, key: Callable[[Any], Any] = lambda item: item) -> Any:
    return min((item for item in (one, other) if item is not None), key=key, default=None)


def survey(run: Run, stage: Stage, *, random_opening: bool = False) -> Counts:
    """All the games in one native pass, in constant memory."""
    counts, job = Counts(), run.job(0, run.games)
    counts.add(_native.survey(job, random_opening=random_opening, progress=stage))
    stage.add(run.games)
    return counts


def survey_rows(run: Run, stage: Stage, chunk: tuple[int, int], counts: Counts) -> Rows:
    """Play one chunk, add it to `counts`, and give its columns, with the games in order."""
    import numpy as np

    found = _native.survey(run.job(*chunk), rows=True, progress=stage)
    stage.add(chunk[1])
    counts.add(found)
    scores = [f"score_{seat}" for seat in range(len(run.bots))]
    names = [*found["columns"], *scores, *found["measures"]]
    rows = np.concatenate([part["rows"] for part in found["parts"] if "rows" in part])
    rows = rows.reshape(-1, len(names))
    return dict(zip(names, rows[np.argsort(rows[:, 0])].T, strict=True))


def win_parts(winners: int, players: int) -> list[int]:
    """Each seat's share of the win, in parts of `WIN`, for a set of winners as bits."""
    each = _native.WIN // max(winners.bit_count(), 1)
    return [each * (winners >> seat & 1) for seat in range(players)]


def win_parts_by_game(winners: NDArray[np.int64], players: int) -> NDArray[np.int64]:
    """`win_parts` for many games: a row a game."""
    import numpy as np

    table = np.array([win_parts(bits, players) for bits in range(1 << players)], dtype=np.int64)
    return table[winners]
