"""`wingbeat cards`."""

import argparse
from pathlib import Path

from wingbeat import Flockers, OptionError
from wingbeat._decks._file import read
from wingbeat._decks._header import COLUMNS
from wingbeat._decks._path import split_sheet
from wingbeat._native import draw_card, write_bytes
from wingbeat._text.wording import count, printable
from wingbeat.cli._parser import Parser
from wingbeat.render import _cards as cards


def configure(parser: Parser) -> None:
    for deck in COLUMNS:
        text = f"the deck of {deck}, whose column Name names its cards (default: the built-in one)"
        parser.add_argument(f"--{deck}", metavar="FILE", help=text)
    text = "where to write the files (default: cards)"
    parser.add_argument("--out", "-o", type=Path, default="cards", metavar="FOLDER", help=text)
    text = "the paper to print on (default: a file for each)"
    parser.add_argument("--paper", type=str.lower, choices=list(cards.PAPERS), help=text)


def run(args: argparse.Namespace) -> None:
    folder: Path = args.out
    if folder.exists() and not folder.is_dir():
        raise OptionError(f"{folder} is not a folder")
    drawn = {deck: _faces(deck, getattr(args, deck)) for deck in COLUMNS}
    cards.check_fonts(*(draw_card("geese", {"goose": "white"}, 1, name) for name in "IO"))
    folder.mkdir(parents=True, exist_ok=True)
    decks = {
        deck: cards.Deck(
            list(map(cards.rasterize, faces)), cards.rasterize(draw_card(deck, None, 0, ""))
        )
        for deck, faces in drawn.items()
    }

    def write(name: str, data: bytes, about: str) -> None:
        write_bytes(folder / name, data)
        print(f"Wrote {folder / name}: {about}")

    total = count(sum(map(len, drawn.values())), "card")
    for paper in [args.paper] if args.paper else cards.PAPERS:
        about = f"{total} and their backs, to print at 100%"
        write(f"cards-{paper}.pdf", cards.pdf(list(decks.values()), paper), about)
    for name, deck in decks.items():
        for number, sheet in enumerate(cards.sheets(deck), 1):
            about = f"width {sheet.width}, height {sheet.height}, number {sheet.number}"
            write(f"{name}-{number}.png", sheet.png, f"faces for Tabletop Simulator, {about}")
        write(f"{name}-back.png", deck.back, "their back")


def _faces(deck: str, path: str | None) -> list[str]:
    """An SVG image for each copy of each card, numbered as in a game."""
    rows = Flockers().options[deck]
    names = [""] * len(rows)
    if path is not None:
        file, sheet = split_sheet(path)
        rows, names = read(file, deck, sheet)
    copies = [(r, name) for r, name in zip(rows, names, strict=True) for _ in range(r["copies"])]
    return [
        draw_card(deck, row, number, printable(" ".join(name.split())))
        for number, (row, name) in enumerate(copies, 1)
    ]
