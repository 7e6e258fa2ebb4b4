"""Fast simulation of Feed the Ducks, Seeds and Flockers.

This library is unofficial, and not endorsed by the games' designers or publishers.
"""

from wingbeat._bots.networks import Policy, Samples, Search, SearchResult, collect
from wingbeat._decks import read_deck
from wingbeat._errors import FormatError, IllegalActionError, OptionError, WingbeatError
from wingbeat._native import (
    CHANCE,
    TERMINAL,
    Batch,
    Bot,
    Ducks,
    Flockers,
    Game,
    Match,
    Network,
    Seeds,
    State,
    Step,
    Thinking,
    __version__,
    kernel,
    load_game,
)
from wingbeat._results import Results
from wingbeat._run.simulate import simulate

__all__ = [
    "CHANCE",
    "TERMINAL",
    "Batch",
    "Bot",
    "Ducks",
    "Flockers",
    "FormatError",
    "Game",
    "IllegalActionError",
    "Match",
    "Network",
    "OptionError",
    "Policy",
    "Results",
    "Samples",
    "Search",
    "SearchResult",
    "Seeds",
    "State",
    "Step",
    "Thinking",
    "WingbeatError",
    "__version__",
    "collect",
    "kernel",
    "load_game",
    "read_deck",
    "simulate",
]
