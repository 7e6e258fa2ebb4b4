"""A row for each game, written as the games are played."""

import csv
import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TextIO

from wingbeat._native import WIN, Draft
from wingbeat.lab._study import Study
from wingbeat.lab._survey import Counts, Run, Stage, survey_rows, win_parts


def opened(target: Any) -> AbstractContextManager[Any]:
    """An open file as it is, or a path that is replaced only once the block has succeeded."""
    if hasattr(target, "write"):
        return nullcontext(target)
    if not isinstance(target, str | os.PathLike):
        raise TypeError(f"csv must be a path or an open text file, not {type(target).__name__}")
    return Draft(target)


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
