"""The names and phrases that describe the sky."""

from wingbeat.render._words import Options
from wingbeat.views import SeedsView, SeedView

# The options that a view shows in any case. A heading names the others that are changed.
SHOWN = ("players", "ground", "height", "simultaneous")
GROUNDS = {"d": "dry", "r": "gravel", "a": "asphalt", "g": "good"}
seat_name = "Seat {}".format


def progress(view: SeedsView, options: Options) -> list[str]:
    return [] if options["simultaneous"] else ["open picks"]


def task(view: SeedsView) -> str:
    return "roll the die" if view["phase"] == "roll" else "pick normal, catch or avoid"


def standing(view: SeedsView, seat: int) -> str:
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
    first = "at its start" if seed["column"] else "at the tree"
    notes = [f"last {seed['orientation']}" if seed["orientation"] else first]
    if seed["pick"]:
        notes.append("pick sealed" if seed["pick"] == "?" else f"picked {seed['pick']}")
    return ", ".join(notes)
