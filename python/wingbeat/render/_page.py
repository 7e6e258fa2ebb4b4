"""The replay page."""

import json
from collections.abc import Iterable, Sequence

from wingbeat._templates import render_template
from wingbeat._wording import game_title
from wingbeat.render import _words
from wingbeat.render._shapes import Node
from wingbeat.views import Event, View


class _Parts:
    """Every distinct part of the pictures, once: as markup, or as a list of earlier parts."""

    def __init__(self) -> None:
        self.table: list[str | list[int]] = []
        self._known: dict[Node, int] = {}

    def add(self, node: Node) -> int:
        index = self._known.get(node)
        if index is None:
            part = node if isinstance(node, str) else [self.add(child) for child in node if child]
            index = self._known[node] = len(self.table)
            self.table.append(part)
        return index


def page(views: Sequence[View], events: Sequence[Event], pictures: Iterable[Node]) -> str:
    first = views[0]
    parts, names = _Parts(), _words.seat_names(first)
    replay = {
        "frames": [parts.add(picture) for picture in pictures],
        "parts": parts.table,
        "names": names,
        "moves": [
            [event["player"], event["text"] + _words.revealed(event, names)] for event in events
        ],
    }
    # Only these two sequences could end or disturb the script element that holds the data.
    data = json.dumps(replay, separators=(",", ":"))
    data = data.replace("</", "<\\/").replace("<!--", "\\u003c!--")
    return render_template(
        "render/replay.html",
        title=game_title(first["game"]),
        viewer=_words.viewer(first),
        result=_words.status(views[-1]),
        steps=len(events),
        data=data,
    )
