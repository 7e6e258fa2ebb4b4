"""Skill against luck: each bot against a weaker one, in every seat, on the same seeds."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from wingbeat import OptionError
from wingbeat._intervals import Z95
from wingbeat._native import WIN
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Progress, Run, Stage, bot_name, win_parts_by_game


def checked_bots(run: Run, bots: Any) -> list[Any]:
    """The ladder's bots as specs and functions, if each can play the game."""
    if not isinstance(bots, list | tuple):
        raise TypeError(f"ladder must be a list of bots, not {type(bots).__name__}")
    if len(bots) == 1:
        raise OptionError("a ladder needs two bots or more, weakest first, but got 1")
    return [Run.checked(run.game, [bot], run.seed, 1, run.threads).bots[0] for bot in bots]


def play_ladder(run: Run, bots: list[Any], games: int, progress: Progress | None) -> Json:
    """Each bot against the one before it, and the last against the first, in `games` games each."""
    players = len(run.bots)
    rungs = [*pairwise(bots), *([(bots[0], bots[-1])] if len(bots) > 2 else [])]
    tables = max(players, 2)  # A solo game is played once by each of the two bots.
    run = replace(run, games=-(-games // tables))
    stage = Stage(progress, "ladder", len(rungs) * tables * run.games)
    rows = [_rung(run, *rung, stats.bonferroni_z(len(rungs)), stage) for rung in rungs]
    return {
        "bots": [bot_name(bot) for bot in bots],
        "games": tables * run.games,
        "seeds": run.games,
        "rungs": rows,
        "verdict": _verdict(rows, len(bots) - 1, players),
    }


def _rung(run: Run, rival: Any, bot: Any, z: float, stage: Stage) -> Json:
    """Play one pairing. Games on one seed are correlated, so the intervals count seeds."""
    import numpy as np

    players, seeds = len(run.bots), run.games
    rivals, truncated = max(players - 1, 1), 0

    def play(seating: list[Any], chunk: tuple[int, int]) -> Any:
        nonlocal truncated
        totals = replace(run, bots=tuple(seating)).job(*chunk).run(True, stage)
        stage.add(chunk[1])
        truncated += totals["truncated"]
        assert totals["per_game"] is not None
        winners = totals["per_game"]["winners"] @ (1 << np.arange(players))
        return win_parts_by_game(winners, players)

    sums = {"share": [0, 0], "rival_share": [0, 0], "lead": [0, 0]}
    for chunk in run.chunks():
        own, others = np.zeros((2, chunk[1]), dtype=np.int64)
        for seat in range(players):
            parts = play([bot if other == seat else rival for other in range(players)], chunk)
            own += parts[:, seat]
            others += parts.sum(axis=1) - parts[:, seat]
        if players == 1:
            others += play([rival], chunk)[:, 0]
        by_seed = (rivals * own, others, rivals * own - others)
        for pair, values in zip(sums.values(), by_seed, strict=True):
            pair[0] += int(values.sum())
            pair[1] += int(values @ values)

    def estimate(name: str, low: Fraction, high: Fraction, z: float) -> Json:
        (y, yy), unit = sums[name], players * rivals * WIN
        value, variance = stats.ratio(seeds, seeds, seeds, y, y, yy)
        return stats.bounded_mean(value / unit, variance / unit**2, seeds, (low, high), z)

    zero, one, each = Fraction(0), Fraction(1), Fraction(1, rivals)
    lead = estimate("lead", -each, one, z)
    return {
        "bot": bot_name(bot),
        "rival": bot_name(rival),
        "share": estimate("share", zero, one, Z95),
        "rival_share": estimate("rival_share", zero, each, Z95),
        "lead": lead,
        "verdict": stats.side(lead),
        "truncated": truncated,
    }


def _verdict(rungs: list[Json], steps: int, players: int) -> str:
    clear = sum(rung["verdict"] == "higher" for rung in rungs[:steps])
    widest = rungs[-1]
    if widest["verdict"] == "higher" or clear:
        start = "Skill counts"
    elif widest["verdict"] == "lower":
        start = "The ladder is upside down"
    else:
        start = "Skill is within noise, at this number of games"
    rival = f"each {widest['rival']} rival" if players > 2 else widest["rival"]
    text = (
        f"{start}: {widest['bot']} wins {words.value(widest['share'])} of games where {rival} "
        f"wins {words.value(widest['rival_share'])}."
    )
    if steps > 1:
        text += (
            f" Of the ladder's {steps} steps, {clear} {'is' if clear == 1 else 'are'} clearly up."
        )
    return text
