"""Pictures of a view: text, SVG and a replay page.

Everything here draws from a view and the game's options alone. It holds no rule and sees no
secret, so it cannot show one. Users reach it through `State.render`, `State.to_svg` and
`Match.to_html`.
"""

import os
import sys
from collections.abc import Sequence

from wingbeat._wording import game_title
from wingbeat.render import (
    _page,
    _svg_ducks,
    _svg_flockers,
    _svg_seeds,
    _text_ducks,
    _text_flockers,
    _text_seeds,
    _words,
)
from wingbeat.render._cards import Decks
from wingbeat.render._shapes import Node, flatten
from wingbeat.render._terminal import Pen
from wingbeat.render._words import Options
from wingbeat.views import Event, View

__all__: list[str] = []


def text(view: View, options: Options, color: bool | None) -> str:
    """The view as ASCII, at most 80 columns wide. With `color=None` the terminal decides."""
    pen = Pen(_terminal_has_color() if color is None else color)
    if view["game"] == "ducks":
        lines = _text_ducks.lines(view, pen)
    elif view["game"] == "seeds":
        lines = _text_seeds.lines(view, options, pen)
    else:
        lines = _text_flockers.lines(view, options, pen)
    heading = f"{pen(game_title(view['game']), 'bold')}: {_words.facts(view, options)}"
    lines = [heading, "", *lines, "", pen(_words.status(view), "bold")]
    return "\n".join(line.rstrip() for line in lines)


def svg(view: View, options: Options) -> str:
    """The view as an SVG image with no ids and no style sheet, so that many can share a page."""
    return flatten(_picture(view, options, Decks.of(options)))


def html(views: Sequence[View], events: Sequence[Event], options: Options) -> str:
    """A self-contained page that steps through the views: the start, then one after each event."""
    if len(views) != len(events) + 1:
        raise ValueError(f"{len(events)} events need {len(events) + 1} views, not {len(views)}")
    decks = Decks.of(options)
    return _page.page(views, events, (_picture(view, options, decks) for view in views))


def _picture(view: View, options: Options, decks: Decks) -> Node:
    if view["game"] == "ducks":
        return _svg_ducks.picture(view, options)
    if view["game"] == "seeds":
        return _svg_seeds.picture(view, options)
    return _svg_flockers.picture(view, options, decks)


def _terminal_has_color() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        return sys.stdout.isatty()
    except (AttributeError, ValueError):  # there is no standard output, or it is closed
        return False
