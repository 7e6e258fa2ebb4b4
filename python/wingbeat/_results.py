"""What `simulate` gives back."""

from __future__ import annotations

from wingbeat._bots.digests import check_digest, digest_of
from wingbeat._errors import FormatError, OptionError
from wingbeat._native import WIN, Game, Job, Match, __version__

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from typing import Any, SupportsIndex

    from numpy.typing import NDArray

    from wingbeat._native import _Totals

_VERSION = 3  # Version 1 has no digest.
_NO_REPLAY = "So the games that were counted cannot be played again"


def replay(job: Job, k: SupportsIndex, release: str, digest: list[str] | None = None) -> Match:
    """Game `k` of a job that was run by that release of the library, if its bots are the same."""
    if release != __version__:
        import warnings

        warnings.warn(
            f"these games were played by wingbeat {release}, and the bots of {__version__} may "
            "choose differently",
            stacklevel=3,
        )
    match = job.replay(k)
    if digest is None:  # Then a bot can at least be held to playing one game the same way twice.
        job = Job(job.game, job.bots, job.seed, k, 1, 1, 1)
        if not all(isinstance(bot, str) for bot in job.bots):
            job.run()
        digest = digest_of(job)
    if digest:
        again = Job(job.game, job.bots, job.seed, job.first, len(digest), 1, len(digest))
        again.run()
        check_digest(again, digest, _NO_REPLAY)
    return match


class PerGame(dict[str, "NDArray[Any]"]):
    """Arrays by game, as keys and as attributes.

    `winners` (bool) and `scores` (int32) have shape (games, players); `steps` (int64) and
    `truncated` (bool) have shape (games,).
    """

    __slots__ = ()

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in self:
            raise AttributeError(f"per_game has {', '.join(self)}, but no {name!r}")
        return self[name]


class Results:
    """The totals of a simulation. Two are equal if their game, totals and records are."""

    __module__ = "wingbeat"
    __slots__ = ("_digest", "_job", "_release", "_totals")

    def __init__(self, job: Job, totals: _Totals, digest: list[str] | None = None) -> None:
        self._digest = digest
        self._job = job
        self._totals = totals
        self._release = __version__

    @property
    def game(self) -> Game:
        """The game that was played."""
        return self._job.game

    @property
    def seed(self) -> int:
        """The seed that repeats the run."""
        return self._job.seed

    @property
    def games(self) -> int:
        """Games played."""
        return self._totals["games"]

    @property
    def steps(self) -> int:
        """Actions and chance outcomes, in all."""
        return self._totals["steps"]

    @property
    def truncated(self) -> int:
        """Games that `max_turns` ended."""
        return self._totals["truncated"]

    @property
    def no_winner(self) -> int:
        """Games that the rules ended with no winner."""
        return self._totals["no_winner"]

    @property
    def wins(self) -> list[float]:
        """Each seat's wins, with a shared win split."""
        return [share / WIN for share in self._totals["shares"]]

    @property
    def per_game(self) -> PerGame | None:
        """With `record=True`, arrays by game: `winners`, `scores`, `steps` and `truncated`."""
        arrays = self._totals["per_game"]
        return None if arrays is None else PerGame(arrays)

    def match(self, k: SupportsIndex) -> Match:
        """Play game `k` again, alone, as a `Match`. It is refused if a bot now plays otherwise."""
        match, record = replay(self._job, k, self._release, self._digest), self.per_game
        if record is not None:
            counted = record.steps[k.__index__()], record.scores[k.__index__()].tolist()
            if counted != (len(match.events()), match.state.scores()):
                raise OptionError(
                    f"game {k} now ends differently, so a bot has changed or has randomness of its "
                    f"own. {_NO_REPLAY}"
                )
        return match

    def _counts(self) -> tuple[object, ...]:
        return self.game, self.games, self.steps, self.truncated, self.no_winner, self.wins

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Results):
            return NotImplemented
        mine, theirs = self._totals["per_game"] or {}, other._totals["per_game"] or {}
        return (
            self._counts() == other._counts()
            and mine.keys() == theirs.keys()
            and all((array == theirs[name]).all() for name, array in mine.items())
        )

    def __repr__(self) -> str:
        return (
            f"<Results of {self.games} games of {self.game!r}: wins={self.wins}, "
            f"no_winner={self.no_winner}, truncated={self.truncated}, steps={self.steps}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        saved: dict[str, Any] = {"game": self.game, "bots": self._job.bots, "seed": self.seed}
        saved |= {"totals": self._totals, "digest": self._digest}
        return {"version": _VERSION, "wingbeat": self._release, **saved}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if saved["version"] not in (1, _VERSION):
            raise FormatError(f"results of version {saved['version']} need a newer wingbeat")
        self._totals, self._release = saved["totals"], saved["wingbeat"]
        self._digest = saved.get("digest")
        self._job = Job(saved["game"], saved["bots"], saved["seed"], 0, self.games, None)
