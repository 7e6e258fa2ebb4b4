"""The files that were read as decks, bots, matches or checkpoints. No output replaces one."""

from __future__ import annotations

import os

from wingbeat._errors import OptionError

_KINDS: dict[tuple[int, ...], str] = {}


def _identity(path: str | os.PathLike[str]) -> tuple[int, ...] | None:
    """What tells a file under any of its names, for as long as it holds what was read."""
    if not os.path.isfile(path):  # noqa: PTH113, since pathlib is slow to import.
        return None
    found = os.stat(path)  # noqa: PTH116
    return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns


def note_input(path: str | os.PathLike[str], kind: str) -> None:
    if identity := _identity(path):
        _KINDS[identity] = kind


def check_output(path: str | os.PathLike[str], kind: str | None = None) -> None:
    """Refuse to replace an input, unless it is of the kind that is being written."""
    found = _KINDS.get(_identity(path) or (), kind)
    if found != kind:
        raise OptionError(
            f"{os.fspath(path)} was read as a {found}, and writing there would replace it; "
            "give another file"
        )
