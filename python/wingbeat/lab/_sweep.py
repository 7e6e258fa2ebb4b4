"""Finding the setting whose figures come closest to a designer's targets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

from wingbeat import Game
from wingbeat._bots.files import bot_name
from wingbeat._run.runner import Progress, Runner
from wingbeat.lab import _sweep_page, _trial
from wingbeat.lab._figures import catalog
from wingbeat.lab._grid import Value, axes_of, settings_of
from wingbeat.lab._pilot import SECONDS, Pilot
from wingbeat.lab._repeat import Command, bot_words
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import Json
from wingbeat.lab._study import checked_run
from wingbeat.lab._survey import Run
from wingbeat.lab._targets import Target, read_targets
from wingbeat.lab._trial import Trial

if TYPE_CHECKING:
    from wingbeat._native import _Bots

_CHECK_SECONDS = 8  # Of the default time, for each other player who checks the winner.
_MOST_GAMES = 200_000  # By default.
_FINALISTS = 3  # No round is limited to fewer settings than this.
_PILOTED = 5  # The settings whose cost is measured.


class Search(TabularResult):
    """What a sweep and a tuning share: settings with their figures, best first."""

    def __init__(self, data: Json, axes: Mapping[str, Sequence[Value]]) -> None:
        self._axes = axes
        super().__init__(data)

    @property
    def rows(self) -> list[Json]:
        """A flat dict for each setting, best first: its options, `miss`, `games` and figures."""
        rows = self._data["settings"]
        names = [name for name in self._data["figures"] if any(name in r["figures"] for r in rows)]
        return [
            deepcopy(row["setting"])
            | {"miss": row["miss"]["value"], "games": row["games"]}
            | {name: row["figures"].get(name, {}).get("value") for name in names}
            | {"doubt": row.get("doubt")}
            for row in rows
        ]

    def _add_arguments(self, command: Command) -> None:
        command.words.append("--vary")
        for name, values in self._axes.items():
            if name == "bots":
                texts = command.named([bot_name(value.value) for value in values])
            else:
                texts = [
                    command.text(name, v.value, {name: v.path} if v.path else {}) for v in values
                ]
            command.words.append(f"{name}={','.join(text or 'built-in' for text in texts)}")
        if target := self._data["target"]:
            texts = [f"{n}{'=' * (str(aim)[0] not in '<>')}{aim}" for n, aim in target.items()]
            command.words += ["--target", *texts]
        command.add_bots("--bots", bot_words(self._data["bots"]))


def search_data(
    run: Run,
    games: int,
    axes: Mapping[str, Sequence[Value]],
    targets: Mapping[str, Target],
    figures: Json,
    trials: Sequence[Trial],
) -> Json:
    return {
        "bots": list(map(bot_name, run.bots)),
        "games": games,
        "varied": any(trial.run.varied for trial in trials),
        "vary": {name: [value.label for value in values] for name, values in axes.items()},
        "target": {name: target.to_json() for name, target in targets.items()},
        "figures": figures,
        "settings": [trial.row for trial in trials],
    }


class Sweep(Search):
    """What `sweep` found. `rows` has each setting's figures, and `str()` the best of them."""

    __module__ = "wingbeat.lab"
    _verb = "sweep"

    def _page(self) -> str:
        return _sweep_page.page(self._data)

    def _lines(self) -> list[str]:
        return _sweep_page.lines(self._data)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self._data['settings'])} settings of {self._data['game']}>"


def sweep(
    game: Game,
    vary: Mapping[str, Iterable[Any]],
    target: Mapping[str, SupportsFloat | str] | None = None,
    games: SupportsIndex | None = None,
    bots: _Bots | None = None,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    progress: Progress | None = None,
    executor: object = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Sweep:
    """Try every combination of some options, and rank them by closeness to the targets.

    Args:
        game: The game whose other options are kept.
        vary: The values of each option, or of "bots". A deck is its rows, a file's path, or None
            for the built-in one. A dict of values gives them names.
        target: What each figure should be, with shares from 0 to 1: a number, a limit such as
            "<0.15", or a range such as "4..8". Without any, every setting gets all the games, and
            they stay in the order given.
        games: The games of each close contender, and of the winner's check on fresh seeds. The
            others get as few as an eighth. By default a pilot finds how many fit in half a minute.
        bots: One bot for all seats, or a list with one a seat: by default a competent `expert`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        progress: Called every so often with a stage's name, its games finished, and its total.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    run, pilot = checked_run(game, bots, seed, games, threads, checkpoint), Pilot(checkpoint)
    axes = axes_of(run, vary)
    settings, skipped = settings_of(run, run.bots[0] if bots is None else bots, axes)
    figures: Json = {}
    for one in {len(setting.run.bots): setting.run for setting in settings}.values():
        figures |= catalog(one.game)
    figures = dict(sorted(figures.items(), key=lambda item: item[0].startswith("win_share_")))
    targets = read_targets({} if target is None else target, figures)
    trials = [Trial(*setting, targets) for setting in settings]
    most = _default_games(pilot, trials) if games is None else run.games

    job = {"command": "sweep", **run.about(), "games": most, "pilot": pilot.timed}
    job["target"] = {name: target.to_json() for name, target in targets.items()}
    job["settings"] = [[setting.run.game, setting.run.bots] for setting in settings]
    runner = Runner(job, threads, executor, checkpoint, progress)
    checks: Json = {"check": None, "other_checks": []}
    if targets:
        _race(runner, trials, most)
        trials.sort(key=Trial.rank)
        if (best := trials[0]).miss < inf and runner.stopped is None:
            sizes = _trial.check_sizes(pilot, best.run, targets, _CHECK_SECONDS, most)
            checks = _trial.checks(runner, best, most, most, [] if "bots" in axes else sizes)
    else:
        _trial.top_up(runner, "games", trials, most)
    data = header("sweep", runner, run) | search_data(run, most, axes, targets, figures, trials)
    return runner.finish(Sweep(data | {"skipped": skipped, **checks}, axes))


def _default_games(pilot: Pilot, trials: list[Trial]) -> int:
    """The pilot plays a few settings from end to end of the grid, with each bot that is varied."""
    count, targets = len(trials), trials[0].targets
    places = {index * (count - 1) // (_PILOTED - 1) for index in range(_PILOTED)}
    places |= {*{str(trial.row["bots"][0]): at for at, trial in enumerate(trials)}.values()}
    tables = [table for at in sorted(places) for table in _trial.tables_of(trials[at].run, targets)]
    seconds, plays = SECONDS, float(count)
    if targets:  # The rounds, which keep some settings however few there are, and the check.
        seconds -= 2 * _CHECK_SECONDS
        plays = min(count, 5 / 16 * count + _FINALISTS / 2) + 1
    return pilot.games(seconds * len(places) / plays, tables, _MOST_GAMES)


def _race(runner: Runner, trials: list[Trial], most: int) -> None:
    """Successive halving, which also drops a setting as soon as it is clearly behind the best."""
    field = trials
    for number in range(1, _trial.ROUNDS + 1):
        _trial.top_up(runner, f"round {number}", field, _trial.round_games(most, number))
        ranked = sorted(trials, key=Trial.rank)
        close = [trial for trial in ranked if trial.bounds[0] <= ranked[0].bounds[1]]
        field = close[: max(-(-len(trials) // 2**number), _FINALISTS)]
    # A setting that was dropped may look the best once the finalists' luck has worn off.
    while runner.stopped is None and (best := min(trials, key=Trial.rank)).games < most:
        _trial.top_up(runner, "last round", [best], most)
