from xml.etree import ElementTree

import pytest
from scenes import ALTERNATING, DEALT, TINY_TABLE, after

from wingbeat import render


def parse(view, options):
    return ElementTree.fromstring(render.svg(view, options))


def titled(root):
    """The groups that have a tooltip, by that tooltip."""
    groups = root.iterfind(".//{*}title/..")
    return {group.find("{*}title").text: group for group in groups}


def words(element):
    return [text.text for text in element.iterfind(".//{*}text")]


def place(root, element):
    """Where an element's first drawing is, by summing the translations down to it."""
    parents = {child: parent for parent in root.iter() for child in parent}
    node, x, y = element[1], 0, 0
    while node is not root:
        if (transform := node.get("transform", "")).startswith("translate("):
            dx, dy = transform.removeprefix("translate(").split(")")[0].split()
            x, y = x + float(dx), y + float(dy)
        node = parents[node]
    return x, y


def test_pond_has_every_duck_label_and_barred_cell():
    view, options = after("ducks", "e5", setup=ALTERNATING)
    root = parse(view, options)
    assert set(titled(root)) == {
        "breadcrumb on e5",
        *(f"white duck on {cell}" for cell in view["ducks"][0]),
        *(f"black duck on {cell}" for cell in view["ducks"][1]),
        *(f"{cell} is barred" for cell in view["barred"]),
    }
    assert {"a1", "e9", "i5", "largest group 6 of 12"} <= set(words(root))
    assert root.get("aria-label") == "Feed the Ducks. Black to drop the breadcrumb."


def test_the_breadcrumb_has_six_neighbours_at_one_distance():
    root = parse(*after("ducks", "e5", setup=ALTERNATING))
    spots = {title: complex(*place(root, group)) for title, group in titled(root).items()}
    cells = ["e6", "f5", "f4", "e4", "d4", "d5"]  # clockwise from the right
    rays = [spots[f"white duck on {cell}"] - spots["breadcrumb on e5"] for cell in cells]
    sixth = complex(0.5, 3**0.5 / 2)
    assert rays[0].real > 0
    assert rays == pytest.approx([abs(rays[0]) * sixth**n for n in range(6)], abs=0.05)


def outlines(group):
    return tuple(path.get("d") for path in group.iterfind(".//{*}path"))


def test_seats_differ_in_shape_as_well_as_colour():
    ducks = titled(parse(*after("ducks", "white a1,black a2,red a3,blue a4", players=4)))
    assert len({outlines(duck) for duck in ducks.values()}) == 4
    table = titled(parse(*after("flockers", "", players=5)))
    tokens = [table[f"Seat {seat}: at the start"] for seat in range(5)]
    assert len({outlines(token) for token in tokens}) == 5
    assert [words(token) for token in tokens] == [["0"], ["1"], ["2"], ["3"], ["4"]]


def test_seeds_lie_over_their_ground_turned_by_orientation():
    root = parse(*after("seeds", "normal,catch,avoid,roll 2", players=3, ground="drarg", height=4))
    seeds = titled(root)
    x0, y0 = place(root, seeds["Seat 0: row 1, column 2"])
    x1, y1 = place(root, seeds["Seat 1: row 0, column 4"])
    x2, y2 = place(root, seeds["Seat 2: row 2, column 0"])
    assert x0 - x2 == x1 - x0 > 0
    assert y0 - y1 == y2 - y0 > 0

    def wing(pick):
        board = parse(*after("seeds", f"{pick},roll 1", players=1))
        groups = board.iterfind(".//{*}g[@transform]")
        (turned,) = (g for g in groups if "scale(1.15)" in g.get("transform") and not words(g))
        return turned.get("transform").partition("rotate")[2]

    assert [wing("catch"), wing("normal"), wing("avoid")] == ["", "(45)", "(90)"]


def test_seeds_on_one_square_are_drawn_apart():
    root = parse(*after("seeds", "", players=4))
    seeds = titled(root)
    assert len({place(root, seeds[f"Seat {n}: row 0, column 0"]) for n in range(4)}) == 4


def test_cards_show_their_features():
    root = parse(*after("flockers", f"{DEALT},play 1 lead", 0, **TINY_TABLE))
    cards = titled(root)
    assert [title.split(":")[0] for title in cards if title.startswith("Goose")] == [
        f"Goose {n}" for n in (26, 1, 2, 3, 4, 5)
    ]
    lead = cards["Goose 1: white, fly, forest, bonus at 1: navigate/graze"]
    assert words(lead) == ["white", "1", "fly", "1"]
    assert words(cards["Terrain 1: forest, lake (fox)"]) == ["#1", "fox"]
    assert "Being activated" in cards
    assert "Activating 1. Unused: main fly, bonus navigate/graze." in words(root)


@pytest.mark.parametrize(
    "change",
    [
        {"terrain": "lake"},
        {"bonus": "navigate/swap"},
        {"bonus": "lake+lake"},
        {"bonus": "lake+lake+lake"},
    ],
)
def test_features_without_words_change_the_drawing(change):
    def drawing(row):
        table = TINY_TABLE | {"geese": [row, *TINY_TABLE["geese"][1:]]}
        cards = titled(parse(*after("flockers", DEALT, 0, **table)))
        return next(outlines(card) for title, card in cards.items() if "Goose 1:" in title)

    row = TINY_TABLE["geese"][0]
    assert drawing(row | change) != drawing(row)


def test_a_token_stands_over_its_card():
    root = parse(*after("flockers", f"{DEALT},play 1 lead,main fly left 1", **TINY_TABLE))
    things = titled(root)
    card = things["Terrain 1: forest, lake (fox)"]
    left = place(root, card)[0]
    assert place(root, things["Seat 1: at the start"])[0] < left
    middle = left + float(card.find("{*}rect").get("width")) / 2
    assert place(root, things["Seat 0: on path card 1"])[0] == middle


def test_text_is_escaped():
    view, options = after("flockers", DEALT, 0, **TINY_TABLE)
    view["discard"] = ['<b a="&">']
    assert 'Discarded: <b a="&">' in titled(parse(view, options))
