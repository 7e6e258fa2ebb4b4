"""The command line's frame, and `simulate`, `replay` and `decks`."""

import json
import os
import signal
import subprocess
import sys

import openpyxl
import pytest

import wingbeat as wb
from wingbeat._native import GAMES
from wingbeat._text.intervals import wilson
from wingbeat.cli import _COMMANDS, main

PROGRAM = [sys.executable, "-m", "wingbeat"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(capsys):
    def run(line):
        status = main(line.split())
        output, errors = capsys.readouterr()
        assert status == 0, errors
        return output

    return run


@pytest.fixture
def refuse(capsys):
    def refuse(line):
        assert main(line.split() if isinstance(line, str) else line) == 2
        output, errors = capsys.readouterr()
        assert output == ""
        [message] = errors.splitlines()
        assert message.startswith("wingbeat: error: ")
        return message

    return refuse


def test_version_and_help(run):
    assert run("--version") == f"wingbeat {wb.__version__}\n"
    for command in _COMMANDS:
        assert f"  {command} " in run("") == run("--help")
        assert f"usage: wingbeat {command}" in run(f"{command} -h") == run(f"help {command}")


def test_every_option_has_a_flag_with_help_of_its_own():
    from wingbeat.cli._options import _COMMON_HELP
    from wingbeat.games import load_part

    for name in GAMES:
        own = wb.load_game(name).options.keys() - _COMMON_HELP.keys()
        assert load_part(name, "cli").OPTION_HELP.keys() == own


@pytest.mark.parametrize(
    ("line", "game"),
    [
        ("ducks", wb.Ducks()),
        (
            "Ducks --players 3 --advanced --max-turns=9",
            wb.Ducks(players=3, advanced=True, max_turns=9),
        ),
        ("--setup random ducks", wb.Ducks(setup="random")),
        (f"ducks --setup {'01' * 12}", wb.Ducks(setup="01" * 12)),
        ("seeds --no-simultaneous --no-repeat", wb.Seeds(simultaneous=False, no_repeat=True)),
        ("seeds --simultaneous --repeat --no-wind-shadow", wb.Seeds()),
        ("seeds --ground ddgg --double-catch", wb.Seeds(ground="ddgg", double_catch=True)),
        ("flockers --track 4 --blind-draw", wb.Flockers(track=4, blind_draw=True)),
    ],
)
def test_json_has_what_the_library_gives(run, line, game):
    summary = json.loads(run(f"simulate {line} --games 300 --seed 4 --threads 2 --json"))
    results = wb.simulate(game, 300, seed=4)
    assert (summary["format"], summary["version"]) == ("wingbeat-simulation", 1)
    assert wb.load_game(summary["game"], **summary["options"]) == game
    for name in ("games", "seed", "wins", "no_winner", "truncated", "steps"):
        assert summary[name] == getattr(results, name)
    assert summary["win_share"] == [wins / 300 for wins in results.wins]
    assert summary["win_interval"] == [list(wilson(wins, 300)) for wins in results.wins]


def test_the_table(run):
    lines = run("simulate seeds --games 2,000").splitlines()
    results = wb.simulate(wb.Seeds(), 2000)
    low, high = wilson(results.wins[1], 2000)
    assert lines[0] == "Seeds(): 2,000 games, seed 0"
    assert lines[4].split()[:3] == ["seat", "1", "random"]
    assert lines[4].split()[4:] == [
        f"{results.wins[1] / 2000:.2%}",
        f"{low:.2%}",
        "to",
        f"{high:.2%}",
    ]
    assert lines[5].startswith("no winner")
    assert f"{results.no_winner / 2000:.2%}" in lines[5]
    assert lines[6].split()[:3] == ["truncated", "0", "0.00%"]
    assert lines[8] == f"mean length: {results.steps / 2000:.1f} steps"
    assert "games a second" in lines[9]


@pytest.mark.parametrize(
    ("bots", "games"), [("random", 10**6), ("random greedy", 10**4), ("mcts:iterations=2", 100)]
)
def test_slower_bots_play_fewer_games_by_default(run, bots, games):
    assert json.loads(run(f"simulate seeds --height 2 --json --bots {bots}"))["games"] == games


@pytest.mark.parametrize("between", [" ", ",", " --bots "])
def test_a_bot_for_each_seat(run, between):
    search = wb.Bot("mcts:iterations=7").spec
    summary = json.loads(run(f"simulate seeds --games 1e1 --json --bots {search}{between}random"))
    assert summary["bots"] == [search, "random"]


def test_a_comma_before_a_setting_stays_in_its_spec():
    from wingbeat.cli._options import split_bots

    assert split_bots(["mcts:a=1,b=2,greedy,mcts:a=3"]) == ["mcts:a=1,b=2", "greedy", "mcts:a=3"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulat ducks", "unknown command 'simulat' (did you mean 'simulate'?)"),
        ("--verison", "did you mean '--version'?"),
        ("simulate", "required: GAME"),
        ("simulate --bots greedy seeds", "GAME must come first: --bots takes 'seeds'"),
        ("report --ladder random greedy Ducks", "GAME must come first: --ladder"),
        ("compare --vs players=3 ducks", "GAME must come first: --vs"),
        ("play --seats human greedy seeds", "GAME must come first: --seats"),
        ("report ducks --html a", "unknown flag '--html' (did you mean '--out'?)"),
        ("replay a.json -o a", "unknown flag '-o' (did you mean '--html'?)"),
        ("replay a.json --html new/", "'new/' is a folder"),
        ("play ducks --bots greedy", "unknown flag '--bots' (did you mean '--seats'?)"),
        ("simulate ducks --seats greedy", "did you mean '--bots'?"),
        ("simulate duks", "unknown game 'duks' (did you mean 'ducks'?)"),
        ("simulate --palyers 3 ducks", "unknown flag '--palyers' (did you mean '--players'?)"),
        ("simulate ducks --play 3", "unknown flag '--play' (did you mean '--players'?)"),
        ("simulate ducks -games 3", "unknown flag '-games' (did you mean '--games'?)"),
        ("simulate ducks --max_turns=3", "did you mean '--max-turns'?"),
        ("simulate ducks --track 3", "--track is an option of flockers; ducks has --players"),
        ("simulate ducks --players 9", "players must be from 2 to 4, not 9"),
        ("simulate ducks --players two", "--players: 'two' is not a whole number"),
        (f"simulate ducks --players {10**30}", "players must be from 2 to 4"),
        ("simulate ducks --setup randon", "did you mean 'random'?"),
        ("simulate ducks --setup \udcff", "setup must be"),
        ("simulate ducks --games 0", "--games: must be at least 1"),
        ("simulate ducks --games 1.5", "'1.5' is not a whole number"),
        ("simulate ducks --games 1e99", "games must be from"),
        ("simulate ducks --seed -1", "seed must be from 0"),
        ("simulate ducks --threads 0", "threads must be from 1"),
        ("simulate ducks --bots gredy", "did you mean 'greedy'?"),
        ("simulate ducks --bots random random random", "3"),
        ("simulate ducks --bots ,", "0"),
        ("simulate ducks --scheduler=", "--scheduler is empty"),
        ("simulate flockers --geese absent.csv", "absent.csv: No such file"),
        ("simulate flockers --geese .", "this is a folder"),
        ("simulate flockers --geese=", "path is empty"),
        ("replay absent.json", "absent.json: No such file"),
    ],
)
def test_bad_input_gets_one_message(refuse, line, message):
    assert message in refuse(line)


