"""A comparison as tables and as a page, from its figures alone."""

from string import ascii_uppercase as LETTERS

from wingbeat._text.wording import columns, count, game_title, printable
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import bot_words, deck_lines
from wingbeat.lab._stats import Json

_VERDICTS = {
    "higher": "higher",
    "lower": "lower",
    "noise": "within noise",
    "unseen": "none seen",
    "none": "no difference",
    "unknown": "too few games",
    "incomparable": "see the edges",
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
    verdicts = [row["verdict"] for row in figures.values() if row["verdict"] != "incomparable"]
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


def _seat_lines(data: Json) -> list[str]:
    """Differences alone would hide a seat that is badly off in both settings, or in only one."""
    found = zip(LETTERS, data.get("seats", []), strict=False)
    return [f"Seats in {letter}: {seats['verdict']}" for letter, seats in found]


def _cells(row: Json) -> list[str]:
    level, gap = words.FORMATS[row["kind"]]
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
    for note in [*_seat_lines(data), _method(data)]:
        text += ["", *words.paragraph(note)]
    return text


def page(data: Json) -> str:
    first, *others = (setting["options"] for setting in data["settings"])
    common = {name: value for name, value in first.items() if all(o[name] == value for o in others)}
    settings = [
        {"letter": letter, "name": setting["name"], "bots": bot_words(setting["bots"])}
        for letter, setting in zip(LETTERS, data["settings"], strict=False)
    ]
    for setting, figures in zip(settings[1:], data["differences"], strict=True):
        letter = setting["letter"]
        setting["verdict"] = _verdict(letter, figures, data["games"])
        setting["head"], setting["chart"] = _head(letter), _chart(letter, figures)
        setting["rows"] = [(_cells(row), row["verdict"]) for row in figures.values()]
    return render_page(
        "comparison.html",
        data,
        summary=_summary(data),
        options=common,
        settings=settings,
        notes=[*deck_lines(data), _method(data)],
        seat_lines=_seat_lines(data),
        verdicts=_VERDICTS,
    )


def _chart(letter: str, figures: Json) -> charts.Chart | None:
    dots = [
        (charts.wrapped(row["label"]), row["difference"], charts.colour(row["verdict"]))
        for row in figures.values()
        if row["kind"] != "number" and row["verdict"] not in ("none", "incomparable")
    ]
    description, label = f"How {letter}'s shares differ from A's", f"{letter} − A, in points"
    return charts.intervals(description, dots, label, level=0, kind="points") if dots else None
