from io import BytesIO
from xml.etree import ElementTree

import cairosvg
import numpy as np
import pytest
from PIL import Image
from scenes import ALTERNATING, BIG_TABLE, DEALT, TINY_TABLE, after, match_after

import wingbeat as wb
from wingbeat.adapters import gymnasium, pettingzoo


def drawn(name, steps, seat=None, **options):
    return ElementTree.fromstring(match_after(name, steps, **options).state.to_svg(seat))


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
    view, _ = after("ducks", "e5", setup=ALTERNATING)
    root = drawn("ducks", "e5", setup=ALTERNATING)
    assert set(titled(root)) == {
        "breadcrumb on e5",
        *(f"white duck on {cell}" for cell in view["ducks"][0]),
        *(f"black duck on {cell}" for cell in view["ducks"][1]),
        *(f"{cell} is barred" for cell in view["barred"]),
    }
    assert {"a1", "e9", "i5", "group of 6, goal 12"} <= set(words(root))
    assert root.get("aria-label") == "Feed the Ducks. Black to drop the breadcrumb."


def test_the_breadcrumb_has_six_neighbours_at_one_distance():
    root = drawn("ducks", "e5", setup=ALTERNATING)
    spots = {title: complex(*place(root, group)) for title, group in titled(root).items()}
    cells = ["e6", "f5", "f4", "e4", "d4", "d5"]  # clockwise from the right
    rays = [spots[f"white duck on {cell}"] - spots["breadcrumb on e5"] for cell in cells]
    sixth = complex(0.5, 3**0.5 / 2)
    assert rays[0].real > 0
    assert rays == pytest.approx([abs(rays[0]) * sixth**n for n in range(6)], abs=0.05)


def outlines(group):
    return tuple(path.get("d") for path in group.iterfind(".//{*}path"))


def test_seats_differ_in_shape_as_well_as_colour():
    ducks = titled(drawn("ducks", "white a1,black a2,red a3,blue a4", players=4))
    assert len({outlines(duck) for duck in ducks.values()}) == 4
    table = titled(drawn("flockers", "", players=5))
    tokens = [table[f"Seat {seat}: at the start"] for seat in range(5)]
    assert len({outlines(token) for token in tokens}) == 5
    assert [words(token) for token in tokens] == [["0"], ["1"], ["2"], ["3"], ["4"]]


def test_seeds_lie_over_their_ground_turned_by_orientation():
    root = drawn("seeds", "normal,catch,avoid,roll 2", players=3, ground="drarg", height=4)
    seeds = titled(root)
    x0, y0 = place(root, seeds["Seat 0: row 1, column 2"])
    x1, y1 = place(root, seeds["Seat 1: row 0, column 4"])
    x2, y2 = place(root, seeds["Seat 2: row 2, column 0"])
    assert x0 - x2 == x1 - x0 > 0
    assert y0 - y1 == y2 - y0 > 0

    def wing(pick):
        (turned,) = drawn("seeds", f"{pick},roll 1", players=1).find(".//*[@data-wing]")
        return turned.get("transform").partition("rotate")[2]

    # The wing trails to the left, so a clockwise turn raises it.
    assert [wing("normal"), wing("catch"), wing("avoid")] == ["", "(55)", "(-55)"]


def test_seeds_on_one_square_are_drawn_apart():
    root = drawn("seeds", "", players=4)
    seeds = titled(root)
    assert len({place(root, seeds[f"Seat {n}: row 0, column 0"]) for n in range(4)}) == 4


def test_cards_show_their_features():
    root = drawn("flockers", f"{DEALT},play 1 lead", 0, **TINY_TABLE)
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
        cards = titled(drawn("flockers", DEALT, 0, **table))
        return next(outlines(card) for title, card in cards.items() if "Goose 1:" in title)

    row = TINY_TABLE["geese"][0]
    assert drawing(row | change) != drawing(row)


