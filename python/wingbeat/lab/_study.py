"""What the lab knows about one game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from wingbeat import Game, load_game, simulate
from wingbeat.games import load_part
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Counts, Progress, Run

RANDOM_GAMES = 1_000_000
SEARCHED_GAMES = 100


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

    # The default numbers of games. They never depend on the clock, so that a report repeats.
    greedy_games: int
    ladder_games: int

    def ladder(self, game: Game) -> list[str]:
        return ["random", "greedy", "mcts:iterations=100"]

    def redundant_metrics(self, players: int) -> list[str]:
        """A comparison's figures that the rules make equal to others, with at most these seats."""
        return []

    @abstractmethod
    def figures(self, run: Run, counts: Counts, progress: Progress | None) -> Json:
        """The game's own part of a report."""

    @abstractmethod
    def findings(self, report: Json) -> list[tuple[str, str]]:
        """That part in a few sentences, each with a heading."""

    @abstractmethod
    def page_values(self, report: Json) -> Json:
        """The charts and rows that the game's `report.html` gets as `extra`."""

    def default_games(self, run: Run) -> int:
        if all(bot == "random" for bot in run.bots):
            return RANDOM_GAMES
        if all(bot in ("random", "greedy", "perfect") for bot in run.bots):
            return fewer_if_long(self.greedy_games, run)
        return SEARCHED_GAMES


def fewer_if_long(games: int, run: Run) -> int:
    """A default, cut to a round number if the options make games longer than usual."""
    default = load_game(run.game.name)
    if run.game == default:
        return games
    usual, here = _effort(default), _effort(run.game)
    if here <= usual:
        return games
    digits = str(max(10, games * usual // here))
    return int(digits[0].ljust(len(digits), "0"))


@lru_cache(maxsize=32)
def _effort(game: Game) -> int:
    """Roughly what a game costs a thinking bot, from a few games that are always the same."""
    return simulate(game, 8, "greedy", 0, 1).steps * max(game.num_players(), 2)


def study_of(game: str) -> Study:
    study: Study = load_part(game, "lab").STUDY
    return study
