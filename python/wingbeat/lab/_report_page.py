"""A report in words and as a page, from its figures alone."""

from wingbeat._text.wording import count, listing
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._across import seen
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import bot_words, python_lines
from wingbeat.lab._stats import Json, side
from wingbeat.lab._study import study_of


def summary(data: Json) -> str:
    bots = bot_words(data["bots"])
    who = f"{bots[0]} in every seat" if len(bots) == 1 else f"played by {listing(bots, 'and')}"
    return f"{count(data['games'], 'game')}, {who}, seed {data['seed']}"


def findings(data: Json) -> list[tuple[str, str]]:
    """The report in a few sentences, each with a heading."""
    found = [
        ("Seats", data["seats"]["verdict"]),
        ("Length", _length_text(data["length"])),
        ("Choices", _choices_text(data["choices"])),
        ("Endings", _endings_text(data["endings"])),
    ]
    found += study_of(data["game"]).findings(data)
    stages = (("Skill", data["ladder"]), ("By level", data.get("across")))
    return found + [(title, stage["verdict"]) for title, stage in stages if stage]


def page(data: Json) -> str:
    longest = data["length"]["longest"]
    return render_page(
        "report.html",
        data,
        summary=summary(data),
        options=data["options"],
        findings=dict(findings(data)),
        program=python_lines(data, longest["game"]) if longest else [],
        seats_chart=_seats_chart(data["seats"]),
        endings_chart=_endings_chart(data["endings"]),
        ladder_chart=data["ladder"] and _ladder_chart(data["ladder"]),
        across=data.get("across"),
        seen=seen,
        side=side,
        extra=study_of(data["game"]).page_values(data),
    )


def _length_text(length: Json) -> str:
    if not length["games"]:
        return "Every game was truncated, so none has a length."
    shortest, longest = length["shortest"], length["longest"]
    return (
        f"A game lasts {words.value(length['mean'], words.number)} {length['unit']}s on average, "
        f"and nine in ten last {length['p5']:,} to {length['p95']:,}. The shortest is game "
        f"{shortest['game']} ({shortest['length']:,}), and the longest is game {longest['game']} "
        f"({longest['length']:,})."
    )


def _choices_text(choices: Json) -> str:
    forced = words.percent(choices["forced"]) if choices["forced"] else "none"
    return (
        f"A decision offers {words.number(choices['mean'])} choices on average, and {forced} of "
        "them are forced."
    )


def _endings_text(endings: Json) -> str:
    truncated, usual = endings["truncated"], max(endings["by_rule"], key=lambda row: row["games"])
    cut = f"The turn limit cut off {count(truncated['games'], 'game')}"
    cut = f"{cut} ({words.value(truncated['share'])})." if truncated["games"] else ""
    if not usual["games"]:
        return cut
    return (
        f"Most often ({words.value(usual['share'])}), {usual['label'][0].lower()}"
        f"{usual['label'][1:]}. {cut or 'No game was truncated.'}"
    )


def _seats_chart(seats: Json) -> charts.Chart:
    solo, dots = len(seats["by_seat"]) == 1, []
    for row in seats["by_seat"]:
        colour = charts.colour(row["edge"] and side(row["edge"]), charts.MUTED)
        dots.append((f"Seat {row['seat']}", row["share"], colour))
    return charts.intervals(
        "Each seat's win share, with its 95% interval",
        dots,
        "win share" if solo else "win share (dashed: an even share)",
        level=None if solo else seats["even_share"],
    )


def _endings_chart(endings: Json) -> charts.Chart:
    named = [(row["label"], row, charts.BLUE) for row in endings["by_rule"]]
    named.append(("Truncated by the turn limit", endings["truncated"], charts.RUST))
    bars = [(charts.wrapped(label), row["share"], colour) for label, row, colour in named]
    return charts.intervals("How games end", bars, "share of games", bars=True)


def _ladder_chart(ladder: Json) -> charts.Chart:
    dots = [
        (f"{r['bot']}\nover {r['rival']}", r["lead"], charts.colour(r["verdict"], charts.MUTED))
        for r in ladder["rungs"]
    ]
    description = "Each bot's lead over its rival"
    return charts.intervals(description, dots, "lead, in points", level=0, kind="points")