def test_a_missing_extra_is_named(refuse, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[dask]"' in refuse("simulate seeds --scheduler unused")


def test_decks_are_written_and_read_back(run, refuse):
    run("decks new/decks")
    line = "simulate flockers --games 1 --json --geese new/decks/geese.csv"
    summary = json.loads(run(f"{line} --terrain new/decks/terrain.csv"))
    assert summary["options"] == wb.Flockers().options
    assert "holds terrain, not geese" in refuse("simulate flockers --geese new/decks/terrain.csv")


def test_decks_go_into_one_workbook_and_have_a_column_for_names(run, refuse, folder):
    run("decks new/My.XLSX")
    decks = {deck: wb.read_deck("new/My.XLSX", deck) for deck in ("geese", "terrain")}
    assert wb.Flockers(**decks) == wb.Flockers()
    assert [sheet[1][-1].value for sheet in openpyxl.load_workbook("new/My.XLSX")] == ["Name"] * 2
    (folder / "mine.xlsx").write_text("mine")
    assert "give another name, or --force" in refuse("decks mine.xlsx")
    assert "ends in .xlsx" in refuse("decks mine.ods")
    run("decks")
    assert (folder / "geese.csv").read_text().splitlines()[0].endswith(",copies,Name")


def test_decks_replaces_changed_files_only_when_told(run, refuse, folder):
    (folder / "terrain.csv").write_text("mine")
    assert "terrain.csv; give another folder, or --force" in refuse("decks")
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("terrain.csv", "mine")]
    assert "is not a folder" in refuse("decks terrain.csv")
    run("decks --force")
    assert wb.Flockers(terrain=wb.read_deck("terrain.csv")) == wb.Flockers()


