"""The playable page, played in headless Chromium from a file."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

import wingbeat as wb
from browser import watch
from wingbeat.cli import main
from wingbeat.render import _playable

RING = "01" * 12
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def visit(chromium, tmp_path):
    """Opens the page that `wingbeat play ... --html` writes. Any error or request is a fault."""
    opened = []

    def visit(command, **device):
        file = tmp_path / "game.html"
        assert main(["play", *command.split(), "--html", str(file)]) == 0
        desk = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}
        page = chromium.new_page(**desk | device)
        page.set_default_timeout(20_000)
        opened.append((page, watch(page)))
        page.goto(file.as_uri())
        settle(page)
        return page

    yield visit
    for page, problems in opened:
        page.close()
        assert problems == []


def test_the_page_is_small_enough_to_send():
    assert len(wb.Flockers().to_html().encode()) < 1_200_000


def settle(page):
    """Waits until a person is needed, and says what for."""
    page.wait_for_function("['choosing', 'passing', 'over'].includes(document.body.dataset.state)")
    return page.evaluate("document.body.dataset.state")


def step(page, label):
    return page.get_by_role("button", name=label, exact=True)


def kept(page):
    return wb.Match.from_dict(
        json.loads(page.evaluate("JSON.parse(Object.values(localStorage)[0]).match"))
    )


def texts(page):
    return [event["text"] for event in kept(page).events(0)]


# The middle of the step that a hint or a first tap has marked, or else of one picked by `share`.
NEXT = """(share) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const marked = all("[data-step=next][aria-pressed=true], #choices .primary");
  const others = all("[data-step=other][aria-pressed=false]").filter((e) => e.matches("button"));
  const steps = marked.length ? marked : [...all("[data-step=next]"), ...others];
  const step = steps[Math.floor(share * steps.length)];
  step.scrollIntoView({block: "nearest"});
  const box = step.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


@pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "touch"])
@pytest.mark.parametrize(
    "command",
    [
        "ducks --max-turns 60 --seats human expert:level=4",
        "seeds --seats human expert:level=3 human",
        "flockers --track 2 --blind-draw --seats human expert:level=3 human",
        "seeds --die=-2,0,3,5,6 --choke late --start 0,4",
        "flockers --track 3 --hand 7 --eagle optional --bust-at 4",
    ],
)
def test_a_game_is_played_to_its_end_and_its_save_replays(visit, command, device, tmp_path, capsys):
    page, rng = visit(f"{command} --seed 1", **device), random.Random(0)
    for _ in range(600):
        if settle(page) == "over":
            break
        (page.touchscreen.tap if device else page.mouse.click)(*page.evaluate(NEXT, rng.random()))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with page.expect_download() as download:
        step(page, "Save").click()
    download.value.save_as(tmp_path / "save.json")
    [last] = (match := wb.Match.load(tmp_path / "save.json")).events(0, effects=True)[-1:]
    expect(page.locator("#prompt")).to_have_text(last["ending"])
    assert match.players[0] == "human"
    assert main(["replay", str(tmp_path / "save.json")]) == 0
    assert page.locator("[data-status]").text_content() in capsys.readouterr().out
    step(page, "Play again").click()
    assert settle(page) != "over"


def test_pointing_at_a_cell_shows_arrows_and_ghosts(visit):
    page = visit(f"ducks --setup {RING} --seats human")
    step(page, "e5").hover()
    assert page.locator(".ghost").count() == page.locator(".arrow").count() == 6
    page.mouse.move(0, 0)
    assert page.locator(".ghost, .arrow").count() == 0


def test_a_tap_previews_and_a_second_confirms(visit):
    page = visit(f"ducks --setup {RING} --seats human", **PHONE)
    for cell in ("b2", "e5"):
        step(page, cell).tap()
    assert (page.locator(".ghost").count(), texts(page)) == (6, [])
    step(page, "e5").tap()
    assert texts(page) == ["e5"]


@pytest.mark.parametrize(
    ("command", "moved"),
    [
        (f"ducks --setup {RING} --seats human", 6),
        ("seeds --players 1", 2),  # the seed and its wing
        ("flockers --seed 1", 1),
    ],
)
def test_pieces_glide_to_their_places(visit, command, moved):
    page = visit(command, reduced_motion="no-preference")
    page.evaluate("""() => {
      const animate = Element.prototype.animate;
      window.moved = 0;
      Element.prototype.animate = function (...given) {
        moved++;
        return animate.apply(this, given);
      };
    }""")
    page.mouse.click(*page.evaluate(NEXT, 0.5))
    settle(page)
    assert page.evaluate("moved") >= moved
    assert page.locator(".flying, [style*=hidden]").count() == 0


