"""Feed the Ducks: the worth of each first breadcrumb."""

from collections.abc import Mapping
from math import sqrt
from types import MappingProxyType
from typing import Any

from wingbeat import Ducks, Game, State
from wingbeat._extras import require
from wingbeat._run.runner import Runner
from wingbeat.games.ducks.words import POND
from wingbeat.lab import _charts as charts
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Costs, Finding, Study
from wingbeat.lab._survey import Counts, Run, survey

# Each cell's centre, in the order of action ids. Neighbours are 1 apart.
_CENTRES = {
    cell: (place - (len(cells) - 1) / 2, (4 - row) * sqrt(3) / 2)
    for row, cells in enumerate(POND)
    for place, cell in enumerate(cells)
}


class _Ducks(Study):
    unit = "turn"
    endings = MappingProxyType(
        {
            "own_throw": "A seat wins on its own throw",
            "other_throw": "A seat wins on another's throw",
            "named": "Several finish, and the thrower picks",
            "largest": "The largest group wins at the turn limit",
        }
    )
    named_measures = MappingProxyType({"first_breadcrumb": tuple(_CENTRES)})
    actions = "Breadcrumbs"
    levels = (3, 5, 7)
    costs = Costs(20, 14, 18, 3)

    def has_chance(self, game: Game) -> bool:
        return bool(game.options["setup"] == "random")

    def endings_of(self, game: Game) -> Mapping[str, str]:
        is_on = game.options["at_limit"] == "largest"
        return {name: label for name, label in self.endings.items() if name != "largest" or is_on}

    def mistake(self, state: State, played: Json, best: Json) -> str:
        seat, after = state.current_player(), _after(state, played["id"])
        if played["kind"] == "place":
            return "A poor placement"
        if seat in _after(state, best["id"]).winners():
            return "Missing a win"
        if after.winners():
            return "Gathering another's ducks"
        rival = after.current_player()
        if any(rival in _after(after, reply).winners() for reply in after.legal_actions()):
            return "Leaving the next seat a win"
        return "A breadcrumb that costs later"

    def figures(self, run: Run, counts: Counts, runner: Runner) -> Json:
        # A bot throws where the ring suits it, which would flatter its favourite cells.
        if run.bots[0] != "random":
            fair = survey(runner, "first breadcrumbs", run, random_opening=True)
            if fair is None:
                return {}
            counts = fair
        thrown, won = counts.tables["first_breadcrumb"], counts.tables["wins_by_first_breadcrumb"]
        legal = Ducks(setup="random").new_initial_state(0).legal_actions()
        names, z, overall = list(_CENTRES), stats.bonferroni_z(len(legal)), sum(won) / counts.games
        cells = []
        for cell in legal:
            share = stats.share(won[cell], thrown[cell], z)
            row = {"cell": names[cell], "games": thrown[cell], "wins": won[cell], "share": share}
            cells.append({**row, "verdict": stats.side(share, overall)})
        return {"overall": stats.share(sum(won), counts.games), "first_breadcrumbs": cells}

    def findings(self, report: Json) -> list[Finding]:
        if not report["ducks"]:
            return []
        cells, overall = _ranked(report), words.value(report["ducks"]["overall"])
        better, worse = (sum(c["verdict"] == side for c in cells) for side in ("higher", "lower"))
        text = f"After a random first breadcrumb, these bots' seat 0 wins {overall}. "
        if not better and not worse:
            return [Finding("Opening", f"{text}No cell clearly differs.", is_main=False)]
        best, worst = (f"{c['cell']} ({words.value(c['share'])})" for c in (cells[0], cells[-1]))
        text += (
            f"Cells clearly better than that: {better}; clearly worse: {worse}. They run from "
            f"{best} down to {worst}."
        )
        return [Finding("Opening", text, is_main=False)]

    def page_values(self, report: Json) -> Json:
        if not report["ducks"]:
            return {}
        description = "The pond, with seat 0's win share after each first breadcrumb"
        pond = charts.chart(description, 4.5, lambda axes: _draw_pond(axes, report))
        return {"pond": pond, "cells": _ranked(report)}


def _after(state: State, action: int) -> State:
    after = state.clone()
    after.apply_action(action)
    return after


def _ranked(report: Json) -> list[Json]:
    thrown = (cell for cell in report["ducks"]["first_breadcrumbs"] if cell["games"])
    return sorted(thrown, key=lambda cell: -cell["share"]["value"])


def _draw_pond(axes: Any, report: Json) -> None:
    patches, colours, maps = (
        require(f"matplotlib.{m}", "plot") for m in ("patches", "colors", "cm")
    )
    cells, middle = {c["cell"]: c for c in _ranked(report)}, report["ducks"]["overall"]["value"]
    # The colour scale spans at least the narrowest interval each way, so that noise stays pale.
    reach = min(
        cell["share"]["interval"][1] - cell["share"]["interval"][0] for cell in cells.values()
    )
    reach = max(reach, *(abs(cell["share"]["value"] - middle) for cell in cells.values()))
    scale = maps.ScalarMappable(
        colours.Normalize(middle - reach, middle + reach),
        colours.LinearSegmentedColormap.from_list("worth", ["#dd7f5c", "#faf6ea", "#58a6c4"]),
    )
    for name, (x, y) in _CENTRES.items():
        cell = cells.get(name)
        fill = scale.to_rgba(cell["share"]["value"]) if cell else "#e3e9e6"
        edge = charts.INK if cell and cell["verdict"] != "noise" else charts.RULE
        axes.add_patch(patches.RegularPolygon((x, y), 6, radius=0.535, fc=fill, ec=edge, lw=1.1))
        if cell:
            axes.text(x, y + 0.22, name, ha="center", va="center", size=7, alpha=0.8)
            share = f"{100 * cell['share']['value']:.1f}"
            axes.text(x, y - 0.1, share, ha="center", va="center", size=9, weight="bold")
    start: Any = Ducks(**report["options"]).new_initial_state(explicit_chance=True).view()
    for seat, ducks in enumerate(start["ducks"]):  # Empty unless the ring is fixed.
        colour = ("#ffffff", "#2a2f38", "#dd4433", "#2b56cf")[seat]
        for name in ducks:
            axes.add_patch(patches.Circle(_CENTRES[name], 0.24, fc=colour, ec=charts.INK, lw=0.7))
    axes.set(xlim=(-4.55, 4.55), ylim=(-4.1, 4.1), aspect="equal")
    axes.set_axis_off()
    bar = axes.figure.colorbar(scale, ax=axes, location="bottom", shrink=0.6, aspect=30, pad=0.02)
    bar.set_label("seat 0's win share")
    bar.outline.set_visible(False)
    bar.ax.set_xlim(max(0, middle - reach), min(1, middle + reach))
    charts.ticks(bar.ax.xaxis, "percent")


STUDY = _Ducks()
