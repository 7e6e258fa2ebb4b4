"""`wingbeat simulate`."""

import argparse
import json
import time
from typing import Any

from wingbeat import Results, __version__, simulate
from wingbeat._intervals import wilson
from wingbeat._native import Job
from wingbeat._wording import columns, count, deck_line
from wingbeat.cli._options import (
    add_game_arguments,
    add_run_arguments,
    deck_paths,
    given_options,
    make_game,
)
from wingbeat.cli._parser import Parser
from wingbeat.cli._progress import progress_bar
from wingbeat.cli._scheduler import add_scheduler_argument, connect

_VERSION = 1
# By the slowest bot at the table. Any bot that is not here searches.
_DEFAULT_GAMES = {"random": 1_000_000, "greedy": 10_000, "perfect": 10_000}
_SEARCHED_GAMES = 100


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags]"
    add_game_arguments(parser)
    add_run_arguments(
        parser,
        default_games=f"{_DEFAULT_GAMES['random']:,} between random bots, "
        f"{_SEARCHED_GAMES} with mcts, else {_DEFAULT_GAMES['greedy']:,}",
    )
    add_scheduler_argument(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> None:
    options = given_options(args)
    game = make_game(args.game, options)
    # Checks the arguments before any work, and spells out each seat's bot.
    job = Job(game, args.bots, args.seed, 0, args.games or 1, args.threads)
    bots = [str(bot) for bot in job.bots]
    games = args.games or min(_DEFAULT_GAMES.get(bot, _SEARCHED_GAMES) for bot in bots)
    with connect(args.scheduler) as client, progress_bar(games, game.name) as progress:
        began = time.perf_counter()
        results = simulate(
            game, games, bots, args.seed, args.threads, progress=progress, executor=client
        )
        seconds = time.perf_counter() - began
    summary = _summary(results, bots, seconds)
    decks = [
        deck_line(deck, path, sum(row["copies"] for row in game.options[deck]))
        for deck, path in deck_paths(game, options).items()
    ]
    print(json.dumps(summary, indent=2) if args.json else _table(repr(game), decks, summary))


def _summary(results: Results, bots: list[str], seconds: float) -> dict[str, Any]:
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
        "games_per_second": games / seconds,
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
        rows.append((name, bot, shown, f"{times / games:.2%}", f"{low:.2%} to {high:7.2%}"))
    return "\n".join(
        [
            f"{title}: {count(games, 'game')}, seed {summary['seed']}",
            *decks,
            "",
            *columns(rows, "<<>>>"),
            "",
            f"mean length: {summary['mean_steps']:,.1f} steps",
            f"speed: {speed:,.{0 if speed >= 100 else 2}f} games a second "
            f"({summary['seconds']:.2f} s)",
        ]
    )
