"""Two or more settings of one game, on matched seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from wingbeat import Game, OptionError
from wingbeat._bots.files import bot_name
from wingbeat._run.runner import Progress, Runner
from wingbeat._text.wording import listing
from wingbeat.lab import _compare_page, _figures
from wingbeat.lab._paired import differences, paired_task
from wingbeat.lab._pilot import SECONDS, Pilot, varied_if_needed
from wingbeat.lab._repeat import Command, bot_words
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import Json, are_apart, flat, is_large
from wingbeat.lab._study import checked_run, study_of
from wingbeat.lab._survey import Run, checked_bots, checked_count, plain

if TYPE_CHECKING:
    from wingbeat._native import _Bot, _Bots

_Setting: TypeAlias = "Game | tuple[Game, _Bots | None]"
_CLEAR = ("higher", "lower")


class Comparison(TabularResult):
    """What `compare` found. `str()` gives it as tables, and `to_dict()` as data."""

    __module__ = "wingbeat.lab"
    _verb = "compare"

    def __init__(self, data: Json, named: bool) -> None:
        self._named = named
        super().__init__(data)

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

    def _set_command(self, paths: Any) -> None:
        """`paths` has the paths of each setting's decks."""
        self._paths = paths or [{}] * len(self._data["settings"])
        super()._set_command(self._paths[0])

    def _add_arguments(self, command: Command) -> None:
        """This also names the settings, by the ways in which they differ."""
        settings, paths = self._data["settings"], self._paths
        command.add_bots("--bots", bot_words(settings[0]["bots"]))
        typed = [
            {name: command.text(name, value, own) for name, value in setting["options"].items()}
            | {"bots": ",".join(command.named(bot_words(setting["bots"])))}
            for setting, own in zip(settings, paths, strict=True)
        ]
        base = typed[0]
        for texts in typed[1:]:
            changes = [f"{name}={text}" for name, text in texts.items() if text != base[name]]
            command.words += ["--vs", *(changes or [f"bots={base['bots']}"])]
        command.add_stage("across", self._data["across"])
        varied = [name for name in base if any(texts[name] != base[name] for texts in typed)]
        for setting, texts in zip(settings, typed, strict=True):
            if not self._named:
                shown = (f"{name}={texts[name] or 'built-in'}" for name in varied or ["bots"])
                setting["name"] = " ".join(shown)

    def _page(self) -> str:
        return _compare_page.page(self._data)

    def _lines(self) -> list[str]:
        return _compare_page.lines(self._data)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._data['settings'])} settings of {self._data['game']}>"


def compare(
    settings: Sequence[_Setting] | Mapping[str, _Setting],
    games: SupportsIndex | None = None,
    bots: _Bots | None = None,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    across: Sequence[_Bot] | None = None,
    across_games: SupportsIndex | None = None,
    progress: Progress | None = None,
    executor: object = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Comparison:
    """Play each setting on the same seeds, and give how each differs from the first.

    Args:
        settings: From 2 to 26 settings of one game, as a list, or as a dict by name. Each is a
            game, or a pair of a game and its own bots.
        games: How many games of each. By default a pilot finds how many fit in half a minute.
        bots: The bots of the settings that have none of their own: by default a competent `expert`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        across: Other bots to check each verdict with. By default, if one level of `expert` plays
            every setting, a weaker and a stronger one. An empty list leaves this out.
        across_games: The games of each setting with each of them.
        progress: Called every so often with a stage's name, its games finished, and its total.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    named = _named(plain(settings))
    runs: list[Run] = []
    for letter, (_, setting) in zip(LETTERS, named, strict=False):
        game, own = setting if isinstance(setting, tuple | list) else (setting, bots)
        try:
            run = checked_run(game, own, runs[0].seed if runs else seed, games, threads, checkpoint)
        except OptionError as error:
            raise OptionError(f"setting {letter}: {error}") from None
        runs.append(run)
    kinds = list(dict.fromkeys(run.game.name for run in runs))
    if len(kinds) > 1:
        raise OptionError(f"the settings must be of one game, not of {listing(kinds, 'and')}")
    runs, pilot = varied_if_needed(runs), Pilot(checkpoint)
    others = _other_players(runs, across)
    if games is None:
        tables = [(run.game, run.bots) for run in runs]
        size = pilot.games(SECONDS * (0.4 if others else 1), tables, 1_000_000)
        runs = [run._replace(games=size) for run in runs]
    if across_games is not None:
        across_games = checked_count("across_games", across_games)
    elif others:
        tables = [(run.game, (bot,)) for bot in others for run in runs]
        across_games = pilot.games(SECONDS * 0.6, tables, runs[0].games)
    reruns = [varied_if_needed([run.seated([bot]) for run in runs]) for bot in others]

    job = {"command": "compare", **runs[0].about(), "settings": [run.about() for run in runs]}
    job |= {"across": [others, across_games], "pilot": pilot.timed}
    runner = Runner(job, threads, executor, checkpoint, progress)
    [(played, sums, _)] = runner.play("games", [paired_task(runs, runs[0].games)])
    found, tests = differences(runs, sums)
    checks = runner.play("across", [paired_task(r, int(across_games or 0)) for r in reruns])
    is_checked = bool(checks) and all(check.seeds for check in checks)
    if is_checked:
        by_bot = [differences(r, check.sums)[0] for r, check in zip(reruns, checks, strict=True)]
        for figures, *theirs in zip(found, *by_bot, strict=True):
            for name, row in figures.items():
                _qualify(row, [other[name] for other in theirs])
    checked = {"bots": list(map(bot_name, others)), "games": across_games}
    data = {
        **header("comparison", runner, runs[0]),
        "across": checked if is_checked else None,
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


def _other_players(runs: list[Run], across: Any) -> list[Any]:
    if across is not None:
        return checked_bots(runs[0], "across", across)
    own = runs[0].bots[0]
    panel = study_of(runs[0].game.name).panel(own)
    is_alone = all(bot == own for run in runs for bot in run.bots)
    return [bot for bot in panel if bot != own] if is_alone and own in panel else []


def _qualify(row: Json, others: list[Json]) -> None:
    """Note the other players' differences, and whether the verdict depends on who plays."""

    def contradicts(other: Json) -> bool:
        if row["verdict"] in _CLEAR:
            is_apart = are_apart(row["difference"], other["difference"])
            return other["verdict"] != row["verdict"] and is_apart
        sides = [{"value": other[key]} for key in ("base", "value")]
        return other["verdict"] in _CLEAR and is_large(sides, row["kind"])

    row["by_bot"] = [{key: other[key] for key in ("difference", "verdict")} for other in others]
    if any(map(contradicts, others)):
        row["verdict"] = "depends"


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
