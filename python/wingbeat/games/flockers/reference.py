"""Flockers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal, TypeAlias

from wingbeat._errors import OptionError
from wingbeat.games.flockers.reference_decks import (
    JUVENILES,
    TERRAINS,
    read_geese,
    read_terrain,
    to_rows,
)
from wingbeat.games.flockers.reference_flock import BRANCHES, LEAD, Flock
from wingbeat.reference._base import CHANCE, TERMINAL, Game, State
from wingbeat.reference._options import flag, integer, items, turn_limit, with_defaults, word
from wingbeat.views import FlockersView

ChancePhase: TypeAlias = Literal["start", "terrain", "deal", "display", "decoy"]
SeatPhase: TypeAlias = Literal[
    "play", "activate", "promote", "shed", "fox", "eagle", "drift", "take"
]
CHANCE_PHASES = ("start", "terrain", "deal", "display", "decoy")

FACE_UP_TERRAIN = 3
FULL_V = 7
TIE_BREAKS = ("most_birds", "fewest_birds", "most_of_a_type", "not_bust")

# Where each kind of action begins among the ids, and each kind of effect within "main" and "bonus".
USES = {"main": 15, "bonus": 79}
DONE, SHED, FOX, PROMOTE, DRIFT, TAKE, TAKE_DECK = 143, 144, 151, 158, 160, 164, 169
PLAYS = [0, 3, 6, 9, 12, 170, 173]  # by slot
EAGLE_DISCARD, EAGLE_KEEP = 176, 177
FLY = {"left": 0, "right": 16}
NAVIGATE, GRAZE, SWAP, LEAD_EFFECT = 32, 35, 42, 63
PAIRS = list(combinations(range(FULL_V), 2))


class Flockers(Game):
    name = "flockers"

    def __init__(self, given: Mapping[str, object]) -> None:
        options = with_defaults(
            given,
            players=2,
            geese=None,
            terrain=None,
            track=10,
            display=3,
            blind_draw=False,
            bust_loses=False,
            max_turns=1000,
            hand=5,
            bust_at=FULL_V,
            eagle="forced",
            tie_break=["most_birds", "most_of_a_type"],
            observation="cards",
        )
        self.players = integer("players", options["players"], 2, 5)
        self.geese = read_geese(options["geese"])
        self.terrain = read_terrain(options["terrain"])
        self.track = integer("track", options["track"], 1, 20)
        self.display = integer("display", options["display"], 1, 5)
        self.blind_draw = flag("blind_draw", options["blind_draw"])
        self.bust_loses = flag("bust_loses", options["bust_loses"])
        self.max_turns = turn_limit(options["max_turns"])
        self.hand = integer("hand", options["hand"], 3, 7)
        self.bust_at = integer("bust_at", options["bust_at"], 4, FULL_V)
        self.eagle = word("eagle", options["eagle"], "forced", "optional")
        tests = items("tie_break", options["tie_break"])
        self.tie_break = [word("each item of tie_break", test, *TIE_BREAKS) for test in tests]
        self.observation = word("observation", options["observation"], "cards", "features")

        if len(set(self.tie_break)) < len(tests):
            raise OptionError(f"tie_break must list different tests, not {tests}")
        needed = (FULL_V + self.hand) * self.players + self.display + 1
        if len(self.geese) < needed:
            raise OptionError(
                f"geese has {len(self.geese)} cards, but {self.players} players "
                f"and a display of {self.display} need {needed}"
            )
        if len(self.terrain) < self.track:
            raise OptionError(
                f"terrain has {len(self.terrain)} cards, but the track needs {self.track}"
            )
        if all(len(card.areas) < 2 for card in self.terrain.values()):
            raise OptionError("terrain needs a card with two or more areas to start the path")

    @property
    def options(self) -> dict[str, Any]:
        return {
            "players": self.players,
            "geese": to_rows(self.geese),
            "terrain": to_rows(self.terrain),
            "track": self.track,
            "display": self.display,
            "blind_draw": self.blind_draw,
            "bust_loses": self.bust_loses,
            "max_turns": self.max_turns,
            "hand": self.hand,
            "bust_at": self.bust_at,
            "eagle": self.eagle,
            "tie_break": list(self.tie_break),
            "observation": self.observation,
        }

    def num_distinct_actions(self) -> int:
        if self.eagle == "optional":
            return EAGLE_KEEP + 1
        return max(TAKE_DECK + 1, PLAYS[self.hand - 1] + 3)

    def max_chance_outcomes(self) -> int:
        return max(len(self.geese), len(self.terrain))

    def new_initial_state(self) -> "FlockersState":
        return FlockersState(self)


@dataclass
class Activation:
    card: int
    unused: dict[str, tuple[str, ...]]  # the actions that "main" and "bonus" offer, until spent


class FlockersState(State):
    game: Flockers

    def __init__(self, game: Flockers) -> None:
        self.game = game
        self.phase: ChancePhase | SeatPhase | Literal["over"] = "start"
        self.flocks = [Flock() for _ in range(game.players)]
        self.seat = 0  # whose turn it is, or who is being dealt to during setup
        self.setting_up = True
        self.turns = 0
        self.triggered_by: int | None = None
        self.path: list[int] = []
        self.terrain_display: list[int] = []
        self.terrain_deck = list(game.terrain)
        self.display: list[int] = []
        self.discard: list[int] = []
        self.deck = list(game.geese)
        self.activations: list[Activation] = []
        self.shedding = False
        self.unplaced: list[int] = []

    @property
    def flock(self) -> Flock:
        return self.flocks[self.seat]

    def current_player(self) -> int:
        if self.phase == "over":
            return TERMINAL
        return CHANCE if self.phase in CHANCE_PHASES else self.seat

    def scores(self) -> list[int]:
        return [flock.token for flock in self.flocks]

    def winners(self) -> list[int]:
        if not self.is_terminal() or self.is_truncated():
            return []
        ranks = {
            seat: [flock.token, *(self._measures(flock)[test] for test in self.game.tie_break)]
            for seat, flock in enumerate(self.flocks)
            if not (flock.bust and self.game.bust_loses)
        }
        return [seat for seat, rank in ranks.items() if rank == max(ranks.values())]

    def _measures(self, flock: Flock) -> dict[str, int]:
        """How a flock does in each tie-break. More is better."""
        return {
            "most_birds": len(flock.v),
            "fewest_birds": -len(flock.v),
            "most_of_a_type": max(self._types(flock).values(), default=0),
            "not_bust": not flock.bust,
        }

    # What the cards say

    def _juveniles(self) -> list[int]:
        birds = self.flock.birds().values()
        return [card for card in birds if self.game.geese[card].type in JUVENILES]

    def _types(self, flock: Flock) -> Counter[str]:
        return Counter(self.game.geese[card].type for card in flock.birds().values())

    def _bonus_is_live(self, card: int) -> bool:
        goose = self.game.geese[card]
        return goose.spot is not None and self._types(self.flock)[goose.type] >= goose.spot

    def _areas(self, number: int) -> dict[str, str]:
        """The areas of that card of the path, counted from 1. Past the end there are none."""
        return self.game.terrain[self.path[number - 1]].areas if number <= len(self.path) else {}

    def _flight_path(self, side: str) -> list[str]:
        icons = []
        for place, card in self.flock.birds().items():
            if place == LEAD or place in BRANCHES[side]:
                goose = self.game.geese[card]
                if goose.terrain:
                    icons.append(goose.terrain)
                if self._bonus_is_live(card):
                    icons.extend(goose.bonus_terrains)
        return icons

    def _grazers(self) -> dict[int, int]:
        """The birds that show a graze icon, by place."""
        geese = self.game.geese
        return {
            place: card
            for place, card in self.flock.birds().items()
            if "graze" in (geese[card].action, *geese[card].bonus_actions)
        }

    # What may be done

    def _list_moves(self) -> dict[int, str]:
        match self.phase:
            case "start":
                wide = [card for card, face in self.game.terrain.items() if len(face.areas) >= 2]
                return {card - 1: f"terrain {card}" for card in wide}
            case "terrain":
                return {card - 1: f"terrain {card}" for card in self.terrain_deck}
            case "deal" | "display":
                return {card - 1: f"draw {card}" for card in self.deck}
            case "decoy":
                return {card - 1: f"place {card}" for card in self.unplaced}
            case "play":
                return {
                    PLAYS[slot] + ["lead", "left", "right"].index(side): f"play {card} {side}"
                    for slot, card in enumerate(sorted(self.flock.hand))
                    for side in self.flock.open_sides()
                }
            case "activate":
                return {**self._uses(), DONE: "done"}
            case "promote":
                return {PROMOTE: "promote left", PROMOTE + 1: "promote right"}
            case "shed":
                sheds = {SHED + place: f"shed {card}" for place, card in self._grazers().items()}
                return {**sheds, DONE: "done"}
            case "fox":
                return {FOX + place: f"fox {card}" for place, card in self.flock.birds().items()}
            case "eagle":
                return {EAGLE_DISCARD: "eagle discard", EAGLE_KEEP: "eagle keep"}
            case "drift":
                areas = self._areas(self.flock.token + 1)
                return {DRIFT + TERRAINS.index(area): f"drift {area}" for area in areas}
            case "take":
                takes = {TAKE + slot: f"take {c}" for slot, c in enumerate(sorted(self.display))}
                return {**takes, TAKE_DECK: "take deck"} if self.game.blind_draw else takes
            case "over":
                return {}

    def _uses(self) -> dict[int, str]:
        """The legal effects left in the innermost activation."""
        return {
            USES[use] + effect: f"{use} {text}"
            for use, actions in self.activations[-1].unused.items()
            for action in actions
            for effect, text in self._effects(action).items()
        }

    def _effects(self, action: str) -> dict[int, str]:
        birds = self.flock.birds()
        effects = {}
        if action == "fly":
            for side in BRANCHES:
                for distance, icon in enumerate(self._flight_path(side), start=1):
                    if icon not in self._areas(self.flock.token + distance):
                        break
                    effects[FLY[side] + distance - 1] = f"fly {side} {distance}"
        elif action == "navigate":
            if len(self.path) < self.game.track or self.triggered_by is not None:
                for slot, card in enumerate(sorted(self.terrain_display)):
                    effects[NAVIGATE + slot] = f"navigate {card}"
        elif action == "graze":
            for place, card in birds.items():
                effects[GRAZE + place] = f"graze {card}"
        elif action == "swap":
            for one, other in combinations(birds, 2):
                low, high = sorted((birds[one], birds[other]))
                effects[SWAP + PAIRS.index((one, other))] = f"swap {low} {high}"
        elif action == "lead" and birds and len(self.activations) == 1:
            effects[LEAD_EFFECT] = "lead"
        return effects

    def _standard_spelling(self, words: list[str]) -> list[str]:
        match words:
            case [use, "swap", *cards]:
                # Among numerals, the shorter is the lower.
                return [use, "swap", *sorted(cards, key=lambda card: (len(card), card))]
        return words

    # What then happens

    def _play(self, words: list[str]) -> None:
        match words:
            case ["terrain", card]:
                self._turn_up_terrain(int(card))
            case ["draw", card]:
                self._draw(int(card))
            case ["play", card, side]:
                self.flock.play(int(card), side)
                self._activate(int(card))
            case ["main" | "bonus" as use, *effect]:
                del self.activations[-1].unused[use]
                self._resolve(effect)
            case ["done"]:
                if self.shedding:
                    self.shedding = False
                else:
                    self.activations.pop()
                self._carry_on()
            case ["shed" | "fox", card]:
                self._discard([int(card)])
            case ["eagle", choice]:
                self._discard(self._juveniles() if choice == "discard" else [])
            case ["promote", side]:
                self.flock.promote(side)
                self._carry_on()
            case ["drift", area]:
                self._move_token(1, area)
            case ["place", card]:
                self._place(int(card))
            case ["take", "deck"]:
                self._await_draw("deal")
            case ["take", card]:
                self.display.remove(int(card))
                self.flock.hand.append(int(card))
                self.flock.public.append(int(card))
                self._await_draw("display")

    def _turn_up_terrain(self, card: int) -> None:
        self.terrain_deck.remove(card)
        (self.path if self.phase == "start" else self.terrain_display).append(card)
        if self.setting_up:
            self._set_up()
        else:
            self._carry_on()

    def _await_draw(self, phase: Literal["deal", "display"]) -> None:
        if not self.deck:
            self.deck, self.discard = self.discard, []
        self.phase = phase

    def _draw(self, card: int) -> None:
        self.deck.remove(card)
        (self.flock.hand if self.phase == "deal" else self.display).append(card)
        if self.setting_up:
            self._set_up()
        else:
            self._end_turn()

    def _set_up(self) -> None:
        """Move to the next step of the setup."""
        short = [seat for seat, flock in enumerate(self.flocks) if len(flock.hand) < self.game.hand]
        if self.terrain_deck and len(self.terrain_display) < FACE_UP_TERRAIN:
            self.phase = "terrain"
        elif short:
            self.phase, self.seat = "deal", short[0]
        elif len(self.display) < self.game.display:
            self.phase = "display"
        else:
            self.phase, self.seat, self.setting_up = "play", 0, False

    def _activate(self, card: int) -> None:
        goose = self.game.geese[card]
        unused: dict[str, tuple[str, ...]] = {}
        if goose.action:
            unused["main"] = (goose.action,)
        if goose.bonus_actions and self._bonus_is_live(card):
            unused["bonus"] = goose.bonus_actions
        self.activations.append(Activation(card, unused))
        self._carry_on()

    def _resolve(self, effect: list[str]) -> None:
        match effect:
            case ["fly", side, distance]:
                self._move_token(int(distance), self._flight_path(side)[int(distance) - 1])
            case ["navigate", card]:
                self.terrain_display.remove(int(card))
                self.path.append(int(card))
                if self.terrain_deck:
                    self.phase = "terrain"
                else:
                    self._carry_on()
            case ["graze", card]:
                self.shedding = True
                self._discard([int(card)])
            case ["swap", one, other]:
                self.flock.swap(int(one), int(other))
                self._carry_on()
            case ["lead"]:
                self._activate(self.flock.birds()[LEAD])

    def _move_token(self, distance: int, area: str) -> None:
        flock = self.flock
        flock.token += distance
        if flock.token >= self.game.track and self.triggered_by is None:
            self.triggered_by = self.seat

        birds = list(flock.birds().values())
        match self._areas(flock.token)[area]:
            case "fox":
                self.phase = "fox"
            case "eagle" if self.game.eagle == "optional" and self._juveniles():
                self.phase = "eagle"
            case "eagle":
                self._discard(self._juveniles())
            case "wind" if flock.token < len(self.path):
                self.phase = "drift"
            case "decoy":
                self.phase, self.unplaced = "decoy", birds
                flock.v = dict.fromkeys(flock.v)
            case _:
                self._carry_on()

    def _place(self, card: int) -> None:
        self.unplaced.remove(card)
        self.flock.v[min(place for place, bird in self.flock.v.items() if bird is None)] = card
        if not self.unplaced:
            self._carry_on()

    def _discard(self, cards: list[int]) -> None:
        self.discard += cards
        self.flock.remove(cards)
        match self.flock.heirs():
            case [_, _]:
                self.phase = "promote"
            case [side]:
                self.flock.promote(side)
                self._carry_on()
            case _:
                self._carry_on()

    def _carry_on(self) -> None:
        """Return to the innermost thing under way that still offers a choice."""
        if self.shedding and self._grazers():
            self.phase = "shed"
            return
        self.shedding = False
        while self.activations and not self._uses():
            self.activations.pop()

        if self.activations:
            self.phase = "activate"
        elif len(self.flock.v) == self.game.bust_at:
            self.flock.bust = True
            self._end_turn()
        elif self.triggered_by is None:
            self.phase = "take"
        else:
            self._end_turn()

    def _end_turn(self) -> None:
        self.turns += 1
        players = self.game.players
        coming = [(self.seat + step) % players for step in range(1, players + 1)]
        if self.triggered_by is not None:
            coming = coming[: coming.index(self.triggered_by)]
        coming = [seat for seat in coming if not self.flocks[seat].bust]

        if not coming:
            self.phase = "over"
        elif self.turns == self.game.max_turns:
            self.phase, self._truncated = "over", True
        else:
            self.phase, self.seat = "play", coming[0]

    def _view(self, seat: int | None) -> FlockersView:
        return {
            "game": "flockers",
            **self._common_view(seat),
            "phase": self.phase,
            "turns": self.turns,
            "active": None if self.setting_up or self.is_terminal() else self.seat,
            "triggered_by": self.triggered_by,
            "flocks": [flock.view(own=owner == seat) for owner, flock in enumerate(self.flocks)],
            "path": list(self.path),
            "terrain_display": sorted(self.terrain_display),
            "terrain_deck": len(self.terrain_deck),
            "display": sorted(self.display),
            "discard": sorted(self.discard),
            "deck": len(self.deck),
            "activations": [
                {"card": each.card, "main": "main" in each.unused, "bonus": "bonus" in each.unused}
                for each in self.activations
            ],
            "shedding": self.shedding,
            "unplaced": sorted(self.unplaced),
        }


GAME = Flockers
