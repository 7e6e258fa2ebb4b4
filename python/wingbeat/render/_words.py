"""The sentences that describe a view, completed by each game's `words`."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeAlias

from wingbeat._native import load_game
from wingbeat._text.wording import count, listing
from wingbeat.games import load_part
from wingbeat.views import View

Options: TypeAlias = Mapping[str, Any]
_ROOM = 48  # The letters that a heading has for its variants.


def seat_name(view: View, seat: int) -> str:
    name: str = load_part(view["game"], "words").seat_name(seat)
    return name


def seat_names(view: View) -> list[str]:
    return [seat_name(view, seat) for seat in range(len(view["scores"]))]


def viewer(view: View) -> str:
    seat = view["seat"]
    return "spectator's view" if seat is None else f"{seat_name(view, seat).lower()}'s view"


def facts(view: View, options: Options) -> str:
    """How far the game has come, and the variants in force."""
    own = load_part(view["game"], "words")
    parts = [count(len(view["scores"]), "player"), *own.progress(view, options)]
    variants = [
        (name if value is True else f"no {name}" if value == [] else f"{name} {value}")
        for name, value in options.items()
        if name not in own.SHOWN and value != _defaults(view["game"])[name]
    ]
    variants = [re.sub(r"[][',]", "", words).replace("_", " ") for words in variants]
    if len(", ".join(variants)) > _ROOM:
        variants = [count(len(variants), "house rule")]
    return ", ".join(parts + variants)


@cache
def _defaults(game: str) -> Options:
    return load_game(game).options


def status(view: View) -> str:
    """Who is to do what, or how the game ended."""
    if view["phase"] == "over":
        return _result(view)
    mover = "Chance" if view["player"] < 0 else seat_name(view, view["player"])
    return f"{mover} to {load_part(view['game'], 'words').task(view)}."


def _result(view: View) -> str:
    winners = view["winners"]
    if view["truncated"]:
        return "Truncated at the turn limit, with no winner."
    if not winners:
        return "Game over: nobody wins."
    if len(winners) == 1:
        return f"Game over: {seat_name(view, winners[0]).lower()} wins."
    return f"Game over: seats {listing(map(str, winners), 'and')} share the win."


def standing(view: View, seat: int) -> str:
    """The one or two words, if any, to put beside a seat's name."""
    if seat in view["winners"]:
        return "winner"
    if view["player"] == seat:
        return "to move"
    own: str = load_part(view["game"], "words").standing(view, seat)
    return own
