"""The names, groupings and sentences that the text and the pictures share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from wingbeat._wording import count, listing
from wingbeat.render._cards import Decks
from wingbeat.views import Event, FlockersView, FlockView, SeedsView, SeedView, View

Options: TypeAlias = Mapping[str, Any]

DUCKS = ("white", "black", "red", "blue")
GROUNDS = {"d": "dry", "r": "gravel", "a": "asphalt", "g": "good"}
POND = tuple(
    tuple(f"{letter}{n + 1}" for n in range(9 - abs(row - 4)))
    for row, letter in enumerate("abcdefghi")
)

_VARIANTS = ("advanced", "wind_shadow", "no_repeat", "double_catch", "blind_draw", "bust_loses")
_DECISIONS = {
    "setup": "place a duck of any colour on the ring",
    "breadcrumb": "drop the breadcrumb",
    "winner": "choose the winner",
    "pick": "pick normal, catch or avoid",
    "play": "play a card",
    "activate": "use an action, or be done",
    "promote": "promote the left or the right branch",
    "shed": "shed a grazing bird, or be done",
    "fox": "give a bird to the fox",
    "drift": "drift with the wind to the next card",
    "take": "take a goose",
}
_CHANCES = {
    "setup": "place the next duck",
    "roll": "roll the die",
    "start": "turn up the path's first card",
    "terrain": "turn up a terrain card",
    "deal": "deal a goose",
    "display": "turn up a goose",
    "decoy": "place a bird in the shuffled V",
}


def seat_name(view: View, seat: int) -> str:
    return DUCKS[seat].capitalize() if view["game"] == "ducks" else f"Seat {seat}"


def seat_names(view: View) -> list[str]:
    return [seat_name(view, seat) for seat in range(len(view["scores"]))]


def revealed(event: Event, names: Sequence[str]) -> str:
    """The sealed picks that a step opened, in brackets to follow its text, or nothing."""
    picks = zip(names, event.get("revealed", ()), strict=False)
    told = ", ".join(f"{name.lower()} picked {pick}" for name, pick in picks if pick)
    return f" ({told})" if told else ""


def viewer(view: View) -> str:
    seat = view["seat"]
    return "spectator's view" if seat is None else f"{seat_name(view, seat).lower()}'s view"


def facts(view: View, options: Options) -> str:
    """How far the game has come, and the variants in force."""
    parts = [count(len(view["scores"]), "player")]
    if view["game"] == "ducks":
        parts.append(f"{count(view['turns'], 'breadcrumb')} dropped")
    elif view["game"] == "flockers":
        parts.append(f"{count(view['turns'], 'turn')} played")
    elif not options["simultaneous"]:
        parts.append("open picks")
    parts += [name.replace("_", " ") for name in _VARIANTS if options.get(name)]
    return ", ".join(parts)


def status(view: View) -> str:
    """Who is to do what, or how the game ended."""
    if view["phase"] == "over":
        return _result(view)
    if view["player"] < 0:
        return f"Chance to {_CHANCES[view['phase']]}."
    decision = _DECISIONS[view["phase"]]
    if view["game"] == "ducks" and view["phase"] == "winner":
        decision += f" among {listing((DUCKS[seat] for seat in view['finishers']), 'and')}"
    return f"{seat_name(view, view['player'])} to {decision}."


def _result(view: View) -> str:
    winners = view["winners"]
    if view["truncated"]:
        return "Truncated at the turn limit, with no winner."
    if not winners:
        return "Game over: nobody wins."
    if len(winners) == 1:
        return f"Game over: {seat_name(view, winners[0]).lower()} wins."
    return f"Game over: seats {listing(map(str, winners), 'and')} share the win."


def standing(view: View, seat: int) -> str:
    """The one or two words, if any, to put beside a seat's name."""
    if seat in view["winners"]:
        return "winner"
    if view["player"] == seat:
        return "to move"
    if view["game"] == "ducks" and seat in view["finishers"]:
        return "finished"
    if view["game"] == "flockers" and view["flocks"][seat]["bust"]:
        return "bust"
    return ""


def squares(view: SeedsView) -> dict[tuple[int | None, int | None], list[int]]:
    """The seats on each occupied row and column. The highway is `(None, None)`."""
    seats: dict[tuple[int | None, int | None], list[int]] = {}
    for seat, seed in enumerate(view["seeds"]):
        seats.setdefault((seed["row"], seed["column"]), []).append(seat)
    return seats


def seed_place(seed: SeedView, ground: str) -> str:
    column = seed["column"]
    if column is None:
        return "lost on the highway"
    if seed["status"] == "air":
        return f"row {seed['row']}, column {column}"
    return f"{seed['status']} on {GROUNDS[ground[column]]} ground, column {column}"


def seed_notes(seed: SeedView, score: int) -> str:
    """A flying seed's last and next orientations, or another's score."""
    if seed["status"] != "air":
        return f"score {score}"
    notes = [f"last {seed['orientation']}" if seed["orientation"] else "at the tree"]
    if seed["pick"]:
        notes.append("pick sealed" if seed["pick"] == "?" else f"picked {seed['pick']}")
    return ", ".join(notes)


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
