"""What a tuning may turn: whole options, the copies of a deck's cards, and a text's letters."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

from wingbeat import Game, OptionError, load_game
from wingbeat._text.options import is_deck
from wingbeat._text.wording import listing, quote
from wingbeat.lab._grid import Value, check_vary, values_of
from wingbeat.lab._repeat import value_text
from wingbeat.lab._survey import Run


class Knob(NamedTuple):
    name: str
    option: str
    places: Sequence[int]  # The deck's rows or the text's letters that it sets; none for an option.
    values: Sequence[Value]
    before: Any  # What the game has now, or None if those rows differ.

    @property
    def is_ordered(self) -> bool:
        """Whether its values are numbers, or lists of them, so that neighbours play alike."""
        items = (v.value if isinstance(v.value, list) else [v.value] for v in self.values)
        return all(item and all(type(x) is int for x in item) for item in items)

    @property
    def start(self) -> int | None:
        """The index of the value that changes nothing."""
        values = [value.value for value in self.values]
        return values.index(self.before) if self.before in values else None

    def change(self, index: int) -> float:
        """How large a change a value is, from 0 to 1."""
        if self.is_ordered and self.start is not None and index != self.start:
            return 0.5 + abs(index - self.start) / (len(self.values) - 1) / 2
        return float(index != self.start)


def knobs_of(run: Run, vary: Any) -> list[Knob]:
    check_vary(vary)
    knobs = []
    for name, given in vary.items():
        option, _, part = str(name).partition(".")
        if name == "bots":
            raise OptionError("a tuning changes the game and not its bots; sweep those instead")
        if not part:
            knobs.append(Knob(name, name, (), values_of(run, name, given), run.game.options[name]))
        elif option in vary or any(knob.option == option for knob in knobs):
            raise OptionError(f"{option} is varied twice")
        else:
            knobs += _parts(run.game, name, given)
    return knobs


def _parts(game: Game, name: str, given: Any) -> list[Knob]:
    option, part, *columns = name.split(".")
    now = game.options.get(option)
    if not isinstance(given, Iterable) or isinstance(given, Mapping | PathLike):
        raise TypeError(f"vary[{name!r}] must be a list of values, not {type(given).__name__}")
    values = [Value(value, value) for _, value in zip(range(200), given, strict=False)]
    if part == "letters" and isinstance(now, str) and not columns:
        if not values or not all(isinstance(v.value, str) and len(v.value) == 1 for v in values):
            raise OptionError(f"{name} takes the letters that a square may have, such as 'dg'")
        return [Knob(f"{option}[{at}]", option, [at], values, old) for at, old in enumerate(now)]
    if part != "copies" or not is_deck(now):
        raise OptionError(f"{game.name} has no {quote(name)}; use DECK.copies or TEXT.letters")
    if not values or not all(type(v.value) is int and 0 <= v.value <= 128 for v in values):
        raise OptionError(f"{name} takes whole numbers from 0 to 128, such as 0..3")
    rows: Any = now
    faces = [column for column in rows[0] if column != "copies"]
    for column in set(columns) - set(faces):
        raise OptionError(f"{name}: {option} has no column {quote(column)}; use {listing(faces)}")
    groups: dict[str, list[int]] = {}
    for at, row in enumerate(rows):
        shared = (f"{c}={row[c] or 'none'}" for c in columns or faces if columns or row[c])
        groups.setdefault(" ".join(shared), []).append(at)
    knobs = []
    for cells, places in groups.items():
        first, *others = {rows[at]["copies"] for at in places}
        knobs.append(Knob(f"{option}[{cells}]", option, places, values, None if others else first))
    return knobs


def game_with(game: Game, knobs: Sequence[Knob], indices: Sequence[int]) -> Game:
    """The game with each knob at that value. It raises `OptionError` if that cannot be played."""
    options = game.options
    for knob, index in zip(knobs, indices, strict=True):
        value, now = knob.values[index].value, options[knob.option]
        if not knob.places:
            options[knob.option] = value
        elif isinstance(now, str):
            options[knob.option] = now[: knob.places[0]] + value + now[knob.places[0] + 1 :]
        else:
            for at in knob.places:
                now[at] = now[at] | {"copies": value}
    return load_game(game.name, **options)


def changes(knobs: Sequence[Knob], indices: Sequence[int]) -> list[dict[str, str]]:
    """Each knob that was turned, with its value before and after, as they are typed."""

    def before(knob: Knob) -> str:
        if knob.places and knob.before is None:
            return "mixed"
        return "its own" if is_deck(knob.before) else value_text(knob.before)

    return [
        {"name": knob.name, "before": before(knob), "after": value_text(knob.values[index].label)}
        for knob, index in zip(knobs, indices, strict=True)
        if index != knob.start
    ]
