"""One seat's things in Flockers: its token, its hand and its V."""

from dataclasses import dataclass, field

from wingbeat.views import FlockView

LEAD = 0
BRANCHES = {"left": (1, 2, 3), "right": (4, 5, 6)}  # places in a V, from the lead outward


@dataclass
class Flock:
    token: int = 0
    bust: bool = False
    hand: list[int] = field(default_factory=list)
    public: list[int] = field(default_factory=list)  # the part of the hand that was taken face up
    # The card at each occupied place. A place that a decoy's shuffle has yet to fill holds None.
    v: dict[int, int | None] = field(default_factory=dict)

    def birds(self) -> dict[int, int]:
        """The V's cards by place: the lead, then the left branch, then the right."""
        return {place: card for place, card in sorted(self.v.items()) if card is not None}

    def branch(self, side: str) -> list[int]:
        return [card for place, card in self.birds().items() if place in BRANCHES[side]]

    def open_sides(self) -> list[str]:
        """Where a card may be played."""
        if not self.v:
            return ["lead"]
        return [side for side, places in BRANCHES.items() if places[-1] not in self.v]

    def play(self, card: int, side: str) -> None:
        self.hand.remove(card)
        if card in self.public:
            self.public.remove(card)
        self.v[LEAD if side == "lead" else BRANCHES[side][len(self.branch(side))]] = card

    def swap(self, one: int, other: int) -> None:
        places = {card: place for place, card in self.v.items()}
        self.v[places[one]], self.v[places[other]] = other, one

    def remove(self, cards: list[int]) -> None:
        """Take birds out and close the gaps in each branch. The lead's place may be left empty."""
        closed: dict[int, int | None] = {}
        if LEAD in self.v and self.v[LEAD] not in cards:
            closed[LEAD] = self.v[LEAD]
        for side, places in BRANCHES.items():
            staying = [card for card in self.branch(side) if card not in cards]
            closed.update(zip(places, staying, strict=False))
        self.v = closed

    def heirs(self) -> list[str]:
        """The branches that could fill an empty lead."""
        return [] if LEAD in self.v else [side for side in BRANCHES if self.branch(side)]

    def promote(self, side: str) -> None:
        heir = self.branch(side)[0]
        self.remove([heir])
        self.v[LEAD] = heir

    def view(self, *, own: bool) -> FlockView:
        return {
            "token": self.token,
            "bust": self.bust,
            "lead": self.v.get(LEAD),
            "left": [self.v[place] for place in BRANCHES["left"] if place in self.v],
            "right": [self.v[place] for place in BRANCHES["right"] if place in self.v],
            "hand": sorted(self.hand if own else self.public),
            "hand_size": len(self.hand),
            "public": sorted(self.public),
        }
