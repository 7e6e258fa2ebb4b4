"""Seeds: where they land, and how often they choke or reach the highway."""

from itertools import groupby
from types import MappingProxyType
from typing import Any

from wingbeat import Game, State
from wingbeat._run.runner import Runner
from wingbeat.games.seeds.words import GROUNDS
from wingbeat.lab import _charts as charts
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Costs, Finding, Measure, Study
from wingbeat.lab._survey import Counts, Run

_FATES = {
    "seedlings": ("Seeds that grow", "#4c9a3f"),
    "barren": ("Seeds alone on bad ground", "#d2b075"),
    "choked": ("Seeds that choke", charts.RUST),
    "lost": ("Seeds lost on the highway", "#3a414c"),
}
_SOIL_COLOURS = {"d": "#e3c58e", "r": "#bdb9b1", "a": "#5d636d", "g": "#7a5536"}


class _Seeds(Study):
    unit = "round"
    endings = MappingProxyType(
        {
            "only_seedling": "The only seedling wins",
            "furthest_seedling": "The furthest of several seedlings wins",
            "no_seedling": "No seed grows, and nobody wins",
        }
    )
    measures = MappingProxyType(
        {name: Measure(label, True, True) for name, (label, _) in _FATES.items()}
    )
    actions = "Picks"
    levels = (3, 5, 6)
    costs = Costs(0.5, 1, 400, 4)

    def has_chance(self, game: Game) -> bool:
        return len(set(game.options.get("die", range(6)))) > 1

    def redundant_metrics(self, players: int) -> list[str]:
        solo = ["ending_only_seedling", "seedlings"] if players == 1 else []  # Each is a win.
        return ["ending_no_seedling", *solo]

    def mistake(self, state: State, played: Json, best: Json) -> str:
        return f"Picking {played['text']} in place of {best['text']}"

    def figures(self, run: Run, counts: Counts, runner: Runner) -> Json:
        tables, players = counts.tables, len(run.bots)
        fates = {
            name: {
                "seeds": stats.sums(tables[name])[1],
                "share": stats.mean_share(tables[name], players),
            }
            for name in _FATES
        }
        columns = zip(
            run.game.options["ground"],
            tables["alone_by_column"],
            tables["choked_by_column"],
            strict=False,
        )
        landings = [
            {"column": column, "ground": ground, "alone": alone, "choked": choked}
            for column, (ground, alone, choked) in enumerate(columns)
        ]
        return {"seeds": players * run.games, "fates": fates, "landings": landings}

    def findings(self, report: Json) -> list[Finding]:
        share = {name: words.value(row["share"]) for name, row in report["seeds"]["fates"].items()}
        text = (
            f"Of all seeds, {share['seedlings']} grow, {share['choked']} choke, {share['lost']} "
            f"are lost on the highway, and {share['barren']} lie alone on bad ground."
        )
        return [Finding("Landings", text, list(_FATES))]

    def page_values(self, report: Json) -> Json:
        own = report["seeds"]
        chart = charts.chart("Seeds by where they land", 3.0, lambda axes: _draw_ground(axes, own))
        return {"ground": chart, "labels": {name: label for name, (label, _) in _FATES.items()}}


def _draw_ground(axes: Any, own: Json) -> None:
    landings, seeds = own["landings"], own["seeds"]
    for fate, label in (("seedlings", "grows"), ("barren", "bad ground")):
        rows = [row for row in landings if (row["ground"] == "g") == (fate == "seedlings")]
        if rows:
            shares = [row["alone"] / seeds for row in rows]
            axes.bar([row["column"] for row in rows], shares, color=_FATES[fate][1], label=label)
    alone, choked = ([row[name] / seeds for row in landings] for name in ("alone", "choked"))
    width = len(landings)
    axes.bar(range(width), choked, bottom=alone, color=_FATES["choked"][1], label="chokes")
    lost, gap = own["fates"]["lost"]["share"]["value"], max(width / 30, 0.6)
    axes.bar(width + gap, lost, 1.4 * gap, color=_FATES["lost"][1], label="highway")
    top = 1.05 * max(lost, *(a + b for a, b in zip(alone, choked, strict=True)))
    soil = [_SOIL_COLOURS[row["ground"]] for row in landings]
    axes.bar(range(width), 0.07 * top, 1, -0.085 * top, color=soil, ec=soil, lw=0.3)
    _name_ground(axes, [row["ground"] for row in landings], -0.052 * top)
    axes.set(xlabel="column", ylabel="share of seeds", ylim=(-0.085 * top, top))
    axes.set_xlim(-0.5, width + 2 * gap)
    axes.grid(axis="y")
    axes.set_xticks(range(0, width, 1 if width <= 12 else 5 if width <= 40 else 10))
    charts.ticks(axes.yaxis, "percent")
    axes.figure.legend(loc="outside upper center", ncols=4, handlelength=1, columnspacing=1.4)


def _name_ground(axes: Any, ground: list[str], height: float) -> None:
    """Write its name on each stretch of ground that has room for it."""
    start = 0
    for kind, squares in groupby(ground):
        length = len(list(squares))
        if length >= len(ground) / 7:
            name, ink = GROUNDS[kind], "white" if kind in "ag" else charts.INK
            middle = start + (length - 1) / 2
            axes.text(middle, height, name, ha="center", va="center", size=7.5, color=ink)
        start += length


STUDY = _Seeds()
