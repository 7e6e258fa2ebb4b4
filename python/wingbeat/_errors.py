"""The exceptions that the native core and the reference share."""


class WingbeatError(Exception):
    """The base of every error that this library defines."""

    __module__ = "wingbeat"


class IllegalActionError(WingbeatError, ValueError):
    """An action or chance outcome that the rules do not allow now."""

    __module__ = "wingbeat"


class OptionError(WingbeatError, ValueError):
    """An option, deck row or argument outside what is allowed."""

    __module__ = "wingbeat"


class FormatError(WingbeatError, ValueError):
    """A save that cannot be opened."""

    __module__ = "wingbeat"
