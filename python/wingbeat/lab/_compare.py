"""Two or more settings of one game, on matched seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from wingbeat import Game, OptionError
from wingbeat._bots.files import bot_name
from wingbeat._run.checkpoint import seed_of
from wingbeat._run.runner import Progress, Runner
from wingbeat._text.wording import listing
from wingbeat.lab import _compare_page, _figures
from wingbeat.lab._budget import default_games
from wingbeat.lab._paired import differences, paired_task
from wingbeat.lab._repeat import Command, bot_words
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import Json, flat
from wingbeat.lab._survey import Run, plain

if TYPE_CHECKING:
    from wingbeat._native import _Bots

_Setting: TypeAlias = "Game | tuple[Game, _Bots]"


class Comparison(TabularResult):
    """What `compare` found. `str()` gives it as tables, and `to_dict()` as data."""

    __module__ = "wingbeat.lab"

    def __init__(self, data: Json, named: bool) -> None:
        super().__init__(data)
        self._named = named
        self._set_command([{}] * len(data["settings"]))

    @property
    def rows(self) -> list[Json]:
        """A flat dict for each figure of each setting after the first."""
        base, *others = (setting["name"] for setting in self._data["settings"])
        return [
            {"setting": name, "against": base, "figure": figure}
            | {key: row[key] for key in ("label", "base", "value")}
            | flat("difference", row["difference"])
            | {"verdict": row["verdict"]}
            for name, figures in zip(others, self._data["differences"], strict=True)
            for figure, row in figures.items()
        ]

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
    executor: object = None,
    checkpoint: str | PathLike[str] | None = None,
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
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    named, seed = _named(plain(settings)), seed_of(checkpoint, seed)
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
    if games is None:
        fewest = min(map(default_games, runs))
        runs = [replace(run, games=fewest) for run in runs]

    job = {"command": "compare", **runs[0].about(), "settings": [run.about() for run in runs]}
    runner = Runner(job, threads, executor, checkpoint, progress)
    [(played, sums, _)] = runner.play("games", [paired_task(runs, runs[0].games)])
    found, tests = differences(runs, sums)
    data = {
        **header("comparison", runner),
        "game": kinds[0],
        "seed": runs[0].seed,
        "games": played,
        "settings": [
            {"name": name, "options": run.game.options, "bots": list(map(bot_name, run.bots))}
            for (name, _), run in zip(named, runs, strict=True)
        ],
        "tests": tests,
        "differences": found,
        "seats": [
            _figures.seats(run, own["winners"], len(runs))
            for run, own in zip(runs, sums, strict=True)
        ],
    }
    return runner.finish(Comparison(data, isinstance(settings, Mapping)))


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
