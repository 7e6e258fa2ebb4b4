"""`wingbeat report` and `wingbeat compare`."""

import html
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import openpyxl
import pytest

import wingbeat as wb
from wingbeat.cli import main
from wingbeat.lab import compare, report
from wingbeat.lab._study import study_of

DECK = "goose,action,terrain,spot,bonus,copies\nwhite,fly,lake,,,20\nblue,navigate,,2,fly,20\n"
LAND = "forest,lake,mountain,field,copies\nx,x,x,x,30\n"
QUICK = "--bots random --games 60"


def test_a_report_writes_a_page_and_prints_its_verdicts(run):
    printed = run("wingbeat report seeds --games 200 --ladder-games 4")
    expected = report(wb.Seeds(), 200, ladder_games=4)
    assert printed == f"{expected}\nWrote seeds-report.html\n"
    assert Path("seeds-report.html").read_text(encoding="utf-8") == expected.to_html()


def test_json_and_csv_need_no_matplotlib(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    data = json.loads(run(f"wingbeat report flockers {QUICK} --no-ladder --json --csv rows.csv"))
    assert data == report(wb.Flockers(), 60, "random", ladder=[]).to_dict()
    assert [path.name for path in Path().iterdir()] == ["rows.csv"]
    assert len(Path("rows.csv").read_text().splitlines()) == 61
    assert ".[plot]" in run("wingbeat report ducks --games 1e12", 2)


@pytest.mark.parametrize(
    "line",
    [
        "report seeds --no-simultaneous --no-repeat --ground ddggg --games 50 --ladder-games 5",
        "report seeds --players 3 --bots greedy,random,mcts:iterations=5 --games 9 --no-ladder",
        f"report ducks --setup {'01' * 12} --max-turns 9 {QUICK} --seed 7 --ladder random,greedy",
        f'report flockers --geese "it\'s $a deck.csv" --bust-loses {QUICK} --no-ladder',
        f"report flockers --geese=-odd.csv {QUICK} --no-ladder",
        f'compare flockers --geese=-odd.csv {QUICK} --vs geese= --vs "geese=it\'s $a deck.csv"',
        f"compare seeds --no-repeat {QUICK} --vs no-repeat=off players=3 --vs wind_shadow",
        f"report seeds {QUICK} --across greedy --across-games 9",
        f"report flockers {QUICK} --no-across --no-ladder --card-bots greedy --card-games 3",
        f"sweep seeds {QUICK} --vary height=4..8:2 no-repeat bots=random,greedy --target lost=7%",
        f'sweep flockers {QUICK} --vary "geese=built-in,it\'s $a deck.csv" --track 2',
        f"tune seeds {QUICK} --vary ground.letters=dg height=4..6 --target 'lost<5%' --trials 4",
        "duel seeds --bots greedy random --elo 50",
        "compare seeds --vs height=5 --games 40 --across-games 35",
        f"compare seeds {QUICK} --vs bots=mcts:iterations=5,greedy --vs players=2",
    ],
)
def test_the_printed_command_repeats_the_run(run, line):
    for name in ("it's $a deck.csv", "-odd.csv"):
        Path(name).write_text(DECK)
    data = json.loads(run(f"wingbeat {line} --threads 2 --json"))
    assert data["repeat"]["notes"] == []
    assert json.loads(run(f"{data['repeat']['command']} --json")) == data


@pytest.mark.parametrize("name", ["a\xa0b\u3000c", "b\udce9a", "it's\ta\\n\n1\u200b"])
@pytest.mark.parametrize(
    "line", ["report flockers --no-ladder --geese=", "compare flockers --vs geese="]
)
def test_a_shell_reads_an_odd_name_back(run, name, line):
    Path(name).write_text(DECK)
    printed = run(f"wingbeat {line}{shlex.quote(name)} {QUICK} -o page.html")
    command = printed.partition("To repeat: ")[2].partition("\n")[0]
    words = subprocess.check_output(["bash", "-c", f"printf '%s\\0' {command}"]).split(b"\0")
    assert os.fsencode(name) in [word.removeprefix(b"geese=") for word in words]


def test_decks_from_python_come_with_the_files_that_the_command_names(run):
    geese = wb.Flockers().options["geese"]
    games = [wb.Flockers(geese=geese[:50]), wb.Flockers(geese=geese[30:]), wb.Flockers()]
    for result in (report(games[0], 50, "random", None, ladder=[]), compare(games, 50, "random")):
        data = result.to_dict()
        repeat = data.pop("repeat")
        assert "first save geese-1.csv" in str(result)
        for name, text in repeat["files"].items():
            Path(name).write_text(text)
        again = json.loads(run(f"{result.command} --json"))
        assert again.pop("repeat")["command"] == result.command
        assert again == data


def test_a_function_has_no_command_but_says_what_to_do():
    def first(state, seed):
        return state.legal_actions()[0]

    result = report(wb.Seeds(), 5, seed=9, ladder=["random", first])
    assert result.command is None
    assert "first(). Call wingbeat.lab.report again with the same arguments and seed=9" in str(
        result
    )


def test_each_vs_changes_the_first_setting(run):
    printed = run(
        f"wingbeat compare seeds --height 5 {QUICK} --vs players=3 --vs height= -o c.html"
    )
    games = [wb.Seeds(height=5), wb.Seeds(height=5, players=3), wb.Seeds()]
    assert printed == f"{compare(games, 60, 'random')}\nWrote c.html\n"
    assert "C: players=2 height=6" in printed
    assert "within noise" in printed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report ducks --out nowhere/page.html", "nowhere/page.html: No such file"),
        ("report ducks --out .", "Is a directory"),
        ("report ducks --csv nowhere/rows.csv", "nowhere/rows.csv: No such file"),
        ("report ducks --csv same --out same", "already a deck or another output"),
        ("report flockers --geese deck.csv --csv ./deck.csv", "already a deck"),
        ("report ducks --csv -", "--csv: give a file's name"),
        ("report ducks --csv new/", "'new/' is a folder"),
        ("report ducks -o new/.", "'new/.' is a folder"),
        ("compare ducks --vs players=3 -o new/", "'new/' is a folder"),
        ("report ducks --ladder greedy", "two bots or more"),
        ("report ducks --ladder-games 0", "ladder_games must be from 1"),
        ("report flockers --cards-csv nowhere/c.csv", "nowhere/c.csv: No such file"),
        ("report ducks --cards-csv c.csv", "ducks has no cards"),
        ("report ducks --checkpoint same --csv same", "already a deck or another output"),
        ("simulate ducks --checkpoint nowhere/c", "nowhere/c: No such file"),
        ("simulate ducks --checkpoint deck.csv", "not a checkpoint"),
        ("simulate ducks --bots mine.py:bot", "there is no file 'mine.py'"),
        ("simulate ducks --bots mine.py", "as in 'mine.py:my_bot'"),
        ("tournament ducks --bots greedy", "two bots or more"),
        ("tournament ducks --csv nowhere/t.csv", "nowhere/t.csv: No such file"),
        ("compare ducks --vs players=3 --csv nowhere/c.csv", "nowhere/c.csv: No such file"),
        ("sweep flockers --vary geese=built-in,deck.csv --csv deck.csv", "already a deck"),
        ("sweep flockers --vary trak=1..3", "did you mean 'track'"),
        ("sweep flockers --vary track", "a value is missing"),
        ("sweep flockers --vary track=9..6", "must go upwards"),
        ("sweep flockers --vary track=1..5:0", "must go upwards"),
        ("sweep flockers --vary track=1..x", "'x' is not a whole number"),
        ("sweep flockers --vary track=1..3,2", "'2' twice"),
        ("sweep flockers --vary track=19..21", "track=21: "),
        ("sweep flockers --vary max_turns=1..9e99", "up to 1,000 values"),
        ("sweep flockers --vary max_turns=1..99 track=1..20", "up to 1,000 settings"),
        ("sweep flockers --vary track=1,2 --target lenght=3", "did you mean 'length'"),
        ("sweep flockers --vary track=1,2 --target busts=10", "0.25 is 25%"),
        ("sweep flockers --vary track=1,2 --target length=nan", "a number, a limit or a range"),
        ("sweep flockers --vary track=1,2 --target length", "FIGURE=VALUE"),
        ("sweep flockers --vary track=1,2 --target length=9..4", "must go upwards"),
        ("sweep flockers --vary geese.copies=0..2", "only a tuning"),
        ("tune flockers --vary track=1,2", "--target"),
        ("tune flockers --vary geese.copies.colour=0,1 --target busts=0", "no column 'colour'"),
        ("tune flockers --vary track.copies=0,1 --target busts=0", "DECK.copies"),
        ("tune flockers --vary track=21,22 --target busts=0", "can be played: track"),
        ("tune flockers --vary geese.copies=0,1 --target busts=0 --decks no", "No such file"),
        ("duel ducks --bots greedy", "needs two bots"),
        ("duel ducks --bots greedy random --elo 0", "elo must be above 0"),
        ("compare ducks", "--vs"),
        ("compare ducks --vs --players 3", "expected at least one argument"),
        ("compare ducks --vs player=3", "did you mean 'players'"),
        ("compare ducks --vs players", "needs a value"),
        ("compare ducks --vs players=three", "'three' is not a whole number"),
        ("compare ducks --vs players=9", "--vs 'players=9': "),
        ("compare ducks --vs players=3 players=4", "given twice"),
        ("compare ducks --vs advanced=maybe", "on or off"),
        ("compare ducks --vs bots=perfect", "setting B: "),
        ("compare flockers --vs geese=missing.csv", "missing.csv"),
    ],
)
def test_bad_input_is_refused_before_the_games(run, line, message):
    Path("deck.csv").write_text(DECK)
    assert message in run(f"wingbeat {line} --games 1e12", 2)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("deck.csv", DECK)]


