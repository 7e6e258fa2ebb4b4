"""What a game tells the OpenSpiel adapter, in its `openspiel` module."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from wingbeat import Match
from wingbeat.games import load_part
from wingbeat.views import Event

Sampler: TypeAlias = Callable[[], float]
Codec: TypeAlias = tuple[Callable[[Any], Any], Callable[[Any], Any]]


class Hooks(NamedTuple):
    # For each option that OpenSpiel cannot carry as it is, functions to its parameter and back.
    codecs: Mapping[str, Codec] = {}
    # Given a match, its actions and one seat's events: new outcomes for its hidden draws, by step.
    resample_draws: Callable[[Match, Sequence[int], list[Event], Sampler], dict[int, int]] = (
        lambda *_: {}
    )


def hooks_of(game: str) -> Hooks:
    hooks: Hooks = load_part(game, "openspiel").HOOKS
    return hooks


def pop_random(items: list[int], sampler: Sampler) -> int:
    """Remove and return an item, chosen uniformly."""
    return items.pop(min(int(sampler() * len(items)), len(items) - 1))
