"""A sweep's settings: every combination of the values of some options."""

from collections.abc import Iterable, Mapping
from itertools import islice, product
from math import prod
from os import PathLike, fspath
from typing import Any, NamedTuple

from wingbeat import OptionError, load_game, read_deck
from wingbeat._bots.files import bot_name
from wingbeat._decks._path import split_sheet
from wingbeat._text.options import is_deck
from wingbeat._text.wording import listing, quote, suggestion
from wingbeat.lab._repeat import value_text
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Run, plain

MAX_SETTINGS = 1000
BUILT_IN = "built-in"


class Value(NamedTuple):
    label: Any  # What stands for it in a row. A deck has a name, and a bot its spec.
    value: Any
    path: str | None = None  # The file that a deck came from.


class Setting(NamedTuple):
    labels: Json
    run: Run


def check_vary(vary: Any) -> None:
    if not isinstance(vary, Mapping):
        raise TypeError(f"vary must be a dict of options' values, not {type(vary).__name__}")
    if not vary:
        raise OptionError("vary must name at least one option")


def axes_of(run: Run, vary: Any) -> dict[str, list[Value]]:
    """The values of each option that a sweep varies."""
    check_vary(vary)
    axes = {name: values_of(run, name, values) for name, values in vary.items()}
    if prod(map(len, axes.values())) > MAX_SETTINGS:
        raise OptionError(f"a sweep may have up to {MAX_SETTINGS:,} settings; vary less, or tune")
    return axes


def values_of(run: Run, name: Any, values: Any) -> list[Value]:
    """One option's values, with decks read."""
    known = [*run.game.options, "bots"]
    if name not in known:
        is_part = "." in str(name)
        hint = (
            " (only a tuning frees an option's parts)" if is_part else suggestion(str(name), known)
        )
        raise OptionError(
            f"{run.game.name} has no option {quote(str(name))}{hint}; use {listing(known)}"
        )
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"vary[{name!r}] must be a list of values, not {type(values).__name__}")
    pairs = values.items() if isinstance(values, Mapping) else ((None, v) for v in values)
    given = list(islice(pairs, MAX_SETTINGS + 1))
    if not given:
        raise OptionError(f"{name} is given no values")
    if len(given) > MAX_SETTINGS:
        raise OptionError(f"{name} may have up to {MAX_SETTINGS:,} values; vary less")
    found = [_value(run, name, place, *pair) for place, pair in enumerate(given, 1)]
    labels = [value.label for value in found]
    for place, label in enumerate(labels):
        if label in labels[:place]:
            hint = "; to name different bots, give a dict" if name == "bots" else ""
            raise OptionError(f"{name} is given the value {quote(value_text(label))} twice{hint}")
    return found


def _value(run: Run, name: str, place: int, label: Any, value: Any) -> Value:
    value, path = plain(value), None
    usual: Any
    if name == "bots":
        value = run.seated([value]).bots[0]
        usual = bot_name(value)
    elif not is_deck(run.game.options[name]):
        usual = value = list(value) if isinstance(value, tuple | range) else value
    elif value is None:
        usual, value = BUILT_IN, load_game(run.game.name).options[name]
    elif isinstance(value, str | PathLike):
        usual = path = fspath(value)
        file, sheet = split_sheet(path)
        value = read_deck(file, name, sheet=sheet)
    else:
        usual = f"deck {place}"
    return Value(usual if label is None else str(label), value, path)


def settings_of(
    run: Run, bots: Any, axes: dict[str, list[Value]]
) -> tuple[list[Setting], list[Json]]:
    """The combinations that can be played, and those that cannot, each with the reason.

    A value that fits no combination is a mistake, and is refused.
    """
    settings, base = [], run.game.options
    skipped: list[Json] = []
    for values in product(*axes.values()):
        labels = {name: value.label for name, value in zip(axes, values, strict=True)}
        options = base | {name: value.value for name, value in zip(axes, values, strict=True)}
        seats = options.pop("bots", bots)
        try:
            game = load_game(run.game.name, **options)
            settings.append(Setting(labels, Run.checked(game, seats, run.seed, 1, run.threads)))
        except OptionError as error:
            skipped.append({"setting": labels, "reason": str(error)})
    for row in skipped:
        for name, label in row["setting"].items():
            if all(setting.labels[name] != label for setting in settings):
                raise OptionError(f"{setting_name(row['setting'])}: {row['reason']}")
    return settings, skipped


def setting_name(labels: Json) -> str:
    return " ".join(f"{name}={value_text(label)}" for name, label in labels.items())
