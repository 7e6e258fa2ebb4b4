"""`wingbeat cards`, and the names in exported decks."""

import csv
import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from wingbeat import read_deck
from wingbeat._decks._file import read
from wingbeat._decks._write import deck_csv, with_names
from wingbeat.cli import _cards as command
from wingbeat.cli import main
from wingbeat.render import _cards

GEESE = """Name,goose,action,terrain,spot,bonus,copies
<b>&Scout,white,fly,lake,,,2
=Elder,white,fly,lake,,,1
,grey,swap,,2,fly/graze,7
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "geese.csv").write_text(GEESE)
    (tmp_path / "terrain.csv").write_text("forest,lake,mountain,field\nx,fox,,\n")
    return tmp_path


def test_each_copy_has_its_number_and_its_name_as_text(folder):
    words = [
        list(ElementTree.fromstring(svg).itertext()) for svg in command._faces("geese", "geese.csv")
    ]
    assert [card[0] for card in words] == ["<b>&Scout"] * 2 + ["=Elder"] + ["Grey goose"] * 7
    assert all(str(number) in card for number, card in enumerate(words, 1))


def test_the_files_have_their_papers_sizes_and_every_card(folder, capsys):
    assert main(["cards", "--geese", "geese.csv", "--terrain", "terrain.csv"]) == 0
    assert "width 10, height 2, number 10" in capsys.readouterr().out
    for paper, inches in (("a4", (210 / 25.4, 297 / 25.4)), ("letter", (8.5, 11))):
        data = (folder / "cards" / f"cards-{paper}.pdf").read_bytes()
        for box in re.findall(rb"MediaBox \[ 0 0 (\S+) (\S+) \]", data):
            assert [float(side) / 72 for side in box] == pytest.approx(inches, abs=0.01)
        assert data.count(b"/DCTDecode") == 2 + 1 + 2
    sheet = np.array(Image.open(folder / "cards" / "geese-1.png")).reshape(2, 560, 10, 400, 3)
    assert np.flatnonzero(sheet.min(axis=(1, 3, 4)) < 200).tolist() == [*range(10), 19]
    assert Image.open(folder / "cards" / "terrain-back.png").size == (750, 1050)


def test_cards_are_poker_size_between_their_cut_marks():
    Image.new("RGB", (750, 1050), "red").save(card := BytesIO(), "PNG")
    page = np.array(_cards._page([card.getvalue()] * 9, _cards.PAPERS["letter"]))
    for edge, inches in ((page[20], 2.5), (page[:, 20], 3.5)):
        assert np.diff(np.flatnonzero(edge[:, 0] == 0)[::2]).tolist() == [300 * inches] * 3
    assert (page[..., 1] == 0).mean() == pytest.approx(9 * 2.5 * 3.5 / (8.5 * 11), abs=0.01)


def test_a_long_deck_takes_two_sheets():
    Image.new("RGB", (5, 7)).save(card := BytesIO(), "PNG")
    sheets = _cards.sheets(_cards.Deck([card.getvalue()] * 80, card.getvalue()))
    assert [sheet[1:] for sheet in sheets] == [(10, 7, 69), (10, 2, 11)]


def test_a_bad_deck_writes_nothing(folder, capsys):
    assert main(["cards", "--geese", "terrain.csv"]) == 2
    assert "holds terrain, not geese" in capsys.readouterr().err
    assert not (folder / "cards").exists()


def test_a_changed_deck_keeps_its_names_as_text(folder):
    scout, _, grey = read_deck("geese.csv")
    rows = with_names([scout | {"copies": 5}, grey | {"copies": 1}], read("geese.csv", None, None))
    (folder / "new.csv").write_text(text := deck_csv(rows))
    rows, names = read("new.csv", None, None)
    assert ([row["copies"] for row in rows], names) == ([2, 3, 1], ["<b>&Scout", "=Elder", ""])
    assert not any(row[-1].startswith("=") for row in csv.reader(text.splitlines()))