def test_bots_go_back_to_their_default(run):
    data = json.loads(run(f"wingbeat compare seeds {QUICK} --vs bots= --vs height=5 --json"))
    assert [setting["bots"][0] for setting in data["settings"]] == [
        "random",
        study_of("seeds").player,
        "random",
    ]


def save_workbook():
    book = openpyxl.Workbook()
    for title, lines in (("v1", DECK), ("v2", DECK.replace("20", "25")), ("land", LAND)):
        sheet = book.create_sheet(title)
        for line in lines.splitlines():
            sheet.append(line.split(","))
    book.save("decks.xlsx")
    return Path("decks.xlsx").read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "report flockers --geese decks.xlsx#v2 --no-ladder --csv decks.xlsx",
        "report flockers --geese decks.xlsx#v2 --no-ladder -o link.xlsx",
        "compare flockers --vs geese=decks.xlsx#v2 -o decks.xlsx",
    ],
)
def test_no_output_replaces_a_workbook_that_is_played(run, line):
    saved = save_workbook()
    Path("link.xlsx").hardlink_to("decks.xlsx")
    assert "already a deck" in run(f"wingbeat {line} {QUICK}", 2)
    assert Path("decks.xlsx").read_bytes() == saved


@pytest.mark.parametrize("flag", ["--csv", "--out"])
def test_a_read_only_file_is_not_replaced(run, flag):
    line, user = f"wingbeat report seeds {QUICK} --no-ladder {flag}", os.geteuid()
    run(f"{line} first")  # Imports all that it needs, while that can still be read.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        path = Path(folder, "kept")
        path.write_text("mine")
        path.chmod(0o444)
        os.seteuid(user or 65534)  # Root may write to anything.
        try:
            assert f"{path}: Permission denied" in run(f"{line} {path}", 2)
        finally:
            os.seteuid(user)
        assert path.read_text() == "mine"


