"""What the results of the lab have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from copy import deepcopy
from os import PathLike

from wingbeat import FormatError, __version__
from wingbeat._native import write_file
from wingbeat._run.runner import Runner
from wingbeat._text.wording import printable
from wingbeat.lab._csv import write_table
from wingbeat.lab._repeat import Command
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Run

VERSION = 3


def header(kind: str, runner: Runner, run: Run) -> Json:
    """How a result's data starts. It is made once the games are over."""
    start = {"format": f"wingbeat-{kind}", "version": VERSION, "wingbeat": __version__}
    start |= {"partial": runner.stopped is not None, "game": run.game.name}
    return start | {"options": run.game.options, "seed": run.seed, "varied": run.varied}


class Result(ABC):
    """A result is its data, which `to_dict` gives and a pickle holds."""

    _verb: str  # The command that makes it.

    def __init__(self, data: Json) -> None:
        self._data = data
        self._set_command({})

    @property
    def command(self) -> str | None:
        """The shell command that repeats this, or None if a bot was a Python function."""
        command: str | None = self._data["repeat"]["command"]
        return command

    def to_dict(self) -> Json:
        """Every figure, as versioned JSON-ready data."""
        return deepcopy(self._data)

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """One self-contained page, also written to `path` if given. It needs the extra `plot`."""
        page = self._page()
        if path is not None:
            write_file(path, page)
        return page

    def _set_command(self, paths: Mapping[str, str]) -> None:
        """Write the command that repeats the run, with these paths for its decks."""
        command = Command(self._verb, self._data["game"])
        command.add_options(self._data["options"], paths)
        self._add_arguments(command)
        command.words += ["--games", str(self._data["games"]), "--seed", str(self._data["seed"])]
        self._data["repeat"] = command.finish(self._data["seed"])

    @abstractmethod
    def _add_arguments(self, command: Command) -> None:
        """Add what the command needs beyond the game, `--games` and `--seed`."""

    @abstractmethod
    def _page(self) -> str: ...

    @abstractmethod
    def _lines(self) -> list[str]: ...

    def __str__(self) -> str:
        lines = [f"To repeat: {self.command}"] if self.command else []
        if self._data.get("partial"):
            lines = ["The run was stopped early. These figures are from its games so far."]
        ending = map(printable, (*lines, *self._data["repeat"]["notes"]))
        return "\n".join([*self._lines(), "", *ending])

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, Result) else NotImplemented

    def __getstate__(self) -> Json:
        return {"data": self._data}

    def __setstate__(self, saved: Json) -> None:
        # Pickles of version 1 held the object's attributes.
        self._data = saved["data"] if "data" in saved else saved["_data"]
        if (version := self._data["version"]) > VERSION:
            raise FormatError(f"results of version {version} need a newer wingbeat")


class TabularResult(Result):
    @property
    @abstractmethod
    def rows(self) -> list[Json]:
        """The figures as flat dicts, ready for `pandas.DataFrame`."""

    def to_csv(self, path: str | PathLike[str] | None = None) -> str:
        """`rows` as a spreadsheet, also written to `path` if given."""
        return write_table(self.rows, path)
