"""A balance report on one game."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex, TextIO, TypeAlias

from wingbeat import Game, Match, OptionError
from wingbeat._bots.files import bot_name, is_batched
from wingbeat._decks._path import split_sheet
from wingbeat._results import replay
from wingbeat._run.checkpoint import seed_of
from wingbeat._run.runner import Progress, Runner
from wingbeat._text.wording import printable
from wingbeat.lab import _csv, _figures, _report_page
from wingbeat.lab import _words as words
from wingbeat.lab._across import play_across
from wingbeat.lab._budget import affordable, default_games, game_seconds
from wingbeat.lab._ladder import play_ladder, rungs_of
from wingbeat.lab._repeat import Command, bot_words, deck_lines
from wingbeat.lab._result import Result, header
from wingbeat.lab._stats import MIN_GAMES, Json
from wingbeat.lab._study import study_of
from wingbeat.lab._survey import Run, checked_bots, checked_count, survey

if TYPE_CHECKING:
    from wingbeat._native import _Bot, _Bots

_Path: TypeAlias = "str | PathLike[str]"
# The CPU seconds that each later stage takes by default, roughly.
_ACROSS_SECONDS, _LADDER_SECONDS, _CARD_SECONDS = 10, 6, 26
_MOST_GAMES = 100_000  # By default, for each bot or pairing.
_CARD_GAMES = 50  # By default at most this many for each main game, when a quicker bot plays them.


class Report(Result):
    """What `report` found. `str()` gives its verdicts, and `to_dict()` every figure."""

    __module__ = "wingbeat.lab"

    def __init__(self, data: Json, run: Run) -> None:
        super().__init__(data)
        self._game, self._bots = run.game, run.bots
        self._set_command({})

    @property
    def cards(self) -> list[Json]:
        """A flat dict for each distinct goose card, strongest first. Other games have none."""
        return study_of(self._data["game"]).card_rows(self._data, "geese")

    @property
    def terrain(self) -> list[Json]:
        """A flat dict for each distinct terrain card, the most often chosen first."""
        return study_of(self._data["game"]).card_rows(self._data, "terrain")

    def match(self, k: SupportsIndex) -> Match:
        """Play game `k` again, alone, as a `Match`."""
        run = Run(self._game, self._bots, self._data["seed"], self._data["games"], None)
        return replay(run.job(0, run.games), k, self._data["wingbeat"])

    def _set_command(self, paths: Mapping[str, str]) -> None:
        """Write the command that repeats the report, with these paths for its decks."""
        data = self._data
        command = Command("report", data["game"])
        command.add_options(data["options"], paths)
        command.add_run(data, bot_words(data["bots"]))
        bots = list(data["bots"])
        for name in ("ladder", "across"):
            if stage := data[name]:
                command.words += [f"--{name}", *stage["bots"]]
                command.words += [f"--{name}-games", str(stage["games"])]
                bots += stage["bots"]
            else:
                command.words.append(f"--no-{name}")
        if study_of(data["game"]).card_bot:
            trials = data[data["game"]].get("trials")
            command.words += ["--card-games", str(trials["games"] if trials else 0)]
            if trials:
                command.words += ["--card-bots", *bot_words(trials["bots"])]
                bots += trials["bots"]
        data["repeat"] = command.finish(bots, data["seed"])

    def _page(self) -> str:
        return _report_page.page(self._data)

    def __str__(self) -> str:
        lines = [f"{self._game!r}: {printable(_report_page.summary(self._data))}"]
        lines += [*deck_lines(self._data), ""]
        for title, text in _report_page.findings(self._data):
            lines += words.paragraph(text, title)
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
    across: Sequence[_Bot] | None = None,
    across_games: SupportsIndex | None = None,
    card_bots: _Bots | None = None,
    card_games: SupportsIndex | None = None,
    names: _Path | Mapping[str, _Path] | None = None,
    csv: _Path | TextIO | None = None,
    progress: Progress | None = None,
    executor: object = None,
    checkpoint: _Path | None = None,
) -> Report:
    """Play many games, and report on seats, length, choices, endings, skill and luck.

    The games are those of `simulate` with the same arguments. Memory is constant, and the figures
    do not depend on `threads` or `executor`.

    Args:
        game: What to play.
        games: How many games. The default depends on the game and the bots, never on the clock.
        bots: One bot for all seats, or a list with one a seat, as for `simulate`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        ladder: Bots to rank, weakest first: by default those of `across`. An empty list leaves
            the ladder out.
        ladder_games: The games of each pairing, rounded up to fill every seat equally often.
        across: Bots to repeat the main figures with, weakest first: by default three levels of
            `expert`. One alone is set beside seat 0's bot. An empty list leaves this out.
        across_games: The games of each of them.
        card_bots: Who plays the paired games that rate the cards: by default `bots`, with a
            quick level of `expert` in place of `greedy`.
        card_games: How many of those. With 0, cards are rated from the main games' deals.
        names: The file that the goose deck was read from, or a dict of files by deck. Its column
            `Name` names the cards.
        csv: A path or an open text file, to get a row for each game.
        progress: Called every so often with a stage's name, its games finished, and its total.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    run = Run.checked(game, bots, seed_of(checkpoint, seed), 1 if games is None else games, threads)
    if games is None:
        run = replace(run, games=default_games(run))
    stages = _skill_stages(run, ladder, ladder_games, across, across_games)
    trials, card_names = _card_trials(run, card_bots, card_games), _read_names(game, names)
    job = {"command": "report", **run.about(), **stages, "rows": csv is not None}
    job["cards"] = trials and trials.about()
    result = None
    try:
        with _csv.opened(csv) as file:
            runner = Runner(job, threads, executor, checkpoint, progress)
            result = Report(_play(runner, run, file, stages, trials) | {"names": card_names}, run)
            return runner.finish(result)
    except OSError as error:  # The rows can also fail as their file is closed.
        if result is not None:
            vars(error)["result"] = result
            if error.errno and error.filename is None and isinstance(csv, str | PathLike):
                error.filename = os.fspath(csv)
        raise


