import shlex

import pytest

from wingbeat.cli import main
from wingbeat.lab._study import study_of


@pytest.fixture(autouse=True)
def quick_players(request, monkeypatch):
    """The lab's own players are low levels here, except where the defaults are what is tested."""
    if request.path.name != "test_lab_answers.py":
        for game in ("ducks", "flockers"):
            monkeypatch.setattr(study_of(game), "levels", (1, 2, 3))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, and gives its output, or its error."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        program, *words = shlex.split(line)
        assert (program, main(words)) == ("wingbeat", status)
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run
