"""What the lab knows about one game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from wingbeat import Game, State
from wingbeat._run.checkpoint import seed_of
from wingbeat._run.runner import Runner
from wingbeat.games import load_part
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Counts, Run


class Costs(NamedTuple):
    """Roughly the CPU microseconds of each unit of work that a pilot counts."""

    decision: float  # By `greedy`. Any other decision that needs no search takes about a tenth.
    search: float  # A search's start and first slice, which is all that a short one has.
    slice: float  # Each further slice.
    iteration: float  # Of `mcts`.

    def seconds(self, bot: str, decisions: int, searches: int, slices: int) -> float:
        each = self.decision / (1 if bot == "greedy" else 100 if bot == "random" else 10)
        if bot.startswith("mcts"):
            return (each * decisions + self.iteration * slices) / 1e6
        return (each * decisions + self.search * searches + self.slice * (slices - searches)) / 1e6


class Finding(NamedTuple):
    """A sentence of a report."""

    title: str
    text: str
    figures: Sequence[str] = ()  # It is stated outright only if these hold for other players.
    is_main: bool = True  # Whether it is among the few that come first.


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
    actions: str  # What the game's kinds of action are kinds of.
    named_measures: Mapping[str, Sequence[str]] = MappingProxyType({})  # Each value's text.

    costs: Costs
    # The levels of `expert` that are the lab's weaker, default and stronger player.
    levels: tuple[int, int, int]
    # For a game with cards to rate: a quick level, as that takes very many games.
    card_level: int | None = None

    @property
    def player(self) -> str:
        """Who plays unless the user says otherwise."""
        return f"expert:level={self.levels[1]}"

    def panel(self, bot: Any = None) -> list[str]:
        """A weaker and a stronger player with `bot` between them, if it is an `expert`.

        For any other bot they are those of the default player.
        """
        found = re.fullmatch(r"expert:level=(\d+)", bot) if isinstance(bot, str) else None
        shift = int(found[1]) - self.levels[1] if found else 0
        levels = dict.fromkeys(min(max(level + shift, 1), 10) for level in self.levels)
        return [f"expert:level={level}" for level in levels]

    def has_chance(self, game: Game) -> bool:
        """Whether the rules alone make one game differ from the next."""
        return True

    def endings_of(self, game: Game) -> Mapping[str, str]:
        """Those of `endings` that these options allow."""
        return self.endings

    @abstractmethod
    def mistake(self, state: State, played: Json, best: Json) -> str:
        """What kind of mistake it is to make one of these moves in place of the other."""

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
    def findings(self, report: Json) -> list[Finding]:
        """That part in a few sentences."""

    @abstractmethod
    def page_values(self, report: Json) -> Json:
        """The charts and rows that the game's `report.html` gets as `extra`."""


def study_of(game: str) -> Study:
    study: Study = load_part(game, "lab").STUDY
    return study


def checked_run(game: Game, bots: Any, seed: Any, games: Any, threads: Any, checkpoint: Any) -> Run:
    """A command's arguments, checked. With no `bots`, the game's competent player sits down."""
    if bots is None and isinstance(game, Game):
        bots = study_of(game.name).player
    count = 1 if games is None else games
    return Run.checked(game, bots, seed_of(checkpoint, seed), count, threads)
