"""A comparison as tables and as a page, from its figures alone."""

import textwrap
from itertools import repeat
from string import ascii_uppercase as LETTERS

from wingbeat import load_game
from wingbeat._wording import columns, count, game_title, printable
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._html import Html, badge, chips, document, note, section, table, tag
from wingbeat.lab._repeat import bot_words, deck_lines
from wingbeat.lab._stats import Json

_VERDICTS = {
    "higher": "higher",
    "lower": "lower",
    "noise": "within noise",
    "unseen": "none seen",
    "none": "no difference",
    "unknown": "too few games",
}
# By a figure's kind: how to show it, and how to show a difference of it.
_FORMATS = {
    "share": (words.percent, words.points),
    "edge": (words.points, words.points),
    "number": (words.number, words.signed),
}


def _summary(data: Json) -> str:
    return f"{count(data['games'], 'game')} of each setting, matched from seed {data['seed']}"


def _method(data: Json) -> str:
    return (
        "Shares differ by percentage points, and a seat's edge is its win share less an even "
        f"share. The 95% intervals are paired by game and allow for all {data['tests']} figures "
        "compared."
    )


def _verdict(letter: str, figures: Json, games: int) -> str:
    verdicts = [row["verdict"] for row in figures.values()]
    clear = verdicts.count("higher") + verdicts.count("lower")
    if clear:
        return f"{letter} clearly differs from A in {clear} of {len(verdicts)} figures."
    if "noise" in verdicts:
        return f"Every difference between {letter} and A is within noise."
    if "unseen" in verdicts:
        return (
            f"No difference between {letter} and A was seen in {count(games, 'game')}, which does "
            "not rule out a rare one."
        )
    if "none" not in verdicts or any(row["base"] != row["value"] for row in figures.values()):
        return f"There are too few games to tell {letter} from A."
    return f"{letter} equals A: it has the same options and bots, so there is no difference."


def _cells(row: Json) -> list[str]:
    level, gap = _FORMATS[row["kind"]]
    values = (words.NOTHING if row[key] is None else level(row[key]) for key in ("base", "value"))
    difference = row["difference"]
    return [row["label"], *values, words.value(difference, gap), words.interval(difference, gap)]


def _head(letter: str) -> list[str]:
    return ["", "A", letter, f"{letter} − A", "Interval", ""]


def lines(data: Json) -> list[str]:
    """The comparison for a terminal."""
    text = [f"{game_title(data['game'])}: {_summary(data)}", *deck_lines(data), ""]
    for letter, setting in zip(LETTERS, data["settings"], strict=False):
        text.append(f"{letter}: {printable(setting['name'])}")
    for letter, figures in zip(LETTERS[1:], data["differences"], strict=False):
        rows = [[*_cells(row), _VERDICTS[row["verdict"]]] for row in figures.values()]
        verdict = _verdict(letter, figures, data["games"])
        text += ["", verdict, *columns([_head(letter), *rows], "<>>>><")]
    return [*text, "", *textwrap.wrap(_method(data), 96)]


def page(data: Json) -> str:
    rows = [
        (letter, setting["name"], ", ".join(bot_words(setting["bots"])))
        for letter, setting in zip(LETTERS, data["settings"], strict=False)
    ]
    notes = map(note, [*deck_lines(data), _method(data)])
    body = [
        section("Settings", "", table(("", "Setting", "Bots"), rows, "<<<"), *notes),
        *map(
            _section, LETTERS[1:], data["settings"][1:], data["differences"], repeat(data["games"])
        ),
    ]
    first, *others = (setting["options"] for setting in data["settings"])
    common = {name: value for name, value in first.items() if all(o[name] == value for o in others)}
    top = [tag("p", _summary(data)), chips(common, load_game(data["game"]).options)]
    return document(game_title(data["game"]), "Comparison", data, top, body)


def _section(letter: str, setting: Json, figures: Json, games: int) -> Html:
    dots = [
        (
            charts.wrapped(row["label"]),
            row["difference"],
            charts.BY_VERDICT.get(row["verdict"], charts.GREY),
        )
        for row in figures.values()
        if row["kind"] != "number" and row["verdict"] != "none"
    ]
    rows = [
        [*_cells(row), badge(row["verdict"], _VERDICTS[row["verdict"]])] for row in figures.values()
    ]
    parts = [table(_head(letter), rows, "<>>>>>")]
    if dots:
        description, label = f"How {letter}'s shares differ from A's", f"{letter} − A, in points"
        parts.append(charts.intervals(description, dots, label, level=0, kind="points"))
    lead = f"{letter} is {setting['name']}. {_verdict(letter, figures, games)}"
    return section(f"{letter} against A", lead, tag("div.wide", *parts))
