"""The pond as text."""

from itertools import zip_longest

from wingbeat import Ducks
from wingbeat.games.ducks.words import DUCKS, POND
from wingbeat.render import _words
from wingbeat.render._terminal import Pen
from wingbeat.render._words import Options
from wingbeat.views import DucksView

_MARKS = ("(W)", "[K]", "<R>", "{B}")
STYLES = {
    "water": "38;5;195;48;5;31",
    "barred": "38;5;74;48;5;24",
    "breadcrumb": "1;38;5;16;48;5;220",
    "white duck": "1;38;5;16;48;5;231",
    "black duck": "1;38;5;231;48;5;16",
    "red duck": "1;38;5;231;48;5;160",
    "blue duck": "1;38;5;231;48;5;21",
}


def lines(view: DucksView, options: Options, pen: Pen) -> list[str]:
    cells = {cell: pen(f"{cell} ", "water") for row in POND for cell in row}
    cells |= {cell: pen(" . ", "barred") for cell in view["barred"]}
    for seat, ducks in enumerate(view["ducks"]):
        cells |= dict.fromkeys(ducks, _duck(seat, pen))
    if view["breadcrumb"]:
        cells[view["breadcrumb"]] = pen(" * ", "breadcrumb")

    shore = pen(" ", "water")
    pond = []
    for row in POND:
        margin = "  " * (9 - len(row))
        water = shore + shore.join(cells[cell] for cell in row) + shore
        pond.append(f"{margin}{pen(row[0][0], 'faint')} {water}{margin}")
    key = _key(view, Ducks(**options).components()["goal"], pen)
    return [f"{left}  {right}" for left, right in zip_longest(pond, key, fillvalue="")]


def _duck(seat: int, pen: Pen) -> str:
    return pen(_MARKS[seat], f"{DUCKS[seat]} duck")


def _key(view: DucksView, goal: int, pen: Pen) -> list[str]:
    key = []
    for seat, ducks in enumerate(view["ducks"]):
        if view["phase"] == "setup":
            progress = f"{len(ducks)} of {24 // len(view['ducks'])} placed"
        else:
            progress = f"group of {view['scores'][seat]}/{goal}"
        standing = pen(_words.standing(view, seat), "bold")
        key.append(f"{_duck(seat, pen)} {DUCKS[seat]:5}  {progress:15}  {standing}")
    if view["breadcrumb"]:
        key += [
            "",
            f"{pen(' * ', 'breadcrumb')} breadcrumb, on {view['breadcrumb']}",
            f"{pen(' . ', 'barred')} barred this turn",
        ]
    return key
