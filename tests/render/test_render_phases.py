"""What holds for every picture, in every phase of every game."""

import re
from functools import cache
from typing import get_args, get_type_hints
from xml.etree import ElementTree

import pytest
from scenes import BIG_TABLE, play

from wingbeat import views

VARIANTS = {"wind_shadow": True, "no_repeat": True, "double_catch": True, "simultaneous": False}
GAMES = {
    "ducks": ("ducks", {}),
    "ducks-3": ("ducks", {"players": 3, "setup": "random", "advanced": True, "max_turns": 9}),
    "ducks-4": ("ducks", {"players": 4, "setup": "random", "max_turns": 30}),
    "ducks-tie": ("ducks", {"players": 4, "setup": "000000111111222222333333", "seed": 6}),
    "seeds": ("seeds", {"players": 4}),
    "seeds-solo": ("seeds", {"players": 1, "ground": "dg", "height": 16}),
    "seeds-flat": ("seeds", {"players": 4, "ground": "ag", "height": 2, **VARIANTS}),
    "seeds-33": ("seeds", {"players": 3, "ground": "ddg" * 11}),
    "seeds-wide": ("seeds", {"players": 4, "ground": "drag" * 16, "height": 16}),
    "seeds-lost": ("seeds", {"players": 4, "ground": "drag" * 4, "height": 16}),
    "flockers": ("flockers", {}),
    "flockers-3": ("flockers", {"players": 3, "track": 1, "display": 1, "max_turns": 5}),
    "flockers-big": ("flockers", {**BIG_TABLE, "blind_draw": True, "bust_loses": True}),
    "flockers-house": ("flockers", {**BIG_TABLE, "hand": 7, "eagle": "optional", "bust_at": 6}),
    "seeds-house": ("seeds", {"die": [-2, 0, 3, 6], "start": [0, 5], "choke": "late"}),
}


@cache
def played(key):
    name, options = GAMES[key]
    return play(name, **options)[1]


def sample(key):
    """The first and the last state of each phase, and a few between."""
    states = played(key)
    last = {state.view()["phase"]: state for state in states}
    first = {state.view()["phase"]: state for state in reversed(states)}
    return [*first.values(), *last.values(), *states[:: len(states) // 8 + 1]]


@pytest.mark.parametrize("shape", [views.DucksView, views.SeedsView, views.FlockersView])
def test_these_games_reach_every_phase(shape):
    hints = get_type_hints(shape)
    keys = [key for key, (name, _) in GAMES.items() if name in get_args(hints["game"])]
    reached = {state.view()["phase"] for key in keys for state in sample(key)}
    assert reached == set(get_args(hints["phase"]))


@pytest.mark.parametrize("key", GAMES)
def test_text_is_ascii_in_80_columns_and_colour_adds_nothing_else(key):
    for state in played(key):
        plain = state.render(0, color=False)
        assert plain.isascii()
        assert "\x1b" not in plain
        assert max(map(len, plain.splitlines())) <= 80, plain
        stripped = re.sub(r"\x1b\[[\d;]+m", "", state.render(0, color=True))
        assert [line.rstrip() for line in stripped.splitlines()] == plain.splitlines()


@pytest.mark.parametrize("key", GAMES)
def test_svg_is_well_formed_and_shares_nothing_with_its_page(key):
    for state in sample(key):
        root = ElementTree.fromstring(state.to_svg(0))
        tags = {node.tag.removeprefix("{http://www.w3.org/2000/svg}") for node in root.iter()}
        assert tags <= {"svg", "g", "title", "text", "rect", "circle", "path"}
        assert not {"id", "class", "href"} & {name for node in root.iter() for name in node.attrib}


@pytest.mark.parametrize("key", [key for key in GAMES if key.startswith("flockers")])
def test_every_known_card_is_drawn_and_no_other(key):
    for state in sample(key):
        view = state.view(0)
        geese = list(view["display"])
        for flock in view["flocks"]:
            geese += filter(None, [flock["lead"], *flock["left"], *flock["right"], *flock["hand"]])
        svg, text = state.to_svg(0), state.render(0, color=False)
        assert sorted(map(int, re.findall(r"<title>Goose (\d+)", svg))) == sorted(geese)
        terrain = [int(card) for card in re.findall(r"<title>Terrain (\d+)", svg)]
        assert terrain == view["path"] + view["terrain_display"]
        listed = re.findall(r"^.{17} *(\d+) (?:white|blue|grey|yellow) .{11}", text, re.MULTILINE)
        assert sorted(map(int, listed)) == sorted(geese + view["unplaced"])
        assert [int(card) for card in re.findall(r"#(\d+)", text)] == view["path"]


# Different words whose boxes overlap, and anything that reaches outside the sheet.
FAULTS = """() => [...document.querySelectorAll("svg")].flatMap((svg) => {
  const sheet = svg.getBoundingClientRect(), faults = [];
  for (const shape of svg.querySelectorAll("text, path, rect, circle")) {
    const b = shape.getBoundingClientRect();
    if (b.left < sheet.left || b.right > sheet.right || b.top < sheet.top ||
        b.bottom > sheet.bottom) faults.push(`outside: ${shape.outerHTML}`);
  }
  const texts = [...svg.querySelectorAll("text")]
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  texts.forEach(([one, a], i) => texts.slice(i + 1).forEach(([other, b]) => {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    if (one !== other && across > 2 && down > 4) faults.push(`overlap: ${one} / ${other}`);
  }));
  return faults;
})"""


@pytest.mark.parametrize("key", GAMES)
def test_nothing_overflows_and_no_words_collide(page, key):
    page.set_content("".join(f"<p>{state.to_svg(0)}" for state in sample(key)))
    assert page.locator("svg").count() == len(sample(key))
    assert page.evaluate(FAULTS) == []
