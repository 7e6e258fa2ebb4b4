"""Whether a report's figures hold for weaker and stronger players."""

from typing import Any

from wingbeat._bots.files import bot_name
from wingbeat._run.runner import Runner
from wingbeat._text.wording import listing
from wingbeat.lab import _figures
from wingbeat.lab import _words as words
from wingbeat.lab._paired import paired_task, pairs_of, redundant_metrics
from wingbeat.lab._stats import MIN_GAMES, Json, bonferroni_z, differ, is_large
from wingbeat.lab._study import study_of
from wingbeat.lab._survey import Run


def play_across(runner: Runner, run: Run, bots: list[Any], games: int, own: Json) -> Json | None:
    """Give each bot every seat on the same seeds. `own` holds the report's own figures."""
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
    # The report's own player has one set of figures, from its greater number of games.
    is_own = [other.bots == run.bots and run.games >= games for other in runs]
    is_firm = run.games >= MIN_GAMES
    z, figures = bonferroni_z(len(names) * (len(bots) - 1)), {}
    for name in names:
        changes = [pairs[name].result(z, same=False) for pairs in by_bot[1:]]
        estimates = [
            own[name] if mine and name in own else pairs[name].estimate()
            for mine, pairs in zip(is_own, by_bot, strict=True)
        ]
        kind, every = (
            changes[0]["kind"],
            [*estimates, *([own[name]] if name in own and is_firm else [])],
        )
        moves = any(row["verdict"] in ("higher", "lower") for row in changes)
        figures[name] = {
            "label": changes[0]["label"],
            "kind": kind,
            "by_bot": estimates,
            "changes": [{key: row[key] for key in ("difference", "verdict")} for row in changes],
            "moves": moves,
            "depends": (moves and is_large(estimates, kind)) or differ(every, kind),
        }
    seats = [
        _figures.seats(r, part["winners"], len(runs)) for r, part in zip(runs, sums, strict=True)
    ]
    found = {"bots": list(map(bot_name, bots)), "games": games, "figures": figures, "seats": seats}
    return {**found, "verdict": _verdict(found)}


def seen(across: Json) -> dict[str, Json]:
    """The figures that are not zero for every bot."""
    rows = across["figures"].items()
    return {name: row for name, row in rows if any(e["value"] for e in row["by_bot"])}


def depends(row: Json) -> bool:
    return bool(row.get("depends", row["moves"]))  # Stored reports may have only the second.


def side_by_side(bots: list[str], row: Json) -> str:
    """As in "51% with one bot, 39% with another"."""
    return words.by_player(bots, row["by_bot"], words.FORMATS[row["kind"]][0])


def _verdict(across: Json) -> str:
    if across["games"] < MIN_GAMES:
        return "There are too few games to tell which figures depend on skill."
    rows = seen(across).values()
    text = f"Across {listing(across['bots'], 'and')},"
    moved, held = (
        "; ".join(words.uncapitalized(row["label"]) for row in rows if row["depends"] == wanted)
        for wanted in (True, False)
    )
    if not moved:
        return f"{text} no figure clearly depends on skill."
    return f"{text} these depend on skill: {moved}." + f" These hold: {held}." * bool(held)