def test_a_double_click_plays_once(visit):
    page = visit("seeds --players 1")
    step(page, "↘ Avoid").dblclick()
    assert texts(page).count("avoid") == 1


def open_save(page, match, tmp_path):
    match.save(tmp_path / "opened.json")
    page.evaluate("document.body.dataset.state = 'opening'")
    page.locator("#file").set_input_files(tmp_path / "opened.json")
    return settle(page)


def test_every_move_of_flockers_can_be_clicked_and_flights_show_their_stops(visit, tmp_path):
    page = visit("flockers --blind-draw --seats human random")
    wanted = {"play", "fly", "navigate", "graze", "swap", "lead", "done", "promote", "shed"}
    wanted |= {"fox", "drift", "take"}
    for seed in range(200):
        match, bot = wb.Match(wb.Flockers(blind_draw=True), seed), wb.Bot("greedy", seed=seed)
        while wanted and not match.state.is_terminal():
            move = next((m for m in match.moves(0) if m["kind"] in wanted), None)
            if move:
                wanted.remove(move["kind"])
                open_save(page, match, tmp_path)
                click_move(page, match, move)
            match.play(bot.step(match.state))
    assert not wanted


def click_move(page, match, move):
    kind, before = move["kind"], len(match.events())
    verb = kind.capitalize() + (" (bonus)" if move.get("use") == "bonus" else "")
    stop = move.get("lands", [""])[-1] + (
        f" ({move['encounter']})" if move.get("encounter") else ""
    )
    goose = f"goose {move.get('card')}"
    labels = {
        "play": [goose, move.get("branch")],
        "fly": [verb, f"path card {move.get('to')}", f"Stop on the {stop}"],
        "navigate": [verb, f"terrain {move.get('terrain')}"],
        "graze": [verb, goose],
        "swap": [verb, *(f"goose {card}" for card in move.get("cards", [])[::-1])],
        "lead": [verb],
        "done": [verb],
        "drift": [f"Drift to the {stop}"],
    }.get(kind, [goose])
    for label in labels:
        if len(texts(page)) == before and not step(page, "Go ahead").count():
            if label.startswith("path"):
                page.mouse.move(0, 0)
                flights = [
                    m for m in match.moves(0) if (m["kind"], m.get("use")) == (kind, move["use"])
                ]
                assert (
                    page.locator(".stop").count() == page.locator(".arrow").count() == len(flights)
                )
            step(page, label).click()
    if "warning" in move:
        step(page, "Go ahead").click()
    assert texts(page)[before] == move["text"]


def test_a_whole_game_by_keyboard(visit):
    page = visit("seeds --seed 2")
    for _ in range(20):
        if settle(page) == "over":
            break
        page.keyboard.press("ArrowRight")
        assert page.locator(".reach").count() > 0
        page.keyboard.press("Enter")
    assert kept(page).state.is_terminal()

    page = visit(f"ducks --setup {RING} --seats human")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert texts(page) == ["b4"]
    page.keyboard.press("u")
    assert texts(page) == []


def test_hint_undo_reload_and_a_new_game(visit):
    page = visit(f"ducks --setup {RING}")
    expect(step(page, "Undo")).to_be_disabled()
    step(page, "Hint").click()
    expect(page.locator("#notice")).to_contain_text("Hint: ")
    hinted = page.locator("#notice").text_content().removeprefix("Hint: ")
    page.locator("[aria-pressed=true]").click()
    settle(page)
    played, picture = texts(page), page.locator("#board").inner_html()
    assert (played[0], len(played)) == (hinted, 2)

    page.mouse.move(0, 0)
    page.reload()
    settle(page)
    assert texts(page) == played
    ducks = r'data-duck="\w+"'
    assert re.findall(ducks, page.locator("#board").inner_html()) == re.findall(ducks, picture)
    step(page, "Undo").click()
    assert texts(page) == []

    step(page, "New").click()
    page.locator("#seats").get_by_label("White").select_option(label="Computer, level 2")
    page.locator("#seats").get_by_label("Black").select_option(label="Person")
    step(page, "Start").click()
    expect(page.locator("#players li")).to_have_text(["White: Computer, level 2", "Black: You"])
    assert (settle(page), len(texts(page))) == ("choosing", 1)


