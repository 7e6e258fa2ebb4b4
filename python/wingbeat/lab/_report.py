"""A balance report on one game."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex, TextIO, TypeAlias

from wingbeat import Game, Match, OptionError, _native, load_game
from wingbeat._bots.files import bot_name, is_batched
from wingbeat._decks._path import split_sheet
from wingbeat._results import replay
from wingbeat._run.runner import Progress, Runner
from wingbeat._text.wording import printable
from wingbeat.lab import _csv, _figures, _report_page
from wingbeat.lab._across import play_across
from wingbeat.lab._ladder import contests_of, play_habits, play_ladder, rungs_of
from wingbeat.lab._pilot import SECONDS, Pilot, repeats
from wingbeat.lab._repeat import Command, bot_words, deck_lines
from wingbeat.lab._result import Result, header
from wingbeat.lab._stats import Json
from wingbeat.lab._study import checked_run, study_of
from wingbeat.lab._survey import Run, checked_bots, checked_count, survey

if TYPE_CHECKING:
    from wingbeat._native import _Bot, _Bots

_Path: TypeAlias = "str | PathLike[str]"
# Each stage's part of the time of a default report. Ducks plays its main games twice.
_MAIN, _ACROSS, _LADDER, _CARDS = 0.17, 0.34, 0.3, 0.2
_MOST_GAMES, _MOST_LATER = 1_000_000, 100_000  # By default: main games, and any other stage's.
_CARD_GAMES = 50  # By default at most this many for each main game, when a quicker bot plays them.


class Report(Result):
    """What `report` found. `str()` gives its verdicts, and `to_dict()` every figure."""

    __module__ = "wingbeat.lab"
    _verb = "report"

    def __init__(self, data: Json, run: Run, digest: list[str] | None = None) -> None:
        super().__init__(data)
        self._bots, self._digest = run.bots, digest

    def __getstate__(self) -> Json:
        return {"data": self._data, "bots": list(self._bots), "digest": self._digest}

    def __setstate__(self, saved: Json) -> None:
        super().__setstate__(saved)
        self._bots = saved["bots"] if "data" in saved else saved["_bots"]
        self._digest = saved.get("digest")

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
        data = self._data
        job = _native.Job(self._game, self._bots, data["seed"], 0, data["games"], None)
        # This also refuses a game that cannot be played again.
        match = replay(job, k, data["wingbeat"], self._digest)
        if data.get("varied"):
            return _native.replay_varied(_native.Job(self._game, self._bots, job.seed, k, 1, None))
        return match

    @property
    def _game(self) -> Game:
        return load_game(self._data["game"], **self._data["options"])

    def _add_arguments(self, command: Command) -> None:
        data = self._data
        command.add_bots("--bots", bot_words(data["bots"]))
        for name in ("ladder", "across"):
            command.add_stage(name, data[name])
        if study_of(data["game"]).card_level:
            trials = data[data["game"]].get("trials")
            command.words += ["--card-games", str(trials["games"] if trials else 0)]
            if trials:
                command.add_bots("--card-bots", bot_words(trials["bots"]))

    def _page(self) -> str:
        return _report_page.page(self._data)

    def _lines(self) -> list[str]:
        title = f"{self._game!r}: {printable(_report_page.summary(self._data))}"
        return [title, *deck_lines(self._data), "", *_report_page.lines(self._data)]

    def __repr__(self) -> str:
        return f"<Report on {self._data['games']} games of {self._game!r}>"


def report(
    game: Game,
    games: SupportsIndex | None = None,
    bots: _Bots | None = None,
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

    The games are those of `simulate` with the same arguments, unless they would repeat: then chance
    makes their first few moves. Memory is constant, and the figures do not depend on `threads` or
    `executor`.

    Args:
        game: What to play.
        games: How many games. By default a pilot finds how many fit in half a minute.
        bots: One bot for all seats, or a list with one a seat: by default a competent `expert`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        ladder: Bots to rank, weakest first: by default those of `across`. An empty list leaves
            out the ladder, and the games in which one kind of action is always chosen.
        ladder_games: The games of each pairing, rounded up to fill every seat equally often.
        across: Bots to repeat the main figures with, weakest first: by default a weaker, a
            competent and a stronger `expert`. One alone is set beside seat 0's bot. An empty
            list leaves this out.
        across_games: The games of each of them.
        card_bots: Who plays the paired games that rate the cards: by default `bots`, with a
            quicker level of `expert` in place of the default one.
        card_games: How many of those. With 0, cards are rated from the main games' deals.
        names: The file that the goose deck was read from, or a dict of files by deck. Its column
            `Name` names the cards.
        csv: A path or an open text file, to get a row for each game.
        progress: Called every so often with a stage's name, its games finished, and its total.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    run, pilot = checked_run(game, bots, seed, games, threads, checkpoint), Pilot(checkpoint)
    run = run._replace(varied=repeats(game, run.bots))
    if games is None:
        run = run._replace(games=pilot.games(_MAIN * SECONDS, [(game, run.bots)], _MOST_GAMES))
    stages = _skill_stages(run, pilot, ladder, ladder_games, across, across_games)
    trials, card_names = _card_trials(run, pilot, card_bots, card_games), _read_names(game, names)
    job = {"command": "report", **run.about(), **stages, "rows": csv is not None}
    job["pilot"] = pilot.timed
    job["cards"] = trials and trials.about()
    result = None
    try:
        with _csv.opened(csv) as file:
            runner = Runner(job, threads, executor, checkpoint, progress)
            data = _play(runner, run, file, stages, trials) | {"names": card_names}
            result = Report(data, run, None if run.varied else runner.digest())
            return runner.finish(result)
    except OSError as error:  # The rows can also fail as their file is closed.
        if result is not None:
            vars(error)["result"] = result
            if error.errno and error.filename is None and isinstance(csv, str | PathLike):
                error.filename = os.fspath(csv)
        raise


def _play(runner: Runner, run: Run, file: TextIO | None, stages: Json, trials: Run | None) -> Json:
    study = study_of(run.game.name)
    keep = None if file is None else _csv.game_writer(file, run, study)
    # Looking at every decision would slow the quickest games many times over.
    may_repeat = not study.has_chance(run.game) and "random" not in run.bots
    detail = may_repeat or run.games <= _MOST_LATER
    counts = survey(runner, "games", run, keep, detail=detail, repeats=may_repeat)
    assert counts is not None  # A runner that is stopped with nothing to show raises.
    run = run._replace(games=counts.games)
    figures, own = _figures.named(run, counts), study.figures(run, counts, runner)
    if not detail and (
        few := survey(runner, "actions", run._replace(games=_MOST_LATER), detail=True)
    ):
        figures |= _figures.actions(run, few)
    if trials and (paired := survey(runner, "cards", trials, experiment=True)):
        own |= study.rate_cards(trials, paired)
    across = ladder = habits = None
    if stages["across"]:
        bots, games = stages["across"]
        across = play_across(runner, _for(run, bots), bots, games, figures)
    if stages["ladder"]:
        ladder = play_ladder(runner, _for(run, stages["ladder"][0]), *stages["ladder"])
        habits = play_habits(runner, _for(run, run.bots[:1]), stages["ladder"][1])
    skill = contests_of(run)["skill"]
    for rung in ladder["rungs"] if ladder else []:
        if (rung["rival"], rung["bot"]) == (skill.rival, skill.bot):
            figures["skill"] = rung["score"]
    figures |= {
        f"always_{k}": row["score"] for k, row in (habits["kinds"] if habits else {}).items()
    }
    known = _figures.catalog(run.game)
    return {
        **header("report", runner, run),
        "bots": [bot_name(bot) for bot in run.bots],
        "games": run.games,
        "distinct_games": counts.distinct,
        "steps": counts.tables["steps"][0],
        "figures": {name: known[name] | estimate for name, estimate in figures.items()},
        "seats": _figures.seats(run, counts.tables["winners"], widening=counts.widening),
        "length": _figures.length(study, counts),
        "choices": _figures.choices(run, counts),
        "endings": _figures.endings(study, run, counts),
        run.game.name: own,
        "across": across,
        "ladder": ladder,
        "habits": habits,
    }


def _for(run: Run, bots: Sequence[Any]) -> Run:
    """The run, with its openings varied also if one of these bots would repeat itself."""
    return run._replace(varied=run.varied or any(repeats(run.game, [bot]) for bot in bots))


def _skill_stages(
    run: Run, pilot: Pilot, ladder: Any, ladder_games: Any, across: Any, across_games: Any
) -> Json:
    """The bots and games of `across` and of the ladder, or None for one that is left out."""
    panel = study_of(run.game.name).panel(run.bots[0])
    across = checked_bots(run, "across", panel if across is None else across)
    if len(across) == 1:
        across.insert(0, run.bots[0])
    ladder = checked_bots(run, "ladder", (across or panel) if ladder is None else ladder)
    if len(ladder) == 1:
        raise OptionError("a ladder needs two bots or more, weakest first, but got 1")

    def stage(name: str, bots: list[Any], games: Any, part: float, tables: Any) -> Any:
        if games is not None:
            games = checked_count(f"{name}_games", games)
        elif bots:
            tables = [(run.game, table) for table in tables]
            games = pilot.games(part * SECONDS, tables, min(run.games, _MOST_LATER))
        return (bots, games) if bots else None

    # A bot with a habit plans every step afresh, which makes its games dearer.
    habits = [run.bots[:1]] * 2 * (len(contests_of(run)) - 1)
    contests = [(rung.rival, rung.bot) for rung in rungs_of(ladder)] + habits
    return {
        "across": stage("across", across, across_games, _ACROSS, [[bot] for bot in across]),
        "ladder": stage("ladder", ladder, ladder_games, _LADDER, contests),
    }


def _card_trials(run: Run, pilot: Pilot, bots: Any, games: Any) -> Run | None:
    """The deals that rate the cards. Each is played once for each seat."""
    study = study_of(run.game.name)
    if not study.card_level:
        if bots is not None or games is not None:
            raise OptionError(f"{run.game.name} has no cards to rate")
        return None
    is_default = all(bot == study.player for bot in run.bots)
    usual = f"expert:level={study.card_level}" if is_default else run.bots
    trials = run.seated(usual if bots is None else bots)
    if games is not None:
        games = checked_count("card_games", games, 0)
    elif bots is None and any(map(is_batched, trials.bots)):
        games = 0  # Paired games would call a network for one row at a time.
    elif trials.bots == run.bots:
        games = run.games
    else:
        games = pilot.games(_CARDS * SECONDS, [(run.game, trials.bots)], _CARD_GAMES * run.games)
    return trials._replace(games=-(-games // len(run.bots))) if games else None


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
