"""A row for each game, written as the games are played."""

import csv
import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4

from wingbeat._native import WIN
from wingbeat.lab._study import Study
from wingbeat.lab._survey import Counts, Run, Stage, survey_rows, win_parts


@contextmanager
def opened(target: Any) -> Iterator[TextIO]:
    """An open file as it is, or a path that is replaced only once the block has succeeded."""
    if hasattr(target, "write"):
        yield target
        return
    if not isinstance(target, str | os.PathLike):
        raise TypeError(f"csv must be a path or an open text file, not {type(target).__name__}")
    path = Path(target)
    if path.exists() and not path.is_file():  # A pipe is not replaced, and a folder is refused.
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    if os.fspath(target).endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(target))
    if path.exists():
        path.open("a").close()  # Renaming would replace even a read-only file.
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{uuid4().hex}.csv")
    try:
        file = draft.open("x", encoding="utf-8", newline="")
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(target)) from None
    try:
        with file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_games(file: TextIO, run: Run, study: Study, stage: Stage) -> Counts:
    """Play the games a chunk at a time, write their rows, and give their totals."""
    counts, writer, players = Counts(), csv.writer(file, lineterminator="\n"), len(run.bots)
    parts = [win_parts(winners, players) for winners in range(1 << players)]
    wins = [[f"{row[seat] / WIN:.6g}" for row in parts] for seat in range(players)]
    for chunk in run.chunks():
        rows = survey_rows(run, stage, chunk, counts)
        cells: dict[str, list[Any]] = {name: column.tolist() for name, column in rows.items()}
        winners = cells.pop("winners")
        for name, texts in {"ending": counts.endings, **study.named_measures}.items():
            cells[name] = [texts[index] for index in cells[name]]
        table = {"game": cells.pop("game"), "ending": cells.pop("ending")}
        table |= {f"win_{seat}": [wins[seat][bits] for bits in winners] for seat in range(players)}
        table |= cells
        if chunk[0] == 0:
            writer.writerow(table)
        writer.writerows(zip(*table.values(), strict=True))
    return counts
