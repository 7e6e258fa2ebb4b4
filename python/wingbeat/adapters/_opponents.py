"""Seating bots round a learner."""

from collections.abc import Callable, Sequence
from operator import index
from typing import Any, Literal, SupportsIndex, TypeAlias

from wingbeat import Batch, Bot, Game, OptionError, State
from wingbeat._bots.files import read_network

Opponent: TypeAlias = str | Bot | Callable[[State, int], SupportsIndex | str]
Opponents: TypeAlias = Opponent | Sequence[Opponent]
Seat: TypeAlias = SupportsIndex | Literal["random"]


# What the pickles of both kinds of Gymnasium environment hold of their progress.
PROGRESS = {
    "batch": "_batch",
    "seat": "seat",
    "mask": "_mask",
    "ended": "_ended",
    "generator": "_np_random",
    "seed": "_np_random_seed",
    "action_space": "action_space",
    "spec": "spec",
}


def seat_bots(game: Game, opponents: Opponents, seat: Seat) -> tuple[int, list[Opponent]]:
    """The learner's seat, or 0 for a random one, and a bot for every seat, all checked.

    The learner's own bot never plays.
    """
    seat = 0 if isinstance(seat, str) else seat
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


def moved(bots: list[Opponent], seat: int) -> list[Opponent]:
    """Bots that were seated round seat 0, in the same order round another seat."""
    return [*bots[1 : seat + 1], bots[0], *bots[seat + 1 :]]


def is_random(seat: object) -> bool:
    """Whether the learner gets a fresh seat each episode."""
    if isinstance(seat, str) and seat != "random":
        raise TypeError(f"seat must be a whole number or 'random', not {seat!r}")
    return isinstance(seat, str)


def _as_bot(bot: object) -> Opponent:
    if isinstance(bot, str):
        read = read_network(bot)
        return Bot(read, seed=0) if isinstance(read, str) else read
    if isinstance(bot, Bot) or callable(bot):
        return bot
    raise TypeError(
        "an opponent must be a spec, a Bot or a function (state, seed) -> action, "
        f"not {type(bot).__name__}"
    )


def arguments_of(env: Any) -> dict[str, Any]:
    """The arguments that make this Gymnasium environment, of those that both kinds take."""
    own = 0 if env._random_seat else env.seat
    return {
        "game": env.game,
        "opponents": env._bots[:own] + env._bots[own + 1 :],
        "seat": "random" if env._random_seat else own,
        "reward": env._reward,
        "on_illegal": env._on_illegal,
        "render_mode": env.render_mode,
    }
