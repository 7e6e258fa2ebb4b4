"""A progress bar for long runs."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_DELAY = 1.0  # Seconds before a run counts as long.
_LOG_INTERVAL = 10.0  # Seconds between updates where standard error is a file or a pipe.


@contextmanager
def progress_bar(total: int, label: str = "") -> Iterator[Callable[[int], None]]:
    """Give a function to call with the number of games finished, as `simulate` does.

    The bar goes to standard error, and only once the run has proved long.
    """
    began = time.monotonic()
    bar: Any = None

    def show(finished: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(finished - bar.n)
        elif time.monotonic() - began >= _DELAY and finished < total and sys.stderr is not None:
            from tqdm import tqdm

            bar = tqdm(
                desc=label,
                total=total,
                initial=finished,
                unit=" games",
                unit_scale=total >= 10_000,
                leave=False,
                dynamic_ncols=True,
                miniters=0,
                mininterval=0.1 if sys.stderr.isatty() else _LOG_INTERVAL,
                file=sys.stderr,
            )

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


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
