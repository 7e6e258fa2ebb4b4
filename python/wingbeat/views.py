"""The shapes of views, events and analyses, for type checkers and for reading.

Lists of seats, cells and cards are ascending unless a comment gives another order.
"""

from typing import Any, Literal, TypeAlias, TypedDict

__all__ = [
    "ActionAnalysis",
    "ActivationView",
    "Analysis",
    "DucksView",
    "Event",
    "FlockView",
    "FlockersView",
    "Judgement",
    "SeedView",
    "SeedsView",
    "View",
]


class _Common(TypedDict):
    seat: int | None  # whose view this is; None for a spectator
    player: int  # as current_player()
    legal: list[str]  # this seat's action texts in id order; empty unless it is to move
    scores: list[int]
    winners: list[int]
    truncated: bool


class DucksView(_Common):
    """A pond. Cells are named, and listed in index order."""

    game: Literal["ducks"]
    phase: Literal["setup", "breadcrumb", "winner", "over"]
    turns: int  # breadcrumbs dropped
    ducks: list[list[str]]  # by seat
    breadcrumb: str | None
    barred: list[str]  # the breadcrumb's cell and its six lines, with or without ducks
    finishers: list[int]  # the colours that finished on the last breadcrumb


class SeedView(TypedDict):
    """One seed."""

    # "choked" shares its square, whatever the ground; "barren" is alone on ground that is not good.
    status: Literal["air", "seedling", "barren", "choked", "lost"]
    row: int | None  # None once lost; the ground row once landed
    column: int | None  # None once lost
    orientation: Literal["normal", "catch", "avoid"] | None  # of its last move
    pick: Literal["normal", "catch", "avoid", "?"] | None  # for the coming roll; "?" is sealed


class SeedsView(_Common):
    """A sky."""

    game: Literal["seeds"]
    phase: Literal["pick", "roll", "over"]
    seeds: list[SeedView]  # by seat


class FlockView(TypedDict):
    """One seat's token, V and hand."""

    token: int
    bust: bool  # set when the turn ends, not while a seventh bird is being activated
    # The lead is None in an empty V and while a promotion waits. Branches run outward. During a
    # decoy's shuffle, the places not yet filled are None.
    lead: int | None
    left: list[int | None]
    right: list[int | None]
    hand: list[int]  # the cards in this hand that the viewer knows
    hand_size: int
    public: list[int]  # the cards in this hand that were taken face up


class ActivationView(TypedDict):
    """An activation under way. A use is spent the moment its effect is chosen."""

    card: int
    main: bool  # the card has a main action, not yet used (legal now or not)
    bonus: bool  # it has an action bonus that was live at the start, not yet used (likewise)


class FlockersView(_Common):
    """A table. Cards are given by number."""

    game: Literal["flockers"]
    phase: Literal[
        "start",  # chance: the path's first card
        "terrain",  # chance: a face-up terrain card
        "deal",  # chance: a goose into a hand
        "display",  # chance: a face-up goose
        "decoy",  # chance: the next place in a shuffled V
        "play",
        "activate",
        "promote",
        "shed",
        "fox",
        "eagle",  # only with an optional eagle
        "drift",
        "take",
        "over",
    ]
    turns: int  # complete turns
    active: int | None  # whose turn it is; None during setup and when over
    triggered_by: int | None  # the seat that triggered the end
    flocks: list[FlockView]  # by seat
    path: list[int]  # from the first card on
    terrain_display: list[int]
    terrain_deck: int  # how many cards
    display: list[int]
    discard: list[int]  # it becomes the deck as the chance step that needs it begins
    deck: int  # how many cards
    activations: list[ActivationView]  # the played card's, then any inner one
    shedding: bool  # in "shed", and in a "promote" that follows a graze or a shed
    unplaced: list[int]  # the birds that a decoy's shuffle has yet to place


View: TypeAlias = DucksView | SeedsView | FlockersView


class _Event(TypedDict):
    index: int
    player: int
    text: str


class Event(_Event, total=False):
    """One step of a match, as one seat may know it."""

    revealed: list[str | None]  # on a roll that opens sealed picks: by seat, None if it made none
    effects: list[dict[str, Any]]  # with effects=True: what it moved and changed
    words: str  # with effects=True: the step in plain sentences
    ending: str  # with effects=True, on the step that ends the game: why, and who won


class Judgement(TypedDict):
    """One decision of a match, judged on what its seat knew then."""

    index: int  # its event's
    seat: int
    text: str
    best: str  # the same as `text` if nothing was lost
    loss: float  # in returns, 0 or more
    verdict: Literal["inaccuracy", "mistake", "blunder"] | None
    best_words: str  # the words that the best move's event would have had
    chances: list[float]  # each seat's chance of winning, before the move


class ActionAnalysis(TypedDict):
    """One action in an `Analysis`."""

    action: int
    text: str
    probability: float  # how often the solver plays it, or its share of the search's visits
    value: float | None  # the mover's expected return after it; None if the search never tried it
    visits: int  # 0 from the solver


class Analysis(TypedDict):
    """What `Bot.analyze` gives."""

    values: list[float]  # each seat's expected return
    actions: list[ActionAnalysis]  # in id order; empty unless a seat is to move
