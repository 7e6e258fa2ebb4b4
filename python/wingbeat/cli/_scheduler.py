"""`--scheduler`: playing on a Dask cluster."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wingbeat import OptionError, WingbeatError
from wingbeat._extras import require
from wingbeat._text.wording import quote

_CONNECT_SECONDS = 5


def add_scheduler_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--scheduler`."""
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="play on the Dask cluster whose scheduler is at tcp://HOST:PORT; "
        "--threads is then for each task, and 1 by default",
    )


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """Give a client of the scheduler at this address, or None for no address."""
    if address is None:
        yield None
        return
    if not address.strip():
        raise OptionError("--scheduler is empty; give an address, as tcp://HOST:PORT")
    dask = require("distributed", "dask")
    logging.disable()  # Dask logs tracebacks for faults that also arrive here as exceptions.
    try:
        with _client(dask, address) as client:
            yield client
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def _client(dask: Any, address: str) -> Iterator[Any]:
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # Each of Dask's transports has its own.
        raise OptionError(
            f"cannot reach a Dask scheduler at {quote(address)} ({error}); "
            "give the address that `dask scheduler` prints, as tcp://HOST:PORT"
        ) from None
    try:
        if not client.nthreads():
            print(f"Waiting for a worker: start one with `dask worker {address}`", file=sys.stderr)
        yield client
    except Exception as error:  # Whatever a worker or the scheduler raised.
        if isinstance(error, WingbeatError) or getattr(error, "filename", None):
            raise
        raise WingbeatError(f"the cluster at {quote(address)} failed: {error}") from None
    finally:
        client.close()
