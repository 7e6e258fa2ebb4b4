"""`wingbeat decks`."""

import argparse
from importlib.resources import files
from pathlib import Path

from wingbeat import OptionError
from wingbeat._native import write_file
from wingbeat._text.wording import listing

_NAMES = ("geese.csv", "terrain.csv")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        type=Path,
        nargs="?",
        default=Path(),
        help=f"where to put {listing(_NAMES, 'and')} (default: here)",
    )
    parser.add_argument("--force", action="store_true", help="replace files that you have changed")


def run(args: argparse.Namespace) -> None:
    folder: Path = args.folder
    if folder.exists() and not folder.is_dir():
        raise OptionError(f"{folder} is not a folder")
    decks = {folder / name: (files("wingbeat") / "decks" / name).read_bytes() for name in _NAMES}
    changed = [str(path) for path, deck in decks.items() if _holds_other(path, deck)]
    if changed and not args.force:
        raise OptionError(
            f"this would replace {listing(changed, 'and')}; give another folder, or --force"
        )
    folder.mkdir(parents=True, exist_ok=True)
    for path, deck in decks.items():
        write_file(path, deck.decode(), "deck")
        print(f"Wrote {path}")


def _holds_other(path: Path, deck: bytes) -> bool:
    return path.exists() and (path.stat().st_size != len(deck) or path.read_bytes() != deck)
