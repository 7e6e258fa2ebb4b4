"""The replay page, driven in headless Chromium."""

import pytest
from playwright.sync_api import expect
from scenes import ALTERNATING, match_after, play


@pytest.fixture
def visit(page, tmp_path):
    def visit(html):
        file = tmp_path / "replay.html"
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())

    return visit


@pytest.fixture
def at_step(page, visit):
    """Opens a Ducks replay of 40 steps, and gives a check that the whole page is at a step."""
    match, states = play("ducks", setup=ALTERNATING, max_turns=40)
    events = match.events(None)
    assert len(events) == 40
    visit(match.to_html())

    def at_step(step):
        expect(page.locator("#counter")).to_have_text(f"{step} / 40")
        assert page.locator("#slider").input_value() == str(step)
        current = page.locator("li[aria-current]")
        expect(current).to_contain_text(events[step - 1]["text"] if step else "start")
        expect(current).to_be_in_viewport()
        assert shows(page, states[step].to_svg())

    return at_step


def shows(page, svg):
    return page.evaluate(
        """(svg) => {
          const expected = document.createElement("div");
          expected.innerHTML = svg;
          return expected.firstChild.isEqualNode(document.querySelector("#board > svg"));
        }""",
        svg,
    )


def test_buttons(page, at_step):
    at_step(0)
    expect(page.get_by_role("button", name="Previous")).to_be_disabled()
    for name, step in [("Next", 1), ("Next", 2), ("Previous", 1), ("First", 0), ("Last", 40)]:
        page.get_by_role("button", name=name).click()
        at_step(step)
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


def test_keys_stop_at_both_ends(page, at_step):
    for key, step in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("ArrowDown", 2),
        ("ArrowUp", 1),
        ("End", 40),
        ("ArrowRight", 40),
        ("ArrowLeft", 39),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        at_step(step)


def test_keys_work_after_a_click_disables_the_focused_button(page, at_step):
    page.get_by_role("button", name="Last").click()
    page.keyboard.press("ArrowLeft")
    at_step(39)


def test_slider_and_one_step_a_key_while_it_has_the_focus(page, at_step):
    page.locator("#slider").fill("33")
    at_step(33)
    page.locator("#slider").press("ArrowRight")
    at_step(34)


def test_move_list(page, at_step):
    told = page.locator("#moves li span:nth-child(2)").all_inner_texts()
    assert [words.split()[0] for words in told] == ["The", *["White", "Black"] * 20]
    page.locator("#moves li").nth(7).click()
    at_step(7)


def test_play_runs_to_the_end_and_can_be_paused(page, at_step):
    page.clock.install(time=0)
    page.clock.pause_at(10)
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(1900)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5000)
    at_step(3)
    page.locator("#slider").fill("38")
    page.keyboard.press("Space")
    page.clock.run_for(5000)
    at_step(40)
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize("name", ["seeds", "flockers"])
def test_frames_are_the_svgs_of_the_views(page, visit, name):
    match, states = play(name, players=3)
    visit(match.to_html(seat=1))
    steps = len(states) - 1
    expect(page.locator("h1")).to_contain_text("seat 1's view")
    for step in [*range(1, steps, steps // 6), steps]:
        page.locator("#slider").fill(str(step))
        assert shows(page, states[step].to_svg(1))
    assert not shows(page, states[0].to_svg(1))


def test_markup_in_a_name_is_only_text(page, visit):
    match = match_after("seeds", "catch")
    markup = "<!--<script></script><img src=x> $data"
    match.players = [markup, "greedy"]
    visit(match.to_html())
    assert page.locator("#moves li:nth-child(2) span").all_text_contents() == [
        "1",
        f"{markup} picks in secret.",
    ]


def test_a_match_with_no_moves(page, visit):
    match = match_after("flockers", "")
    visit(match.to_html())
    expect(page.locator("#counter")).to_have_text("0 / 0")
    assert shows(page, match.state.to_svg())


@pytest.mark.parametrize("size", [(1280, 720), (390, 800)])
def test_board_and_controls_fit_the_window(page, visit, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    visit(play("flockers", players=5, max_turns=5)[0].to_html())
    page.keyboard.press("End")
    expect(page.locator("#board > svg")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("nav")).to_be_in_viewport(ratio=0.99)


def test_frames_share_their_parts():
    match, states = play("flockers")
    whole = sum(len(state.to_svg(0)) for state in states)
    assert len(match.to_html(seat=0)) < whole / 20
