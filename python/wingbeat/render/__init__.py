"""Pictures of a view: text, SVG and a replay page.

Everything here draws from a view and the game's options alone. It holds no rule and sees no
secret, so it cannot show one. Users reach it through `State.render`, `State.to_svg` and
`Match.to_html`.
"""

import os
import sys
from collections.abc import Sequence

from wingbeat._wording import game_title
from wingbeat.games import load_part
from wingbeat.render import _page, _words
from wingbeat.render._shapes import flatten
from wingbeat.render._terminal import Pen
from wingbeat.render._words import Options
from wingbeat.views import Event, View

__all__: list[str] = []


def text(view: View, options: Options, color: bool | None) -> str:
    """The view as ASCII, at most 80 columns wide. With `color=None` the terminal decides."""
    own = load_part(view["game"], "text")
    pen = Pen(_terminal_has_color() if color is None else color, own.STYLES)
    heading = f"{pen(game_title(view['game']), 'bold')}: {_words.facts(view, options)}"
    lines = [heading, "", *own.lines(view, options, pen), "", pen(_words.status(view), "bold")]
    return "\n".join(line.rstrip() for line in lines)


def svg(view: View, options: Options) -> str:
    """The view as an SVG image with no ids and no style sheet, so that many can share a page."""
    return flatten(*load_part(view["game"], "svg").pictures([view], options))


def html(views: Sequence[View], events: Sequence[Event], options: Options) -> str:
    """A self-contained page that steps through the views: the start, then one after each event."""
    if len(views) != len(events) + 1:
        raise ValueError(f"{len(events)} events need {len(events) + 1} views, not {len(views)}")
    return _page.page(views, events, load_part(views[0]["game"], "svg").pictures(views, options))


def _terminal_has_color() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        return sys.stdout.isatty()
    except (AttributeError, ValueError):  # there is no standard output, or it is closed
        return False
