"""`wingbeat simulate`."""

import argparse
import json
import time
from typing import Any

from wingbeat import Results, __version__
from wingbeat._bots.files import bot_name
from wingbeat._native import Job
from wingbeat._run.simulate import run_in_parts, runner_of
from wingbeat._text.intervals import wilson
from wingbeat._text.wording import columns, count, deck_line, printable
from wingbeat.cli._long_run import check_distinct, showing_what_is_known
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
)
from wingbeat.cli._parser import Parser
from wingbeat.cli._progress import progress_bar
from wingbeat.cli._scheduler import connect

_VERSION = 1
# By the slowest bot at the table. Any bot that is not here searches.
_DEFAULT_GAMES = {"random": 1_000_000, "greedy": 10_000, "perfect": 10_000}
_DEFAULT_GAMES |= {f"expert:level={level}": 10_000 if level < 5 else 1_000 for level in range(1, 6)}
_SEARCHED_GAMES = 100


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags]"
    add_game_arguments(parser)
    add_run_arguments(
        parser,
        default_games=f"{_DEFAULT_GAMES['random']:,} between random bots, "
        f"{_DEFAULT_GAMES['greedy']:,} with greedy, and down to {_SEARCHED_GAMES} with slower bots",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> None:
    options = given_options(args)
    game = make_game(args.game, options)
    # Checks the arguments before any work, and spells out each seat's bot.
    job = Job(game, args.bots, args.seed, 0, args.games or 1, args.threads)
    bots, decks = [bot_name(bot) for bot in job.bots], deck_paths(game, options)
    games = args.games or min(_DEFAULT_GAMES.get(bot, _SEARCHED_GAMES) for bot in bots)
    job = Job(game, job.bots, job.seed, 0, games, args.threads)
    check_distinct([args.checkpoint], decks.values())

    def show(results: Results) -> None:
        summary = _summary(results, bots, time.perf_counter() - began, runner.new_games)
        summary["partial"] = results.games < games
        sizes = [
            deck_line(deck, path, sum(row["copies"] for row in game.options[deck]))
            for deck, path in decks.items()
        ]
        print(json.dumps(summary, indent=2) if args.json else _table(repr(game), sizes, summary))

    with (
        connect(args.scheduler) as client,
        showing_what_is_known(args, show),
        progress_bar(games, game.name) as progress,
    ):
        runner = runner_of(job, False, args.threads, client, args.checkpoint, progress)
        began = time.perf_counter()
        results = run_in_parts(job, False, runner)
    show(results)


def _summary(results: Results, bots: list[str], seconds: float, new: int) -> dict[str, Any]:
    games = results.games
    return {
        "format": "wingbeat-simulation",
        "version": _VERSION,
        "wingbeat": __version__,
        "game": results.game.name,
        "options": results.game.options,
        "bots": bots,
        "seed": results.seed,
        "games": games,
        "wins": results.wins,
        "win_share": [wins / games for wins in results.wins],
        "win_interval": [wilson(wins, games) for wins in results.wins],
        "no_winner": results.no_winner,
        "truncated": results.truncated,
        "steps": results.steps,
        "mean_steps": results.steps / games,
        "seconds": seconds,
        "games_per_second": new / seconds,
    }


def _table(title: str, decks: list[str], summary: dict[str, Any]) -> str:
    games, speed = summary["games"], summary["games_per_second"]
    counts = [
        (f"seat {seat}", *pair)
        for seat, pair in enumerate(zip(summary["bots"], summary["wins"], strict=True))
    ]
    counts += [("no winner", "", summary["no_winner"]), ("truncated", "", summary["truncated"])]
    whole = all(times == int(times) for _, _, times in counts)
    rows = [("", "bot", "games", "share", "95% interval")]
    for name, bot, times in counts:
        low, high = wilson(times, games)
        shown = f"{times:,.{0 if whole else 1}f}"
        rows.append(
            (name, printable(bot), shown, f"{times / games:.2%}", f"{low:.2%} to {high:7.2%}")
        )
    return "\n".join(
        [
            f"{title}: {count(games, 'game')}, seed {summary['seed']}"
            + (", stopped early" if summary["partial"] else ""),
            *decks,
            "",
            *columns(rows, "<<>>>"),
            "",
            f"mean length: {summary['mean_steps']:,.1f} steps",
            f"speed: {speed:,.{0 if speed >= 100 else 2}f} games a second "
            f"({summary['seconds']:.2f} s)",
        ]
    )
