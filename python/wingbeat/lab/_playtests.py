"""People's games, set beside the bots' figures for the same options."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from wingbeat import Game, Match, OptionError, WingbeatError, __version__
from wingbeat._run.runner import Progress
from wingbeat._text.wording import printable, shell_line
from wingbeat.lab import _playtests_page
from wingbeat.lab import _stats as stats
from wingbeat.lab._people import Decision, common_mistakes, decisions_of, level_of, student_t
from wingbeat.lab._pilot import Pilot
from wingbeat.lab._repeat import Command, bot_words
from wingbeat.lab._report import report
from wingbeat.lab._result import VERSION, TabularResult
from wingbeat.lab._stats import Json
from wingbeat.lab._study import checked_run, study_of

if TYPE_CHECKING:
    from wingbeat._native import _Bots

_Source = Match | str | os.PathLike[str]
_SECONDS, _MOST_GAMES = 4, 5000  # By default, for the bots' games of each set of options.


class _Played(NamedTuple):
    source: str
    match: Match


class Playtests(TabularResult):
    """What `playtests` found. `to_dict()` has a member of `groups` for each set of options."""

    __module__ = "wingbeat.lab"
    _verb = "playtests"

    @property
    def rows(self) -> list[Json]:
        """A flat dict for each person under each set of options."""
        return [
            {"game": group["game"], "options": group["variant"]}
            | {key: value for key, value in person.items() if key != "level"}
            | stats.flat("level", person["level"])
            for group in self._data["groups"]
            for person in group["people"]
        ]

    def _set_command(self, paths: Mapping[str, str]) -> None:
        """The data has it already, since it names files and no game."""

    def _add_arguments(self, command: Command) -> None:
        """The same holds here."""

    def _page(self) -> str:
        return _playtests_page.page(self._data)

    def _lines(self) -> list[str]:
        return _playtests_page.lines(self._data)

    def __repr__(self) -> str:
        return f"<Playtests: {_playtests_page.summary(self._data)}>"


def playtests(
    matches: _Source | Iterable[_Source],
    bots: _Bots | None = None,
    *,
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    progress: Progress | None = None,
) -> Playtests:
    """Set people's games beside bots': length, seats and endings, and how well each person plays.

    Games with different options are kept apart, and one that was saved twice counts once. A file
    that does not open is named, and the rest go on.

    Args:
        matches: Matches, their files, or folders of those.
        bots: Who plays the games to compare with: by default a competent `expert`.
        games: How many of those for each set of options. By default, some seconds' worth.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        progress: Called every so often with a stage's name, its games finished, and its total.
    """
    given = [matches] if isinstance(matches, Match | str | os.PathLike) else list(matches)
    opened, unreadable = _open(given)
    if not opened:
        causes = "".join(f"; {printable(one['error'])}" for one in unreadable[:3])
        raise OptionError(f"there is no match to study{causes}")
    kept, repeats = _distinct(opened)
    by_game = defaultdict(list)
    for one in kept:
        by_game[one.match.game].append(one)
    groups, names = [], []
    for game, played in by_game.items():
        figures = _bots_figures(game, bots, games, seed, threads, progress)
        seed, names = figures["seed"], figures["bots"]
        groups.append(_group(game, played, figures, progress))
    command = Command("playtests", groups[0]["game"])
    command.words[2:] = [os.fspath(one) for one in given if not isinstance(one, Match)]
    command.words[2:] = [f"./{word}" if word[:1] == "-" else word for word in command.words[2:]]
    if bots is not None:
        command.add_bots("--bots", bot_words(names))
    command.words += ["--games", str(games)] * (games is not None) + ["--seed", str(seed)]
    repeat = command.finish(figures["seed"])
    if repeat["command"]:
        has_files = not any(isinstance(one, Match) for one in given)
        repeat["command"] = shell_line(command.words) if has_files else None
    data = {"format": "wingbeat-playtests", "version": VERSION, "wingbeat": __version__}
    data |= {"seed": seed, "games": len(kept), "groups": groups}
    return Playtests(data | {"duplicates": repeats, "unreadable": unreadable, "repeat": repeat})


def files_of(path: Path) -> list[Path]:
    """A file itself, or the JSON files in a folder."""
    if not os.path.isdir(path):  # noqa: PTH112, since this raises nothing for a bad path.
        return [path]
    return sorted(file for file in path.iterdir() if file.suffix.lower() == ".json")


def _open(given: list[Any]) -> tuple[list[_Played], list[Json]]:
    opened, unreadable = [], []
    for number, one in enumerate(given):
        if isinstance(one, Match):
            opened.append(_Played(f"match {number}", copy(one)))
        elif not isinstance(one, str | os.PathLike):
            raise TypeError(f"matches must be matches or their files, not {type(one).__name__}")
        else:
            for file in files_of(Path(one)):
                try:
                    opened.append(_Played(str(file), Match.load(file)))
                except OSError as error:
                    cause = f"{file}: {error.strerror or error}"
                    unreadable.append({"file": str(file), "error": cause})
                except (ValueError, WingbeatError) as error:
                    unreadable.append({"file": str(file), "error": str(error)})
    return opened, unreadable


def _distinct(opened: list[_Played]) -> tuple[list[_Played], list[str]]:
    """Leave out each save that another goes on from, with the same start, dice and players."""
    saves = [one.match.to_dict() for one in opened]
    lines: dict[str, list[list[str]]] = defaultdict(list)
    repeats = set()
    for place in sorted(range(len(saves)), key=lambda place: -len(saves[place]["steps"])):
        save, steps = saves[place], saves[place]["steps"]
        keys = ("game", "options", "start", "start_generator", "players")
        longer = lines[json.dumps([save.get(key) for key in keys])]
        if any(line[: len(steps)] == steps for line in longer):
            repeats.add(place)
        else:
            longer.append(steps)
    kept = [one for place, one in enumerate(opened) if place not in repeats]
    return kept, [opened[place].source for place in sorted(repeats)]


def _bots_figures(
    game: Game, bots: Any, games: Any, seed: Any, threads: Any, progress: Any
) -> Json:
    run = checked_run(game, bots, seed, games, threads, None)
    if games is None:
        games = Pilot(None).games(_SECONDS, [(game, run.bots)], _MOST_GAMES)
    cards = 0 if study_of(game.name).card_level else None
    brief: Json = {"ladder": [], "across": [], "card_games": cards, "progress": progress}
    return report(game, games, run.bots, run.seed, threads, **brief).to_dict()


def _group(game: Game, played: list[_Played], bots: Json, progress: Progress | None) -> Json:
    ended = [(one.match, summary) for one in played if (summary := one.match._summary())]
    endings = [*bots["endings"]["by_rule"], {"name": "truncated", **bots["endings"]["truncated"]}]
    command = Command("play", game.name)
    command.add_options(game.options, {})
    return {
        "game": game.name,
        "options": game.options,
        "variant": shell_line(command.words[3:]),
        "sources": [one.source for one in played],
        "games": len(played),
        "finished": len(ended),
        "bots": bots["bots"],
        "bot_games": bots["games"],
        "length": {
            "unit": bots["length"]["unit"],
            "people": _length([length for _, (length, _) in ended], bots["length"]["histogram"]),
            "bots": bots["length"]["mean"],
        },
        "seats": [
            {
                "seat": row["seat"],
                "people": stats.share(sum(_win(m, row["seat"]) for m, _ in ended), len(ended)),
                "bots": row["share"],
            }
            for row in bots["seats"]["by_seat"]
        ],
        "endings": [
            {
                "name": row["name"],
                "label": row.get("label", "Truncated by the turn limit"),
                "people": stats.share(sum(end == row["name"] for _, (_, end) in ended), len(ended)),
                "bots": row["share"],
            }
            for row in endings
        ],
        **_people(played, progress),
    }


def _win(match: Match, seat: int) -> float:
    winners = match.state.winners()
    return 1 / len(winners) if seat in winners else 0


def _length(lengths: list[int], histogram: list[list[int]]) -> Json:
    """A mean with Student's interval. A few games are taken to vary at least as the bots' do."""
    if not lengths:
        return dict(stats.UNKNOWN)
    theirs = [length for length, times in histogram for _ in range(times)]
    samples = [lengths, theirs] if len(lengths) < stats.MIN_GAMES else [lengths]
    spread = max((stdev(sample) for sample in samples if len(sample) > 1), default=fmean(lengths))
    mean, margin = fmean(lengths), student_t(len(lengths)) * spread / sqrt(len(lengths))
    return {"value": mean, "interval": [max(mean - margin, 0), mean + margin]}


def _people(played: list[_Played], progress: Progress | None) -> Json:
    """Each person's figures, and everyone's mistakes. In an older save any seat may be a person."""
    seats: dict[str, list[tuple[Match, int]]] = defaultdict(list)
    decisions: dict[str, list[Decision]] = defaultdict(list)
    everyones = []
    for number, (source, match) in enumerate(played, 1):
        unknown = [f"unrecorded seat {seat}" for seat in range(match.game.num_players())]
        for seat, player in enumerate(match.players or unknown):
            if not Match._is_bot(player):
                name, own = player.strip() or "human", list(decisions_of(match, seat))
                seats[name].append((match, seat))
                decisions[name] += own
                everyones += [(source, decision) for decision in own]
        if progress is not None:
            progress("reviews", number, len(played))
    people = [
        {
            "name": name,
            "games": len({id(match) for match, _ in places}),
            "wins": sum(_win(match, seat) for match, seat in places),
            "hints": sum(match.hints()[seat] for match, seat in places),
            "undos": sum({id(match): match.undos() for match, _ in places}.values()),
            "decisions": len(own := decisions[name]),
            "mistakes": sum(decision.mistake is not None for decision in own),
            "loss": fmean(decision.judgement["loss"] for decision in own) if own else None,
            "level": level_of(own),
        }
        for name, places in seats.items()
    ]
    return {"people": people, "mistakes": common_mistakes(everyones)}