def test_a_sheet_is_chosen_after_a_hash(run, refuse):
    book = openpyxl.Workbook()
    for kind in ("white", "blue"):
        sheet = book.create_sheet(f"{kind}#1")
        sheet.append(["goose", "action", "terrain", "spot", "bonus", "copies"])
        sheet.append([kind, "fly", None, None, None, 40])
    book.save("no#2.xlsx")
    assert "'FILE#white#1'" in refuse("simulate flockers --geese no#2.xlsx")
    summary = json.loads(run("simulate flockers --games 1 --json --geese no#2.xlsx#blue#1"))
    assert [row["goose"] for row in summary["options"]["geese"]] == ["blue"]


@pytest.mark.parametrize("name", GAMES)
def test_replay_prints_each_step_and_the_end(run, folder, name):
    match = wb.simulate(wb.load_game(name), 1).match(0)
    match.save("match.json")
    output = run("replay match.json --seat 1 --html page.html")
    events = match.events(1)
    for line, event in zip(output.splitlines()[2 : 2 + len(events)], events, strict=True):
        assert event["text"] in line
    assert match.state.render(1) in output
    assert (folder / "page.html").read_text(encoding="utf-8") == match.to_html(seat=1)


def test_replay_names_the_seats_as_the_position_does(run):
    wb.simulate(wb.Ducks(players=3), 1).match(0).save("match.json")
    lines = run("replay match.json").splitlines()
    assert [line.split()[1] for line in lines[2:5]] == ["white", "black", "red"]


def test_simulate_loads_neither_the_lab_nor_what_it_needs():
    code = (
        "import sys; from wingbeat.cli import main; main(['simulate', 'seeds', '--games', '1']); "
        "sys.exit(bool({'wingbeat.lab', 'numpy', 'matplotlib'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_replay_shows_a_seat_only_its_own_cards(run):
    wb.Match(wb.Flockers(), seed=1).save("match.json")
    assert run("replay match.json").count("draw ?") == 10
    assert run("replay match.json --seat 0").count("draw ?") == 5


def test_replay_refuses_a_bad_match_seat_or_page(refuse, folder):
    match = wb.simulate(wb.Seeds(), 1).match(0)
    match.save("match.json")
    saved = (folder / "match.json").read_text()
    assert "seat" in refuse("replay match.json --seat 2")
    assert "was read as a match" in refuse("replay match.json --html ./match.json")
    assert "absent" in refuse("replay match.json --html absent/page.html")
    assert (folder / "match.json").read_text() == saved
    (folder / "cut.json").write_text(saved[:100])
    assert "cut.json" in refuse("replay cut.json")


def test_a_short_run_shows_no_progress(capsys, monkeypatch):
    monkeypatch.setattr("wingbeat.cli._progress._DELAY", float("inf"))
    assert main(["simulate", "seeds", "--games", "200000"]) == 0
    assert capsys.readouterr().err == ""


def test_a_long_run_shows_progress_and_ctrl_c_ends_it():
    with subprocess.Popen(
        [*PROGRAM, "simulate", "seeds", "--games", "1e14", "--threads", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            assert process.stderr.read(7) == b"\rseeds:"
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, output) == (130, b"")
    assert errors.endswith(b"wingbeat: interrupted\n")
    assert b"Traceback" not in errors


@pytest.mark.parametrize("line", ["--help", "simulate -h", "simulate flockers --games 1 --json"])
def test_a_closed_pipe_ends_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    done = subprocess.run(
        [*PROGRAM, *line.split()], stdout=writer, stderr=subprocess.PIPE, env=environment
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_terminal_that_cannot_show_a_character():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "1"}
    done = subprocess.run([*PROGRAM, "decks", "é"], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Wrote \\xe9" in done.stdout


def test_wilson_intervals():
    """The ends are the shares from which the count lies 1.96 standard errors away."""
    for share in wilson(81, 263):
        error = (share * (1 - share) / 263) ** 0.5
        assert abs(81 / 263 - share) / error == pytest.approx(1.96, abs=1e-4)
    assert wilson(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson(20, 20) == (pytest.approx(0.8389, abs=1e-4), 1)
    assert wilson(0, 0) == (0, 1)


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("ducks --goal 9 --at-limit largest", {"goal": 9, "at_limit": "largest"}),
        ("seeds --die 2d2 --start 0,5", {"die": [2, 3, 3, 4], "start": [0, 5]}),
        ("seeds --die=-2,0,3 --choke late", {"die": [-2, 0, 3], "choke": "late"}),
        ("seeds --die 4 --players 1 --start 3,", {"die": [4], "start": [3]}),
        ("flockers --tie-break none --hand 7", {"tie_break": [], "hand": 7}),
        ("flockers --tie-break not_bust", {"tie_break": ["not_bust"]}),
    ],
)
def test_house_rules_are_flags(capsys, line, options):
    main(["simulate", *line.split(), "--games", "1", "--json"])
    assert options.items() <= json.loads(capsys.readouterr().out)["options"].items()
