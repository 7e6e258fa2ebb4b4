"""Skill against luck: one player against another, in every seat, on the same seeds."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from wingbeat._bots.files import bot_name
from wingbeat._native import WIN, Job
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._run.runner import Runner
from wingbeat._text.intervals import Z95
from wingbeat._text.wording import listing
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import study_of
from wingbeat.lab._survey import Run, by_rows, kinds_of, play_for_wins

_CLOSE = 0.2  # A habit does about as well as its rival if it is surely behind by less than this.


class Contest(NamedTuple):
    rival: Any
    bot: Any
    habit: int | None = None  # A kind of action that the bot takes whenever it can.


def seatings(bot: Any, rival: Any, players: int) -> list[list[Any]]:
    """The bot in each seat in turn, with the rival in the others. Solo, each plays alone."""
    if players == 1:
        return [[bot], [rival]]
    return [[bot if at == seat else rival for at in range(players)] for seat in range(players)]


def rungs_of(bots: list[Any]) -> list[Contest]:
    """Each bot against the one before it, and the last against the first."""
    pairs = [*pairwise(bots), *([(bots[0], bots[-1])] if len(bots) > 2 else [])]
    return [Contest(*pair) for pair in pairs]


def contests_of(run: Run) -> dict[str, Contest]:
    """The contests that are figures, by name."""
    weaker, player, _ = study_of(run.game.name).panel()
    own, kinds = run.bots[0], enumerate(kinds_of(run.game))
    habits = {f"always_{name}": Contest(own, own, kind) for kind, name in kinds}
    return {"skill": Contest(weaker, player), **habits}


def contest_task(run: Run, contests: Sequence[Contest], games: int, first: int = 0) -> Task:
    """Each contest on so many seeds."""
    tables = [(run.game, s) for c in contests for s in seatings(c.bot, c.rival, len(run.bots))]
    habits = [contest.habit for contest in contests]
    return by_rows(count_leads, tables, run, games, first, habits=habits)


def count_leads(jobs: list[Job], check: Check, habits: list[int | None], varied: bool) -> Counted:
    """For each contest, sums by seed. Games on a seed are correlated, so intervals count seeds."""
    players, found = jobs[0].game.num_players(), []
    each, rivals = max(players, 2), max(players - 1, 1)
    for index, kind in enumerate(habits):
        played = []
        for seat, job in enumerate(jobs[index * each :][:each]):
            habit = None if kind is None else (seat, kind)
            played.append(play_for_wins(job, check, varied=varied, habit=habit))
        own: Any = sum(games.parts[:, seat] for seat, games in enumerate(played[:players]))
        others = sum(games.parts.sum(axis=1) for games in played) - own
        by_seed = {"share": rivals * own, "rival_share": others, "lead": rivals * own - others}
        sums = {name: [int(y.sum()), int(y @ y)] for name, y in by_seed.items()}
        found.append({**sums, "truncated": sum(games.truncated for games in played)})
    return found, None


def outcome(contest: Contest, players: int, seeds: int, sums: Json, z: float = Z95) -> Json:
    """The two sides' win shares, the bot's lead, and its score: a half and half its lead."""
    rivals = max(players - 1, 1)

    def estimate(name: str, low: Fraction, high: Fraction, z: float) -> Json:
        total, squares = sums[name]
        return stats.mean_within((low, high), seeds, total, squares, players * rivals * WIN, z)

    zero, one, each = Fraction(0), Fraction(1), Fraction(1, rivals)
    lead = estimate("lead", -each, one, z)
    score, *ends = ((1 + value) / 2 for value in (lead["value"], *lead["interval"]))
    return {
        "bot": bot_name(contest.bot),
        "rival": bot_name(contest.rival),
        "share": estimate("share", zero, one, Z95),
        "rival_share": estimate("rival_share", zero, each, Z95),
        "lead": lead,
        "score": {"value": score, "interval": ends},
        "verdict": stats.side(lead),
        "truncated": sums["truncated"],
    }


def _play(runner: Runner, stage: str, run: Run, contests: list[Contest], games: int) -> Json | None:
    players, each = len(run.bots), max(len(run.bots), 2)
    [(seeds, sums, _)] = runner.play(stage, [contest_task(run, contests, -(-games // each))])
    if not seeds:
        return None
    z = stats.bonferroni_z(len(contests))
    rows = [outcome(c, players, seeds, own, z) for c, own in zip(contests, sums, strict=True)]
    return {"games": each * seeds, "seeds": seeds, "rungs": rows}


def play_ladder(runner: Runner, run: Run, bots: list[Any], games: int) -> Json | None:
    """Play each rung in `games` games."""
    if found := _play(runner, "ladder", run, rungs_of(bots), games):
        found["bots"] = [bot_name(bot) for bot in bots]
        found["verdict"] = _verdict(found["rungs"], len(bots) - 1, len(run.bots))
    return found


def play_habits(runner: Runner, run: Run, games: int) -> Json | None:
    """Play each kind of action, always chosen, against the run's own first bot."""
    contests = [contest for contest in contests_of(run).values() if contest.habit is not None]
    if found := _play(runner, "habits", run, contests, games):
        found["kinds"] = dict(zip(kinds_of(run.game), found.pop("rungs"), strict=True))
        found["verdict"] = _habits_verdict(found["kinds"], bot_name(run.bots[0]))
    return found


def _verdict(rungs: list[Json], steps: int, players: int) -> str:
    clear = sum(rung["verdict"] == "higher" for rung in rungs[:steps])
    widest = rungs[-1]
    if widest["verdict"] == "lower":
        start = "The ladder is upside down"
    elif widest["verdict"] == "higher" or clear:
        start = "Skill counts"
        if widest["verdict"] != "higher":
            widest = next(rung for rung in rungs if rung["verdict"] == "higher")
    else:
        start = "Skill is within noise, at this number of games"
    rival = f"each {widest['rival']} rival" if players > 2 else widest["rival"]
    text = (
        f"{start}: {widest['bot']} wins {words.value(widest['share'])} of games where {rival} "
        f"wins {words.value(widest['rival_share'])}."
    )
    for rung in rungs[:steps] if steps > 1 else []:
        if rung["verdict"] == "lower":
            lead = words.both(rung["lead"], words.points, "points")
            text += f" But {rung['bot']} is clearly worse than {rung['rival']}: {lead}."
    return text


def _habits_verdict(kinds: Json, bot: str) -> str:
    name, best = max(kinds.items(), key=lambda item: item[1]["lead"]["value"])
    wins = f"wins {words.value(best['share'])} where {bot} wins {words.value(best['rival_share'])}"
    if best["verdict"] == "higher":
        return f"Choosing {name} whenever possible beats {bot}: it {wins}."
    unsure = {kind: row for kind, row in kinds.items() if row["verdict"] != "lower"}
    if level := [kind for kind, row in unsure.items() if row["lead"]["interval"][0] > -_CLOSE]:
        start = f"Choosing {listing(level)} whenever possible does about as well as {bot}"
        return f"{start}: always {name} {wins}."
    if unsure:
        return f"There are too few games to tell if always {listing(unsure)} does as well as {bot}."
    return f"No one kind of action does as well as {bot}. The best, always {name}, {wins}."
