"""A deck as the command line names it."""

from pathlib import Path


def split_sheet(path: str) -> tuple[str, str | None]:
    """The file and the sheet of FILE or FILE#SHEET. Either name may hold a # of its own."""
    if not Path(path).exists():
        for index, letter in enumerate(path):
            if letter == "#" and Path(path[:index]).is_file():
                return path[:index], path[index + 1 :]
    return path, None
