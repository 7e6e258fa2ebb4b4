"""The replay page."""

import json
from collections.abc import Mapping, Sequence

from wingbeat._text.templates import render_template
from wingbeat._text.wording import game_title
from wingbeat.render import _words
from wingbeat.views import Event, View


def script_data(value: object) -> str:
    """JSON that cannot end or disturb the script element that holds it."""
    data = json.dumps(value, separators=(",", ":"))
    return data.replace("</", "<\\/").replace("<!--", "\\u003c!--")


def html(pictures: Mapping[str, object], last: View, events: Sequence[Event]) -> str:
    """A self-contained page that steps through a match.

    `pictures` has the `frames`, one for the start and one after each event, and their `parts`.
    """
    moves = [[event["player"], event["text"], event["words"]] for event in events]
    return render_template(
        "render/replay.html",
        title=game_title(last["game"]),
        viewer=_words.viewer(last),
        result=_words.status(last),
        steps=len(events),
        data=script_data({**pictures, "moves": moves}),
    )
