"""Charts, drawn by matplotlib as inline SVG."""

import io
import re
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from wingbeat._extras import require
from wingbeat._text.wording import printable
from wingbeat.lab._stats import Json

INK, MUTED, RULE, PAPER = "#27323f", "#66655f", "#e4dcc8", "#fffdf8"
BLUE, RUST, GREY = "#2b7a99", "#c2512f", "#a9a69b"

_WIDTH = 4.8  # Inches. Narrow enough for the text to be read on a phone.
_MOST_BARS = 70
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": GREY,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "ytick.left": False,
    "legend.frameon": False,
}


class Chart(NamedTuple):
    description: str
    svg: str


def chart(description: str, height: float, draw: Callable[[Any], None]) -> Chart:
    """A figure whose axes `draw` fills. The caller's own matplotlib settings play no part."""
    figures, styles = (require(f"matplotlib.{name}", "plot") for name in ("figure", "style"))
    settings = ["default", {**_STYLE, "svg.hashsalt": description}]
    with styles.context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser's fonts draw the text.
        figure = figures.Figure(figsize=(_WIDTH, height), layout="constrained")
        draw(figure.add_subplot())
        text = io.StringIO()
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    svg = text.getvalue()
    # Groups' ids would repeat from chart to chart, and nothing refers to them.
    svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
    svg = re.sub(r"'DejaVu Sans'[^;\"<>]*", "system-ui, Helvetica, Arial, sans-serif", svg)
    return Chart(description, svg)


def colour(verdict: str | None, otherwise: str = GREY) -> str:
    return BLUE if verdict == "higher" else RUST if verdict == "lower" else otherwise


def ticks(axis: Any, kind: str) -> None:
    """Label an axis in "percent", in "points" or in "whole" numbers."""
    ticker = require("matplotlib.ticker", "plot")
    axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=kind == "whole"))
    if kind != "whole":
        shape = "{:g}%" if kind == "percent" else "{:+g}"

        def label(value: float, _: object) -> str:
            rounded = round(100 * value, 6) or 0
            return (shape if rounded or kind == "percent" else "{:g}").format(rounded)

        axis.set_major_formatter(lambda value, place: label(value, place).replace("-", "−"))


def short(label: str) -> str:
    lines = (printable(line) for line in label.split("\n")[:2])
    return "\n".join(line if len(line) <= 30 else f"{line[:29]}…" for line in lines)


def intervals(
    description: str,
    rows: Sequence[tuple[str, Json, str]],
    label: str,
    *,
    level: float | None = None,
    kind: str = "percent",
    bars: bool = False,
) -> Chart:
    """A dot or a bar with an interval for each (name, estimate, colour), and a line at `level`."""

    def draw(axes: Any) -> None:
        for place, (_, estimate, colour) in enumerate(rows):
            if bars:
                axes.barh(place, estimate["value"], 0.6, color=colour)
            else:
                axes.plot(estimate["value"], place, "o", color=colour, markersize=6.5, zorder=3)
            if estimate["interval"]:
                shade, width = (INK, 1.2) if bars else (colour, 2.2)
                axes.plot(estimate["interval"], [place] * 2, color=shade, linewidth=width)
        if level is not None:
            axes.axvline(level, color=INK, linewidth=0.9, linestyle=(0, (3, 3)))
        axes.set_yticks(range(len(rows)), [short(name) for name, _, _ in rows], color=INK)
        axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=label)
        axes.grid(axis="x")
        ticks(axes.xaxis, kind)

    lines = 2 if any("\n" in name for name, _, _ in rows) else 1
    return chart(description, 0.65 + len(rows) * (0.18 + 0.15 * lines), draw)


def histogram(description: str, pairs: Sequence[Sequence[int]], label: str, of: str) -> Chart:
    """Shares by whole value. A long thin tail is gathered into a last bar."""
    total = left = sum(times for _, times in pairs)
    low, high = pairs[0][0], pairs[-1][0]
    cut = high
    if high - low >= _MOST_BARS:
        for value, times in pairs:
            left -= times
            if left <= total / 500:
                cut = value
                break
    width = (cut - low) // _MOST_BARS + 1
    bins: Counter[int] = Counter()
    for value, times in pairs:
        bins[min(value - low, cut - low + width) // width] += times
    tail = (cut - low) // width + 1

    def draw(axes: Any) -> None:
        places = [low + index * width + (width - 1) / 2 for index in bins]
        colours = [GREY if index == tail else BLUE for index in bins]
        axes.bar(places, [times / total for times in bins.values()], 0.84 * width, color=colours)
        if tail in bins:
            axes.annotate(
                f"{low + tail * width:,}\nor more",
                (places[-1], bins[tail] / total),
                (0, 4),
                textcoords="offset points",
                ha="center",
                color=MUTED,
                size=8,
            )
        if cut - low < 4:
            axes.set_xlim(max(low - 2, 0) - 0.6, cut + 2.6)
        axes.set(xlabel=label, ylabel=f"share of {of}")
        axes.grid(axis="y")
        ticks(axes.xaxis, "whole")
        ticks(axes.yaxis, "percent")

    return chart(description, 2.2, draw)


def wrapped(label: str) -> str:
    """A label on two lines, if it is long."""
    return textwrap.fill(label, max(20, len(label) // 2 + 5))
