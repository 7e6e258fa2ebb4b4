"""A few games that are played first, to size a run and to see whether its games would repeat.

A built-in bot's work is counted, so the same command always gets the same size. Only a user's own
bot, or one with a budget in seconds, is timed.
"""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import Any

from wingbeat import Game, _native, load_game
from wingbeat.lab._study import study_of
from wingbeat.lab._survey import Run, rows_of

SECONDS = 50  # The CPU time of a command's default games: about half a minute on two cores.
_PILOT_SECONDS = 0.3  # For each bot.
_MOST_SLICES = 1000  # For each seat. After these it plays at random, so that any pilot ends soon.
_GAME_SECONDS = 2e-6  # What it takes to count a game.
_PROBES = 12  # The short games that show whether bots repeat themselves.


class Pilot:
    """Estimates the cost of games. `timed` goes into a checkpoint, so a resumed run sizes alike."""

    def __init__(self, checkpoint: Any) -> None:
        self.timed: list[float] = []
        self._known: dict[tuple[Game, int], float] = {}
        self._saved: list[float] = []
        if isinstance(checkpoint, str | os.PathLike) and Path(checkpoint).is_file():
            # The runner says what is wrong with a file that is no checkpoint.
            with suppress(Exception), Path(checkpoint).open("rb") as file:
                self._saved = [*map(float, json.loads(file.read(64 << 20))["job"]["pilot"])]

    def seconds(self, game: Game, bots: Iterable[Any]) -> float:
        """Roughly the CPU time of one game between these bots."""
        return fmean(self._alone(game, bot) for bot in bots)

    def games(self, seconds: float, tables: Sequence[tuple[Game, Any]], most: int = 200_000) -> int:
        """How many games at each of these tables fit in `seconds`, cut to two leading digits."""
        if most <= 2:
            return most
        each = sum(self.seconds(*table) for table in tables)
        fitting = seconds / each
        digits = str(int(fitting))
        return most if fitting >= most else max(2, int(digits[:2].ljust(len(digits), "0")))

    def _alone(self, game: Game, bot: Any) -> float:
        if isinstance(bot, str) and "seconds=" not in bot:
            return _counted(game, bot)
        if (game, id(bot)) not in self._known:
            cost = self._saved.pop(0) if self._saved else _measure(game, bot, timed=True)
            self._known[game, id(bot)] = cost
            self.timed.append(cost)
        return self._known[game, id(bot)]


def _fresh(game: Game, **changes: Any) -> Game:
    """A game remembers what its bots have solved, so work is counted in one that has not played."""
    return load_game(game.name, **game.options | changes)


@lru_cache(maxsize=256)
def _counted(game: Game, bot: str) -> float:
    return _measure(_fresh(game), bot, timed=False)


def _measure(game: Game, bot: Any, timed: bool) -> float:
    """One game's seconds, from batches that grow until they have taken long enough."""
    if isinstance(bot, str) and "seconds=" in bot:  # It would take as long as it is allowed.
        allowed = float(bot.partition("seconds=")[2].partition(",")[0])
        return allowed * _usual_decisions(game)
    costs, spent, each = study_of(game.name).costs, 0.0, []
    for size in (1, 1, 2, 4, 8, 16, 128):
        seconds, decisions, slices, is_cut = _batch(game, bot, size)
        if timed:  # Python code keeps to one core.
            seconds *= 2
        else:
            seconds = costs.seconds(bot, decisions, *slices)
        spent += seconds
        if is_cut:  # Random moves ended the games, so only a decision's cost is known.
            return seconds / decisions * max(_usual_decisions(game), decisions / size)
        each.append((seconds, size))
        if spent > _PILOT_SECONDS:
            break
    # The first games also pay for what is solved once, so those of the last three batches count.
    return sum(s for s, _ in each[-3:]) / sum(n for _, n in each[-3:]) + _GAME_SECONDS


def _batch(game: Game, bot: Any, size: int) -> tuple[float, int, tuple[int, int], bool]:
    """The seconds, decisions, searches and slices of some games, and whether a seat ran out."""
    most = _most_slices([bot])
    job = _native.Job(game, [bot], 0, size, size, 1)
    work = _native.survey(job, metered=True, most_slices=most)["parts"][0]["tables"]["work"]
    nanoseconds, decisions, searches, slices = (sum(work[index::4]) for index in range(4))
    return nanoseconds / 1e9, decisions, (searches, slices), max(work[3::4]) > most


def _most_slices(bots: Iterable[Any]) -> int:
    is_mcts = any(isinstance(bot, str) and bot.startswith("mcts") for bot in bots)
    return _MOST_SLICES * (30 if is_mcts else 1)  # Its slices are single iterations.


@lru_cache(maxsize=256)
def _usual_decisions(game: Game) -> float:
    """A game's decisions between competent players."""
    job = _native.Job(_fresh(game), study_of(game.name).player, 0, 0, 4, 1)
    return float(sum(_native.survey(job)["parts"][0]["tables"]["choices"]) / 4)


def repeats(game: Game, bots: Sequence[Any]) -> bool:
    """Whether these bots and rules have so little chance between them that games would repeat."""
    if study_of(game.name).has_chance(game) or "random" in bots:
        return False
    limit = game.options.get("max_turns")
    short = _fresh(game, **({"max_turns": min(limit, 4)} if limit else {}))
    is_native = all(isinstance(bot, str) for bot in bots)
    return (_probe if is_native else _probe.__wrapped__)(short, tuple(bots))


@lru_cache(maxsize=256)
def _probe(game: Game, bots: tuple[Any, ...]) -> bool:
    """Bots that are too slow to try, or that watch the clock, are taken to repeat themselves."""
    if any(isinstance(bot, str) and "seconds=" in bot for bot in bots):
        return True
    job, most = _native.Job(game, bots, 0, 0, _PROBES, 1), _most_slices(bots)
    found = _native.survey(job, rows=True, detail=True, metered=True, most_slices=most)
    if max(found["parts"][0]["tables"]["work"][3::4]) > most:
        return True
    return len(set(rows_of(found, game.num_players(), True)["digest"])) < _PROBES


def varied_if_needed(runs: Sequence[Run]) -> list[Run]:
    """The runs, all with random openings if any would repeat itself, so that they stay paired."""
    varied = any(repeats(run.game, run.bots) for run in runs)
    return [run._replace(varied=varied) for run in runs]
