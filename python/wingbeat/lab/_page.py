"""What the pages of the lab share. Their layout is in `templates/`."""

from base64 import b64encode
from pathlib import PurePath

from wingbeat import load_game
from wingbeat._text.options import is_deck
from wingbeat._text.templates import render_template
from wingbeat._text.wording import count, game_title
from wingbeat.lab import _charts as charts
from wingbeat.lab import _words as words
from wingbeat.lab._repeat import value_text
from wingbeat.lab._stats import Json


def render_page(template: str, data: Json, **values: object) -> str:
    downloads = [
        (path, PurePath(path).with_suffix(".csv").name, b64encode(text.encode()).decode())
        for path, text in data["repeat"]["files"].items()
    ]
    return render_template(
        f"lab/templates/{template}",
        data=data,
        title=game_title(data["game"]),
        defaults=load_game(data["game"]).options,
        downloads=downloads,
        charts=charts,
        words=words,
        count=count,
        is_deck=is_deck,
        value_text=value_text,
        **values,
    )
