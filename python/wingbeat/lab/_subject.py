"""What the lab knows about one game. A game that has no module of its own gets this much."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from types import MappingProxyType
from typing import NamedTuple

from wingbeat import Game, load_game, simulate
from wingbeat.lab._html import Html
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Counts, Progress, Run

RANDOM_GAMES = 1_000_000
SEARCHED_GAMES = 100


class Measure(NamedTuple):
    """One of the native pass's small numbers about a game, as a comparison shows it."""

    label: str
    per_seat: bool  # It is a sum over the seats.
    is_share: bool


class Subject:
    own = False  # Whether the native pass has statistics of this game's own.
    unit = "decision"
    endings: Mapping[str, str] = MappingProxyType(
        {"no_winner": "Nobody wins", "one_winner": "One seat wins", "shared_win": "A shared win"}
    )
    measures: Mapping[str, Measure] = MappingProxyType({})
    named_measures: Mapping[str, Sequence[str]] = MappingProxyType({})  # Each value's text.

    # Defaults, which are counted and never timed, so that a report repeats.
    greedy_games = 10_000
    ladder_games = 200

    def ladder(self, game: Game) -> list[str]:
        return ["random", "greedy", "mcts:iterations=100"]

    def repeats(self, players: int) -> list[str]:
        """A comparison's figures that the rules make equal to others, with at most these seats."""
        return []

    def figures(self, run: Run, counts: Counts, progress: Progress | None) -> Json:
        """The game's own part of a report."""
        return {}

    def findings(self, report: Json) -> list[tuple[str, str]]:
        """That part in a few sentences, each with a heading."""
        return []

    def sections(self, report: Json) -> list[Html]:
        """That part on the page."""
        return []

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


def subject_of(name: str) -> Subject:
    """The subject in the game's module, if it has one."""
    module = f"{__package__}._{name}"
    if find_spec(module) is None:
        return Subject()
    subject: Subject = import_module(module).SUBJECT
    return subject
