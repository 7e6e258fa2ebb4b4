"""Small Flockers games in which a test chooses every card."""

from both_back_ends import ids, legal, play, start

COLUMNS = {
    "goose": ["white", "blue", "grey", "yellow"],
    "action": ["fly", "navigate", "graze", "swap", "lead"],
    "terrain": ["forest", "lake", "mountain", "field"],
}
FIRST_FILLER = 51
SEVEN = "lead left left left right right right"  # the plays that fill a V


def goose(text):
    """A row from words such as "grey fly lake 2:graze". Geese are white by default."""
    row = {"goose": "white"}
    for word in text.split():
        if ":" in word:
            row["spot"], row["bonus"] = word.split(":")
        else:
            row[next(column for column, words in COLUMNS.items() if word in words)] = word
    return row


def terrain(text):
    """A row from words such as "forest lake:fox"."""
    parts = [word.partition(":") for word in text.split()]
    return {area: encounter or "x" for area, _, encounter in parts}


class Table:
    """A game at the start of seat 0's turn, with a given path laid and every V empty.

    Seat 0's geese are numbered from 1, seat 1's from 11 and so on, and reach the hand in that
    order. Each hand also holds a filler, with which the seat can spend a turn and leave its V as it
    was. The path's cards are numbered from 1, and `spare` plain fields follow them.
    """

    def __init__(self, load, *hands, path=("forest lake",), spare=20, **options):
        self.options = {"players": 2, "blind_draw": True, **options}
        hands = [*hands, *[[]] * (5 - len(hands))]
        geese = [goose(text) for hand in hands for text in [*hand, *[""] * (10 - len(hand))]]
        geese.append({**goose("graze 1:navigate"), "copies": 78})
        land = [*map(terrain, path), {"field": "x", "copies": spare}]
        self.state = start(load, "flockers", geese=geese, terrain=land, **self.options)
        self.undealt = [list(range(10 * seat + 1, 10 * seat + 11)) for seat in range(5)]

        while self.phase in ("start", "terrain"):
            self.play(self.legal[0])
        for seat in range(self.options["players"]):
            for _ in range(5):
                self._deal(seat)
        while self.phase == "display":
            self.play(self.legal[-1])
        while len(self.view["path"]) < len(path):
            self.idle(navigate=True)
        self.skip_to(0)

    @property
    def view(self):
        return self.state.view()

    @property
    def phase(self):
        return self.view["phase"]

    @property
    def player(self):
        return self.state.current_player()

    @property
    def legal(self):
        return legal(self.state)

    @property
    def ids(self):
        return ids(self.state)

    @property
    def discard(self):
        """The discard pile without the fillers."""
        return [card for card in self.view["discard"] if card < FIRST_FILLER]

    def flock(self, seat=0):
        return self.state.view(seat)["flocks"][seat]

    def v(self, seat=0):
        flock = self.flock(seat)
        return flock["lead"], flock["left"], flock["right"]

    def play(self, script):
        play(self.state, script)
        return self

    def end_turn(self):
        """Decline whatever is still on offer, and refill the hand if the rules ask for it."""
        while "done" in self.legal:
            self.play("done")
        if self.phase == "take":
            seat = self.player
            self.play("take deck")._deal(seat)
        return self

    def idle(self, navigate=False):
        """Spend the mover's turn on a filler that grazes itself."""
        filler = self.flock(self.player)["hand"][-1]
        self.play(next(text for text in self.legal if text.startswith(f"play {filler} ")))
        if navigate:
            self.play(f"bonus navigate {self.view['terrain_display'][0]}")
            if self.phase == "terrain":
                self.play(self.legal[0])
        return self.play(f"main graze {filler}").end_turn()

    def skip_to(self, seat):
        while self.player != seat:
            self.idle()
        return self

    def build(self, sides, seat=0):
        """Play the seat's next geese to those sides, a turn each, stopping after the last play."""
        for index, side in enumerate(sides.split()):
            if index > 0 or self.phase != "play":
                self.end_turn()
            self.skip_to(seat)
            self.play(f"play {self.flock(seat)['hand'][0]} {side}")
        return self

    def _deal(self, seat):
        if any(card >= FIRST_FILLER for card in self.flock(seat)["hand"]):
            self.play(f"draw {self.undealt[seat].pop(0)}")
        else:
            self.state.apply_action(self.state.legal_actions()[-1])
