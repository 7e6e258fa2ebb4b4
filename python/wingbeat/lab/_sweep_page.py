"""A sweep as a table and as a page, from its figures alone."""

from functools import partial
from typing import Any

from wingbeat._extras import require
from wingbeat._text.wording import count, game_title, listing, printable
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._grid import setting_name
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import bot_words, deck_lines, value_text
from wingbeat.lab._stats import UNKNOWN, Json
from wingbeat.lab._trial_page import cell, check_table, findings, format_of, note, shown, targets_of

_PRINTED = 12  # The rows that a terminal gets of a ranked sweep.
_LABELLED = 14  # The most values along an axis that each get a label.


def _summary(data: Json) -> str:
    games = count(sum(row["games"] for row in data["settings"]), "game")
    bots = "" if "bots" in data["vary"] else f" of {listing(bot_words(data['bots']), 'and')}"
    return f"{count(len(data['settings']), 'setting')}, {games}{bots}, seed {data['seed']}"


def _findings(data: Json) -> list[tuple[str, str]]:
    best = data["settings"][0]
    found = findings(data, best, setting_name(best["setting"])) if data["target"] else []
    if best["miss"]["value"] is not None:
        reach = (best["miss"]["interval"] or [0, float("inf")])[1]
        close = [
            setting_name(row["setting"])
            for row in data["settings"][1:]
            if row["miss"]["value"] is not None
            and not row.get("doubt")
            and (row["miss"]["interval"] or [0])[0] <= reach
        ]
        more = f"; and {len(close) - 3} more" if len(close) > 3 else ""
        text = f"These may be as good: {'; '.join(close[:3])}{more}."
        found.append(
            ("Rivals", text if close else "No other sound setting is as close, within noise.")
        )
    if skipped := data["skipped"]:
        example = f"{setting_name(skipped[0]['setting'])}: {skipped[0]['reason']}"
        found.append(
            ("Skipped", f"{count(len(skipped), 'setting')} cannot be played, as {example}.")
        )
    return found


def _table(data: Json) -> list[list[str]]:
    names, ranked = shown(data), bool(data["target"])
    return [[*data["vary"], *names, *["miss"] * ranked, "games", ""]] + [
        [
            *map(value_text, row["setting"].values()),
            *(cell(data, row, name) for name in names),
            *[words.value(row["miss"])] * ranked,
            words.whole(row["games"]),
            note(data, row),
        ]
        for row in data["settings"]
    ]


def lines(data: Json) -> list[str]:
    text = [printable(f"{game_title(data['game'])}: {_summary(data)}"), *deck_lines(data), ""]
    text += words.paragraphs(
        _findings(data) + [("Openings", words.VARIED)] * data.get("varied", False)
    )
    if data["check"]:
        text += ["", *words.table(check_table(data), 1)]
    table = _table(data)
    top = table[: _PRINTED + 1] if data["target"] else table
    text += [""] * bool(text[-1]) + words.table(top, len(data["vary"]))
    if len(top) < len(table):
        text.append(f"The page and the CSV have the other {len(table) - len(top)}.")
    return text


def page(data: Json) -> str:
    # The option with the most values runs along the chart.
    options = sorted(data["vary"], key=lambda name: -len(data["vary"][name]))
    options = options[:1] + [name for name in options[1:2] if len(data["vary"][name]) > 1]
    draw = _draw_curve if len(options) == 1 else _draw_heat_map
    height = 2.6 if len(options) == 1 else min(1.1 + 0.4 * len(data["vary"][options[1]]), 5)
    figures = []
    for name in data["target"] or shown(data):
        title = f"{data['figures'][name]['label']}, by {listing(options, 'and')}"
        figures.append(charts.chart(title, height, partial(draw, data, name, options)))
    return render_page(
        "sweep.html",
        data,
        summary=_summary(data),
        options={name: v for name, v in data["options"].items() if name not in data["vary"]},
        findings=_findings(data),
        table=_table(data),
        checks=check_table(data),
        figures=figures,
        hidden=[name for name in data["vary"] if name not in options],
    )


