"""Seeds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from wingbeat._errors import OptionError
from wingbeat.reference._base import CHANCE, TERMINAL, Game, State
from wingbeat.reference._options import flag, integer, text, with_defaults
from wingbeat.views import SeedsView, SeedView

Orientation: TypeAlias = Literal["normal", "catch", "avoid"]
ORIENTATIONS: list[Orientation] = ["normal", "catch", "avoid"]


class Seeds(Game):
    name = "seeds"

    def __init__(self, given: Mapping[str, object]) -> None:
        options = with_defaults(
            given,
            players=2,
            ground="ddddddrrrrrrddddddaaaaaagggggg",
            height=6,
            simultaneous=True,
            wind_shadow=False,
            no_repeat=False,
            double_catch=False,
        )
        self.players = integer("players", options["players"], 1, 4)
        self.ground = text("ground", options["ground"])
        self.height = integer("height", options["height"], 2, 16)
        self.simultaneous = flag("simultaneous", options["simultaneous"])
        self.wind_shadow = flag("wind_shadow", options["wind_shadow"])
        self.no_repeat = flag("no_repeat", options["no_repeat"])
        self.double_catch = flag("double_catch", options["double_catch"])

        if not 2 <= len(self.ground) <= 64:
            raise OptionError(f"ground must have 2 to 64 letters, not {len(self.ground)}")
        if not set(self.ground) <= set("drag"):
            raise OptionError(f"ground {self.ground!r} may hold only the letters d, r, a and g")
        if "g" not in self.ground:
            raise OptionError(f"ground {self.ground!r} needs at least one good square, g")

    @property
    def options(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "ground": self.ground,
            "height": self.height,
            "simultaneous": self.simultaneous,
            "wind_shadow": self.wind_shadow,
            "no_repeat": self.no_repeat,
            "double_catch": self.double_catch,
        }

    def num_distinct_actions(self) -> int:
        return len(ORIENTATIONS)

    def max_chance_outcomes(self) -> int:
        return 6

    def new_initial_state(self) -> "SeedsState":
        return SeedsState(self)


@dataclass(eq=False)
class Seed:
    where: Literal["air", "ground", "highway"] = "air"
    row: int = 0
    column: int = 0
    orientation: Orientation | None = None  # of its last move
    pick: Orientation | None = None  # for the coming roll


class SeedsState(State):
    game: Seeds

    def __init__(self, game: Seeds) -> None:
        self.game = game
        self.seeds = [Seed() for _ in range(game.players)]

    def current_player(self) -> int:
        for seat, seed in enumerate(self.seeds):
            if seed.where == "air" and seed.pick is None:
                return seat
        return CHANCE if self._flying() else TERMINAL

    def scores(self) -> list[int]:
        return [
            self.game.ground[: seed.column + 1].count("g")
            if self._status(seed) == "seedling"
            else 0
            for seed in self.seeds
        ]

    def winners(self) -> list[int]:
        scores = self.scores()
        if not self.is_terminal() or max(scores) == 0:
            return []
        return [scores.index(max(scores))]

    def returns(self) -> list[float]:
        if self.game.players == 1:
            return [self.scores()[0] / self.game.ground.count("g")]
        return super().returns()

    def _flying(self) -> list[Seed]:
        return [seed for seed in self.seeds if seed.where == "air"]

    def _status(self, seed: Seed) -> Literal["air", "seedling", "barren", "choked", "lost"]:
        if seed.where == "air":
            return "air"
        if seed.where == "highway":
            return "lost"
        landed = [other.column for other in self.seeds if other.where == "ground"]
        if landed.count(seed.column) > 1:
            return "choked"
        return "seedling" if self.game.ground[seed.column] == "g" else "barren"

    def _list_moves(self) -> dict[int, str]:
        if self.is_terminal():
            return {}
        if self.is_chance_node():
            return {die - 1: f"roll {die}" for die in range(1, 7)}
        last = self.seeds[self.current_player()].orientation
        return {
            action: orientation
            for action, orientation in enumerate(ORIENTATIONS)
            if not (self.game.no_repeat and orientation == last)
        }

    def _objection(self, text: str) -> str | None:
        if self.current_player() >= 0 and text in ORIENTATIONS:
            return f"with no_repeat a seed may not pick {text} twice running"
        return None

    def _play(self, words: list[str]) -> None:
        if words[0] == "roll":
            # Every seed's wind is settled before any seed moves.
            winds = {seed: self._wind(seed, int(words[1])) for seed in self._flying()}
            for seed, wind in winds.items():
                self._blow(seed, wind)
        else:
            pick = next(orientation for orientation in ORIENTATIONS if orientation == words[0])
            self.seeds[self.current_player()].pick = pick

    def _wind(self, seed: Seed, die: int) -> int:
        sheltered = any(
            (other.row, other.column) == (seed.row, seed.column - 1) for other in self._flying()
        )
        return die // 2 if self.game.wind_shadow and sheltered else die

    def _blow(self, seed: Seed, wind: int) -> None:
        seed.orientation, seed.pick = seed.pick, None
        if seed.orientation == "normal":
            seed.column += wind
            seed.row += 1
        elif seed.orientation == "catch":
            seed.column += 2 * wind if self.game.double_catch else wind + 2
        else:
            seed.column += max(wind - 2, 0)
            seed.row += 2

        if seed.column >= len(self.game.ground):
            seed.where = "highway"
        elif seed.row >= self.game.height - 1:
            seed.where, seed.row = "ground", self.game.height - 1

    def _seed_view(self, seed: Seed, *, own: bool) -> SeedView:
        lost = seed.where == "highway"
        sealed = self.game.simultaneous and not own and seed.pick is not None
        return {
            "status": self._status(seed),
            "row": None if lost else seed.row,
            "column": None if lost else seed.column,
            "orientation": seed.orientation,
            "pick": "?" if sealed else seed.pick,
        }

    def _view(self, seat: int | None) -> SeedsView:
        return {
            "game": "seeds",
            **self._common_view(seat),
            "phase": "over" if self.is_terminal() else "roll" if self.is_chance_node() else "pick",
            "seeds": [
                self._seed_view(seed, own=owner == seat) for owner, seed in enumerate(self.seeds)
            ],
        }


GAME = Seeds
