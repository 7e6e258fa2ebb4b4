"""The page that plays a game. Its sources are in web/page, and `make web` copies them here."""

import gzip
import hashlib
import re
from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files
from itertools import chain, count

from wingbeat._bots.files import read_network
from wingbeat._bots.networks import Policy, Search
from wingbeat._errors import OptionError
from wingbeat._native import Bot, Game, Match, Network
from wingbeat._text.templates import render_template
from wingbeat._text.wording import game_title
from wingbeat.render._page import script_data

_FILES = files("wingbeat") / "_web"
OPPONENT = "expert:level=1"  # A newcomer can beat it, and the next level is offered after a game.
_Networks = dict[str, tuple[str, str]]  # By spec: a file in base 64, and a search's settings.


def playable(
    game: Game, bots: object, start: Match | None = None, names: Sequence[str] = ()
) -> str:
    """A page that plays this game, with any `start` as its first match and people's `names`."""
    networks: _Networks = {}
    seats = [_spec(game, bot, networks) for bot in _seats(game, bots)]
    module = _FILES / "core_bg.wasm"
    if not module.is_file():
        raise ModuleNotFoundError(
            "this wingbeat was built without the WebAssembly module that a playable page needs: "
            "install a release wheel, or in the project's folder run make install"
        )
    settings = {
        "game": game.name,
        "options": game.options,
        "seats": seats,
        "names": list(names),
        "networks": networks,
        "start": start and script_data(start.to_dict()),
    }
    key = hashlib.sha256(script_data(settings).encode()).hexdigest()
    # An import map lets the scripts import one another with no file to fetch.
    scripts = sorted((file.name, file) for file in _FILES.iterdir() if file.name.endswith(".js"))
    imports = {
        f"#{name[:-3]}": f"data:text/javascript;base64,{b64encode(file.read_bytes()).decode()}"
        for name, file in scripts
    }
    return render_template(
        "_web/page.html",
        title=game_title(game.name),
        settings=script_data(settings | {"key": f"wingbeat-{key}"}),
        imports=script_data({"imports": imports}),
        module=b64encode(gzip.compress(module.read_bytes(), mtime=0)).decode(),
    )


def _seats(game: Game, bots: object) -> Sequence[object]:
    players = game.num_players()
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        return [None, *[OPPONENT if bots is None else bots] * (players - 1)]
    if len(bots) != players:
        raise OptionError(f"bots must list one for each of the {players} seats, not {len(bots)}")
    return bots


def _spec(game: Game, bot: object, networks: _Networks) -> str | None:
    """A bot's spec, or None for a person. A network is added to `networks`."""
    if bot is None or (isinstance(bot, str) and bot.lower() == "human"):
        return None
    bot = read_network(bot) if isinstance(bot, str) else bot
    if isinstance(bot, Policy | Search) and isinstance(network := bot._asked(), Network):
        bot.think(game.new_initial_state(0), seed=0)  # Refuses here, and not in the page.
        entry = b64encode(network._to_bytes()).decode(), bot._settings()
        # The page is sent to others, so it names no folder.
        stem = re.split(r"[/\\]", bot.spec or "Network")[-1]
        names = chain([stem], (f"{stem} {number}" for number in count(2)))
        return next(name for name in names if networks.setdefault(name, entry) == entry)
    if not isinstance(bot, Bot | str):
        raise TypeError(
            f"a page runs no Python, so a seat takes a built-in bot, its spec, a Policy or Search "
            f"of a Network, or None for a person, not {type(bot).__name__}"
        )
    bot = Bot(bot) if isinstance(bot, str) else bot
    if bot.spec == "perfect":
        bot.analyze(game.new_initial_state(0), seed=0)  # Refuses here, and not in the page.
    return bot.spec
