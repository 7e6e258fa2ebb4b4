import io
import re

import pytest
from scenes import ALTERNATING, DEALT, TINY_TABLE, after

from wingbeat import render


def text(*args, **options):
    return render.text(*after(*args, **options), False)


def rows(shown):
    """The lines with their spacing made single."""
    return [" ".join(line.split()) for line in shown.splitlines()]


def test_pond_shows_ducks_labels_breadcrumb_and_barred_cells():
    pond = text("ducks", "e5", setup=ALTERNATING).splitlines()[2:11]
    assert [line[:39].rstrip() for line in pond] == [
        "        a   .  [K] (W) [K]  .",
        "      b  [K]  .  b3  b4   .  [K]",
        "    c  (W) c2   .  c4   .  c6  (W)",
        "  d  [K] d2  d3  (W) (W) d6  d7  [K]",
        "e   .   .   .  (W)  *  (W)  .   .   .",
        "  f  [K] f2  f3  (W) (W) f6  f7  [K]",
        "    g  (W) g2   .  g4   .  g6  (W)",
        "      h  [K]  .  h3  h4   .  [K]",
        "        i   .  [K] (W) [K]  .",
    ]


def test_pond_key_and_status():
    shown = text("ducks", "e5", setup=ALTERNATING)
    assert shown.startswith("Feed the Ducks: 2 players, 1 breadcrumb dropped\n")
    assert re.search(r"white +group of 6/12\n", shown)
    assert re.search(r"black +group of 1/12 +to move\n", shown)
    assert "breadcrumb, on e5" in shown
    assert shown.endswith("\nBlack to drop the breadcrumb.")


def test_pond_during_setup_counts_the_ducks_placed():
    shown = text("ducks", "red a3,blue b1,red e9", players=4)
    assert "a1  a2  <R> a4" in shown
    assert "{B} b2" in shown
    assert re.search(r"red +2 of 6 placed", shown)
    assert shown.endswith("Blue to place a duck of any colour on the ring.")
    assert text("ducks", "", setup="random").endswith("Chance to place the next duck.")


def test_several_finishers_are_named():
    view, options = after("ducks", "e5", setup=ALTERNATING)
    shown = render.text(view | {"phase": "winner", "finishers": [0, 1]}, options, False)
    assert re.search(r"white .* finished\n", shown)
    assert shown.endswith("Black to choose the winner among white and black.")


def test_truncation_is_not_called_a_draw():
    shown = text("ducks", "e5", setup=ALTERNATING, max_turns=1)
    assert shown.endswith("Truncated at the turn limit, with no winner.")


def test_sky_shows_each_seed_on_its_square():
    steps = "normal,catch,avoid,roll 2"
    shown = text("seeds", steps, players=3, ground="ddrrag", height=4, wind_shadow=True)
    assert shown.splitlines()[:8] == [
        "Seeds: 3 players, wind shadow",
        "",
        " 0 (@@) .   .   .   .   1^  .",
        " 1  ||  .   .   0-  .   .   .",
        " 2  ||  2v  .   .   .   .   .",
        ' 3  ||  ________::::::::====""""|',
        '   /||\\ ________::::::::====""""|road',
        "        0   1   2   3   4   5",
    ]
    assert "Seat 0 row 1, column 2; last normal to move" in rows(shown)


def test_sky_tells_every_fate():
    steps = "avoid,normal,catch,avoid,roll 3,normal,roll 6"
    shown = rows(text("seeds", steps, players=4, ground="dgrgag", height=2))
    assert '1 || ____03 ::::1 ====""""|2' in shown
    assert "Seat 0 choked on good ground, column 1; score 0" in shown
    assert "Seat 1 seedling on good ground, column 3; score 2 winner" in shown
    assert "Seat 2 lost on the highway; score 0" in shown
    assert shown[-1] == "Game over: seat 1 wins."
    barren = text("seeds", "normal,roll 1", players=1, ground="gr", height=2)
    assert "barren on gravel ground, column 1" in barren
    assert barren.endswith("Game over: nobody wins.")


def test_seeds_that_do_not_fit_on_their_square_become_one_mark():
    assert " 0 (@@) &..." in text("seeds", "", players=4, ground="g" * 64)


def test_a_pick_is_shown_only_where_the_view_has_it():
    assert "picked catch" in text("seeds", "catch", 0)
    assert "pick sealed" in text("seeds", "catch", 1)
    assert "picked catch" in text("seeds", "catch", 1, simultaneous=False)


def test_table_shows_path_supply_v_hand_and_activation():
    shown = text("flockers", f"{DEALT},play 1 lead", 0, **TINY_TABLE)
    assert shown.splitlines()[2:10] == [
        "Path, to card 2",
        "           start 1     2",
        "  forest         YYYYY",
        "  lake           fox",
        "  mountain       .",
        "  field          .",
        "  terrain        #1",
        "  tokens   01",
    ]
    for line in [
        "2 mountain (wind)",
        "Face-up geese, 15 in the deck",
        "26 blue - -",
        "Seat 0 at the start; 1 white to move",
        "lead > 1 white fly forest 1: navigate/graze",
        "hand 2 grey swap lake 3: lake+field+field",
        "hand 3 grey swap lake 3: lake+field+field",
        "hand 4 blue - -",
        "hand ? 5 hidden cards",
        "Activating 1. Unused: main fly, bonus navigate/graze.",
        "Seat 0 to use an action, or be done.",
    ]:
        assert line in rows(shown)


def test_table_follows_tokens_and_public_cards():
    steps = f"{DEALT},play 1 lead,main fly left 1"
    shown = text("flockers", steps, **TINY_TABLE)
    assert "  tokens   1     0\n" in shown
    assert "Activating 1. Unused: bonus navigate/graze." in shown
    shown = rows(text("flockers", f"{steps},done,take 26,draw 20", **TINY_TABLE))
    assert "hand, public 26 blue - -" in shown
    assert "hand ? 4 hidden cards" in shown


def test_the_left_branch_is_on_top_and_the_viewer_comes_last():
    view, options = after("flockers", DEALT, 0, **TINY_TABLE)
    view["flocks"][1] |= {"lead": 11, "left": [12, 13], "right": [14], "bust": True}
    shown = render.text(view | {"triggered_by": 1}, options, False)
    assert re.findall(r"(\w+ ?\d?) > +(\d+)", shown) == [
        ("left 2", "13"),
        ("left 1", "12"),
        ("lead", "11"),
        ("right 1", "14"),
    ]
    assert shown.index("Seat 1  at the start; 4 blue  bust") < shown.index("Seat 0  ")
    assert "Seat 1 triggered the end." in shown


def test_a_shared_win_names_every_winner():
    view, options = after("flockers", "", players=3)
    over = view | {"phase": "over", "player": -4, "winners": [0, 1, 2]}
    assert render.text(over, options, False).endswith("seats 0, 1 and 2 share the win.")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stdout", "environment", "color", "coloured"),
    [
        (Terminal(), {}, None, True),
        (Terminal(), {"NO_COLOR": "1"}, None, False),
        (Terminal(), {"TERM": "dumb"}, None, False),
        (Terminal(), {}, False, False),
        (io.StringIO(), {}, None, False),
        (io.StringIO(), {"NO_COLOR": "1"}, True, True),
        (None, {}, None, False),
    ],
)
def test_colour_follows_the_terminal_unless_told(monkeypatch, stdout, environment, color, coloured):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in ({"TERM": "xterm"} | environment).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("sys.stdout", stdout)
    assert ("\x1b[" in render.text(*after("seeds", ""), color)) == coloured