@pytest.mark.parametrize("verb", ["simulate", "report --no-ladder", "compare --vs track=3"])
def test_each_decks_cards_are_counted(run, verb):
    save_workbook()
    verb, _, flags = verb.partition(" ")
    decks = "--geese decks.xlsx#v2 --terrain decks.xlsx"
    lines = run(f"wingbeat {verb} flockers {flags} {decks} {QUICK}").splitlines()
    assert lines[1:4] == ["geese: 50 cards in decks.xlsx#v2", "terrain: 30 cards in decks.xlsx", ""]


def test_the_pages_python_plays_the_longest_game_again(run):
    save_workbook()
    flags = "--geese decks.xlsx#v2 --terrain decks.xlsx --track 3 --bots greedy random --seed 5"
    line = f"wingbeat report flockers {flags} --games 20 --no-ladder --json -o page.html"
    data, page = json.loads(run(line)), Path("page.html").read_text(encoding="utf-8")
    exec(html.unescape(re.search('id="watch">(.*?)</code>', page, re.DOTALL)[1]), {})
    k, game = data["length"]["longest"]["game"], wb.Flockers(**data["options"])
    match = report(game, 20, ["greedy", "random"], 5, ladder=[]).match(k)
    assert Path(f"game-{k}.html").read_text(encoding="utf-8") == match.to_html()


def test_an_unedited_deck_is_named_and_said_to_equal_the_built_in_one(run):
    run("wingbeat decks d")
    printed = run(f"wingbeat compare flockers {QUICK} --vs geese=d/geese.csv -o page.html")
    assert "A: geese=built-in\nB: geese=d/geese.csv\n\nB equals A" in printed
    cards = sum(row["copies"] for row in wb.Flockers().options["geese"])
    for text in (printed, Path("page.html").read_text(encoding="utf-8")):
        assert f"geese: {cards} cards in d/geese.csv" in text


def test_a_folders_name_does_not_become_a_file(tmp_path):
    with pytest.raises(IsADirectoryError):
        report(wb.Seeds(), 1, ladder=[], csv=f"{tmp_path}/new/")
    assert not list(tmp_path.iterdir())


def test_a_long_run_shows_each_stage(monkeypatch, capsys):
    monkeypatch.setattr("wingbeat.cli._progress._DELAY", 0)
    monkeypatch.setattr("wingbeat.lab._survey.CHUNK", 10)
    assert main(shlex.split(f"compare seeds {QUICK} --vs players=3 --json")) == 0
    assert main(shlex.split(f"report seeds {QUICK} --ladder random greedy --json")) == 0
    bars = capsys.readouterr().err
    assert "games: " in bars
    assert "ladder: " in bars
