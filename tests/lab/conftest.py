import shlex

import pytest

from wingbeat.cli import main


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
