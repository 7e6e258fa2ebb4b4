"""A balance report on one game."""

from __future__ import annotations

import operator
import textwrap
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, SupportsIndex, TextIO

from wingbeat import Game, Match, OptionError
from wingbeat._results import replay
from wingbeat._wording import printable
from wingbeat.lab import _csv, _figures, _ladder, _report_page
from wingbeat.lab._repeat import Command, bot_words, deck_lines
from wingbeat.lab._result import Result, header
from wingbeat.lab._stats import Json
from wingbeat.lab._study import fewer_if_long, study_of
from wingbeat.lab._survey import Progress, Run, Stage, bot_name, survey

if TYPE_CHECKING:
    from wingbeat._native import _Bot, _Bots


class Report(Result):
    """What `report` found. `str()` gives its verdicts, and `to_dict()` every figure."""

    __module__ = "wingbeat.lab"

    def __init__(self, data: Json, run: Run) -> None:
        super().__init__(data)
        self._game, self._bots = run.game, run.bots
        self._set_command({})

    def match(self, k: SupportsIndex) -> Match:
        """Play game `k` again, alone, as a `Match`."""
        run = Run(self._game, self._bots, self._data["seed"], self._data["games"], None)
        return replay(run.job(0, run.games), k, self._data["wingbeat"])

    def _set_command(self, paths: Mapping[str, str]) -> None:
        """Write the command that repeats the report, with these paths for its decks."""
        data, ladder = self._data, self._data["ladder"]
        command = Command("report", data["game"])
        command.add_options(data["options"], paths)
        command.words += ["--bots", *bot_words(data["bots"])]
        command.words += ["--games", str(data["games"]), "--seed", str(data["seed"])]
        if ladder:
            command.words += ["--ladder", *ladder["bots"], "--ladder-games", str(ladder["games"])]
        else:
            command.words.append("--no-ladder")
        bots = data["bots"] + (ladder["bots"] if ladder else [])
        data["repeat"] = command.finish(bots, data["seed"])

    def _page(self) -> str:
        return _report_page.page(self._data)

    def __str__(self) -> str:
        lines = [f"{self._game!r}: {printable(_report_page.summary(self._data))}"]
        lines += [*deck_lines(self._data), ""]
        for title, text in _report_page.findings(self._data):
            start, indent = f"{title:<10}", " " * 10
            text = printable(text)
            lines += textwrap.wrap(text, 96, initial_indent=start, subsequent_indent=indent)
        return "\n".join([*lines, "", *self._repeat_lines()])

    def __repr__(self) -> str:
        return f"<Report on {self._data['games']} games of {self._game!r}>"


def report(
    game: Game,
    games: SupportsIndex | None = None,
    bots: _Bots = "greedy",
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    ladder: Sequence[_Bot] | None = None,
    ladder_games: SupportsIndex | None = None,
    csv: str | PathLike[str] | TextIO | None = None,
    progress: Progress | None = None,
) -> Report:
    """Play many games, and report on seats, length, choices, endings, skill and luck.

    The games are those of `simulate` with the same arguments. Memory is constant, and the figures
    do not depend on `threads`.

    Args:
        game: What to play.
        games: How many games. The default depends on the game and the bots, never on the clock.
        bots: One bot for all seats, or a list with one a seat, as for `simulate`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        ladder: Bots to rank, weakest first: by default from random to a short search. An empty
            list leaves the ladder out.
        ladder_games: The games of each pairing, rounded up to fill every seat equally often.
        csv: A path or an open text file, to get a row for each game.
        progress: Called every so often with a stage's name, its games finished, and its total.
    """
    run = Run.checked(game, bots, seed, 1 if games is None else games, threads)
    study = study_of(game.name)
    if games is None:
        run = replace(run, games=study.default_games(run))
    rungs = _ladder.checked_bots(run, study.ladder(game) if ladder is None else ladder)
    if ladder_games is not None:
        rung_games = _checked_ladder_games(ladder_games)
    else:
        rung_games = min(run.games, fewer_if_long(study.ladder_games, run)) if rungs else 0

    stage = Stage(progress, "games", run.games)
    with nullcontext() if csv is None else _csv.opened(csv) as file:
        counts = survey(run, stage) if file is None else _csv.write_games(file, run, study, stage)
        data = {
            **header("report"),
            "game": game.name,
            "options": game.options,
            "bots": [bot_name(bot) for bot in run.bots],
            "seed": run.seed,
            "games": run.games,
            "steps": counts.tables["steps"][0],
            "seats": _figures.seats(run, counts),
            "length": _figures.length(study, counts),
            "choices": _figures.choices(run, counts),
            "endings": _figures.endings(run, study, counts),
            game.name: study.figures(run, counts, progress),
            "ladder": _ladder.play_ladder(run, rungs, rung_games, progress) if rungs else None,
        }
    return Report(data, run)


def _checked_ladder_games(games: SupportsIndex) -> int:
    if isinstance(games, bool) or not isinstance(games, SupportsIndex):
        raise TypeError(f"ladder_games must be a whole number, not {type(games).__name__}")
    number, most = operator.index(games), 10**15
    if not 1 <= number <= most:
        shown = number if abs(number) < 10**40 else "one of that size"
        raise OptionError(f"ladder_games must be from 1 to {most}, not {shown}")
    return number
