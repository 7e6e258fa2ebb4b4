"""`wingbeat decks`."""

import argparse
from pathlib import Path

from wingbeat import Flockers, OptionError
from wingbeat._decks._header import COLUMNS
from wingbeat._decks._write import deck_csv, decks_xlsx
from wingbeat._native import write_bytes
from wingbeat._text.wording import listing

_OTHER_TABLES = (".csv", ".tsv", ".ods", ".xls", ".xlsm", ".xlsb", ".numbers")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "place",
        metavar="PLACE",
        type=Path,
        nargs="?",
        default=Path(),
        help="a folder for geese.csv and terrain.csv, or a workbook such as my.xlsx for both "
        "(default: this folder)",
    )
    parser.add_argument("--force", action="store_true", help="replace files that you have changed")


def run(args: argparse.Namespace) -> None:
    place: Path = args.place
    decks = {deck: Flockers().options[deck] for deck in COLUMNS}
    suffix = "" if place.is_dir() else place.suffix.lower()
    if suffix == ".xlsx":
        files = {place: decks_xlsx(decks)}
    elif place.exists() and not place.is_dir():
        raise OptionError(f"{place} is not a folder")
    elif suffix in _OTHER_TABLES:
        raise OptionError(f"{place}: give a folder for two CSV files, or a name that ends in .xlsx")
    else:
        files = {place / f"{deck}.csv": deck_csv(rows).encode() for deck, rows in decks.items()}
    changed = [str(path) for path, data in files.items() if _holds_other(path, data)]
    if changed and not args.force:
        other = "name" if suffix == ".xlsx" else "folder"
        raise OptionError(
            f"this would replace {listing(changed, 'and')}; give another {other}, or --force"
        )
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, data, "deck")
        print(f"Wrote {path}")


def _holds_other(path: Path, data: bytes) -> bool:
    return path.exists() and (path.stat().st_size != len(data) or path.read_bytes() != data)
