"""A round robin between any bots, with ratings and the cost of a decision."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex

from wingbeat import Game, OptionError
from wingbeat._bots.files import bot_name
from wingbeat._native import WIN, Job
from wingbeat._run.checkpoint import seed_of
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._run.runner import Progress, Runner
from wingbeat._text.intervals import Z95
from wingbeat.lab import _elo, _tournament_page
from wingbeat.lab import _stats as stats
from wingbeat.lab._budget import affordable, game_seconds
from wingbeat.lab._ladder import seatings
from wingbeat.lab._repeat import Command
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Run, by_rows, checked_bots, play_for_wins

if TYPE_CHECKING:
    from wingbeat._native import _Bot

_SECONDS = 35  # The CPU time of the default games, roughly.
_FEWEST_GAMES, _MOST_GAMES = 20, 100_000  # By default, for each pairing.
_TIMED_SHARE, _MOST_TIMED = 20, 1_000  # One seed in so many is played again to time the bots.


class Tournament(TabularResult):
    """What `tournament` found. `str()` gives it as tables, and `to_dict()` as data."""

    __module__ = "wingbeat.lab"

    def __init__(self, data: Json) -> None:
        super().__init__(data)
        self._set_command({})

    @property
    def rows(self) -> list[Json]:
        """A flat dict for each bot, best first, with its score against each of the others."""
        data = self._data
        return [
            {"bot": row["bot"], **stats.flat("elo", row["elo"])}
            | {"microseconds": row["microseconds"]}
            | {f"vs {rival}": score["value"] for rival, score in data["scores"][row["bot"]].items()}
            for row in data["ratings"]
        ]

    def _set_command(self, paths: Mapping[str, str]) -> None:
        data = self._data
        command = Command("tournament", data["game"])
        command.add_options(data["options"], paths)
        command.add_run(data, list(data["bots"].values()))
        data["repeat"] = command.finish(data["bots"].values(), data["seed"])

    def _page(self) -> str:
        return _tournament_page.page(self._data)

    def __str__(self) -> str:
        return "\n".join([*_tournament_page.lines(self._data), "", *self._repeat_lines()])

    def __repr__(self) -> str:
        return f"<Tournament of {len(self._data['bots'])} bots at {self._data['game']}>"

    def __eq__(self, other: object) -> bool:
        """Times are left out, as no two runs have the same."""
        return self._untimed() == other._untimed() if type(other) is Tournament else NotImplemented

    def _untimed(self) -> Json:
        return self._data | {"ratings": [(r["bot"], r["elo"]) for r in self._data["ratings"]]}


def tournament(
    game: Game,
    bots: Sequence[_Bot] | Mapping[str, _Bot],
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    executor: object = None,
    progress: Progress | None = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Tournament:
    """Play every bot against every other, from every seat, on the same seeds, and rate them.

    Args:
        game: What to play, with any number of players.
        bots: From 2 to 64 bots, as a list, or as a dict by name.
        games: The games of each pairing, rounded up to fill every seat equally often. The default
            depends on the game and the bots, never on the clock.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        progress: Called every so often with a stage's name, its games finished, and its total.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    count = 1 if games is None else games
    run = Run.checked(game, "random", seed_of(checkpoint, seed), count, threads)
    field = checked_bots(run, "bots", list(bots.values()) if isinstance(bots, Mapping) else bots)
    if len(field) < 2:
        raise OptionError(f"a tournament needs two bots or more, but got {len(field)}")
    names = _distinct(list(map(str, bots) if isinstance(bots, Mapping) else map(bot_name, field)))
    players, wanted = len(run.bots), run.games
    if games is None:
        each = sum(game_seconds(game, pair) for pair in combinations(field, 2))
        wanted = affordable(_SECONDS, each, _FEWEST_GAMES, _MOST_GAMES)
    games_a_seed = len(_pairing(0, 1, players))
    seeds = -(-wanted // games_a_seed)

    job = {"command": "tournament", **run.about(), "bots": field, "games": seeds * games_a_seed}
    runner = Runner(job, threads, executor, checkpoint, progress)
    tables = [(game, [field[bot] for bot in seats]) for seats in _tables(len(field), players)]
    settings = {"bots": len(field)}
    task = by_rows(count_scores, tables, run.seed, seeds)._replace(settings=settings)
    [(seeds, sums, _)] = runner.play("games", [task])
    timed = min(-(-seeds // _TIMED_SHARE), _MOST_TIMED)
    [(_, costs, _)] = runner.play(
        "timing", [Task(count_costs, tables, run.seed, timed, 0, settings)]
    )
    data = {
        **header("tournament", runner),
        "game": game.name,
        "options": game.options,
        "bots": dict(zip(names, map(bot_name, field), strict=True)),
        "seed": run.seed,
        "games": seeds * games_a_seed,
        "seeds": seeds,
        **_standings(names, players, seeds, sums, costs),
    }
    return runner.finish(Tournament(data))


def _distinct(names: list[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        choices = (name, *(f"{name} #{number}" for number in range(2, len(names) + 1)))
        found.append(next(choice for choice in choices if choice not in found))
    return found


def _pairing(one: int, other: int, players: int) -> list[tuple[int, ...]]:
    """Each of the two alone in each seat in turn, against the other in all the rest."""
    both = [*seatings(one, other, players), *seatings(other, one, players)]
    return list(dict.fromkeys(map(tuple, both)))


def _tables(bots: int, players: int) -> list[tuple[int, ...]]:
    pairings = (_pairing(*pair, players) for pair in combinations(range(bots), 2))
    return list(dict.fromkeys(seats for pairing in pairings for seats in pairing))


def count_scores(jobs: list[Job], check: Check, bots: int) -> Counted:
    """Sums over seeds of each pairing's lead in parts of a win, and of each bot's total lead."""
    import numpy as np

    players = jobs[0].game.num_players()
    by_seats = dict(zip(_tables(bots, players), jobs, strict=True))
    play = lru_cache(bots)(partial(play_for_wins, check=check))  # Solo games serve many pairings.
    totals, pairs = np.zeros((bots, jobs[0].games), np.int64), []
    for one, other in combinations(range(bots), 2):
        lead, truncated = np.zeros(jobs[0].games, np.int64), 0
        for seats in _pairing(one, other, players):
            parts, cut = play(by_seats[seats])
            lead += parts @ np.where(np.array(seats) == one, 1, -1)
            truncated += cut
        totals[one] += lead
        totals[other] -= lead
        pairs.append([int(lead.sum()), int(lead @ lead), truncated])
    products = (totals @ totals.T).tolist()
    return {"pairs": pairs, "totals": totals.sum(axis=1).tolist(), "products": products}, None


def count_costs(jobs: list[Job], check: Check, bots: int) -> Counted:
    """For each bot, its CPU nanoseconds and its decisions."""
    time: Counter[int] = Counter()
    decisions: Counter[int] = Counter()
    for seats, job in zip(_tables(bots, jobs[0].game.num_players()), jobs, strict=True):
        check(0)
        for bot, (seconds, count) in zip(seats, job.costs(), strict=True):
            time[bot] += round(seconds * 1e9)
            decisions[bot] += count
    return [[time[bot], decisions[bot]] for bot in range(bots)], None


def _standings(names: list[str], players: int, seeds: int, sums: Json, costs: Any) -> Json:
    import numpy as np

    contests = len(_pairing(0, 1, players)) if players > 1 else 1
    unit = 2 * contests * WIN  # A lead in these units is a score less a half.
    scores: Json = {name: {} for name in names}
    for (one, other), (y, yy, cut) in zip(combinations(names, 2), sums["pairs"], strict=True):
        lead, variance = stats.ratio(seeds, seeds, seeds, y, y, yy)
        for bot, rival, sign in ((one, other, 1), (other, one, -1)):
            score, span = Fraction(1, 2) + sign * lead / unit, (Fraction(0), Fraction(1))
            estimate = stats.bounded_mean(score, variance / unit**2, seeds, span, Z95)
            scores[bot][rival] = {**estimate, "truncated": cut}
    totals, products = (np.array(sums[key], float) for key in ("totals", "products"))
    elos = _elo.ratings(totals / unit, products / unit**2, seeds, contests)
    ratings = [
        {"bot": name, "elo": elo, "microseconds": time / 1000 / decisions if decisions else None}
        for name, elo, (time, decisions) in zip(
            names, elos, costs or [(0, 0)] * len(names), strict=True
        )
    ]
    return {"ratings": sorted(ratings, key=lambda row: -row["elo"]["value"]), "scores": scores}
