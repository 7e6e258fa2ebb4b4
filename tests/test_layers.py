"""The Python package's imports point down its layers, and never go in a circle."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import wingbeat
from wingbeat import games
from wingbeat._native import GAMES

ROOT = Path(wingbeat.__file__).parent
SOURCES = {
    ".".join(["wingbeat", *path.relative_to(ROOT).with_suffix("").parts]): path.read_text("utf-8")
    for path in ROOT.rglob("*.py*")
    if path.suffix in (".py", ".pyi")
}

# Lowest first. A module belongs to the longest name here that it begins with. It may import its
# own unit and lower layers, but no other unit of its layer.
LAYERS = [
    ["_errors", "_extras", "views", "games.__init__"],
    ["_native"],
    ["_text", "_inputs"],
    ["_decks", "_bots"],
    ["_results"],
    ["_run"],
    ["__init__"],
    ["adapters", "lab", "reference", "render"],
    ["cli"],
    [f"games.{name}" for name in games.NAMES],
    ["__main__"],
]
RANKS = {f"wingbeat.{unit}": rank for rank, units in enumerate(LAYERS) for unit in units}


def unit_of(module):
    units = [unit for unit in RANKS if f"{module}.".startswith(f"{unit}.")]
    assert units, f"{module} is in no layer"
    return max(units, key=len)


def imports_of(module, sources):
    """The package's modules that this one imports, within functions and for type checking too."""
    for node in ast.walk(ast.parse(sources[module])):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = module.split(".")[: -node.level] if node.level else []
            base = ".".join(filter(None, [*parent, node.module]))
            names = [f"{base}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            outer = name.rpartition(".")[0]
            choices = (name, f"{name}.__init__", outer, f"{outer}.__init__")
            yield from [choice for choice in choices if choice in sources][:1]


def check(sources):
    graph = {module: set(imports_of(module, sources)) for module in sources}
    for module, imported in graph.items():
        own = unit_of(module)
        for other in imported:
            unit = unit_of(other)
            assert unit == own or RANKS[unit] < RANKS[own], f"{module} may not import {other}"
    TopologicalSorter(graph).prepare()


def test_imports_point_down_and_form_no_circle():
    check(SOURCES)


@pytest.mark.parametrize(
    ("module", "line", "complaint"),
    [
        ("_results", "from wingbeat import Game", "may not import wingbeat.__init__"),
        ("lab._stats", "def f():\n import wingbeat.cli", "may not import wingbeat.cli"),
        ("lab._stats", "from ..render import _words", "may not import wingbeat.render._words"),
        ("render._page", "from wingbeat.games.ducks import text", "may not import wingbeat.games"),
        ("games.seeds.text", "import wingbeat.games.ducks.text", "may not import wingbeat.games"),
        ("lab._stats", "from wingbeat.lab._report import report", "cycle"),
        ("stray", "", "is in no layer"),
    ],
)
def test_a_planted_import_is_caught(module, line, complaint):
    name = f"wingbeat.{module}"
    with pytest.raises((AssertionError, CycleError), match=complaint):
        check(SOURCES | {name: f"{SOURCES.get(name, '')}\n{line}\n"})


def test_every_native_game_is_listed_and_has_every_part():
    assert tuple(GAMES) == games.NAMES
    for name in games.NAMES:
        for part in ("reference", "words", "text", "lab", "cli", "openspiel"):
            assert f"wingbeat.games.{name}.{part}" in SOURCES
        assert (ROOT / "games" / name / "report.html").is_file()


def test_an_unlisted_game_is_not_drawn_as_another():
    from wingbeat import render

    game = wingbeat.Flockers()
    view = game.new_initial_state(0).view() | {"game": "chess"}
    with pytest.raises(LookupError, match="'chess' is not in"):
        render.text(view, game.options, False)
