"""`wingbeat play`: its arguments. The game itself is played in `_play_table`."""

import argparse
import re
import secrets
from pathlib import Path

from wingbeat import Bot, Match, OptionError
from wingbeat._bots.files import names_file, read_network
from wingbeat._native import write_file
from wingbeat._text.wording import listing, quote, suggestion
from wingbeat.cli._options import add_game_arguments, flag, given_options, make_game, split_bots
from wingbeat.cli._parser import Parser, output_file, whole_number
from wingbeat.cli._play_table import HUMAN, Seat, Table
from wingbeat.render._playable import OPPONENT, playable

_HINT_LEVEL = 10


def configure(parser: Parser) -> None:
    parser.usage = "%(prog)s GAME [flags]\n       %(prog)s --resume FILE [--seats SEAT ...]"
    add_game_arguments(parser, required=False)
    parser.add_argument(
        "--seats",
        action="extend",
        nargs="+",
        metavar="SEAT",
        help="who plays, for all seats or one a seat: human, human:NAME, or a bot such as "
        "expert:level=3, "
        "random, greedy, mcts, perfect or net.safetensors:simulations=64 (default: you, against "
        f"{OPPONENT}, or whoever a saved game seats)",
    )
    parser.add_argument("--resume", type=Path, metavar="FILE", help="go on with a saved game")
    parser.add_argument(
        "--html",
        type=output_file,
        metavar="FILE",
        help="do not play here, but write one page that plays this game in a browser, offline",
    )
    parser.add_argument(
        "--seed",
        type=whole_number,
        metavar="N",
        help="the same seed and moves give the same game (default: a new game each time)",
    )


def run(args: argparse.Namespace) -> int:
    specs = None if args.seats is None else split_bots(args.seats)
    seed = secrets.randbits(64) if args.seed is None else args.seed
    match = _new(args, specs, seed) if args.resume is None else _resumed(args)
    players, adviser = match.game.num_players(), Bot("expert", level=_HINT_LEVEL, seed=seed)
    if specs is None and match.players:
        specs = list(map(_saved_seat, match.players))
    if specs is None:
        you = 0 if args.resume is None else max(match.state.current_player(), 0)
        specs = [HUMAN if seat == you else OPPONENT for seat in range(players)]
    if len(specs) not in (1, players):
        raise OptionError(
            f"--seats takes one name for all seats or one for each of the {players}, "
            f"not {len(specs)}"
        )
    specs *= players // len(specs)
    seats = [_seat(spec, match) for spec in specs]
    before = match.players or [HUMAN] * players
    match.players = names = list(map(_player, specs, seats, before))
    if args.html is None:
        return Table(match, seats, adviser, seed, args.resume).play()
    people = ["" if bot or name == HUMAN else name for bot, name in zip(seats, names, strict=True)]
    start = None if args.resume is None and args.seed is None else match
    write_file(args.html, playable(match.game, seats, start, people))
    print(f"Wrote {args.html}. Open it in a browser, or send it to your playtesters.")
    return 0


def _new(args: argparse.Namespace, specs: list[str] | None, seed: int) -> Match:
    if args.game is None:
        raise OptionError("give a GAME or --resume FILE; see `wingbeat play --help`")
    options = given_options(args)
    if specs is not None and len(specs) > 1:
        options.setdefault("players", len(specs))
    return Match(make_game(args.game, options), seed)


def _resumed(args: argparse.Namespace) -> Match:
    if options := given_options(args):
        flags = listing(map(flag, options), "and")
        raise OptionError(f"a saved game keeps its options; leave out {flags}, or --resume")
    match = Match.load(args.resume)
    if args.game not in (None, match.game.name):
        raise OptionError(f"{args.resume} is a game of {match.game.name}, not {args.game}")
    return match


def _saved_seat(player: str) -> str:
    """The spec for someone whom a save seats. No file is opened on a save's word."""
    if not Match._is_bot(player):
        return HUMAN
    try:
        return Bot(player).spec
    except OptionError:
        raise OptionError(f"{quote(player)} sat at this game; say who plays with --seats") from None


def _player(spec: str, bot: Seat, before: str) -> str:
    """What a save calls a seat's player. It is sent to others, so it names no folder."""
    if bot is not None:
        return re.split(r"[/\\]", str(bot.spec))[-1]
    name = spec.partition(":")[2].strip() or (HUMAN if Match._is_bot(before) else before)
    if Match._is_bot(name):
        raise OptionError(f"--seats: {quote(name)} would be taken for a bot; give another name")
    return name


def _seat(spec: str, match: Match) -> Seat:
    """The bot for a seat, or None for a person."""
    if spec.partition(":")[0].lower() == HUMAN:
        return None
    if not isinstance(network := read_network(spec), str):
        network.think(match.game.new_initial_state(0))  # Refuses a game that it does not fit.
        return network
    if names_file(spec):
        raise OptionError(
            "--seats takes people, built-in bots and networks, and not a bot from a file of Python"
        )
    try:
        bot = Bot(spec)
    except OptionError as error:
        hint = suggestion(spec, [HUMAN]) or f" (a person is '{HUMAN}')"
        raise OptionError(f"--seats: {error}{hint}") from None
    if bot.spec == "perfect":
        bot.analyze(match.state)  # Refuses now, and not after a person's first move.
    return bot
