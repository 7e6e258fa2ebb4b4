"""Whether a report's main figures hold for weaker and stronger players."""

from typing import Any

from wingbeat._bots.files import bot_name
from wingbeat._run.runner import Runner
from wingbeat._text.wording import listing
from wingbeat.lab import _figures
from wingbeat.lab import _words as words
from wingbeat.lab._paired import paired_task, pairs_of, redundant_metrics
from wingbeat.lab._stats import MIN_GAMES, Json, bonferroni_z
from wingbeat.lab._study import study_of
from wingbeat.lab._survey import Run

_CLEAR = ("higher", "lower")
_SLIGHT = 0.02  # Of a number, this part of itself; of a share, this many hundredths.


def play_across(runner: Runner, run: Run, bots: list[Any], games: int) -> Json | None:
    """Give each bot every seat on the same seeds, and test each against the first."""
    runs = [run.seated([bot]) for bot in bots]
    [(games, sums, _)] = runner.play("across", [paired_task(runs, games)])
    if not games:
        return None
    by_bot = [pairs_of(*pair) for pair in zip(runs, sums, strict=True)]
    players = len(run.bots)
    skipped = redundant_metrics(study_of(run.game.name), {players})
    if players > 1:  # The seats' edges tell of their wins.
        skipped |= {f"win_share_{seat}" for seat in range(players)}
    names = [name for name in by_bot[0] if name not in skipped]
    z, figures = bonferroni_z(len(names) * (len(bots) - 1)), {}
    for name in names:
        changes = [pairs[name].result(z, same=False) for pairs in by_bot[1:]]
        figures[name] = {
            "label": changes[0]["label"],
            "kind": changes[0]["kind"],
            "by_bot": [pairs[name].estimate() for pairs in by_bot],
            "changes": [{key: row[key] for key in ("difference", "verdict")} for row in changes],
            "moves": any(row["verdict"] in _CLEAR for row in changes),
        }
    seats = [
        _figures.seats(r, own["winners"], len(runs)) for r, own in zip(runs, sums, strict=True)
    ]
    found = {"bots": list(map(bot_name, bots)), "games": games, "figures": figures, "seats": seats}
    return {**found, "verdict": _verdict(found)}


def seen(across: Json) -> list[Json]:
    """The figures that are not zero for every bot."""
    rows = across["figures"].values()
    return [row for row in rows if any(estimate["value"] for estimate in row["by_bot"])]


def _movement(row: Json) -> float:
    """How far a figure moves, in units that let numbers be set beside shares."""
    values = [estimate["value"] for estimate in row["by_bot"] if estimate["value"] is not None]
    return float((max(values) - min(values)) / (max(values) if row["kind"] == "number" else 1))


def _verdict(across: Json) -> str:
    if across["games"] < MIN_GAMES:
        return "There are too few games to tell which figures move with skill."
    rows = seen(across)
    moved = sorted((row for row in rows if row["moves"]), key=_movement, reverse=True)
    text = f"Across {listing(across['bots'], 'and')}, "
    if not moved:
        return f"{text}no figure clearly moves with skill."

    def course(row: Json) -> str:
        show = words.FORMATS[row["kind"]][0]
        values = " → ".join(words.value(estimate, show) for estimate in row["by_bot"])
        return f"{words.uncapitalized(row['label'])} ({values})"

    far = [course(row) for row in moved if _movement(row) >= _SLIGHT]
    text += f"these move with skill: {'; '.join(far)}." if far else "no figure moves far."
    for title, found in (
        ("These move only slightly", moved[len(far) :]),
        ("These hold, within noise", [row for row in rows if not row["moves"]]),
    ):
        if found:
            text += f" {title}: {'; '.join(words.uncapitalized(row['label']) for row in found)}."
    return text