def _play(runner: Runner, run: Run, file: TextIO | None, stages: Json, trials: Run | None) -> Json:
    study = study_of(run.game.name)
    counts = survey(
        runner, "games", run, None if file is None else _csv.game_writer(file, run, study)
    )
    assert counts is not None  # A runner that is stopped with nothing to show raises.
    run = replace(run, games=counts.games)
    own = study.figures(run, counts, runner)
    if trials and (paired := survey(runner, "cards", trials, experiment=True)):
        own |= study.rate_cards(trials, paired)
    across = stages["across"] and play_across(runner, run, *stages["across"])
    ladder = stages["ladder"] and play_ladder(runner, run, *stages["ladder"])
    return {
        **header("report", runner),
        "game": run.game.name,
        "options": run.game.options,
        "bots": [bot_name(bot) for bot in run.bots],
        "seed": run.seed,
        "games": run.games,
        "steps": counts.tables["steps"][0],
        "seats": _figures.seats(run, counts.tables["winners"]),
        "length": _figures.length(study, counts),
        "choices": _figures.choices(run, counts),
        "endings": _figures.endings(run, study, counts),
        run.game.name: own,
        "across": across,
        "ladder": ladder,
    }


def _skill_stages(run: Run, ladder: Any, ladder_games: Any, across: Any, across_games: Any) -> Json:
    """The bots and games of `across` and of the ladder, or None for one that is left out."""
    levels = [f"expert:level={level}" for level in study_of(run.game.name).levels]
    across = checked_bots(run, "across", levels if across is None else across)
    if len(across) == 1:
        across.insert(0, run.bots[0])
    ladder = checked_bots(run, "ladder", (across or levels) if ladder is None else ladder)
    if len(ladder) == 1:
        raise OptionError("a ladder needs two bots or more, weakest first, but got 1")

    def stage(name: str, bots: list[Any], games: Any, seconds: float, tables: Any) -> Any:
        if games is not None:
            games = checked_count(f"{name}_games", games)
        elif bots:
            each = sum(game_seconds(run.game, table) for table in tables)
            games = min(run.games, affordable(seconds, each, MIN_GAMES, _MOST_GAMES))
        return (bots, games) if bots else None

    return {
        "across": stage("across", across, across_games, _ACROSS_SECONDS, zip(across, strict=True)),
        "ladder": stage("ladder", ladder, ladder_games, _LADDER_SECONDS, rungs_of(ladder)),
    }


def _card_trials(run: Run, bots: Any, games: Any) -> Run | None:
    """The deals that rate the cards. Each is played once for each seat."""
    quick = study_of(run.game.name).card_bot
    if quick is None:
        if bots is not None or games is not None:
            raise OptionError(f"{run.game.name} has no cards to rate")
        return None
    usual = [quick] if set(map(bot_name, run.bots)) == {"greedy"} else run.bots
    trials = run.seated(usual if bots is None else bots)
    if games is not None:
        games = checked_count("card_games", games, 0)
    elif bots is None and any(map(is_batched, trials.bots)):
        games = 0  # Paired games would call a network for one row at a time.
    elif trials.bots == run.bots:
        games = run.games
    else:
        each = game_seconds(run.game, trials.bots)
        games = affordable(_CARD_SECONDS, each, MIN_GAMES, _CARD_GAMES * run.games)
    return replace(trials, games=-(-games // len(run.bots))) if games else None


def _read_names(game: Game, files: Any) -> dict[str, list[str]]:
    """By deck: each card's name, in the order of their numbers."""
    if isinstance(files, str | PathLike):
        files = {"geese": files}
    if not isinstance(files, Mapping | None):
        raise TypeError(
            f"names must be a deck's path or a dict of them, not {type(files).__name__}"
        )
    found = {}
    for deck, path in (files or {}).items():
        from wingbeat._decks._file import read

        file, sheet = split_sheet(os.fspath(path))
        rows, names = read(file, deck, sheet)
        if _cards(rows) != _cards(game.options.get(deck, [])):
            raise OptionError(f"names: {printable(file)} does not hold this game's {deck}")
        named = zip(rows, names, strict=True)
        if any(names):
            found[deck] = [name for row, name in named for _ in range(row["copies"])]
    return found


def _cards(rows: list[Json]) -> list[Json]:
    return [{**row, "copies": 1} for row in rows for _ in range(row["copies"])]
