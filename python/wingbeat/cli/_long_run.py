"""What every command that plays many games does round them."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from wingbeat import OptionError
from wingbeat._decks._path import split_sheet
from wingbeat._inputs import check_output
from wingbeat._text.wording import printable


def check_distinct(outputs: Iterable[Path | None], decks: Iterable[str]) -> None:
    """Refuse to write one file twice, or over a deck or a bot."""
    taken = [Path(split_sheet(deck)[0]) for deck in decks]
    for path in filter(None, outputs):
        if any(_same_file(path, other) for other in taken):
            raise OptionError(f"{path} is already a deck or another output; give another name")
        check_output(path, "checkpoint")
        taken.append(path)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():  # Some file systems ignore letter case.
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


@contextmanager
def showing_what_is_known(args: argparse.Namespace, show: Callable[[Any], None]) -> Iterator[None]:
    """If the games are stopped or a file fails, print the result so far before the error.

    Meanwhile, what bots print is kept out of any JSON.
    """
    try:
        with redirect_stdout(sys.stderr) if getattr(args, "json", False) else nullcontext():
            yield
    except BaseException as error:
        if (result := vars(error).get("result")) is not None:
            stopped = not isinstance(error, Exception)
            # A program that reads the output must not take part of a run for the whole.
            aside = stopped and not (sys.stdout and sys.stdout.isatty())
            with suppress(OSError), redirect_stdout(sys.stderr if aside else sys.stdout):
                show(result)
                if args.checkpoint and stopped:
                    kept = printable(str(args.checkpoint))
                    print(f"Run the same command again to go on from {kept}.", file=sys.stderr)
        raise
