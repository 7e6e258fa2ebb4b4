"""Searching for a setting that meets a designer's targets, where there are too many to sweep."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from math import inf
from os import PathLike, fspath
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

from wingbeat import Game, OptionError, load_game
from wingbeat._decks._path import split_sheet
from wingbeat._decks._write import deck_csv, with_names
from wingbeat._extras import require
from wingbeat._native import write_file
from wingbeat._run.runner import Progress, Runner
from wingbeat._text.options import is_deck
from wingbeat._text.wording import shell_line
from wingbeat.lab import _trial, _tune_page
from wingbeat.lab._figures import catalog
from wingbeat.lab._knobs import Knob, changes, game_with, knobs_of
from wingbeat.lab._pilot import Pilot
from wingbeat.lab._repeat import Command
from wingbeat.lab._result import header
from wingbeat.lab._study import checked_run
from wingbeat.lab._survey import Run, checked_count
from wingbeat.lab._sweep import Search, search_data
from wingbeat.lab._targets import Target, read_targets
from wingbeat.lab._trial import Trial

if TYPE_CHECKING:
    from wingbeat._native import _Bots

_TRIALS, _MOST_TRIALS = 200, 10_000
_SECONDS, _CHECK_SECONDS = 180, 20  # The CPU time of the default games: the search, and each check.
_MOST_GAMES = 40_000  # By default.
_FINALISTS = 5
_CHANGE = 0.005  # The miss that turning one knob is worth, if there are few. It parts near equals.
_UNPLAYABLE = 10.0  # The loss of a setting that the rules refuse.


class Tuning(Search):
    """What `tune` found. `game` is the best game, and `rows` has every trial, best first."""

    __module__ = "wingbeat.lab"
    _verb = "tune"

    @property
    def game(self) -> Game:
        """The best game that was found."""
        return load_game(self._data["game"], **deepcopy(self._data["tuned"]))

    def save(
        self,
        folder: str | PathLike[str] = ".",
        names: Mapping[str, str | PathLike[str]] | None = None,
    ) -> str:
        """Write each deck that is not built in, and give the command that plays the best game.

        `names` has, by deck, the file whose column `Name` names its cards.
        """
        from wingbeat._decks._file import read

        command, options, paths = Command("play", self._data["game"]), self._data["tuned"], {}
        for name, value in options.items():
            if is_deck(value) and value != command.defaults[name]:
                paths[name] = str(deck_file(folder, name))
                if names and name in names:
                    file, sheet = split_sheet(fspath(names[name]))
                    value = with_names(value, read(file, name, sheet))
                write_file(paths[name], deck_csv(value))
        command.add_options(options, paths)
        return shell_line(command.words)

    def _add_arguments(self, command: Command) -> None:
        super()._add_arguments(command)
        command.words += ["--trials", str(self._data["trials"])]

    def _page(self) -> str:
        return _tune_page.page(self._data)

    def _lines(self) -> list[str]:
        return _tune_page.lines(self._data)

    def __repr__(self) -> str:
        return f"<Tuning of {self._data['game']}, from {len(self._data['settings'])} settings>"


def deck_file(folder: str | PathLike[str], option: str) -> Path:
    return Path(folder, f"tuned-{option}.csv")


def tune(
    game: Game,
    vary: Mapping[str, Iterable[Any]],
    target: Mapping[str, SupportsFloat | str],
    bots: _Bots | None = None,
    trials: SupportsIndex | None = None,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    games: SupportsIndex | None = None,
    progress: Progress | None = None,
    executor: object = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Tuning:
    """Search for the least change to a game that meets the targets. It needs the extra `tune`.

    Args:
        game: The game to start from.
        vary: The values of each option, as for `sweep`. `"geese.copies": range(4)` frees the
            copies of each card, and `"geese.copies.action"` those of all the cards with one
            action together. `"ground.letters": "dg"` frees each letter of a text.
        target: What each figure should be, as for `sweep`.
        bots: One bot for all seats, or a list with one a seat: by default a competent `expert`.
        trials: The most settings to try: by default 200.
        seed: From 0 to 2**64 - 1; None takes one from the system. It repeats the whole search.
        threads: By default, the cores that the process may use.
        games: The games of each close contender, and of each check. The others get as few as an
            eighth. By default a pilot finds how many fit in about two minutes.
        progress: Called every so often with a stage's name, its games finished, and its total.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    optuna = require("optuna", "tune")
    run, pilot = checked_run(game, bots, seed, games, threads, checkpoint), Pilot(checkpoint)
    knobs, figures = knobs_of(run, vary), catalog(game)
    if not (targets := read_targets(target, figures)):
        raise OptionError("a tuning needs at least one target")
    count = _TRIALS if trials is None else checked_count("trials", trials)
    if count > _MOST_TRIALS:
        raise OptionError(f"trials must be from 1 to {_MOST_TRIALS:,}, not {count:,}")
    most = run.games
    if games is None:  # A trial plays about half of the games, and the finalists all of them again.
        each = _SECONDS / (count / 2 + _FINALISTS + 2)
        most = pilot.games(each, _trial.tables_of(run, targets), _MOST_GAMES)
    sizes = _trial.check_sizes(pilot, run, targets, _CHECK_SECONDS, most)

    job = {"command": "tune", **run.about(), "games": most, "trials": count, "pilot": pilot.timed}
    job["target"] = {name: target.to_json() for name, target in targets.items()}
    job["vary"] = [[knob.name, [value.value for value in knob.values]] for knob in knobs]
    runner = Runner(job, threads, executor, checkpoint, progress)
    search = _Search(runner, run._replace(games=most), bots, knobs, targets)
    level = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        search.explore(optuna, count)
    finally:
        optuna.logging.set_verbosity(level)
    ranked = search.finish()
    best, before = search.tried[ranked[0]], Trial({}, run, targets, 2 * most)
    checks = _trial.checks(runner, best, 2 * most, most, sizes)
    _trial.top_up(runner, "before", [before], most)
    axes = {
        name: next(k for k in knobs if k.option == name.partition(".")[0]).values for name in vary
    }
    data = {
        **header("tuning", runner, run),
        **search_data(run, most, axes, targets, figures, [search.tried[key] for key in ranked]),
        **checks,
        "trials": count,
        "unplayable": len(search.refused),
        "before": before.row if before.games else None,
        "tuned": best.run.game.options,
        "changes": changes(knobs, ranked[0]),
    }
    return runner.finish(Tuning(data, axes))


