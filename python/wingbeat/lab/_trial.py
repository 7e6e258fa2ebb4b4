"""Settings on trial against targets: what `sweep` and `tune` share."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from wingbeat._bots.files import bot_name
from wingbeat._run.runner import Runner, add_sums
from wingbeat.lab import _figures
from wingbeat.lab._ladder import contest_task, contests_of, outcome
from wingbeat.lab._pilot import Pilot, repeats
from wingbeat.lab._stats import MIN_GAMES, UNKNOWN, Json
from wingbeat.lab._study import study_of
from wingbeat.lab._survey import Counts, Run, survey_task
from wingbeat.lab._targets import Target, miss

ROUNDS = 4  # Each doubles the games of the settings that are still close.


class Trial:
    """A setting, and what its games have shown so far. They are numbered from `first`."""

    def __init__(
        self, labels: Json, run: Run, targets: Mapping[str, Target], first: int = 0
    ) -> None:
        self.run, self.targets, self.first, self.games = run, targets, first, 0
        self._contests = {name: c for name, c in contests_of(run).items() if name in targets}
        self._sums: list[Any] = [None, None]
        self.row: Json = {"setting": labels, "games": 0, "figures": {}, "miss": UNKNOWN}
        self.row |= {"bots": list(map(bot_name, run.bots)), "doubt": None}

    def again(self, first: int, bot: Any = None) -> "Trial":
        """The same setting on other games, and perhaps with another bot."""
        run = self.run if bot is None else self.run.seated([bot])
        return Trial(self.row["setting"], run, self.targets, first)

    def tasks(self, games: int) -> list[Any]:
        """What brings it up to so many games."""
        run = self.run = self.run._replace(varied=repeats(self.run.game, self.run.bots))
        more, first = games - self.games, self.first + self.games
        detail = any(name.startswith("action_") for name in self.targets)
        contests = list(self._contests.values())
        return [
            survey_task(run, more, first, detail=detail, brief=True),
            contest_task(run, contests, more if contests else 0, first),
        ]

    def add(self, games: int, sums: Sequence[Any]) -> None:
        self.games, self._sums, run = self.games + games, add_sums(self._sums, sums), self.run
        figures = _figures.named(run, Counts(run.game, self.games, self._sums[0]))
        for (name, contest), own in zip(self._contests.items(), self._sums[1] or [], strict=True):
            figures[name] = outcome(contest, len(run.bots), self.games, own)["score"]
        doubts = (_figures.doubt(name, figures) for name in self.targets)
        self.row |= {"games": self.games, "figures": figures, "miss": miss(self.targets, figures)}
        self.row["doubt"] = next(filter(None, doubts), None)

    @property
    def miss(self) -> float:
        value: float | None = self.row["miss"]["value"]
        return inf if value is None else value

    @property
    def bounds(self) -> list[float]:
        return self.row["miss"]["interval"] or [0, inf]

    @property
    def flaw(self) -> int:
        """0 if its figures are sound, 1 if one is in doubt, and 2 if nobody wins it."""
        if self.miss == inf:
            return 2
        unwon = sum(self.row["figures"][name]["value"] for name in ("no_winner", "truncated"))
        return 0 if self.row["doubt"] is None else 2 if unwon > _figures.NEARLY_ALL else 1

    def rank(self) -> tuple[int, float, float]:
        return self.flaw, self.miss, self.bounds[1]


def top_up(runner: Runner, stage: str, trials: Sequence[Trial], games: int) -> None:
    """Bring each of these settings up to so many games."""
    short = [trial for trial in trials if trial.games < games]
    tasks = [task for trial in short for task in trial.tasks(games)]
    played = runner.play(stage, tasks)
    for index, trial in enumerate(short):
        own, contests = played[2 * index : 2 * index + 2]
        # A stop may leave the two with different games, which cannot be added to one count.
        if own.seeds and contests.seeds == (tasks[2 * index + 1].seeds and own.seeds):
            trial.add(own.seeds, [own.sums, contests.sums])


def round_games(most: int, number: int) -> int:
    return max(most >> (ROUNDS - number), min(most, MIN_GAMES))


def tables_of(run: Run, targets: Mapping[str, Target]) -> list[tuple[Any, Any]]:
    """The games that one seed of a setting takes."""
    contests = [contest[:2] for name, contest in contests_of(run).items() if name in targets]
    return [(run.game, bots) for bots in [run.bots, *contests * max(len(run.bots), 2)]]


def other_players(run: Run) -> list[str]:
    """Who checks an answer: a weaker and a stronger `expert`, or else a competent one."""
    study, own = study_of(run.game.name), run.bots[0]
    panel = study.panel(own)
    if own == "perfect":
        return panel[:1]
    return [bot for bot in panel if bot != own] if own in panel else [study.player]


def check_sizes(
    pilot: Pilot, run: Run, targets: Mapping[str, Target], seconds: float, most: int
) -> list[int]:
    """The games of each of the other players."""
    tables = (tables_of(run.seated([bot]), targets) for bot in other_players(run))
    return [pilot.games(seconds, own, most) for own in tables]


def checks(runner: Runner, best: Trial, first: int, games: int, sizes: Sequence[int]) -> Json:
    """Play the best setting on fresh seeds, with its own bots and with the other players."""
    own, others = best.again(first), []
    top_up(runner, "check", [own], games)
    for bot, size in zip(other_players(best.run), sizes, strict=False):
        top_up(runner, f"check with {bot}", [other := best.again(first, bot)], size)
        others += [other.row] if other.games else []
    return {"check": own.row if own.games else None, "other_checks": others}
