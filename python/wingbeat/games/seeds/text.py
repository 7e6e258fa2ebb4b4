"""The sky as text."""

from wingbeat.games.seeds import words
from wingbeat.games.seeds.words import GROUNDS
from wingbeat.render import _words
from wingbeat.render._terminal import Pen
from wingbeat.render._words import Options
from wingbeat.views import SeedsView

_SOIL = {"d": "_", "r": ":", "a": "=", "g": '"'}
_TURNED = {None: " ", "normal": "-", "catch": "^", "avoid": "v"}
_ROOM = 66  # for the columns, between the tree and the highway
STYLES = {
    "leaves": "38;5;166",
    "trunk": "38;5;94",
    "dry": "38;5;94;48;5;180",
    "gravel": "38;5;238;48;5;248",
    "asphalt": "38;5;246;48;5;238",
    "good": "38;5;22;48;5;113",
}


def lines(view: SeedsView, options: Options, pen: Pen) -> list[str]:
    ground, height = options["ground"], options["height"]
    width = min(4, _ROOM // len(ground))
    squares = words.squares(view)

    soil = [pen(_SOIL[letter] * width, GROUNDS[letter]) for letter in ground]
    air = [pen(".", "faint", width)] * len(ground)
    out = []
    for row in range(height):
        cells = list(soil if row == height - 1 else air)
        for column in range(len(ground)):
            if seats := squares.get((row, column)):
                cells[column] = _square(view, seats, width, pen)
        tree = pen("(@@)", "leaves") if row < max(1, height // 3) else pen(" || ", "trunk")
        out.append(f"{pen(f'{row:2}', 'faint')} {tree} {''.join(cells)}")
    lost = "".join(_seat(seat, pen) for seat in squares.get((None, None), ()))
    out[-1] += f"|{lost}"
    roots = pen("/||\\", "trunk")
    out.append(f"   {roots} {''.join(soil)}|road")

    every = 1 if width > 2 else 2 if width == 2 else 5
    ruler = "".join(f"{column:<{every * width}}" for column in range(0, len(ground), every))
    out += [" " * 8 + pen(ruler.rstrip(), "faint"), "", _key(ground, pen), ""]
    for seat, seed in enumerate(view["seeds"]):
        place = words.seed_place(seed, ground)
        notes = words.seed_notes(seed, view["scores"][seat])
        standing = pen(_words.standing(view, seat), "bold")
        out.append(f"{pen(f'Seat {seat}', f'seat {seat}')}  {place}; {notes}  {standing}")
    return out


def _seat(seat: int, pen: Pen) -> str:
    return pen(str(seat), f"seat {seat}")


def _square(view: SeedsView, seats: list[int], width: int, pen: Pen) -> str:
    if len(seats) > width:
        return pen("&", "bold", width)
    marks = [_seat(seat, pen) for seat in seats]
    seed = view["seeds"][seats[0]]
    if len(seats) == 1 and width > 1 and seed["status"] == "air":
        marks.append(_TURNED[seed["orientation"]])
    return "".join(marks) + " " * (width - len(marks))


def _key(ground: str, pen: Pen) -> str:
    soils = (f"{pen(_SOIL[k], name)} {name}" for k, name in GROUNDS.items() if k in ground)
    return "  ".join((*soils, "- normal  ^ catch  v avoid  & several"))
