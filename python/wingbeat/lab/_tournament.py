"""A round robin between any bots, with ratings and the cost of a decision."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex

from wingbeat import Game, OptionError
from wingbeat._bots.files import bot_name
from wingbeat._native import WIN, Job
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._run.runner import Progress, Runner, add_sums
from wingbeat._text.intervals import Z95
from wingbeat.lab import _elo, _tournament_page
from wingbeat.lab import _stats as stats
from wingbeat.lab._ladder import seatings
from wingbeat.lab._pilot import SECONDS, Pilot, repeats
from wingbeat.lab._repeat import Command
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import Json
from wingbeat.lab._study import checked_run, study_of
from wingbeat.lab._survey import Run, Wins, by_rows, checked_bots, distinct, play_for_wins, sample

if TYPE_CHECKING:
    from wingbeat._native import _Bot

_MOST_GAMES = 100_000  # By default, for each pairing.
# Built-in bots are timed on the first seeds alone, since timing takes them off the fast paths.
_TIMED_SEEDS = 200


class Tournament(TabularResult):
    """What `tournament` found. `str()` gives it as tables, and `to_dict()` as data."""

    __module__ = "wingbeat.lab"
    _verb = "tournament"

    @property
    def rows(self) -> list[Json]:
        """A flat dict for each bot, best first, with its score against each of the others."""
        data = self._data
        rows = []
        for row in data["ratings"]:
            flat = {"bot": row["bot"], **stats.flat("elo", row["elo"])}
            flat["microseconds"] = row["microseconds"]
            for rival, score in data["scores"][row["bot"]].items():
                flat |= stats.flat(f"vs {rival}", score)
            rows.append(flat)
        return rows

    def _add_arguments(self, command: Command) -> None:
        command.add_bots("--bots", list(self._data["bots"].values()))

    def _page(self) -> str:
        return _tournament_page.page(self._data)

    def _lines(self) -> list[str]:
        return _tournament_page.lines(self._data)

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
        games: The games of each pairing, rounded up to fill every seat equally often. By default
            a pilot finds how many fit in half a minute.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        progress: Called every so often with a stage's name, its games finished, and its total.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    run = checked_run(game, "random", seed, games, threads, checkpoint)
    field = checked_bots(run, "bots", list(bots.values()) if isinstance(bots, Mapping) else bots)
    if len(field) < 2:
        raise OptionError(f"a tournament needs two bots or more, but got {len(field)}")
    names = _distinct(list(map(str, bots) if isinstance(bots, Mapping) else map(bot_name, field)))
    run, pilot = sized(run, field, games is None, _MOST_GAMES, checkpoint)
    each = games_a_seed(run)
    seeds = run.games // each

    job = {"command": "tournament", **run.about(), "bots": field, "pilot": pilot.timed}
    runner = Runner(job, threads, executor, checkpoint, progress)
    timed = min(seeds, _TIMED_SEEDS) if all(isinstance(bot, str) for bot in field) else seeds
    tasks = [score_task(run, field, timed, 0, True), score_task(run, field, seeds - timed, timed)]
    first, rest = runner.play("games", tasks)
    seeds, sums = first.seeds + rest.seeds, add_sums(first.sums, rest.sums)
    data = {
        **header("tournament", runner, run),
        "bots": dict(zip(names, map(bot_name, field), strict=True)),
        "games": seeds * each,
        "seeds": seeds,
        **_standings(names, run, seeds, sums),
    }
    return runner.finish(Tournament(data))


def sized(
    run: Run, field: list[Any], by_pilot: bool, most: int, checkpoint: Any
) -> tuple[Run, Pilot]:
    """The run, with each pairing's games in whole seeds, and varied if a pairing would repeat."""
    pilot, games, each = Pilot(checkpoint), run.games, games_a_seed(run)
    if by_pilot:
        games = pilot.games(SECONDS, [(run.game, pair) for pair in combinations(field, 2)], most)
    varied = sum(repeats(run.game, [bot]) for bot in field) > 1
    return run._replace(games=-(-games // each) * each, varied=varied), pilot


def games_a_seed(run: Run) -> int:
    return len(_pairing(0, 1, len(run.bots)))


def score_task(run: Run, field: list[Any], seeds: int, first: int, timed: bool = False) -> Task:
    tables = [(run.game, [field[i] for i in seats]) for seats in _tables(len(field), len(run.bots))]
    return by_rows(count_scores, tables, run, seeds, first, bots=len(field), metered=timed)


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


def count_scores(jobs: list[Job], check: Check, bots: int, **how: bool) -> Counted:
    """Sums over seeds of each pairing's lead in parts of a win, and of each bot's total lead."""
    import numpy as np

    game, players = jobs[0].game, jobs[0].game.num_players()
    by_seats = dict(zip(_tables(bots, players), jobs, strict=True))
    may_repeat, costs = not study_of(game.name).has_chance(game), np.zeros((bots, 2), np.int64)

    @lru_cache(bots)  # Solo games serve many pairings.
    def play(seats: tuple[int, ...]) -> Wins:
        wins = play_for_wins(by_seats[seats], check, detail=may_repeat, **how)
        for seat, bot in enumerate(seats if wins.work else ()):
            costs[bot] += wins.work[4 * seat :][:2]
        return wins

    totals, pairs = np.zeros((bots, jobs[0].games), np.int64), []
    for one, other in combinations(range(bots), 2):
        played = {seats: play(seats) for seats in _pairing(one, other, players)}
        lead: Any = sum(w.parts @ np.where(np.array(s) == one, 1, -1) for s, w in played.items())
        totals[one] += lead
        totals[other] -= lead
        digests: Any = may_repeat and sum(wins.digests for wins in played.values())
        pairs.append(
            {
                "lead": [int(lead.sum()), int(lead @ lead)],
                "truncated": sum(wins.truncated for wins in played.values()),
                "seen": sample(digests, jobs[0].first) if may_repeat else None,
            }
        )
    sums = {"totals": totals.sum(axis=1), "products": totals @ totals.T, "costs": costs}
    return {"pairs": pairs, **{name: array.tolist() for name, array in sums.items()}}, None


def lead_unit(run: Run) -> int:
    """A seed's lead in these units is a score less a half."""
    return 2 * WIN * (games_a_seed(run) if len(run.bots) > 1 else 1)


def score_of(run: Run, seeds: int, pair: Json, sign: int = 1) -> Json:
    """A pairing's score for its first bot, or with a sign of -1 for its second."""
    (y, yy), half, kept = pair["lead"], lead_unit(run) // 2, distinct(pair["seen"], seeds)
    total, squares = seeds * half + sign * y, seeds * half**2 + 2 * sign * half * y + yy
    span, z = (Fraction(0), Fraction(1)), Z95 * (seeds / kept) ** 0.5
    estimate = stats.mean_within(span, seeds, total, squares, 2 * half, z)
    return {**estimate, "truncated": pair["truncated"], "distinct_games": kept * games_a_seed(run)}


def _standings(names: list[str], run: Run, seeds: int, sums: Json) -> Json:
    import numpy as np

    scores: Json = {name: {} for name in names}
    for (one, other), pair in zip(combinations(names, 2), sums["pairs"], strict=True):
        scores[one][other], scores[other][one] = (score_of(run, seeds, pair, s) for s in (1, -1))
    unit, fewest = lead_unit(run), min(distinct(pair["seen"], seeds) for pair in sums["pairs"])
    totals, products = (np.array(sums[key], float) for key in ("totals", "products"))
    elos = _elo.ratings(totals / unit, products / unit**2, seeds, unit // WIN // 2, seeds / fewest)
    anchor = [name for name, elo in zip(names, elos, strict=True) if elo.pop("anchor")]
    ratings: list[Json] = [
        {"bot": name, "elo": elo, "microseconds": time / 1000 / decisions if decisions else None}
        for name, elo, (time, decisions) in zip(names, elos, sums["costs"], strict=True)
    ]
    ratings.sort(key=lambda row: -row["elo"]["value"])
    return {"ratings": ratings, "anchor": anchor, "scores": scores}
