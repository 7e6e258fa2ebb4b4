"""The table of Flockers as text."""

import textwrap

from wingbeat._text.wording import count
from wingbeat.games.flockers import words
from wingbeat.games.flockers.cards import TERRAINS, Decks, Goose
from wingbeat.render import _words
from wingbeat.render._terminal import WIDTH, Pen
from wingbeat.render._words import Options
from wingbeat.views import FlockersView, FlockView

_TEXTURES = {"forest": "YYYYY", "lake": "~~~~~", "mountain": "^^^^^", "field": '"' * 5}
_BAND = 10  # path cards to a line
_CELL = 6  # columns for a path card
_LABEL = 17  # columns before a goose card
STYLES = {
    "forest": "38;5;34",
    "lake": "38;5;33",
    "mountain": "38;5;103",
    "field": "38;5;172",
    "encounter": "1;38;5;167",
    "white": "38;5;16;48;5;255",
    "blue": "38;5;16;48;5;111",
    "grey": "38;5;16;48;5;247",
    "yellow": "38;5;16;48;5;221",
}


def lines(view: FlockersView, options: Options, pen: Pen) -> list[str]:
    decks = Decks.of(options)
    out = [pen(f"Path, to card {options['track']}", "bold")]
    for first in range(1, max(len(view["path"]), 1) + 1, _BAND):
        last = min(first + _BAND - 1, max(len(view["path"]), options["track"]))
        out += [*_band(view, decks, range(first, last + 1), pen), ""]
    out += _supply(view, decks, pen)

    # The viewer comes last, next to the prompt.
    for seat in sorted(range(len(view["flocks"])), key=lambda seat: seat == view["seat"]):
        out += ["", *_flock(view, seat, decks, pen)]

    notes = [*filter(None, [words.last_round(view)]), *words.activations(view, decks)]
    return [*out, "", *notes] if notes else out


def _band(view: FlockersView, decks: Decks, places: range, pen: Pen) -> list[str]:
    """A stretch of the path: a column for each card, a line for each terrain."""
    cards = [decks.terrain[card] for card in view["path"][places.start - 1 : places.stop - 1]]
    start = places.start == 1
    indent = " " * _CELL

    numbers = "".join(f"{place:<{_CELL}}" for place in places)
    out = [f"{'':11}{'start ' if start else indent}{numbers}"]
    for terrain in TERRAINS:
        areas = (_area(terrain, dict(card.areas).get(terrain), pen) for card in cards)
        out.append(f"  {pen(terrain, terrain, 9)}{indent}{' '.join(areas)}")
    names = "".join(f"#{card.number:<{_CELL - 1}}" for card in cards)
    out.append(f"  {'terrain':9}{indent}{pen(names.rstrip(), 'faint')}")
    tokens = "".join(_tokens(view, place, pen) for place in places)
    out.append(f"  {'tokens':9}{_tokens(view, 0, pen) if start else indent}{tokens}")
    return out


def _area(terrain: str, encounter: str | None, pen: Pen) -> str:
    if encounter is None:
        return pen(".", "faint", _CELL - 1)
    return pen(encounter, "encounter", _CELL - 1) if encounter else pen(_TEXTURES[terrain], terrain)


def _tokens(view: FlockersView, place: int, pen: Pen) -> str:
    seats = [seat for seat, flock in enumerate(view["flocks"]) if flock["token"] == place]
    return "".join(pen(str(seat), f"seat {seat}") for seat in seats) + " " * (_CELL - len(seats))


def _supply(view: FlockersView, decks: Decks, pen: Pen) -> list[str]:
    out = [f"{pen('Face-up terrain', 'bold')}, {view['terrain_deck']} in the deck"]
    for card in view["terrain_display"]:
        out.append(f"{'':{_LABEL}}{card:3} {decks.terrain[card].areas_text()}")
    out.append(f"{pen('Face-up geese', 'bold')}, {view['deck']} in the deck")
    if view["display"]:
        out.append(" " * (_LABEL + 4) + pen("goose   action    terrain   spot: bonus", "faint"))
    out += [_goose("", decks.geese[card], pen) for card in view["display"]]
    discard = " ".join(map(str, view["discard"]))
    return out + textwrap.wrap(
        discard, WIDTH, initial_indent="Discarded geese: ", subsequent_indent=" " * _LABEL
    )


def _flock(view: FlockersView, seat: int, decks: Decks, pen: Pen) -> list[str]:
    flock = view["flocks"][seat]
    about = "; ".join(filter(None, (words.token_place(flock), words.tally(flock, decks))))
    standing = pen(_words.standing(view, seat), "bold")
    out = [f"{pen(f'Seat {seat}', f'seat {seat}')}  {about}  {standing}"]

    for label, bird in _places(flock):
        if bird is None:
            out.append(f"{label:{_LABEL}}{pen('  - empty', 'faint')}")
        else:
            out.append(_goose(label, decks.geese[bird], pen))
    if seat == view["active"]:
        out += [_goose("  to place", decks.geese[bird], pen) for bird in view["unplaced"]]

    for card in flock["hand"]:
        label = "  hand, public" if card in flock["public"] else "  hand"
        out.append(_goose(label, decks.geese[card], pen))
    if hidden := flock["hand_size"] - len(flock["hand"]):
        out.append(f"{'  hand':{_LABEL}}  ? {count(hidden, 'hidden card')}")
    return out


def _places(flock: FlockView) -> list[tuple[str, int | None]]:
    """A V that flies to the right, so its left branch is on top."""

    def branch(side: str, birds: list[int | None]) -> list[tuple[str, int | None]]:
        return [(f"{side} {n} >".rjust(17 - 2 * n), bird) for n, bird in enumerate(birds, 1)]

    lead = ("lead >".rjust(17), flock["lead"])
    return [*reversed(branch("left", flock["left"])), lead, *branch("right", flock["right"])]


def _goose(label: str, card: Goose, pen: Pen) -> str:
    terrain = pen(card.terrain, card.terrain, 10) if card.terrain else f"{'-':10}"
    return (
        f"{label:{_LABEL}}{pen(f'{card.number:3}', 'bold')} {pen(card.kind, card.kind, 8)}"
        f"{card.action or '-':10}{terrain}{card.bonus_text()}"
    )
