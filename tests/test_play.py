"""`wingbeat play`, driven as a person would drive it."""

import fcntl
import io
import json
import os
import pty
import re
import shlex
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

import wingbeat as wb
from wingbeat.cli import main

CLEAR = "\x1b[H\x1b[2J\x1b[3J"


class Keys(io.StringIO):
    """Lines to type. An exception among them is raised in its turn."""

    def __init__(self, lines):
        super().__init__()
        self.lines = iter(lines)

    def readline(self, _size=-1):
        line = next(self.lines, None)
        if isinstance(line, BaseException):
            raise line
        return "" if line is None else f"{line}\n"


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(words, *lines, status=0):
        monkeypatch.setattr(sys, "stdin", Keys(lines))
        assert main(["play", *shlex.split(words)]) == status
        out, err = capsys.readouterr()
        return out + err

    return run


def steps(path):
    return wb.Match.load(path).to_dict()["steps"]


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("game", ["ducks --setup random", "seeds", "flockers"])
def test_a_whole_game_by_numbers(play, game):
    out = play(f"{game} --seats human greedy --seed 1", *["1"] * 500, "save end.json", "")
    match = wb.Match.load("end.json")
    assert match.state.is_terminal()
    assert match.state.render(0) in out
    assert out.endswith("To see it again: wingbeat replay end.json\n")
    assert CLEAR not in out


@pytest.mark.parametrize(
    ("words", "seats"),
    [
        ("seeds", "Seat 0: human, Seat 1: expert:level=1\n"),
        ("seeds --players 1", "Seat 0: human\n"),
        ("ducks", "White: human, Black: expert:level=1\n"),
        ("ducks --seats human:North human", "White: North, Black: human\n"),
        ("ducks --seats human", "White: human, Black: human\n"),
        ("seeds --seats random,HUMAN greedy", "Seat 0: random, Seat 1: human, Seat 2: greedy\n"),
    ],
)
def test_who_sits_where(play, words, seats):
    assert play(words).startswith(seats)
    assert files() == []  # Nobody has moved, so there is nothing to keep.


def test_bots_alone_play_to_the_end(play):
    out = play("seeds --seats perfect random --seed 2")
    assert "Game over" in out
    assert out == play("seeds --seats perfect random --seed 2")


def test_moves_are_listed_and_news_is_told(play):
    out = play("seeds --seed 3", "  AVOID ", "2", "save a.json")
    mine, _, _, second, *_ = steps("a.json")
    assert (mine, second) == ("avoid", "catch")
    assert re.search(r"1\) normal +2\) catch +3\) avoid", out)
    mine, _, roll = (event["words"] for event in wb.Match.load("a.json").events(0, 0, True)[:3])
    assert f"Since your last move: {mine} {roll}" in " ".join(out.split())


def test_an_illegal_move_is_not_taken_for_a_misspelt_command(play):
    assert "Type help for the commands" not in play("ducks --seed 0", "white e5")


def test_refusals_are_explained_and_change_nothing(play):
    typed = ["catch", "0", "3", "9" * 5000, "hnit", "\x1b[2J\0", "", "save a.json"]
    out = play("seeds --no-repeat --seed 0", "catch", *typed)
    assert "no_repeat is on" in " ".join(out.split())
    assert out.count("the list runs from 1 to 2") == 3
    assert "did you mean 'hint'?" in out
    assert "\x1b" not in out
    assert len(steps("a.json")) == 3


@pytest.mark.parametrize("game", ["ducks --setup random", "seeds", "flockers"])
def test_a_hint_is_legal_and_disturbs_nothing(play, game):
    words = f"{game} --seats human random --seed 4"
    out = play(words, "save start.json", "help", "hint", "board", "1", "save a.json")
    play(words, "1", "save b.json")
    assert re.search("Hint: (.*)", out)[1] in wb.Match.load("start.json").view(0)["legal"]
    assert "go back to your previous decision" in out
    assert steps("a.json") == steps("b.json")


