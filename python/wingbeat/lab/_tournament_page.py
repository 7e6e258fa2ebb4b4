"""A tournament as tables and as a page, from its figures alone."""

from typing import Any

from wingbeat._text.wording import columns, count, game_title, listing, printable
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import deck_lines
from wingbeat.lab._stats import Json

_HEAD = ["", "Bot", "Elo", "95% interval", "µs a decision"]


def _summary(data: Json) -> str:
    return (
        f"{count(len(data['bots']), 'bot')}, {count(data['games'], 'game')} a pairing, "
        f"matched from seed {data['seed']}"
    )


def _time(microseconds: float | None) -> str:
    if microseconds is None:
        return words.NOTHING
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:.3g}"


def _ratings(data: Json) -> list[list[str]]:
    return [
        [
            str(place),
            printable(row["bot"]),
            words.value(row["elo"], words.elo),
            words.interval(row["elo"], words.elo),
            _time(row["microseconds"]),
        ]
        for place, row in enumerate(data["ratings"], 1)
    ]


def _cross_table(data: Json) -> list[list[Json | None]]:
    names = [row["bot"] for row in data["ratings"]]
    return [[data["scores"][bot].get(rival) for rival in names] for bot in names]


def _method(data: Json) -> str:
    cut = sum(score["truncated"] for row in data["scores"].values() for score in row.values()) // 2
    played = data["games"] * len(data["bots"]) * (len(data["bots"]) - 1) // 2
    apart = [name for name in data["bots"] if name not in (data.get("anchor") or data["bots"])]
    without = f", leaving out {listing(apart, 'and')}, too far off to place well" if apart else ""
    scores = (score for row in data["scores"].values() for score in row.values())
    fewest = min(score.get("distinct_games", data["games"]) for score in scores)
    repeated = f" One pairing had only {count(fewest, 'distinct game')}." * (fewest < data["games"])
    return (
        "A score is the share of the wins that a row's bot takes against a column's. A game with "
        f"no winner counts as half; {words.percent(cut / played)} of games were truncated. Ratings "
        f"have a mean of 0{without}. Intervals count distinct seeds.{repeated}"
    )


def lines(data: Json) -> list[str]:
    ratings = _ratings(data)
    pairs = [
        [row[1], other[1], words.value(score), words.interval(score)]
        for place, (row, scores) in enumerate(zip(ratings, _cross_table(data), strict=True), 1)
        for other, score in zip(ratings[place:], scores[place:], strict=True)
        if score
    ]
    return [
        f"{game_title(data['game'])}: {_summary(data)}",
        *deck_lines(data),
        "",
        *columns([_HEAD, *ratings], "><>>>"),
        "",
        *columns([["Bot", "Against", "Score", "95% interval"], *pairs], "<<>>"),
        "",
        *words.paragraph(_method(data) + f" {words.VARIED}" * data.get("varied", False)),
    ]


def page(data: Json) -> str:
    description = "Each bot's rating against its time a decision, labelled by its place"
    return render_page(
        "tournament.html",
        data,
        summary=_summary(data),
        options=data["options"],
        head=_HEAD,
        ratings=_ratings(data),
        cross=_cross_table(data),
        method=_method(data),
        chart=charts.chart(description, 3.4, lambda axes: _draw(axes, data["ratings"])),
    )


def _draw(axes: Any, ratings: list[Json]) -> None:
    """Blue marks the bots that no cheaper one beats."""
    cheapest = float("inf")
    for place, row in enumerate(ratings, 1):
        if cost := row["microseconds"]:
            colour, cheapest = charts.BLUE if cost < cheapest else charts.GREY, min(cost, cheapest)
            axes.plot([cost] * 2, row["elo"]["interval"], color=colour, linewidth=2)
            axes.plot(cost, row["elo"]["value"], "o", color=colour)
            point = (cost, row["elo"]["value"])
            axes.annotate(str(place), point, (6, -3), textcoords="offset points")
    axes.set(xscale="log", xlabel="microseconds a decision", ylabel="Elo")
    axes.xaxis.set_major_formatter(lambda value, _: _time(value))
    axes.xaxis.set_minor_formatter(lambda value, _: "")
    if cheapest < float("inf"):
        low, high = axes.get_xlim()
        axes.set_xlim(low / 3, high * 3)
    axes.grid()
