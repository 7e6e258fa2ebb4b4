"""With no option set, no secret is shown, no file is lost and no array is misread."""

import itertools
import re

import numpy as np
import pytest

import wingbeat as wb
from wingbeat import lab, reference
from wingbeat.cli import main


@pytest.mark.parametrize("explicit", [False, True])
def test_nothing_asked_without_a_seat_shows_a_hand_or_a_deck(explicit):
    match = wb.Match(wb.Flockers(), explicit_chance=explicit)
    for ask in (match.moves, lambda: match.preview(match.state.legal_actions()[0])):
        with pytest.raises(wb.OptionError, match="name the seat"):
            ask()
    illegal = set(range(200)) - set(match.state.legal_actions())
    for action in [*illegal, "play 999 left", "nonsense"]:
        with pytest.raises(wb.IllegalActionError) as caught:
            match.play(action)
        assert not re.search(r"\d", str(caught.value))
    assert caught.value.code == "unreadable"
    match.play(match.state.legal_actions()[0])


def test_a_preview_of_the_roll_does_not_open_sealed_picks():
    match = wb.Match(wb.Seeds(), explicit_chance=True)
    assert len(match.moves()) == 3
    match.play("catch")
    match.play("avoid")
    with pytest.raises(wb.OptionError, match="secret"):
        match.preview("roll 3")


def test_a_seat_of_none_is_refused_only_in_a_game_with_secrets():
    for game in (wb.Seeds(), wb.Flockers(), wb.Seeds(simultaneous=False)):
        match = wb.Match(game, 1)
        action, before = match.state.legal_actions()[0], match.to_dict()
        for call, *arguments in [(match.moves,), (match.preview, action), (match.play, action)]:
            if game.options.get("simultaneous", True):
                with pytest.raises(wb.OptionError, match="the seat is None"):
                    call(*arguments, None)
            else:
                call(*arguments, None)
        assert (match.to_dict() == before) == game.options.get("simultaneous", True)
        assert match.view(None)["seat"] is None


def test_a_determinized_match_serves_any_waiting_seat_and_holds_no_secret():
    def table(seed, pick):
        match = wb.Match(wb.Seeds(players=4), seed)
        match.play(pick, 0)
        match.play(pick, 3)
        return match

    for seat in table(1, "catch").waiting():
        state = table(1, "catch").determinize(seat, 5)
        assert state.current_player() == seat
        assert state.to_dict() == table(2, "avoid").determinize(seat, 5).to_dict()
        assert wb.State.from_dict(state.to_dict()) == state
    with pytest.raises(wb.IllegalActionError, match="picked already"):
        table(1, "catch").determinize(3)
    match = wb.Match(wb.Flockers(), 1)
    assert match.determinize(0, 1).view(0) == match.view(0)
    assert match.determinize(0, 1).view(1) != match.view(1)
    assert match.determinize(0).to_dict() != match.determinize(0).to_dict()


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
@pytest.mark.parametrize("plays", [2, 3, 5])
def test_undo_is_the_same_after_a_save_and_load(order, plays):
    match = wb.Match(wb.Seeds(players=3), 0)
    for seat in (order * 2)[:plays]:
        match.play(seat, seat)
    loaded = wb.Match.from_dict(match.to_dict())
    for _ in range(plays):
        match.undo()
        loaded.undo()
        assert (loaded.waiting(), loaded.to_dict()) == (match.waiting(), match.to_dict())


@pytest.mark.parametrize(
    "edit", [{"at": 9}, {"at": 2}, {"seat": 0}, {"seat": 7}, {"text": "avoid"}]
)
def test_an_early_pick_that_contradicts_the_steps_is_refused(edit):
    match = wb.Match(wb.Seeds(), 0)
    match.play("catch", 1)
    match.play("catch", 0)
    saved = match.to_dict()
    assert (saved["version"], saved["early"]) == (3, [{"at": 0, "seat": 1, "text": "catch"}])
    saved["early"][0] |= edit
    with pytest.raises(wb.FormatError, match="early"):
        wb.Match.from_dict(saved)


def test_no_output_replaces_an_input(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["decks"])
    (tmp_path / "link").hardlink_to("geese.csv")
    wb.Match(wb.Seeds(), 0).save("match.json")
    wb.simulate(wb.Seeds(), 5, checkpoint="run")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["play", "flockers", "--geese", "geese.csv", "--html", "geese.csv"]) == 2
    game, match = wb.Flockers(geese=wb.read_deck("geese.csv")), wb.Match.load("match.json")
    for write in [
        lambda: lab.report(game, 5, "random", ladder=[], across=[], card_games=0, csv="link"),
        lambda: match.save("geese.csv"),
        lambda: match.to_html("match.json"),
        lambda: match.to_html("run"),
    ]:
        with pytest.raises(wb.OptionError, match="was read as a"):
            write()
    match.save("match.json")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("load", [wb.load_game, reference.load_game])
def test_rows_in_python_take_the_column_names_that_files_do(load):
    rows = wb.Flockers().options["terrain"]

    def renamed(copies):
        return [
            {copies if k == "copies" else f" {k.title()}": v for k, v in r.items()} for r in rows
        ]

    for name in ("Qty", "count", "QUANTITY", "Copies"):
        assert load("flockers", terrain=renamed(name)).options["terrain"] == rows
    with pytest.raises(wb.OptionError, match="'Amount'; did you mean 'copies'"):
        load("flockers", terrain=renamed("Amount"))
    with pytest.raises(wb.OptionError, match="each stand for 'copies'"):
        load("flockers", terrain=[row | {"count": 1} for row in renamed("Qty")])


@pytest.mark.parametrize(
    ("size", "where", "rows"),
    [(4, [0, 0, 1, 1], [2, 3]), (4, [0, 1], [0, 1]), (3, [2, 0, 1], [0, 1, 2]), (2, [0, 0], [])],
)
def test_where_takes_zeros_and_ones_as_a_mask(size, where, rows):
    step = wb.Batch(wb.Seeds(), size).step([0] * size, np.array(where, np.int8))
    assert np.flatnonzero(step.player).tolist() == rows


@pytest.mark.parametrize(("size", "where"), [(1, [0]), (2, [0, 1]), (2, [1, 0]), (4, [0, 1, 1])])
def test_where_that_may_be_a_mask_or_numbers_is_refused(size, where):
    with pytest.raises(wb.OptionError, match="mask"):
        wb.Batch(wb.Seeds(), size).reset(where)