@pytest.mark.parametrize("game", ["ducks", "seeds", "flockers"])
def test_undo_goes_back_to_your_own_decision(play, game):
    typed = ["undo", "1", "save a.json", "1", "save b.json", "undo", "save c.json", "1", "save d"]
    out = play(f"{game} --seats random human --seed 5", *typed)
    assert out.count("You have no move to take back.") == 1
    before, after = (json.loads(Path(name).read_text()) for name in ("a.json", "c.json"))
    assert after == before | {"undone": after["undone"]}
    assert steps("b.json") == steps("d") != steps("a.json")


def test_a_save_records_the_players_and_their_help_and_resumes_with_them(play):
    out = play("seeds --seats greedy human:North --seed 1", "hint", "1", "undo", "1", "save a.json")
    assert "Land alone on good soil" in out
    assert "only holds a draw" in out
    match = wb.Match.load("a.json")
    assert (match.players, match.hints(), match.undos() > 0) == (["greedy", "North"], [0, 1], True)
    assert play("--resume a.json").startswith("Seat 0: greedy, Seat 1: North\n")
    assert play("--resume a.json --seats random human").startswith("Seat 0: random, Seat 1: North")
    match.players = ["bot.py:play", "North"]
    match.save("a.json")
    assert "say who plays with --seats" in play("--resume a.json", status=2)


def test_after_a_game_come_a_review_and_the_next_level_up_or_down(play):
    lose = ["avoid"] * 3
    out = play("seeds --seed 1", *lose, "review", "harder", *lose, "easier")
    assert re.findall(r"Seat 1: expert:level=(\d)", out) == ["1", "2", "1"]
    assert re.findall("or type (.*), review", out) == [
        *["again, harder"] * 2,
        "again, harder, easier",
    ]
    assert re.search(r"Seat 0: \d of 3 decisions marked", out)


def test_a_move_that_goes_bust_asks_first(play, monkeypatch):
    match = wb.Match(wb.Flockers(bust_at=4), 1)
    while not (risky := [m["text"] for m in match.moves(match.waiting()[0]) if "warning" in m]):
        match.play(match.state.legal_actions()[-1])
    match.save("a.json")
    monkeypatch.setattr(Keys, "isatty", lambda _: True)
    out = play("--resume a.json", risky[0], "no", "save b.json", risky[0], "yes", "save c.json")
    assert out.count("4 birds and be bust") == 2
    assert steps("b.json") == steps("a.json")
    assert steps("c.json")[len(steps("a.json"))] == risky[0]


def test_undo_after_the_end_and_after_resuming(play):
    play("seeds --players 1 --seed 0", "avoid", "avoid", "avoid", "undo", "save a.json")
    assert len(steps("a.json")) == 4
    play("--resume a.json", "undo", "save")
    assert len(steps("a.json")) == 2


@pytest.mark.parametrize(("key", "status"), [(None, 0), (KeyboardInterrupt(), 130)])
def test_leaving_keeps_the_game_and_the_printed_command_resumes_it(play, key, status):
    Path("wingbeat-ducks-1.json").write_text("mine")
    out = play("ducks --seats greedy human --seed 6", "1", key, status=status)
    assert Path("wingbeat-ducks-1.json").read_text() == "mine"
    assert len(steps("wingbeat-ducks-2.json")) == 3
    play(re.search("To go on: wingbeat play (.*)", out)[1] + " --seed 6", "1", "save")
    play("ducks --seats greedy human --seed 6", "1", "1", "save whole.json")
    assert steps("wingbeat-ducks-2.json") == steps("whole.json")


def test_quit_asks_before_losing_moves(play):
    play("seeds", "catch", "quit", "maybe", "no")
    assert files() == []
    assert "To go on:" in play("seeds", "catch", "quit", "yes")
    assert "Save the game first?" not in play("--resume wingbeat-seeds-1.json", "quit")
    assert files() == ["wingbeat-seeds-1.json"]


def test_saving_badly_loses_nothing(play):
    Path("notes").write_text("mine")
    bad = ["save no/such/folder", "save .", "save new/", "save a\0b", "save " + "x" * 999]
    out = play("seeds", "catch", *bad, "save notes", "no", "save 'My Game.json'")
    assert out.count("Not saved") == len(bad)
    assert Path("notes").read_text() == "mine"
    assert steps("My Game.json")[0] == "catch"
    assert "--resume 'My Game.json'" in out


def test_a_save_without_dice_gets_some(play):
    wb.Match(wb.Flockers(), explicit_chance=True).save("table.json")
    play("--resume table.json --seats human random --seed 0", "1", "save")
    assert any(step.startswith("play") for step in steps("table.json"))


