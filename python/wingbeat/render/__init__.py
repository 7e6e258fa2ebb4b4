"""Pictures of a view: text, a replay page and a playable one. The core draws the SVG.

Everything here draws from a view and the game's options alone. It holds no rule and sees no
secret, so it cannot show one. Users reach it through `State.render` and the
`to_html` of a match or a game.
"""

import os
import sys

from wingbeat._text.wording import game_title
from wingbeat.games import load_part
from wingbeat.render import _words
from wingbeat.render._page import html as html
from wingbeat.render._playable import playable as playable
from wingbeat.render._terminal import Pen
from wingbeat.render._words import Options
from wingbeat.views import View

__all__: list[str] = []


def text(view: View, options: Options, color: bool | None) -> str:
    """The view as ASCII, at most 80 columns wide. With `color=None` the terminal decides."""
    own = load_part(view["game"], "text")
    pen = Pen(_terminal_has_color() if color is None else color, own.STYLES)
    heading = f"{pen(game_title(view['game']), 'bold')}: {_words.facts(view, options)}"
    lines = [heading, "", *own.lines(view, options, pen), "", pen(_words.status(view), "bold")]
    return "\n".join(line.rstrip() for line in lines)


def _terminal_has_color() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        return sys.stdout.isatty()
    except (AttributeError, ValueError):  # there is no standard output, or it is closed
        return False