def _cells(data: Json, name: str, options: list[str]) -> dict[tuple[int, ...], Json]:
    """A figure by its place on the chart, from the best of the settings that share the place."""
    cells: dict[tuple[int, ...], Json] = {}
    for row in data["settings"]:
        place = tuple(data["vary"][option].index(row["setting"][option]) for option in options)
        if row["figures"].get(name, UNKNOWN)["value"] is not None:
            cells.setdefault(place, row["figures"][name])
    return cells


def _label_axis(axis: Any, data: Json, option: str) -> None:
    labels = [charts.short(value_text(label)) for label in data["vary"][option]]
    places = range(0, len(labels), -(-len(labels) // _LABELLED))
    crowded = axis.axis_name == "x" and sum(len(labels[place]) for place in places) > 45
    slant = {"rotation": 25, "ha": "right"} if crowded else {}
    axis.set_ticks(places, [labels[place] for place in places], **slant)
    axis.set_label_text(option)


def _draw_curve(data: Json, name: str, options: list[str], axes: Any) -> None:
    cells = {place: estimate for (place,), estimate in sorted(_cells(data, name, options).items())}
    ordered = all(type(label) is int for label in data["vary"][options[0]])
    values = [estimate["value"] for estimate in cells.values()]
    axes.plot(list(cells), values, "o-" if ordered else "o", color=charts.BLUE, linewidth=1)
    for place, estimate in cells.items():
        if estimate["interval"]:
            axes.plot([place] * 2, estimate["interval"], color=charts.BLUE, linewidth=2.2)
    for end in targets_of(data)[name].ends if name in data["target"] else []:
        axes.axhline(end, color=charts.INK, linewidth=0.9, linestyle=(0, (3, 3)))
    _label_axis(axes.xaxis, data, options[0])
    if (kind := data["figures"][name]["kind"]) != "number":
        charts.ticks(axes.yaxis, "percent" if kind == "share" else "points")
    axes.set_title(data["figures"][name]["label"], size=10)
    axes.grid(axis="y")


def _draw_heat_map(data: Json, name: str, options: list[str], axes: Any) -> None:
    patches, colours = (require(f"matplotlib.{module}", "plot") for module in ("patches", "colors"))
    cells = {place: estimate["value"] for place, estimate in _cells(data, name, options).items()}
    width, height = (len(data["vary"][option]) for option in options)
    least = min(cells.values(), default=0)
    # The palest value is the one of the target that is nearest, or else the least of all.
    low, high = targets_of(data)[name][:2] if name in data["target"] else [least] * 2
    gaps = {place: value - min(max(value, low), high) for place, value in cells.items()}
    reach = max(map(abs, gaps.values()), default=0) or 1
    scale = colours.LinearSegmentedColormap.from_list("gap", ["#dd7f5c", "#faf6ea", "#58a6c4"])
    best = next(iter(cells), None) if data["target"] else None
    for (x, y), value in cells.items():
        fill, edge = scale(0.5 + gaps[x, y] / reach / 2), (x, y) == best
        corner, outline = (x - 0.47, y - 0.46), charts.INK if edge else "none"
        axes.add_patch(patches.Rectangle(corner, 0.94, 0.92, fc=fill, ec=outline, lw=1.6))
        if max(width, height) <= _LABELLED:
            size = min(8.5, 80 / width)
            axes.text(x, y, format_of(data, name)(value), ha="center", va="center", size=size)
    axes.set(xlim=(-0.5, width - 0.5), ylim=(-0.5, height - 0.5))
    _label_axis(axes.xaxis, data, options[0])
    _label_axis(axes.yaxis, data, options[1])
    axes.set_title(data["figures"][name]["label"], size=10)
