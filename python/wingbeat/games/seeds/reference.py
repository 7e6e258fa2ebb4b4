"""Seeds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, TypeAlias

from wingbeat._errors import OptionError
from wingbeat.reference._base import CHANCE, TERMINAL, Game, State
from wingbeat.reference._options import flag, integer, items, text, with_defaults, word
from wingbeat.views import SeedsView, SeedView

Orientation: TypeAlias = Literal["normal", "catch", "avoid"]
ORIENTATIONS: list[Orientation] = ["normal", "catch", "avoid"]


def read_die(value: object) -> list[int]:
    if isinstance(value, str):
        dice = re.fullmatch(r"([0-9]*)d([0-9]+)", value.strip().lower())
        count, sides = (int(dice[1] or 1), int(dice[2])) if dice else (0, 0)
        if not 1 <= count * sides <= 12:
            raise OptionError(f"die must be dice such as '2d6' that sum to 12 or less: {value!r}")
        value = sorted(map(sum, product(range(1, sides + 1), repeat=count)))
    faces = [integer("each item of die", face, -6, 12) for face in items("die", value)]
    integer("the number of faces of die", len(faces), 1, 36)
    return faces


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
            die="d6",
            catch=2,
            avoid=2,
            start=None,
            choke="all",
        )
        self.players = integer("players", options["players"], 1, 4)
        self.ground = text("ground", options["ground"])
        self.height = integer("height", options["height"], 2, 16)
        self.simultaneous = flag("simultaneous", options["simultaneous"])
        self.wind_shadow = flag("wind_shadow", options["wind_shadow"])
        self.no_repeat = flag("no_repeat", options["no_repeat"])
        self.double_catch = flag("double_catch", options["double_catch"])
        self.die = read_die(options["die"])
        self.faces = sorted(set(self.die))
        self.catch = integer("catch", options["catch"], 0, 6)
        self.avoid = integer("avoid", options["avoid"], 0, 6)
        self.choke = word("choke", options["choke"], "all", "late", "none")

        if not 2 <= len(self.ground) <= 64:
            raise OptionError(f"ground must have 2 to 64 letters, not {len(self.ground)}")
        if not set(self.ground) <= set("drag"):
            raise OptionError(f"ground {self.ground!r} may hold only the letters d, r, a and g")
        if "g" not in self.ground:
            raise OptionError(f"ground {self.ground!r} needs at least one good square, g")
        if self.double_catch and self.catch != 2:
            raise OptionError(f"catch must be 2 with double_catch, not {self.catch}")
        self.start = None
        if options["start"] is not None:
            columns, last = items("start", options["start"]), len(self.ground) - 1
            self.start = [integer("each item of start", column, 0, last) for column in columns]
            if len(self.start) != self.players:
                raise OptionError(f"start must have a column for each of the {self.players} seats")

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
            "die": list(self.die),
            "catch": self.catch,
            "avoid": self.avoid,
            "start": self.start and list(self.start),
            "choke": self.choke,
        }

    def num_distinct_actions(self) -> int:
        return len(ORIENTATIONS)

    def max_chance_outcomes(self) -> int:
        return len(self.faces)

    def new_initial_state(self) -> "SeedsState":
        return SeedsState(self)


@dataclass(eq=False)
class Seed:
    where: Literal["air", "ground", "highway"] = "air"
    row: int = 0
    column: int = 0
    orientation: Orientation | None = None  # of its last move
    pick: Orientation | None = None  # for the coming roll
    choked: bool = False


class SeedsState(State):
    game: Seeds

    def __init__(self, game: Seeds) -> None:
        self.game = game
        self.seeds = [Seed(column=column) for column in game.start or [0] * game.players]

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
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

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
        if seed.choked:
            return "choked"
        return "seedling" if self.game.ground[seed.column] == "g" else "barren"

    def _list_moves(self) -> dict[int, str]:
        if self.is_terminal():
            return {}
        if self.is_chance_node():
            return {outcome: f"roll {face}" for outcome, face in enumerate(self.game.faces)}
        last = self.seeds[self.current_player()].orientation
        return {
            action: orientation
            for action, orientation in enumerate(ORIENTATIONS)
            if not (self.game.no_repeat and orientation == last)
        }

    def _weight(self, outcome: int) -> int:
        return self.game.die.count(self.game.faces[outcome])

    def _objection(self, text: str) -> str | None:
        if self.current_player() >= 0 and text in ORIENTATIONS:
            return f"with no_repeat a seed may not pick {text} twice running"
        return None

    def _play(self, words: list[str]) -> None:
        if words[0] == "roll":
            # Every seed's wind is settled before any seed moves.
            roll = int(words[1])
            winds = {seed: self._wind(seed, roll) for seed in self._flying()}
            for seed, wind in winds.items():
                self._blow(seed, wind, roll)
            self._choke({"all": self.seeds, "late": list(winds), "none": []}[self.game.choke])
        else:
            pick = next(orientation for orientation in ORIENTATIONS if orientation == words[0])
            self.seeds[self.current_player()].pick = pick

    def _choke(self, at_risk: list[Seed]) -> None:
        landed = [seed.column for seed in self.seeds if seed.where == "ground"]
        for seed in at_risk:
            if seed.where == "ground" and landed.count(seed.column) > 1:
                seed.choked = True

    def _wind(self, seed: Seed, roll: int) -> int:
        upwind = (seed.row, seed.column - 1 if roll > 0 else seed.column + 1)
        sheltered = any((other.row, other.column) == upwind for other in self._flying())
        return abs(roll) // 2 if self.game.wind_shadow and sheltered else abs(roll)

    def _blow(self, seed: Seed, wind: int, roll: int) -> None:
        seed.orientation, seed.pick = seed.pick, None
        if seed.orientation == "normal":
            distance = wind
            seed.row += 1
        elif seed.orientation == "catch":
            distance = 2 * wind if self.game.double_catch else wind + self.game.catch
            seed.row += 0 if roll > 0 else 1
        else:
            distance = max(wind - self.game.avoid, 0)
            seed.row += 2

        if roll > 0:
            seed.column += distance
        elif roll < 0:
            seed.column = max(seed.column - distance, 0)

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