def test_a_token_stands_over_its_card():
    root = drawn("flockers", f"{DEALT},play 1 lead,main fly left 1", **TINY_TABLE)
    things = titled(root)
    card = things["Terrain 1: forest, lake (fox)"]
    left = place(root, card)[0]
    assert place(root, things["Seat 1: at the start"])[0] < left
    middle = left + float(card.find("{*}rect").get("width")) / 2
    assert place(root, things["Seat 0: on path card 1"])[0] == middle


@pytest.mark.parametrize(
    ("options", "goal"),
    [({}, 12), ({"players": 3}, 7), ({"players": 3, "advanced": True}, 8), ({"players": 4}, 6)],
)
def test_ducks_names_the_group_that_wins(options, goal):
    state = wb.Ducks(setup="random", **options).new_initial_state(seed=0)
    assert f"group of {state.scores()[0]}, goal {goal}<" in state.to_svg()
    assert f"group of {state.scores()[0]}/{goal} " in state.render(color=False)


def marked(root, name):
    return [node.get(f"data-{name}") for node in root.iterfind(f".//*[@data-{name}]")]


def test_pieces_and_targets_carry_data_attributes():
    view, _ = after("ducks", "e5", setup=ALTERNATING)
    pond = drawn("ducks", "e5", setup=ALTERNATING)
    assert len(set(marked(pond, "cell"))) == 61
    assert marked(pond, "duck") == view["ducks"][0] + view["ducks"][1]
    assert marked(pond, "seat") == ["0"] * 12 + ["1"] * 12
    assert (marked(pond, "breadcrumb"), marked(pond, "barred")) == (["e5"], view["barred"])

    sky = drawn("seeds", "", ground="drag")
    assert marked(sky, "seed") == marked(sky, "wing") == marked(sky, "panel") == ["0", "1"]
    assert marked(sky, "column") == ["0", "1", "2", "3"]

    table = drawn("flockers", f"{DEALT},play 1 lead", 0, **TINY_TABLE)
    assert marked(table.find(".//*[@data-hand='0']"), "card") == ["2", "3", "4", "5"]
    assert marked(table.find(".//*[@data-hand='1']"), "card") == []
    assert marked(table.find(".//*[@data-branch='lead']"), "card") == ["1"]
    assert marked(table, "place") == ["0", "1", "2"]
    assert sorted(marked(table, "pile")) == ["deck", "discard", "terrain_deck"]


@pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])
def test_cairosvg_draws_the_whole_picture(name):
    svg = wb.load_game(name).new_initial_state(seed=0).to_svg()
    image = Image.open(BytesIO(cairosvg.svg2png(svg.encode())))
    root = ElementTree.fromstring(svg)
    assert image.size == (int(root.get("width")), int(root.get("height")))
    assert len(image.getcolors(1 << 24)) > 1000


@pytest.mark.parametrize("font", ["DejaVu Sans", "Arial"])
def test_words_stay_on_their_cards_in_a_wide_font(page, font):
    page.set_content(wb.Flockers(**BIG_TABLE).new_initial_state(seed=1).to_svg(0))
    page.add_style_tag(content=f"text {{ font-family: '{font}' }}")
    assert "navigate" in page.locator("[data-card] text").all_text_contents()
    assert (
        page.evaluate("""() => [...document.querySelectorAll("[data-card] text")]
      .filter((text) => text.getBBox().x + text.getBBox().width > 64)
      .map((text) => text.textContent)""")
        == []
    )


@pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])
def test_environments_render_pixels(name):
    single = gymnasium.env(name, render_mode="rgb_array")
    single.reset(seed=0)
    first = single.render()
    assert (first.dtype, first.shape[2]) == (np.uint8, 3)
    assert len(np.unique(first[::3, ::3].reshape(-1, 3), axis=0)) > 300
    single.step(int(single.unwrapped.action_masks().argmax()))
    assert single.render().shape == first.shape
    assert (single.render() != first).any()

    table, many = (
        pettingzoo.env(name, render_mode="rgb_array"),
        gymnasium.vector_env(name, 2, render_mode="rgb_array"),
    )
    table.reset(seed=0)
    many.reset(seed=0)
    assert [frame.shape for frame in (table.render(), *many.render())] == [first.shape] * 3
