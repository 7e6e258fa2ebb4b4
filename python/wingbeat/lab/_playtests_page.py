"""Playtests as text and as a page. Both show the same tables."""

from typing import NamedTuple

from wingbeat._text.templates import render_template
from wingbeat._text.wording import count, game_title, listing, printable
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json

_MOST_MISTAKES = 6
_METHOD = (
    "Brackets hold 95% intervals. A person plays like the level of expert, from 1 to 8, that gives "
    "away as much at the same decisions. Loss is the return given away at each. Where people met "
    "bots, a seat's wins tell more of who sat there than of the seat."
)


class _Section(NamedTuple):
    title: str
    lead: str
    tables: list[list[list[str]]]  # Each has a column of words, and then figures.


def summary(data: Json) -> str:
    sets = len(data["groups"])
    return count(data["games"], "game") + (f" under {sets} sets of options" if sets > 1 else "")


def _notes(data: Json) -> list[tuple[str, str]]:
    notes = [("Not opened", one["error"]) for one in data["unreadable"]]
    if repeats := data["duplicates"]:
        notes.append(("Repeated", f"Another save has all of {listing(repeats, 'and')}."))
    return notes


def _section(group: Json) -> _Section:
    length = group["length"]
    figures = [(f"Length in {length['unit']}s", length, lambda value: f"{value:,.1f}")]
    figures += [(f"Seat {row['seat']} wins", row, words.percent) for row in group["seats"]]
    figures += [
        (row["label"], row, words.percent)
        for row in group["endings"]
        if row["name"] != "truncated" or row["people"]["value"] or row["bots"]["value"]
    ]
    beside = [["", "People", "Bots"]] + [
        [label, *(words.both(row[who], show) for who in ("people", "bots"))]
        for label, row, show in figures
    ]
    counts = ("games", "wins", "hints", "undos", "decisions", "mistakes")
    people = [["Person", *map(str.capitalize, counts), "Loss", "Plays like level"]] + [
        [
            person["name"],
            *(f"{person[name]:g}" for name in counts),
            words.NOTHING if person["loss"] is None else f"{person['loss']:.3f}",
            words.both(person["level"], str),
        ]
        for person in group["people"]
    ]
    mistakes = [["Mistakes made most", "Times", "Mean loss", ""]] + [
        [row["kind"], str(row["count"]), f"{row['loss']:.2f}", _worst(row["worst"])]
        for row in group["mistakes"][:_MOST_MISTAKES]
    ]
    unfinished = group["games"] - group["finished"]
    lead = count(group["finished"], "finished game") + (
        f" and {unfinished} more" * bool(unfinished)
    )
    lead += f", beside {group['bot_games']:,} of {listing(dict.fromkeys(group['bots']), 'and')}."
    title = f"{game_title(group['game'])} {group['variant']}".strip()
    return _Section(title, lead, [table for table in (beside, people, mistakes) if len(table) > 1])


def _worst(case: Json) -> str:
    return f"worst: step {case['index'] + 1} of {case['source']}, {case['text']} for {case['best']}"


def lines(data: Json) -> list[str]:
    text = [f"Playtests: {summary(data)}"]
    text += [printable(f"{title}: {note}") for title, note in _notes(data)]
    for section in map(_section, data["groups"]):
        text += ["", printable(f"{section.title}: {section.lead}")]
        for table in section.tables:
            text += ["", *words.table([[*row, ""] for row in table] if table[0][-1] else table, 1)]
    return [*text, "", *words.paragraph(_METHOD)]


def page(data: Json) -> str:
    games = dict.fromkeys(group["game"] for group in data["groups"])
    return render_template(
        "lab/templates/playtests.html",
        data=data,
        title=listing(map(game_title, games), "and"),
        summary=summary(data),
        options={},
        downloads=[],
        notes=_notes(data),
        sections=list(map(_section, data["groups"])),
        method=_METHOD,
    )
