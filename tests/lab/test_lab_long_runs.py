"""Long runs lose nothing, wherever they are played and however they are stopped."""

import io
import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wingbeat as wb
from clusters import wait_until
from wingbeat import lab
from wingbeat.cli import main

SEEDS, BOTS = wb.Seeds(), ["random", "greedy"]


def report_with_rows(**how):
    rows = io.StringIO()
    game = wb.Flockers(track=2, max_turns=6)
    return lab.report(game, 40, "random", across=BOTS, csv=rows, **how), rows.getvalue()


JOBS = {
    "simulate": lambda **how: wb.simulate(SEEDS, 5000, record=True, **how),
    "report": report_with_rows,
    "ducks": lambda **how: lab.report(wb.Ducks(max_turns=3), 40, ladder=[], across=[], **how),
    "compare": lambda **how: lab.compare([SEEDS, wb.Seeds(players=3)], 500, **how),
    "sweep": lambda **how: lab.sweep(SEEDS, {"height": [4, 5, 6]}, {"lost": 0}, 400, **how),
    "tournament": lambda **how: lab.tournament(SEEDS, BOTS, 600, **how),
    "duel": lambda **how: lab.duel(SEEDS, "greedy", "random", elo=2, **how),
    "tune": lambda **how: lab.tune(
        SEEDS, {"height": [4, 5, 6]}, {"lost": 0}, "random", 4, games=400, **how
    ),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_job_stopped_again_and_again_ends_as_the_whole_one_does(name, tmp_path):
    job, furthest, shown = JOBS[name], {}, []

    def stop(*progress):
        *stage, finished = progress[:2]
        if finished > 6 * furthest.get(str(stage), 0):
            furthest[str(stage)] = finished
            raise KeyboardInterrupt

    while True:
        try:
            result = job(checkpoint=tmp_path / "job", progress=stop, threads=1)
            break
        except KeyboardInterrupt as error:
            shown.append(str(error.result))
    assert len(shown) > 2
    assert name == "simulate" or all("stopped early" in text for text in shown)
    with ThreadPoolExecutor(3) as pool:
        assert result == job() == job(executor=pool)
    assert [path.name for path in tmp_path.iterdir()] == ["job"]


def test_only_the_first_games_in_the_checkpoint_are_played_again(tmp_path):
    calls = []

    def bot(state, seed):
        calls.append(seed)
        return state.legal_actions()[0]

    first = wb.simulate(SEEDS, 200, bot, None, checkpoint=tmp_path / "job")
    calls.clear()
    again = wb.simulate(SEEDS, 200, bot, None, checkpoint=tmp_path / "job")
    assert (again, again.seed) == (first, first.seed)
    assert 256 <= len(calls) < 320


@pytest.mark.parametrize(
    ("other", "what"),
    [
        (lambda path: wb.simulate(SEEDS, 11, checkpoint=path), r"games \(10, not 11"),
        (lambda path: wb.simulate(SEEDS, 10, seed=1, checkpoint=path), "seed"),
        (lambda path: wb.simulate(SEEDS, 10, "greedy", checkpoint=path), "bots"),
        (lambda path: wb.simulate(wb.Seeds(height=4), 10, checkpoint=path), "game"),
        (lambda path: lab.report(SEEDS, 10, "random", checkpoint=path), "command"),
    ],
)
def test_another_jobs_checkpoint_is_refused_and_kept(other, what, tmp_path):
    wb.simulate(SEEDS, 10, checkpoint=(path := tmp_path / "job"))
    saved = path.read_bytes()
    with pytest.raises(wb.OptionError, match=f"another job, which differs in its {what}"):
        other(path)
    assert path.read_bytes() == saved


def test_a_name_in_a_file_that_is_no_bot_is_refused(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("n = 3")
    assert main(["simulate", "seeds", "--bots", f"{tmp_path}/mine.py:n"]) == 2
    assert "must be a bot, not int" in capsys.readouterr().err


def test_a_damaged_or_huge_checkpoint_is_refused(tmp_path):
    wb.simulate(SEEDS, 10, checkpoint=(path := tmp_path / "job"))
    saved = path.read_bytes()
    nested = saved[:-1] + b', "more": ' + b"[" * 10**6
    for bad in (saved[:-9], saved.replace(b'"steps": ', b'"steps": 1'), nested, b"\xff" + saved):
        path.write_bytes(bad)
        with pytest.raises(wb.FormatError, match="damaged"):
            wb.simulate(SEEDS, 10, checkpoint=path)
    with path.open("wb") as file:
        file.write(saved)
        file.truncate(1 << 33)
    with pytest.raises(wb.FormatError, match="too large"):
        wb.simulate(SEEDS, 10, checkpoint=path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_a_checkpoint_and_no_draft(number, tmp_path):
    def has_games():
        return (tmp_path / "job").exists() and json.loads((tmp_path / "job").read_text())["tasks"]

    line = "-m wingbeat report ducks --games 1e12 --csv rows.csv --checkpoint job --threads 1"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *line.split()], cwd=tmp_path, **pipes) as process:
        try:
            wait_until(has_games)
            process.send_signal(number)
            out, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert [path.name for path in tmp_path.iterdir()] == ["job"]
    if number != signal.SIGKILL:
        assert (process.returncode, out) == (128 + number, "")
        assert "A game lasts" in errors
        assert "Run the same command again to go on from job" in errors


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("report seeds --csv", "A game lasts"),
        ("compare seeds --vs height=4 --csv", "Length in rounds"),
        ("tournament seeds -o", "Elo"),
    ],
)
def test_a_late_failure_names_its_file_and_still_prints(line, printed, capsys):
    assert main([*line.split(), "/dev/full", "--games", "40"]) == 2
    found = capsys.readouterr()
    assert printed in found.out
    assert "Wrote" not in found.out
    assert "/dev/full: No space left" in found.err
