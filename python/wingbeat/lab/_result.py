"""What the results of the lab have in common."""

from abc import ABC, abstractmethod
from copy import deepcopy
from os import PathLike

from wingbeat import FormatError, __version__
from wingbeat._native import write_file
from wingbeat._run.runner import Runner
from wingbeat._text.wording import printable
from wingbeat.lab._csv import write_table
from wingbeat.lab._stats import Json

VERSION = 1


def header(kind: str, runner: Runner) -> Json:
    """How a result's data starts. It is made once the games are over."""
    start = {"format": f"wingbeat-{kind}", "version": VERSION, "wingbeat": __version__}
    return {**start, "partial": runner.stopped is not None}


class Result(ABC):
    def __init__(self, data: Json) -> None:
        self._data = data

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

    @abstractmethod
    def _page(self) -> str: ...

    def _repeat_lines(self) -> list[str]:
        lines = [f"To repeat: {self.command}"] if self.command else []
        if self._data.get("partial"):
            lines = ["The run was stopped early. These figures are from its games so far."]
        return [printable(line) for line in (*lines, *self._data["repeat"]["notes"])]

    def __eq__(self, other: object) -> bool:
        return self._data == other._data if isinstance(other, Result) else NotImplemented

    def __setstate__(self, saved: Json) -> None:
        if (version := saved["_data"]["version"]) != VERSION:
            raise FormatError(f"results of version {version} need a newer wingbeat")
        vars(self).update(saved)


class TabularResult(Result):
    @property
    @abstractmethod
    def rows(self) -> list[Json]:
        """The figures as flat dicts, ready for `pandas.DataFrame`."""

    def to_csv(self, path: str | PathLike[str] | None = None) -> str:
        """`rows` as a spreadsheet, also written to `path` if given."""
        return write_table(self.rows, path)
