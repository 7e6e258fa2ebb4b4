import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "examples" / "learn.py"


def learn(*arguments):
    return subprocess.run(
        [sys.executable, SCRIPT, *arguments],
        capture_output=True,
        text=True,
        check=False,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )


@pytest.mark.parametrize(("game", "updates", "share"), [("seeds", 60, 55), ("ducks", 100, 80)])
def test_the_learner_comes_to_beat_random_play(game, updates, share):
    done = learn(game, "--updates", str(updates))
    assert (done.returncode, done.stderr) == (0, "")
    progress = [float(won) for won in re.findall(r"update +\d+: won +([\d.]+)%", done.stdout)]
    assert len(progress) == 10
    assert progress[-1] > progress[0] + 15
    ours, theirs = map(float, re.findall(r"won ([\d.]+)%", done.stdout.splitlines()[-1]))
    assert ours > share
    assert ours > 4 * theirs


def test_bad_arguments_get_a_message():
    done = learn("--updates", "0")
    assert done.returncode == 2
    assert "--updates must be at least 1" in done.stderr
