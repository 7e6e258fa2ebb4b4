"""A comparison as tables and as a page, from its figures alone."""

from string import ascii_uppercase as LETTERS

from wingbeat._text.wording import count, game_title, listing, printable
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._figures import doubt
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import bot_words, deck_lines
from wingbeat.lab._stats import MIN_GAMES, Json, is_large

_VERDICTS = {
    "higher": "higher",
    "lower": "lower",
    "depends": "depends on skill",
    "noise": "within noise",
    "unseen": "none seen",
    "none": "no difference",
    "unknown": "too few games",
    "incomparable": "see the edges",
}


def _summary(data: Json) -> str:
    games = f"{count(data['games'], 'game')} of each setting"
    return f"{games}{_who(data, ' with {}')}, matched from seed {data['seed']}"


def _who(data: Json, form: str = "{}") -> str:
    """The bots, if every setting has the same."""
    first, *others = (bot_words(setting["bots"]) for setting in data["settings"])
    return form.format(listing(first, "and")) if all(bots == first for bots in others) else ""


def _method(data: Json) -> str:
    return (
        "Shares differ by percentage points, and a seat's edge is its win share less an even "
        f"share. The 95% intervals are paired by game and allow for all {data['tests']} figures "
        "compared. "
    ) + _check_note(data)


def _check_note(data: Json) -> str:
    across = data.get("across")
    if not across or across["games"] < MIN_GAMES:
        return "The verdicts are not checked with weaker and stronger players."
    games = count(across["games"], "game")
    return f"The last columns are the differences with other players, in {games} of each setting."


def _findings(data: Json, letter: str, figures: Json) -> list[str]:
    """The differences that matter, by figure: first those that hold, then those that depend."""
    held, moved = [], []
    for name, row in figures.items():
        level, gap = words.FORMATS[row["kind"]]
        sides = [{"value": row[key]} for key in ("base", "value")]
        if row["verdict"] == "depends":
            bots = [_who(data) or "their own bots", *data["across"]["bots"]]
            gaps = words.by_player(bots, (r["difference"] for r in [row, *row["by_bot"]]), gap)
            moved.append((name, f"Depends on skill. {row['label']}, {letter} − A: {gaps}."))
        elif row["verdict"] in ("higher", "lower") and is_large(sides, row["kind"]):
            change = f"{row['label']}: {level(row['base'])} in A, {level(row['value'])} in {letter}"
            held.append((name, f"{change}."))
    found = [text for name, text in held + moved if not name.startswith(("win_share", "action_"))]
    for key, side in (("base", "A"), ("value", letter)):
        own = {name: {"value": row[key] or 0} for name, row in figures.items()}
        if why := doubt("length", own) or doubt("unfairness", own):
            found.append(f"In {side}, {why}, so its length or its seats' edges say little.")
    return found


def _verdict(letter: str, figures: Json, games: int) -> str:
    verdicts = [row["verdict"] for row in figures.values() if row["verdict"] != "incomparable"]
    clear = verdicts.count("higher") + verdicts.count("lower")
    if depends := verdicts.count("depends"):
        return (
            f"Depends on skill, in {depends} of {len(verdicts)} figures. In {clear} others, "
            f"{letter} clearly differs from A."
        )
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
    return [
        f"Seats in {letter}{_who(data, ', with {}')}: {seats['verdict']}" for letter, seats in found
    ]


def _cells(row: Json) -> list[str]:
    level, gap = words.FORMATS[row["kind"]]
    values = (words.NOTHING if row[key] is None else level(row[key]) for key in ("base", "value"))
    difference = row["difference"]
    cells = [row["label"], *values, words.value(difference, gap), words.interval(difference, gap)]
    return cells + [words.value(other["difference"], gap) for other in row.get("by_bot", [])]


def _head(data: Json, letter: str) -> list[str]:
    others = (data.get("across") or {}).get("bots", [])
    others = [printable(bot.removeprefix("expert:")) for bot in others]
    return ["", "A", letter, f"{letter} − A", "Interval", *others, ""]


def lines(data: Json) -> list[str]:
    """The comparison for a terminal."""
    text = [f"{game_title(data['game'])}: {_summary(data)}", *deck_lines(data), ""]
    for letter, setting in zip(LETTERS, data["settings"], strict=False):
        text.append(f"{letter}: {printable(setting['name'])}")
    for letter, figures in zip(LETTERS[1:], data["differences"], strict=False):
        rows = [[*_cells(row), _VERDICTS[row["verdict"]]] for row in figures.values()]
        head = _head(data, letter)
        text += ["", _verdict(letter, figures, data["games"])]
        for finding in _findings(data, letter, figures):
            text += words.paragraph(finding, "-", 2)
        text += ["", *words.table([head, *rows], 1)]
    for note in [*_seat_lines(data), *[words.VARIED] * data.get("varied", False), _method(data)]:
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
        setting["head"], setting["chart"] = _head(data, letter), _chart(letter, figures)
        setting["findings"] = _findings(data, letter, figures)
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
