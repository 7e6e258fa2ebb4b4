"""Seating bots round a learner."""

from collections.abc import Callable, Sequence
from operator import index
from typing import SupportsIndex, TypeAlias

from wingbeat import Batch, Bot, Game, OptionError, State

Opponent: TypeAlias = str | Bot | Callable[[State, int], SupportsIndex | str]
Opponents: TypeAlias = Opponent | Sequence[Opponent]


def seat_bots(game: Game, opponents: Opponents, seat: SupportsIndex) -> tuple[int, list[Opponent]]:
    """The learner's seat and a bot for every seat, all checked. The learner's own never plays."""
    probe = Batch(game, 1, threads=1, autoreset=False)
    if seat is None:
        raise TypeError("seat must be a whole number, not None")
    probe.observe(seat)
    others = game.num_players() - 1
    if isinstance(opponents, list | tuple):
        given = list(opponents)
        if len(given) != others:
            raise OptionError(
                f"opponents has {len(given)} bots: give one bot, or a list of {others} with one "
                "for each seat but the learner's"
            )
        bots = [_as_bot(bot) for bot in given]
    else:
        bots = [_as_bot(opponents)] * others
    bots.insert(index(seat), Bot("random", seed=0))
    # Seat 0 opens, so nobody plays here, but a bot that cannot play this game says so.
    probe._advance(0, bots)
    return index(seat), bots


def _as_bot(bot: object) -> Opponent:
    if isinstance(bot, str):
        return Bot(bot, seed=0)
    if isinstance(bot, Bot) or callable(bot):
        return bot
    raise TypeError(
        "an opponent must be a spec, a Bot or a function (state, seed) -> action, "
        f"not {type(bot).__name__}"
    )