class _Search:
    """The settings that have been tried, each known by its knobs' indices."""

    def __init__(
        self, runner: Runner, run: Run, bots: Any, knobs: list[Knob], targets: dict[str, Target]
    ) -> None:
        self._runner, self._run, self._knobs, self._targets = runner, run, knobs, targets
        self._bots = run.bots[:1] if bots is None else bots
        self.tried: dict[tuple[int, ...], Trial] = {}
        self.refused: dict[tuple[int, ...], str] = {}
        self._best: tuple[int, ...] | None = None

    def explore(self, optuna: Any, trials: int) -> None:
        """Optuna proposes settings. From halfway, every other trial is a step from the best one."""
        seed, knobs = self._run.seed % 2**32, self._knobs
        study, dice = (
            optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed)),
            Random(seed),
        )
        study.enqueue_trial({k.name: k.start for k in knobs if k.start is not None})
        for number in range(trials):
            if self._best is not None and number > trials // 2 and number % 2:
                step = self._neighbour(self._best, dice)
                study.enqueue_trial({k.name: index for k, index in zip(knobs, step, strict=True)})
            trial = study.ask()
            key = tuple(
                trial.suggest_int(knob.name, 0, len(knob.values) - 1)
                if knob.is_ordered
                else trial.suggest_categorical(knob.name, range(len(knob.values)))
                for knob in knobs
            )
            if key not in self.tried and key not in self.refused:
                self._try(key, f"trial {number + 1} of {trials}")
            if self._runner.stopped is not None:
                break
            study.tell(
                trial, min(self._loss(key), _UNPLAYABLE) if key in self.tried else _UNPLAYABLE
            )
        if not self.tried:
            why = next(iter(self.refused.values()))
            raise OptionError(
                f"none of the {len(self.refused):,} settings tried can be played: {why}"
            )

    def _neighbour(self, key: tuple[int, ...], dice: Random) -> list[int]:
        """A new setting near this one: mostly with changes undone, or else with one nudged."""
        knobs = self._knobs
        turned = [at for at, knob in enumerate(knobs) if knob.start not in (None, key[at])]
        for _ in range(20):
            step = list(key)
            if turned and dice.random() < 0.6:
                for at in dice.sample(turned, dice.randint(1, 1 + len(turned) // 4)):
                    step[at] = knobs[at].start or 0
            else:
                at = dice.randrange(len(knobs))
                step[at] = min(max(key[at] + dice.choice((-1, 1)), 0), len(knobs[at].values) - 1)
            if tuple(step) not in self.tried and tuple(step) not in self.refused:
                break
        return step

    def _try(self, key: tuple[int, ...], stage: str) -> None:
        """Double a setting's games for as long as it may be the best."""
        run = self._run
        try:
            game = game_with(run.game, self._knobs, key)
            run = Run.checked(game, self._bots, run.seed, run.games, run.threads)
        except OptionError as error:
            self.refused[key] = str(error)
            return
        labels = {k.name: k.values[index].label for k, index in zip(self._knobs, key, strict=True)}
        trial, bar = (
            Trial(labels, run, self._targets),
            self._loss(self._best) if self._best else inf,
        )
        for number in range(1, _trial.ROUNDS + 1):
            _trial.top_up(self._runner, stage, [trial], _trial.round_games(run.games, number))
            if trial.bounds[0] + self._penalty(key, trial) > bar:
                break
        if trial.games:
            self.tried[key] = trial
            if self._best is None or self._loss(key) < bar:
                self._best = key

    def _penalty(self, key: tuple[int, ...], trial: Trial) -> float:
        change = sum(knob.change(index) for knob, index in zip(self._knobs, key, strict=True))
        return _CHANGE * change * min(1, 10 / len(key)) + trial.flaw

    def _loss(self, key: tuple[int, ...]) -> float:
        """Halfway to the worst miss that noise allows, so that a limit is safely met."""
        trial = self.tried[key]
        worst = trial.miss if trial.bounds[1] == inf else trial.bounds[1]
        return (trial.miss + worst) / 2 + self._penalty(key, trial)

    def finish(self) -> list[tuple[int, ...]]:
        """Every setting, best first. The best few double their games, as luck put some there."""
        ranked = sorted(self.tried, key=self._loss)
        finalists = ranked[:_FINALISTS]
        trials = [self.tried[key] for key in finalists]
        _trial.top_up(self._runner, "finalists", trials, 2 * self._run.games)
        return sorted(finalists, key=self._loss) + ranked[_FINALISTS:]
