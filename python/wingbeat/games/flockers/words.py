"""The phrases that describe the table."""

from collections import Counter

from wingbeat._text.wording import count
from wingbeat.games.flockers.cards import Decks
from wingbeat.render._words import Options
from wingbeat.views import FlockersView, FlockView

# The options that a view shows in any case. A heading names the others that are changed.
SHOWN = ("players", "geese", "terrain", "track", "display", "max_turns")
_TASKS = {
    "start": "turn up the path's first card",
    "terrain": "turn up a terrain card",
    "deal": "deal a goose",
    "display": "turn up a goose",
    "decoy": "place a bird in the shuffled V",
    "play": "play a card",
    "activate": "use an action, or be done",
    "promote": "promote the left or the right branch",
    "shed": "shed a grazing bird, or be done",
    "fox": "give a bird to the fox",
    "eagle": "give the juveniles to the eagle, or keep them",
    "drift": "drift with the wind to the next card",
    "take": "take a goose",
}
seat_name = "Seat {}".format


def progress(view: FlockersView, options: Options) -> list[str]:
    return [f"{count(view['turns'], 'turn')} played"]


def task(view: FlockersView) -> str:
    return _TASKS[view["phase"]]


def standing(view: FlockersView, seat: int) -> str:
    return "bust" if view["flocks"][seat]["bust"] else ""


def token_place(flock: FlockView) -> str:
    return f"on path card {flock['token']}" if flock["token"] else "at the start"


def tally(flock: FlockView, decks: Decks) -> str:
    """How many birds of each type a V holds, most first."""
    birds = (flock["lead"], *flock["left"], *flock["right"])
    kinds = Counter(decks.geese[bird].kind for bird in birds if bird is not None)
    return ", ".join(f"{n} {kind}" for kind, n in kinds.most_common())


def last_round(view: FlockersView) -> str:
    seat = view["triggered_by"]
    return "" if seat is None else f"Seat {seat} triggered the end."


def activations(view: FlockersView, decks: Decks) -> list[str]:
    """A line for each activation under way, the played card's first."""
    lines = []
    for depth, activation in enumerate(view["activations"]):
        card = decks.geese[activation["card"]]
        unused = [f"main {card.action}"] if activation["main"] else []
        unused += [f"bonus {card.bonus}"] if activation["bonus"] else []
        what = "Within it, lead bird" if depth else "Activating"
        lines.append(f"{what} {card.number}. Unused: {', '.join(unused) or 'nothing'}.")
    return lines