def test_the_page_answers_while_a_bot_thinks(visit):
    page = visit(f"ducks --setup {RING} --seats human expert:seconds=600")
    step(page, "e5").click()
    expect(page.locator("#headline")).to_have_text("Black is thinking…")
    step(page, "Undo").click()
    assert (settle(page), texts(page)) == ("choosing", [])


def test_a_high_level_answers_with_its_best_so_far(visit):
    page = visit(f"ducks --setup {RING} --seats human expert:level=10")
    # The clock runs a thousand times too fast, so any search outlasts the page's patience.
    page.evaluate("""() => {
      const now = performance.now.bind(performance);
      performance.now = () => 1000 * now();
    }""")
    step(page, "e5").click()
    assert (settle(page), len(texts(page))) == ("choosing", 2)


def test_the_first_screen_has_the_goal_and_deals_the_ring(visit):
    page = visit("ducks", **PHONE)
    expect(page.locator("#goal")).to_contain_text("You are White. Gather 12 ducks")
    expect(page.locator("#goal")).to_be_in_viewport()
    expect(page.locator("#prompt")).to_contain_text("24 ducks")
    step(page, "Deal the ducks instead").tap()
    assert (settle(page), kept(page).view()["phase"]) == ("choosing", "breadcrumb")


def test_a_phone_keeps_the_tokens_the_hand_and_the_buttons_in_sight(visit):
    page, rng = visit("flockers --seed 1", **PHONE), random.Random(0)
    for _ in range(12):
        settle(page)
        for part in ("[data-token='0']", "[data-hand='0']", "nav", "#turn"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        hand, turn = (page.locator(part).bounding_box() for part in ("[data-hand='0']", "#turn"))
        assert hand["y"] + hand["height"] <= turn["y"]
        page.touchscreen.tap(*page.evaluate(NEXT, rng.random()))


def test_going_bust_asks_first(visit, tmp_path):
    page, match = visit("flockers --seats human random"), wb.Match(wb.Flockers(bust_at=4), 1)
    while not any("warning" in move and move["kind"] == "done" for move in match.moves(0)):
        match.play(match.state.legal_actions()[-1])
    open_save(page, match, tmp_path)
    for answer, is_bust in (("Choose again", False), ("Go ahead", True)):
        step(page, "Done").click()
        expect(page.locator("#prompt")).to_contain_text("4 birds and be bust")
        step(page, answer).click()
        settle(page)
        assert kept(page).view()["flocks"][0]["bust"] == is_bust


def test_saves_have_their_own_names_and_say_who_played_with_what_help(visit, tmp_path):
    page, names = visit("seeds --seed 1"), set()
    page.get_by_label("Name of Seat 0's player").press_sequentially("<b>Hugh")
    step(page, "Hint").click()
    expect(page.locator("#notice")).to_contain_text("only holds a draw")
    page.reload()
    step(page, "↘ Avoid").click()
    expect(page.locator("#log")).to_contain_text("<b>Hugh avoids the wind")
    for _ in range(2):
        with page.expect_download() as download:
            step(page, "Save").click()
        names.add(download.value.suggested_filename)
    match = wb.Match.load(download.value.path())
    assert (match.players, match.hints(), len(names)) == (["<b>Hugh", "expert:level=1"], [1, 0], 2)


def test_a_review_marks_pythons_mistakes_and_plays_on_from_one(visit, tmp_path):
    match = wb.Match(wb.Seeds(), 1, players=["North", "expert:level=2"])
    while match.waiting():
        match.play("avoid" if match.waiting()[0] == 0 else "catch")
    marked = [one for one in match.review() if one["verdict"]]
    first = next(one for one in marked if one["seat"] == 0)
    page = visit("seeds")
    assert open_save(page, match, tmp_path) == "over"
    step(page, "Review the game").click()
    expect(page.locator("#notice")).to_have_text(f"Better: {first['best_words']}")
    assert (
        page.locator("#chart circle").count() == page.locator("#log button").count() == len(marked)
    )
    assert page.locator("#chart polyline").count() == 2
    step(page, "Close").click()
    step(page, "Easier: level 1").click()
    assert kept(page).players == ["North", "expert:level=1"]

    open_save(page, match, tmp_path)
    step(page, "Review the game").click()
    step(page, "Forward").click()
    page.keyboard.press("ArrowLeft")
    step(page, "Play on from here").click()
    assert (settle(page), len(texts(page))) == ("choosing", first["index"])


def twins(name):
    """Two matches with seat 0 to move, which differ only in what another seat knows."""
    if name == "seeds":
        matches = [wb.Match(wb.Seeds(players=3), seed) for seed in (1, 2)]
        for match, pick in zip(matches, ("catch", "avoid"), strict=True):
            match.play(pick, 2)
        return matches
    dealt = [event["text"] for event in wb.Match(wb.Flockers(), 1).events(0)]
    matches = [wb.Match(wb.Flockers(), explicit_chance=True) for _ in range(2)]
    for end, match in enumerate(matches):
        for text in dealt:
            legal = map(match.state.action_to_string, match.state.legal_actions())
            unseen = [outcome for outcome in legal if outcome not in dealt]
            match.play(unseen[-end] if text == "draw ?" else text)
    return matches


@pytest.mark.parametrize("seats", ["human expert", "human human"])
@pytest.mark.parametrize("name", ["seeds", "flockers"])
def test_the_document_shows_no_secret(visit, name, seats, tmp_path):
    page, shown = visit(f"{name} --seats {seats}"), []
    one, other = twins(name)
    assert one.view(one.game.num_players() - 1) != other.view(one.game.num_players() - 1)
    for match in (one, other):
        documents = []
        if open_save(page, match, tmp_path) == "passing":
            documents.append(page.content())
            assert page.locator("[data-hand] [data-card]").count() == 0
            step(page, "I am Seat 0").click()
        assert settle(page) == "choosing"
        assert len(documents) == (seats == "human human")
        page.mouse.move(0, 0)
        page.locator("[data-step=next]").first.hover()
        shown.append([*documents, page.content()])
    assert shown[0] == shown[1]


def test_a_pick_is_hidden_when_the_device_is_passed_on(visit):
    page, shown = visit("seeds --seats human"), []
    for pick in ("↗ Catch", "↘ Avoid"):
        step(page, "I am Seat 0").click()
        step(page, pick).click()
        assert settle(page) == "passing"
        shown.append(page.content())
        step(page, "Undo").click()
    assert shown[0] == shown[1]


def test_the_page_has_the_games_own_decks_and_rules(visit, tmp_path):
    rows = "goose,action,terrain,spot,bonus,copies\nyellow,swap,lake,,,40\n"
    (tmp_path / "geese.csv").write_text(rows)
    page = visit(f"flockers --track 7 --geese {tmp_path / 'geese.csv'}")
    faces = {
        title.partition(": ")[2]
        for title in page.locator("[data-card] > title").all_text_contents()
    }
    assert faces == {"yellow, swap, lake"}
    step(page, "Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("reaches card 7")


def test_a_bad_save_is_refused_in_words_and_the_game_is_kept(visit):
    page = visit("seeds --seed 1")
    before = kept(page).to_dict()
    for text, cause in [
        ("{", "Cannot open <img>.json"),
        (json.dumps(wb.Match(wb.Ducks(), 0).to_dict()), "a game of ducks"),
    ]:
        file = {"name": "<img>.json", "mimeType": "application/json", "buffer": text.encode()}
        page.locator("#file").set_input_files(file)
        expect(page.locator("#notice")).to_contain_text(cause)
    assert kept(page).to_dict() == before


def seats_of(html):
    return json.loads(re.search(r'id="settings".*?>(.*?)</script>', html)[1])["seats"]


def test_to_html_seats_its_bots(tmp_path):
    game = wb.Seeds(players=3)
    html = game.to_html(tmp_path / "seeds.html")
    assert html == (tmp_path / "seeds.html").read_text(encoding="utf-8")
    assert seats_of(html) == [None, "expert:level=1", "expert:level=1"]
    assert seats_of(game.to_html(bots="greedy")) == [None, "greedy", "greedy"]
    assert seats_of(game.to_html(bots=[wb.Bot("random"), None, "human"])) == ["random", None, None]
    for bots, error, words in [
        (["random"], wb.OptionError, "each of the 3 seats"),
        ("perfect", wb.OptionError, "two players"),
        (lambda state: 0, TypeError, "runs no Python"),
    ]:
        with pytest.raises(error, match=words):
            game.to_html(bots=bots)


def test_an_install_without_the_module_says_how_to_get_it(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(_playable, "_FILES", tmp_path)
    assert main(["play", "ducks", "--html", str(tmp_path / "ducks.html")]) == 2
    assert "make install" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
