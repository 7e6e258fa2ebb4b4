"""The pages, in Chromium. Its fixture fails a page that asks the network for anything."""

import base64

import matplotlib
import pytest

import wingbeat as wb
from browser import chromium, page  # noqa: F401
from wingbeat.lab import compare, duel, report, sweep, tournament, tune

# ruff: noqa: F811

MARKUP = "</td></svg><script>throw 1</script><img src=x> $a_$ & 鴨\x00\ud800"
COMMON = ["In short", "Seats", "Length", "Choices", "Endings"]


def show(page, result, tmp_path):
    path = tmp_path / "page.html"
    result.to_html(path)
    page.goto(path.as_uri())
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert all(svg.bounding_box()["width"] > 300 for svg in page.locator("figure svg").all())
    return page.locator("main").inner_text()


@pytest.mark.parametrize(
    ("game", "own", "charts"),
    [
        (wb.Ducks(players=3, setup="012" * 8), ["The first breadcrumb"], 6),
        (wb.Seeds(players=4, ground="dg" * 32, height=12), ["Where seeds land"], 6),
        (
            wb.Flockers(players=5, track=2),
            ["Busts and distance", "Cards", "Terrain and encounters"],
            8,
        ),
    ],
    ids=repr,
)
def test_a_page_shows_the_reports_figures(page, tmp_path, game, own, charts):
    result = report(
        game, 2000, "random", ladder=["random", "greedy"], ladder_games=5, across_games=30
    )
    data, text = result.to_dict(), show(page, result, tmp_path)
    titles = [*COMMON, "Does it hold for other players?", "Skill against luck"]
    titles += ["Kinds of action", *own, "Every figure", "Repeat it"]
    assert page.locator("h2").all_inner_texts() == titles
    assert page.locator("figure[aria-label] svg").count() == charts
    assert page.locator("#command").text_content() == result.command
    assert data["seats"]["verdict"][1:] in text  # It may follow a note on skill.
    assert f"Longest: game {data['length']['longest']['game']}" in text
    for row, cells in zip(
        data["seats"]["by_seat"], page.locator("#seats tbody tr").all(), strict=True
    ):
        share = row["share"]
        assert all(f"{x:.1%}" in cells.inner_text() for x in (share["value"], *share["interval"]))
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    "game",
    [wb.Ducks(max_turns=1), wb.Seeds(players=1, ground="gg", height=16), wb.Flockers(max_turns=1)],
    ids=repr,
)
def test_one_game_that_nobody_wins_still_makes_a_page(page, tmp_path, game):
    text = show(page, report(game, 1, "random", ladder=["random", "random"]), tmp_path)
    assert "1 game, random in every seat" in text
    assert not {"nan", "None", "inf"} & set(text.replace("%", " ").split())


def test_a_users_text_stays_text(page, tmp_path):
    def bot(state, seed):
        return state.legal_actions()[0]

    bot.__name__ = MARKUP
    seeds = wb.Seeds()
    for result in (
        report(seeds, 5, bot, ladder=[bot, "random", bot]),
        compare({MARKUP: seeds, "<b>": (wb.Seeds(height=5), bot)}, 40),
        tournament(seeds, {MARKUP: "random", "<b>": bot}, 4),
        duel(seeds, bot, "random", games=4),
        tune(seeds, {"height": {MARKUP: 4}}, {"length": 5}, trials=1, games=4),
        sweep(seeds, {"height": {MARKUP: 4, "<b>": 5}}, {"length": 5}, 40),
        sweep(seeds, {"height": {MARKUP: 4, "<b>": 5}, "players": [1, 2]}, games=4),
    ):
        assert MARKUP[:-2] + r"\x00\ud800" in show(page, result, tmp_path)
        assert page.locator("script, img").count() == 0
        assert "\x00" not in str(result)


def test_a_comparisons_page_holds_its_tables_and_decks(page, tmp_path):
    games = [wb.Flockers(), wb.Flockers(geese=wb.Flockers().options["geese"][:40]), wb.Flockers()]
    text = show(page, compare(games, 300, "random"), tmp_path)
    assert "C equals A" in text
    assert page.locator("#b-against-a svg").count() == 1
    link = page.locator("a[download='geese-1.csv']").get_attribute("href")
    (tmp_path / "geese.csv").write_bytes(base64.b64decode(link.partition(",")[2]))
    assert wb.Flockers(geese=wb.read_deck(tmp_path / "geese.csv")) == games[1]


def test_a_page_neither_heeds_nor_changes_matplotlibs_settings():
    result = report(wb.Seeds(), 50, "random", ladder=[])
    plain = result.to_html()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert result.to_html() == plain
        assert matplotlib.rcParams["font.size"] == 30
