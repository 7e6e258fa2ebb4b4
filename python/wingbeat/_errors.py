"""The exceptions that the native core and the reference share."""


class WingbeatError(Exception):
    """The base of every error that this library defines.

    Attributes:
        code: A word for programs to test, which never changes, such as "not_your_turn".
    """

    __module__ = "wingbeat"
    code = "error"


class IllegalActionError(WingbeatError, ValueError):
    """An action or chance outcome that the rules do not allow now."""

    __module__ = "wingbeat"
    code = "illegal"


class OptionError(WingbeatError, ValueError):
    """An option, deck row or argument outside what is allowed."""

    __module__ = "wingbeat"
    code = "bad_option"


class FormatError(WingbeatError, ValueError):
    """A save that cannot be opened."""

    __module__ = "wingbeat"
    code = "bad_format"
