"""Skill against luck: each bot against a weaker one, in every seat, on the same seeds."""

from fractions import Fraction
from itertools import pairwise
from typing import Any

from wingbeat._bots.files import bot_name
from wingbeat._native import WIN, Job
from wingbeat._run.cluster import Check, Counted
from wingbeat._run.runner import Runner
from wingbeat._text.intervals import Z95
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Run, by_rows, play_for_wins


def seatings(bot: Any, rival: Any, players: int) -> list[list[Any]]:
    """The bot in each seat in turn, with the rival in the others. Solo, each plays alone."""
    if players == 1:
        return [[bot], [rival]]
    return [[bot if at == seat else rival for at in range(players)] for seat in range(players)]


def rungs_of(bots: list[Any]) -> list[tuple[Any, Any]]:
    """Each bot with the one before it, and the last with the first, as (rival, bot)."""
    return [*pairwise(bots), *([(bots[0], bots[-1])] if len(bots) > 2 else [])]


def play_ladder(runner: Runner, run: Run, bots: list[Any], games: int) -> Json | None:
    """Play each rung in `games` games."""
    players, rungs = len(run.bots), rungs_of(bots)
    tables = [(run.game, seats) for rival, bot in rungs for seats in seatings(bot, rival, players)]
    each = len(tables) // len(rungs)
    task = by_rows(count_leads, tables, run.seed, -(-games // each))
    [(seeds, sums, _)] = runner.play("ladder", [task])
    if not seeds:
        return None
    z = stats.bonferroni_z(len(rungs))
    rows = [_rung(*rung, players, seeds, own, z) for rung, own in zip(rungs, sums, strict=True)]
    return {
        "bots": [bot_name(bot) for bot in bots],
        "games": each * seeds,
        "seeds": seeds,
        "rungs": rows,
        "verdict": _verdict(rows, len(bots) - 1, players),
    }


def count_leads(jobs: list[Job], check: Check) -> Counted:
    """For each rung, sums by seed. Games on one seed are correlated, so intervals count seeds."""
    players, rungs = jobs[0].game.num_players(), []
    each, rivals = max(players, 2), max(players - 1, 1)
    for start in range(0, len(jobs), each):
        played = [play_for_wins(job, check) for job in jobs[start : start + each]]
        own: Any = sum(parts[:, seat] for seat, (parts, _) in enumerate(played[:players]))
        others = sum(parts.sum(axis=1) for parts, _ in played) - own
        by_seed = {"share": rivals * own, "rival_share": others, "lead": rivals * own - others}
        sums = {name: [int(y.sum()), int(y @ y)] for name, y in by_seed.items()}
        rungs.append({**sums, "truncated": sum(truncated for _, truncated in played)})
    return rungs, None


def _rung(rival: Any, bot: Any, players: int, seeds: int, sums: Json, z: float) -> Json:
    rivals = max(players - 1, 1)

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
        "truncated": sums["truncated"],
    }


def _verdict(rungs: list[Json], steps: int, players: int) -> str:
    clear = sum(rung["verdict"] == "higher" for rung in rungs[:steps])
    widest = rungs[-1]
    if widest["verdict"] == "lower":
        start = "The ladder is upside down"
    elif widest["verdict"] == "higher" or clear:
        start = "Skill counts"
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
        for rung in rungs[:steps]:
            if rung["verdict"] == "lower":
                lead = words.both(rung["lead"], words.points, "points")
                text += f" But {rung['bot']} is clearly worse than {rung['rival']}: {lead}."
    return text
