"""Ending in good order when the terminal closes or the process is told to end."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


class Signalled(BaseException):
    """A signal has asked the program to end."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number  # As a shell reports it.


def _raise(number: int, _frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # A second one would cut the tidying short.
    raise Signalled(number)


@contextmanager
def on_ending_signals(handler: Callable[[int, object], None] = _raise) -> Iterator[None]:
    """Handle those that this system has, unless they are ignored, as under `nohup`."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGHUP", "SIGTERM", "SIGBREAK"):
                number = getattr(signal, name, None)
                if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
