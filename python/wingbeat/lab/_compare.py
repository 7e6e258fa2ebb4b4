"""Two or more settings of one game, on matched seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from wingbeat import Game, OptionError
from wingbeat._wording import listing
from wingbeat.lab import _compare_page
from wingbeat.lab._paired import Paired, metrics, redundant_metrics
from wingbeat.lab._repeat import Command, bot_words
from wingbeat.lab._result import Result, header
from wingbeat.lab._stats import Json, bonferroni_z
from wingbeat.lab._study import Study, study_of
from wingbeat.lab._survey import Counts, Progress, Run, Stage, bot_name, survey_rows

if TYPE_CHECKING:
    from wingbeat._native import _Bots

_Setting: TypeAlias = "Game | tuple[Game, _Bots]"


class Comparison(Result):
    """What `compare` found. `str()` gives it as tables, and `to_dict()` as data."""

    __module__ = "wingbeat.lab"

    def __init__(self, data: Json, named: bool) -> None:
        super().__init__(data)
        self._named = named
        self._set_command([{}] * len(data["settings"]))

    def _set_command(self, paths: Sequence[Mapping[str, str]]) -> None:
        """Name the settings and write the command, with these paths for each setting's decks."""
        data, settings = self._data, self._data["settings"]
        command = Command("compare", data["game"])
        command.add_options(settings[0]["options"], paths[0])
        command.words += ["--bots", *bot_words(settings[0]["bots"])]
        typed = [
            {name: command.text(name, value, own) for name, value in setting["options"].items()}
            | {"bots": ",".join(bot_words(setting["bots"]))}
            for setting, own in zip(settings, paths, strict=True)
        ]
        base = typed[0]
        for texts in typed[1:]:
            changes = [f"{name}={text}" for name, text in texts.items() if text != base[name]]
            command.words += ["--vs", *(changes or [f"bots={base['bots']}"])]
        command.words += ["--games", str(data["games"]), "--seed", str(data["seed"])]
        bots = [bot for setting in settings for bot in setting["bots"]]
        data["repeat"] = command.finish(bots, data["seed"])
        varied = [name for name in base if any(texts[name] != base[name] for texts in typed)]
        for setting, texts in zip(settings, typed, strict=True):
            if not self._named:
                shown = (f"{name}={texts[name] or 'built-in'}" for name in varied or ["bots"])
                setting["name"] = " ".join(shown)

    def _page(self) -> str:
        return _compare_page.page(self._data)

    def __str__(self) -> str:
        return "\n".join([*_compare_page.lines(self._data), "", *self._repeat_lines()])

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._data['settings'])} settings of {self._data['game']}>"


def compare(
    settings: Sequence[_Setting] | Mapping[str, _Setting],
    games: SupportsIndex | None = None,
    bots: _Bots = "greedy",
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    progress: Progress | None = None,
) -> Comparison:
    """Play each setting on the same seeds, and give how each differs from the first.

    Args:
        settings: From 2 to 26 settings of one game, as a list, or as a dict by name. Each is a
            game, or a pair of a game and its own bots.
        games: How many games of each. The default depends on the game and the bots.
        bots: The bots of the settings that have none of their own, as for `simulate`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        progress: Called every so often with a stage's name, its games finished, and its total.
    """
    named = _named(settings)
    count = 1 if games is None else games
    runs: list[Run] = []
    for letter, (_, setting) in zip(LETTERS, named, strict=False):
        game, own = setting if isinstance(setting, tuple | list) else (setting, bots)
        try:
            run = Run.checked(game, own, runs[0].seed if runs else seed, count, threads)
        except OptionError as error:
            raise OptionError(f"setting {letter}: {error}") from None
        runs.append(run)
    kinds = list(dict.fromkeys(run.game.name for run in runs))
    if len(kinds) > 1:
        raise OptionError(f"the settings must be of one game, not of {listing(kinds, 'and')}")
    study = study_of(kinds[0])
    if games is None:
        fewest = min(map(study.default_games, runs))
        runs = [replace(run, games=fewest) for run in runs]

    paired = _play(runs, study, progress)
    tests = sum(map(len, paired))
    equal = [(run.game, run.bots) == (runs[0].game, runs[0].bots) for run in runs[1:]]
    data = {
        **header("comparison"),
        "game": kinds[0],
        "seed": runs[0].seed,
        "games": runs[0].games,
        "settings": [
            {"name": name, "options": run.game.options, "bots": list(map(bot_name, run.bots))}
            for (name, _), run in zip(named, runs, strict=True)
        ],
        "tests": tests,
        "differences": [
            {name: pair.result(bonferroni_z(tests), same) for name, pair in pairs.items()}
            for pairs, same in zip(paired, equal, strict=True)
        ],
    }
    return Comparison(data, isinstance(settings, Mapping))


def _named(settings: Any) -> list[tuple[str, Any]]:
    if isinstance(settings, Mapping):
        named = [(str(name), setting) for name, setting in settings.items()]
    elif isinstance(settings, list | tuple):
        named = [("", setting) for setting in settings]
    else:
        raise TypeError(
            f"settings must be a list or a dict of games, not {type(settings).__name__}"
        )
    if not 2 <= len(named) <= len(LETTERS):
        raise OptionError(f"a comparison needs 2 to {len(LETTERS)} settings, not {len(named)}")
    for _, setting in named:
        if isinstance(setting, tuple | list) and len(setting) != 2:
            raise TypeError(f"a setting is a game or a pair (game, bots), not {len(setting)} items")
    return named


def _play(runs: list[Run], study: Study, progress: Progress | None) -> list[dict[str, Paired]]:
    """For each setting after the first, the figures that both have. A chunk is held at a time."""
    stage = Stage(progress, "games", len(runs) * runs[0].games)
    paired: list[dict[str, Paired]] = [{} for _ in runs[1:]]

    def measure(run: Run, chunk: tuple[int, int]) -> dict[str, Any]:
        counts = Counts()
        rows = survey_rows(run, stage, chunk, counts)
        return metrics(rows, len(run.bots), study, counts.endings)

    for chunk in runs[0].chunks():
        base = measure(runs[0], chunk)
        for run, pairs in zip(runs[1:], paired, strict=True):
            skipped = redundant_metrics(study, {len(runs[0].bots), len(run.bots)})
            for name, metric in measure(run, chunk).items():
                if name in base and name not in skipped:
                    pairs.setdefault(name, Paired(metric)).add(base[name], metric)
    return paired
