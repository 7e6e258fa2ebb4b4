"""What the lab knows about one game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from wingbeat._run.runner import Runner
from wingbeat.games import load_part
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Counts, Run


class Costs(NamedTuple):
    """Roughly the CPU microseconds of a step of the game, with each bot in every seat.

    They size the default numbers of games, which never depend on the clock, so that a run repeats.
    """

    greedy: float
    mcts_iteration: float
    expert: Sequence[float]  # By level.


class Measure(NamedTuple):
    """A count that the native survey takes of each game, and how a comparison shows it."""

    label: str
    per_seat: bool  # It is a sum over the seats.
    is_share: bool


class Study(ABC):
    """A game's own statistics. Each game has one, as `STUDY` in its `lab` module."""

    unit: str  # What a game's length is counted in.
    endings: Mapping[str, str]  # A label for each way that the rules end a game.
    measures: Mapping[str, Measure] = MappingProxyType({})
    named_measures: Mapping[str, Sequence[str]] = MappingProxyType({})  # Each value's text.

    costs: Costs
    greedy_games: int  # A report's default between greedy bots.
    levels: Sequence[int] = (1, 3, 5)  # The levels of `expert` that a report shows by default.
    card_bot: str | None = None  # For a game with cards to rate: a quick bot that plays well.

    def redundant_metrics(self, players: int) -> list[str]:
        """A comparison's figures that the rules make equal to others, with at most these seats."""
        return []

    @abstractmethod
    def figures(self, run: Run, counts: Counts, runner: Runner) -> Json:
        """The game's own part of a report."""

    def rate_cards(self, run: Run, trials: Counts) -> Json:
        """What to change in that part, given the game's own experiment."""
        return {}

    def card_rows(self, report: Json, deck: str) -> list[Json]:
        """A deck's distinct cards as flat dicts, best first."""
        return []

    @abstractmethod
    def findings(self, report: Json) -> list[tuple[str, str]]:
        """That part in a few sentences, each with a heading."""

    @abstractmethod
    def page_values(self, report: Json) -> Json:
        """The charts and rows that the game's `report.html` gets as `extra`."""


def study_of(game: str) -> Study:
    study: Study = load_part(game, "lab").STUDY
    return study
