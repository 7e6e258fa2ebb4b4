"""A tuning in words and as a page, from its figures alone."""

from wingbeat._text.wording import columns, count, game_title, listing, printable
from wingbeat.lab import _trial_page
from wingbeat.lab import _words as words
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import bot_words, deck_lines
from wingbeat.lab._stats import Json

_LISTED = 16  # The changes that a terminal gets.


def _summary(data: Json) -> str:
    games = count(sum(row["games"] for row in data["settings"]), "game")
    bots, tried = listing(bot_words(data["bots"]), "and"), count(len(data["settings"]), "setting")
    refused = f" ({data['unplayable']:,} more cannot be played)" * bool(data["unplayable"])
    return f"{tried}{refused}, {games} of {bots}, seed {data['seed']}"


def _findings(data: Json) -> list[tuple[str, str]]:
    name = "the tuned game" if data["changes"] else "the game as it is"
    (title, answer), *rest = _trial_page.findings(data, data["settings"][0], name)
    answer = answer.replace("No setting", "No setting tried").replace(
        "no setting", "no setting tried"
    )
    return [(title, answer[0].upper() + answer[1:]), *rest]


def _changes(data: Json) -> list[list[str]]:
    """A text whose letters were turned is shown whole, and a deck by the copies of each card."""
    rows = [[printable(change[key]) for key in change] for change in data["changes"]]
    for option, text in data["tuned"].items():
        if isinstance(text, str) and any(row[0].startswith(f"{option}[") for row in rows):
            rows = [row for row in rows if not row[0].startswith(f"{option}[")]
            rows.append([option, data["options"][option], text])
    return [["Changed", "From", "To"], *rows]


def lines(data: Json) -> list[str]:
    text = [printable(f"{game_title(data['game'])}: {_summary(data)}"), *deck_lines(data), ""]
    text += words.paragraphs(_findings(data))
    if len(changes := _changes(data)) > 1:
        text += ["", *columns(changes[: _LISTED + 1], "<>>")]
    if (more := len(changes) - 1 - _LISTED) > 0:
        text.append(f"The page and the JSON have the other {more}.")
    return [*text, "", *words.table(_trial_page.check_table(data, data["before"]), 1)]


def page(data: Json) -> str:
    return render_page(
        "tuning.html",
        data,
        summary=_summary(data),
        options=data["tuned"],
        findings=_findings(data),
        changes=_changes(data),
        checks=_trial_page.check_table(data, data["before"]),
    )
