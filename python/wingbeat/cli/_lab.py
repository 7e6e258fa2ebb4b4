"""What `report` and `compare` share: progress by stage, and where their results go."""

import argparse
import errno
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from wingbeat import OptionError
from wingbeat._decks._path import split_sheet
from wingbeat._extras import require
from wingbeat.cli._progress import progress_bar
from wingbeat.lab import Comparison, Report

DEFAULT_GAMES = "some seconds' worth for the game and the bots, and the same every time"


@contextmanager
def stage_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Give a `progress` function that shows a bar for each stage in turn."""
    bars: dict[str, Callable[[int], None]] = {}
    with ExitStack() as stack:

        def show(stage: str, finished: int, total: int) -> None:
            if stage not in bars:
                stack.close()
                bars[stage] = stack.enter_context(progress_bar(total, stage))
            bars[stage](finished)

        yield show


def check_page(path: Path | None) -> None:
    """Refuse a page that cannot be made, before the games are played."""
    if path is None:
        return
    require("matplotlib", "plot")
    for fault, code in (
        (path.is_dir(), errno.EISDIR),
        (not path.parent.is_dir(), errno.ENOENT),
        (not path.exists() and not os.access(path.parent, os.W_OK), errno.EACCES),
    ):
        if fault:
            raise OSError(code, os.strerror(code), str(path))
    if path.is_file():
        path.open("a").close()  # It may be read-only.


def check_distinct(outputs: list[Path | None], decks: list[str]) -> None:
    """Refuse to write one file twice, or over a deck."""
    taken = [Path(split_sheet(deck)[0]) for deck in decks]
    for path in filter(None, outputs):
        if any(_same_file(path, other) for other in taken):
            raise OptionError(f"{path} is already a deck or another output; give another name")
        taken.append(path)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():  # Some file systems ignore letter case.
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def deliver(result: Report | Comparison, args: argparse.Namespace, page: Path | None) -> None:
    """Print the result, and write its page."""
    if page is not None:
        result.to_html(page)
    print(json.dumps(result.to_dict(), indent=2) if args.json else result)
    for path in filter(None, (page, vars(args).get("csv"))):
        print(f"Wrote {path}", file=sys.stderr if args.json else sys.stdout)
