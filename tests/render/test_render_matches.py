"""Pictures through the public calls, and the secrets that they must keep."""

import runpy
from pathlib import Path

import pytest
from scenes import DEALT, TINY_TABLE

import wingbeat as wb

ROOT = Path(__file__).parents[2]


def match_of(game, steps):
    match = wb.Match(game, explicit_chance=True)
    for step in steps.split(","):
        match.play(step)
    return match


def pictures(match, seat):
    state = match.state
    return state.render(seat, color=True), state.to_svg(seat), match.to_html(seat=seat)


BLIND = wb.Flockers(**TINY_TABLE, blind_draw=True)
TURNS = "play 1 lead,done,take deck,draw 11,play 6 lead,take deck"
# Two matches that differ only in what seat 1 alone knows.
TWINS = {
    "a dealt card": (BLIND, f"{DEALT},{TURNS}", f"{DEALT.replace('draw 9', 'draw 19')},{TURNS}"),
    "a blind draw": (BLIND, f"{DEALT},{TURNS},draw 12", f"{DEALT},{TURNS},draw 13"),
    "a sealed pick": (wb.Seeds(players=3), "normal,catch", "normal,avoid"),
}


@pytest.mark.parametrize("secret", TWINS)
def test_a_secret_changes_only_its_owners_pictures(secret):
    game, *scripts = TWINS[secret]
    one, other = (match_of(game, steps) for steps in scripts)
    for seat in (0, None):
        assert pictures(one, seat) == pictures(other, seat)
    for first, second in zip(pictures(one, 1), pictures(other, 1), strict=True):
        assert first != second


def test_a_pick_sent_out_of_order_stays_sealed():
    one, other = (wb.Match(wb.Seeds(players=3), seed=1) for _ in range(2))
    one.play("catch", seat=2)
    other.play("avoid", seat=2)
    for match in (one, other):
        match.play("normal", seat=0)
    assert pictures(one, 0) == pictures(other, 0)


def test_the_written_page_replays_the_match(page, tmp_path):
    match = match_of(wb.Seeds(ground="dg", height=2), "normal,avoid,roll 1")
    file = tmp_path / "replay.html"
    match.to_html(file, seat=0)
    page.goto(file.as_uri())
    page.keyboard.press("End")
    assert page.locator("#moves li span:last-child").all_text_contents() == [
        "The start.",
        *(event["words"] for event in match.events(0, effects=True)),
    ]
    assert "Game over: seat 0 wins." in page.locator("#board").text_content()


def test_the_pictures_in_the_docs_are_up_to_date(tmp_path):
    runpy.run_path(str(ROOT / "examples" / "draw_pictures.py"))["main"](tmp_path)
    for name in ("ducks.svg", "seeds.svg", "flockers.svg", "games.svg"):
        drawn, kept = (folder / name for folder in (tmp_path, ROOT / "docs" / "img"))
        same = drawn.read_text(encoding="utf-8") == kept.read_text(encoding="utf-8")
        assert same, f"{name} is stale: run examples/draw_pictures.py"
