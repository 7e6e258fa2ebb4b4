"""What the games share: seats, chance, returns, and the calls on a game and a state."""

from __future__ import annotations

import copy
import operator
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex

from wingbeat._errors import IllegalActionError
from wingbeat.reference._options import integer
from wingbeat.views import View, _Common

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

CHANCE = -1
TERMINAL = -4


class Game(ABC):
    """A game with its options settled."""

    name: ClassVar[str]
    players: int

    @abstractmethod
    def __init__(self, given: Mapping[str, object]) -> None: ...

    @property
    @abstractmethod
    def options(self) -> dict[str, Any]:
        """A normalised copy of the options, defaults filled in."""

    @abstractmethod
    def num_distinct_actions(self) -> int: ...

    @abstractmethod
    def max_chance_outcomes(self) -> int: ...

    @abstractmethod
    def new_initial_state(self) -> State: ...

    def num_players(self) -> int:
        return self.players

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self.name, self.options) == (other.name, other.options)

    def __hash__(self) -> int:
        return hash((self.name, repr(self.options)))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # a game never changes, so the clones of a state share it


class State(ABC):
    """A position. A game supplies `_list_moves` and `_play`, and the checking is done here."""

    game: Game
    _truncated = False
    _listed: dict[int, str] | None = None  # `_list_moves()` of this position, once asked for

    @abstractmethod
    def current_player(self) -> int:
        """The seat to move, -1 at a chance step, or -4 when the game is over."""

    @abstractmethod
    def winners(self) -> list[int]: ...

    @abstractmethod
    def scores(self) -> list[int]: ...

    @abstractmethod
    def _list_moves(self) -> dict[int, str]:
        """The legal actions or chance outcomes, as texts by id."""

    @abstractmethod
    def _play(self, words: list[str]) -> None:
        """Make a legal move, given as the words of its text."""

    @abstractmethod
    def _view(self, seat: int | None) -> View: ...

    def _weight(self, outcome: int) -> int:
        return 1

    def _standard_spelling(self, words: list[str]) -> list[str]:
        """Rewrite a text that may be spelt in more than one way."""
        return words

    def _objection(self, text: str) -> str | None:
        """Why a text is illegal, where there is more to say than that it is not on the list."""
        return None

    def legal_actions(self) -> list[int]:
        return list(self._moves())

    def legal_actions_mask(self) -> NDArray[np.bool_]:
        import numpy as np

        mask = np.zeros(self.game.num_distinct_actions(), dtype=np.bool_)
        if self.current_player() >= 0:
            mask[self.legal_actions()] = True
        return mask

    def is_chance_node(self) -> bool:
        return self.current_player() == CHANCE

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if not self.is_chance_node():
            return []
        weights = {outcome: self._weight(outcome) for outcome in self._moves()}
        total = sum(weights.values())
        return [(outcome, weight / total) for outcome, weight in weights.items()]

    def apply_action(self, action: SupportsIndex | str) -> None:
        if isinstance(action, str):
            action = self.string_to_action(action)
        self._play(self.action_to_string(action).split())
        self._listed = None

    def action_to_string(self, action: SupportsIndex) -> str:
        number = operator.index(action)
        if number not in self._moves():
            choices = ", ".join(f"{legal} ({text})" for legal, text in self._moves().items())
            raise self._refusal(f"action {number}", f"expected one of {choices}")
        return self._moves()[number]

    def string_to_action(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"an action's text must be a str, not {text!r}")
        wanted = " ".join(self._standard_spelling(text.lower().split()))
        for action, legal in self._moves().items():
            if legal == wanted:
                return action
        choices = ", ".join(self._moves().values())
        raise self._refusal(repr(text), self._objection(wanted) or f"expected one of {choices}")

    def is_terminal(self) -> bool:
        return self.current_player() == TERMINAL

    def is_truncated(self) -> bool:
        return self._truncated

    def returns(self) -> list[float]:
        seats, winners = self.game.players, self.winners()
        if not winners:
            return [0.0] * seats
        win = (seats / len(winners) - 1) / (seats - 1)
        loss = -1 / (seats - 1)
        return [win if seat in winners else loss for seat in range(seats)]

    def clone(self, *, explicit_chance: bool = True) -> Self:
        """An independent copy. Chance is explicit here whatever the argument says."""
        return copy.deepcopy(self)

    def __copy__(self) -> Self:
        return self.clone()

    def perft(self, depth: int) -> int:
        """How many sequences of exactly `depth` steps, chance steps included, start here."""
        depth = integer("depth", depth, 0, 255)
        if depth == 0:
            return 1
        if depth == 1:
            return len(self.legal_actions())
        count = 0
        for action in self.legal_actions():
            child = self.clone()
            child.apply_action(action)
            count += child.perft(depth - 1)
        return count

    def view(self, seat: int | None = None) -> View:
        """What that seat, or a spectator, may know."""
        if seat is not None:
            seat = integer("seat", seat, 0, self.game.players - 1)
        return self._view(seat)

    def _moves(self) -> dict[int, str]:
        if self._listed is None:
            self._listed = dict(sorted(self._list_moves().items()))
        return self._listed

    def _common_view(self, seat: int | None) -> _Common:
        return {
            "seat": seat,
            "player": self.current_player(),
            "legal": list(self._moves().values()) if seat == self.current_player() else [],
            "scores": self.scores(),
            "winners": self.winners(),
            "truncated": self.is_truncated(),
        }

    def _refusal(self, action: str, reason: str) -> IllegalActionError:
        if self.is_terminal():
            reason = "the game is over"
        return IllegalActionError(f"{action} is illegal: {reason}")
