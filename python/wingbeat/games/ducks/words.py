"""The names and phrases that describe the pond."""

from wingbeat._text.wording import count, listing
from wingbeat.render._words import Options
from wingbeat.views import DucksView

# The options that a view shows in any case. A heading names the others that are changed.
SHOWN = ("players", "setup", "max_turns", "goal")
DUCKS = ("white", "black", "red", "blue")
POND = tuple(
    tuple(f"{letter}{n + 1}" for n in range(9 - abs(row - 4)))
    for row, letter in enumerate("abcdefghi")
)


def seat_name(seat: int) -> str:
    return DUCKS[seat].capitalize()


def progress(view: DucksView, options: Options) -> list[str]:
    return [f"{count(view['turns'], 'breadcrumb')} dropped"]


def task(view: DucksView) -> str:
    if view["phase"] == "winner":
        return f"choose the winner among {listing((DUCKS[s] for s in view['finishers']), 'and')}"
    if view["phase"] == "breadcrumb":
        return "drop the breadcrumb"
    return "place the next duck" if view["player"] < 0 else "place a duck of any colour on the ring"


def standing(view: DucksView, seat: int) -> str:
    return "finished" if seat in view["finishers"] else ""
