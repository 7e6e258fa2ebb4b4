"""Knowing a bot by what it plays.

A digest holds what Python's bots chose in the first games that were counted. Playing those again
shows whether they are still the same bots, which their names and their code cannot.
"""

from __future__ import annotations

from collections.abc import Iterable

from wingbeat._errors import OptionError
from wingbeat._native import Job

NOTED_GAMES = 64  # The most games in a digest.
_ENOUGH = 256  # Games are added to it until it has this many decisions.
_WIDTH = 7  # Hex digits in a decision: its seat, four for a hash of its position, and its action.


def digest_of(job: Job) -> list[str]:
    """The digest of a job that has been played: a text for each game."""
    games = (
        "".join(f"{seat:x}{position:04x}{action:02x}" for seat, position, action in game)
        for game in job.decisions()
    )
    return extended([], games)


def extended(digest: list[str], games: Iterable[str]) -> list[str]:
    """A digest with as many of the games that follow it as it needs."""
    digest = list(digest)
    for game in games:
        if sum(map(len, digest)) >= _ENOUGH * _WIDTH:
            break
        digest.append(game)
    return digest


def check_digest(again: Job, digest: list[str], refusal: str) -> None:
    """Raise `refusal` if a bot chose otherwise when the digest's games were played `again`."""
    for number, (old, new) in enumerate(zip(digest, digest_of(again), strict=False), again.first):
        starts = range(0, len(old), _WIDTH)
        at = next((at for at in starts if old[at : at + _WIDTH] != new[at : at + _WIDTH]), None)
        # Where the positions differ, the cause is another bot, whose budget is in seconds.
        if at is not None and old[at : at + _WIDTH - 2] == new[at : at + _WIDTH - 2]:
            from wingbeat._bots.files import bot_name

            name = bot_name(again.bots[int(old[at], 16)])
            raise OptionError(
                f"{name} now plays game {number} differently. Its "
                "weights, settings or code have changed, or it has randomness of its own where it "
                f"should use the seed that it is given. {refusal}"
            )
