"""Feed the Ducks."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from wingbeat._errors import OptionError
from wingbeat.reference._base import CHANCE, TERMINAL, Game, State
from wingbeat.reference._options import (
    flag,
    integer,
    text,
    turn_limit,
    unknown,
    with_defaults,
    word,
)
from wingbeat.views import DucksView

COLOURS = ["white", "black", "red", "blue"]

# Where each cell is in a picture of the pond, as (x, y). Cells in a row are two apart, and each
# row is indented by its distance from the middle one.
POSITIONS = {
    f"{letter}{number + 1}": (abs(y - 4) + 2 * number, y)
    for y, letter in enumerate("abcdefghi")
    for number in range(9 - abs(y - 4))
}
CELLS = list(POSITIONS)
CELL_AT = {position: cell for cell, position in POSITIONS.items()}
DIRECTIONS = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)]
RING = [
    *("a1", "a2", "a3", "a4"),
    *("a5", "b6", "c7", "d8"),
    *("e9", "f8", "g7", "h6"),
    *("i5", "i4", "i3", "i2"),
    *("i1", "h1", "g1", "f1"),
    *("e1", "d1", "c1", "b1"),
]


@cache
def lines_from(cell: str) -> list[list[str]]:
    """The straight lines from a cell to the edge, each nearest cell first."""
    x, y = POSITIONS[cell]
    lines = []
    for dx, dy in DIRECTIONS:
        points = [(x + dx * step, y + dy * step) for step in range(1, 9)]
        lines.append([CELL_AT[point] for point in points if point in CELL_AT])
    return [line for line in lines if line]


def largest_group(cells: list[str]) -> int:
    unseen, largest = set(cells), 0
    while unseen:
        group = [unseen.pop()]
        for cell in group:  # the group grows as it is walked
            for neighbour, *_ in lines_from(cell):
                if neighbour in unseen:
                    unseen.remove(neighbour)
                    group.append(neighbour)
        largest = max(largest, len(group))
    return largest


def rings_starting(start: list[int], players: int) -> int:
    """How many rings with no three neighbours of one colour begin with these colours."""
    left = tuple(len(RING) // players - start.count(colour) for colour in range(players))
    if min(left) < 0 or any(start[i : i + 3] == [start[i]] * 3 for i in range(len(start))):
        return 0
    if len(start) < 2:
        return sum(rings_starting([*start, colour], players) for colour in range(players))
    first_run = 2 if start[0] == start[1] else 1
    last_run = 2 if start[-1] == start[-2] else 1
    return completions(left, start[0], first_run, start[-1], last_run)


@cache
def completions(left: tuple[int, ...], first: int, first_run: int, last: int, last_run: int) -> int:
    """The ways to finish a ring, given the ducks left and the runs at the two ends so far."""
    if not any(left):
        return 0 if first == last and first_run + last_run >= 3 else 1
    count = 0
    for colour, ducks in enumerate(left):
        run = last_run + 1 if colour == last else 1
        if ducks > 0 and run < 3:
            rest = (*left[:colour], ducks - 1, *left[colour + 1 :])
            count += completions(rest, first, first_run, colour, run)
    return count


class Ducks(Game):
    name = "ducks"

    def __init__(self, given: Mapping[str, object]) -> None:
        options = with_defaults(
            given,
            players=2,
            setup="place",
            advanced=False,
            max_turns=1000,
            goal=None,
            at_limit="truncate",
        )
        self.players = integer("players", options["players"], 2, 4)
        self.setup = text("setup", options["setup"])
        self.advanced = flag("advanced", options["advanced"])
        self.max_turns = turn_limit(options["max_turns"])
        self.ducks_each = len(RING) // self.players
        self.ducks_to_finish = 7 if self.players == 3 and not self.advanced else self.ducks_each
        self.at_limit = word("at_limit", options["at_limit"], "truncate", "largest")
        self.goal = None
        if options["goal"] is not None:
            self.goal = self.ducks_to_finish = integer("goal", options["goal"], 3, self.ducks_each)

        if self.advanced and self.players != 3:
            raise OptionError(f"advanced needs 3 players, not {self.players}")
        if self.advanced and self.goal is not None:
            raise OptionError("give goal or advanced, not both")
        if self.setup.isdigit():
            digits = [str(seat) for seat in range(self.players)]
            if sorted(self.setup) != sorted(digits * self.ducks_each):
                raise OptionError(
                    f"setup {self.setup!r} must hold {self.ducks_each} each of {', '.join(digits)}"
                )
        elif self.setup not in ("place", "random"):
            message = unknown("setup", self.setup, ["place", "random"])
            raise OptionError(f"{message}, or a ring of 24 seat digits")

    @property
    def options(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "setup": self.setup,
            "advanced": self.advanced,
            "max_turns": self.max_turns,
            "goal": self.goal,
            "at_limit": self.at_limit,
        }

    def num_distinct_actions(self) -> int:
        placements = len(RING) * self.players if self.setup == "place" else 0
        return len(CELLS) + self.players + placements

    def max_chance_outcomes(self) -> int:
        return self.players if self.setup == "random" else 0

    def new_initial_state(self) -> "DucksState":
        return DucksState(self)


class DucksState(State):
    game: Ducks

    def __init__(self, game: Ducks) -> None:
        self.game = game
        self.phase: Literal["setup", "breadcrumb", "winner", "over"] = "setup"
        self.pond: dict[str, int] = {}  # the colour of the duck on each occupied cell
        self.breadcrumb: str | None = None
        self.mover = 0
        self.turns = 0
        self.finishers: list[int] = []
        self.won: list[int] = []
        if game.setup.isdigit():
            self.pond = {cell: int(digit) for cell, digit in zip(RING, game.setup, strict=True)}
            self.phase = "breadcrumb"

    def current_player(self) -> int:
        if self.phase == "over":
            return TERMINAL
        if self.phase == "setup" and self.game.setup == "random":
            return CHANCE
        return self.mover

    def winners(self) -> list[int]:
        return list(self.won)

    def scores(self) -> list[int]:
        return [largest_group(self._ducks(seat)) for seat in range(self.game.players)]

    def _ducks(self, seat: int) -> list[str]:
        return [cell for cell in CELLS if self.pond.get(cell) == seat]

    def _barred(self) -> list[str]:
        if self.breadcrumb is None:
            return []
        in_line = {cell for line in lines_from(self.breadcrumb) for cell in line}
        return [cell for cell in CELLS if cell == self.breadcrumb or cell in in_line]

    def _list_moves(self) -> dict[int, str]:
        players = self.game.players
        if self.is_chance_node():
            cell = RING[len(self.pond)]
            return {c: f"{COLOURS[c]} {cell}" for c in range(players) if self._weight(c) > 0}
        if self.phase == "setup":
            return {
                len(CELLS) + players + len(RING) * colour + index: f"{COLOURS[colour]} {cell}"
                for colour in range(players)
                if len(self._ducks(colour)) < self.game.ducks_each
                for index, cell in enumerate(RING)
                if cell not in self.pond
            }
        if self.phase == "breadcrumb":
            closed = {*self.pond, *self._barred()}
            return {index: cell for index, cell in enumerate(CELLS) if cell not in closed}
        if self.phase == "winner":
            return {len(CELLS) + colour: f"winner {COLOURS[colour]}" for colour in self.finishers}
        return {}

    def _weight(self, outcome: int) -> int:
        so_far = [self.pond[cell] for cell in RING if cell in self.pond]
        return rings_starting([*so_far, outcome], self.game.players)

    def _objection(self, text: str) -> str | None:
        if self.phase == "breadcrumb":
            if text in self.pond:
                return f"{text} holds a duck"
            if text == self.breadcrumb:
                return f"the last breadcrumb was at {text}"
            if text in self._barred():
                return f"{text} is on a line from the last breadcrumb at {self.breadcrumb}"
        return None

    def _play(self, words: list[str]) -> None:
        match words:
            case ["winner", colour]:
                self.won = [COLOURS.index(colour)]
                self.phase = "over"
            case [colour, cell]:
                self._place(COLOURS.index(colour), cell)
            case [cell]:
                self._feed(cell)
                self._check_goal()

    def _place(self, colour: int, cell: str) -> None:
        self.pond[cell] = colour
        self.mover = (self.mover + 1) % self.game.players
        if len(self.pond) == len(RING):
            self.phase, self.mover = "breadcrumb", 0

    def _feed(self, breadcrumb: str) -> None:
        self.breadcrumb = breadcrumb
        self.turns += 1
        for line in lines_from(breadcrumb):
            swimmers = [self.pond.pop(cell) for cell in line if cell in self.pond]
            self.pond.update(zip(line, swimmers, strict=False))

    def _check_goal(self) -> None:
        goal, scores = self.game.ducks_to_finish, self.scores()
        self.finishers = [seat for seat, score in enumerate(scores) if score >= goal]
        if len(self.finishers) > 1:
            self.phase = "winner"
        elif self.finishers:
            self.phase, self.won = "over", self.finishers
        elif self.turns == self.game.max_turns and self.game.at_limit == "largest":
            self.won = [seat for seat, score in enumerate(scores) if score == max(scores)]
            self.phase = "over"
        elif self.turns == self.game.max_turns:
            self.phase, self._truncated = "over", True
        else:
            self.mover = (self.mover + 1) % self.game.players

    def _view(self, seat: int | None) -> DucksView:
        return {
            "game": "ducks",
            **self._common_view(seat),
            "phase": self.phase,
            "turns": self.turns,
            "ducks": [self._ducks(owner) for owner in range(self.game.players)],
            "breadcrumb": self.breadcrumb,
            "barred": self._barred(),
            "finishers": list(self.finishers),
        }


GAME = Ducks
