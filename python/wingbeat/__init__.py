"""Fast simulation of Feed the Ducks, Seeds and Flockers."""

from wingbeat._errors import FormatError, IllegalActionError, OptionError, WingbeatError

__all__ = ["FormatError", "IllegalActionError", "OptionError", "WingbeatError"]