def test_a_sealed_pick_is_wiped_before_the_next_person_looks(play):
    seconds = set()
    for pick in ("normal", "catch", "avoid"):
        _, second, last = play("seeds --seats human --seed 0", "", pick, "", "hint").split(CLEAR)
        assert second.startswith("Seat 1 is next. Press Enter")
        assert "Seat" not in last
        assert "Seat 0 picks in secret." in second
        seconds.add(second)
    assert len(seconds) == 1


def test_each_person_sees_only_their_own_hand(play):
    out = play("flockers --seats human --seed 7", "", "save a.json", *["1", ""] * 12)
    match = wb.Match.load("a.json")
    first, second, *_ = screens = out.split(CLEAR)
    assert len(screens) > 3
    assert match.state.render(0) in first
    assert all(("Seat 0>" in screen) + ("Seat 1>" in screen) <= 1 for screen in screens)
    for card in match.view(1)["flocks"][1]["hand"]:
        assert not re.search(rf"(hand +|draw |play ){card}\b", first)
        assert re.search(rf"hand +{card}\b", second)


@pytest.mark.parametrize("game", ["ducks", "seeds --no-simultaneous"])
def test_no_handing_over_without_secrets(play, game):
    out = play(f"{game} --seats human", "1", "1", "undo", "1")
    assert CLEAR not in out
    assert re.search("(White|Seat 0) took back a move", out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give a GAME or --resume FILE"),
        ("ducks --seats humen mcts", "did you mean 'human'?"),
        ("ducks --seats human:greedy human", "taken for a bot"),
        ("ducks --seats human perfect", "only Seeds"),
        ("seeds --seats human human perfect", "one or two players, not 3"),
        ("seeds --players 3 --seats human mcts", "one for each of the 3, not 2"),
        ("seeds --seats ,", "not 0"),
        ("seeds --seed -1", "seed"),
        ("--resume missing.json", "missing.json"),
        ("--resume a.json --seed -1", "seed"),
        ("ducks --resume a.json", "a game of seeds, not ducks"),
        ("--resume a.json --height 3", "leave out --height"),
    ],
)
def test_bad_arguments(play, words, message):
    wb.Match(wb.Seeds(), 0).save("a.json")
    out = play(words, status=2)
    assert out.startswith("wingbeat: error: ")
    assert message in out


def test_a_system_without_sighup_plays_and_gets_its_handlers_back(play, monkeypatch):
    monkeypatch.delattr(signal, "SIGHUP")
    before = signal.getsignal(signal.SIGTERM)
    assert "To go on:" in play("seeds", "catch")
    assert signal.getsignal(signal.SIGTERM) == before


def test_closing_the_terminal_keeps_the_game(tmp_path):
    def take_the_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "wingbeat", "play", "seeds"],
        stdin=terminal,
        stdout=terminal,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(wb.__file__).parents[1])},
        start_new_session=True,
        preexec_fn=take_the_terminal,
    ) as child:
        os.close(terminal)
        os.write(keyboard, b"catch\n")
        with os.fdopen(keyboard, "rb") as screen:
            assert any(b"Since your last move" in line for line in screen)
        assert b"Traceback" not in child.stderr.read()
    assert steps(tmp_path / "wingbeat-seeds-1.json")[0] == "catch"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM])
def test_a_signal_at_a_real_terminal(tmp_path, number):
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "wingbeat", "play", "seeds"]
    source = {"PYTHONPATH": str(Path(wb.__file__).parents[1]), "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        command,
        stdin=terminal,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=tmp_path,
        env=os.environ | source,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as child:
        os.write(keyboard, b"\xff\xfe\ncatch\n")
        assert any(b"Since your last move" in line for line in child.stdout)
        child.send_signal(number)
        out, err = child.stdout.read(), child.stderr.read()
    os.close(keyboard)
    os.close(terminal)
    assert (child.returncode, err) == (128 + number, b"")
    assert (
        b"To go on: wingbeat play --resume wingbeat-seeds-1.json --seats human expert:level=1"
        in out
    )
    assert steps(tmp_path / "wingbeat-seeds-1.json")[0] == "catch"
