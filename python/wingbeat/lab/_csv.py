"""Spreadsheets: a row for each game as the games are played, and tables of figures."""

import csv
import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any, TextIO

from wingbeat._native import WIN, Draft, write_file
from wingbeat._text.wording import printable
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Study
from wingbeat.lab._survey import Rows, Run, names_of, win_parts


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a file that cannot be written, and change nothing. A pipe is not tried."""
    if not Path(path).is_fifo():
        Draft(path)


@contextmanager
def opened(target: Any) -> Iterator[Any]:
    """An open file as it is, or a path that is replaced only once the block has succeeded."""
    if target is None or hasattr(target, "write"):
        yield target
    elif not isinstance(target, str | os.PathLike):
        raise TypeError(f"csv must be a path or an open text file, not {type(target).__name__}")
    elif Path(target).exists() and not Path(target).is_file():
        with Draft(target) as device:
            yield device
    else:
        check_writable(target)
        # The rows wait in a file with no name, so that even a killed process leaves nothing.
        folder = Path(target).resolve().parent
        with TemporaryFile("w+", encoding="utf-8", newline="", dir=folder) as rows:
            yield rows
            rows.seek(0)
            with Draft(target) as draft:
                copyfileobj(rows, draft)


def game_writer(file: TextIO, run: Run, study: Study) -> Callable[[Rows], None]:
    """A function that writes the rows of each part of the games in turn."""
    players, endings = len(run.bots), names_of(run.game.name)["endings"]
    parts = [win_parts(winners, players) for winners in range(1 << players)]
    wins = [[f"{row[seat] / WIN:.6g}" for row in parts] for seat in range(players)]

    def write(rows: Rows) -> None:
        cells: dict[str, list[Any]] = {name: column.tolist() for name, column in rows.items()}
        winners = cells.pop("winners")
        for name, texts in {"ending": endings, **study.named_measures}.items():
            cells[name] = [texts[index] for index in cells[name]]
        table = {"game": cells.pop("game"), "ending": cells.pop("ending")}
        table |= {f"win_{seat}": [wins[seat][bits] for bits in winners] for seat in range(players)}
        table |= cells
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        if table["game"][0] == 0:
            writer.writerow(table)
        writer.writerows(zip(*table.values(), strict=True))
        file.write(text.getvalue())

    return write


def write_table(rows: Sequence[Json], path: str | os.PathLike[str] | None) -> str:
    """Flat dicts as CSV. The file starts with a mark of UTF-8 if a spreadsheet will need one."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.writer(file := io.StringIO(), lineterminator="\n")
    writer.writerows(map(_cell, row) for row in [names, *(map(row.get, names) for row in rows)])
    text = file.getvalue()
    if path is not None:
        write_file(path, text if text.isascii() else f"\ufeff{text}")
    return text


def _cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, list):
        return " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
